-- A store of format 1, as version 0.1.0 wrote it: ../samples/tidy.csv, and a fit of optimal.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE dataset (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  source TEXT NOT NULL,
  citation TEXT NOT NULL,
  format TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  simulated INTEGER NOT NULL CHECK (simulated IN (0, 1)));
INSERT INTO dataset VALUES(1,'tidy.csv','invented','','tidy','b51258af06cc73e4c7bf03fb4a0c0b2e6dd7aa976d7b0010020ad725e6fdfa53',1);
CREATE TABLE dataset_column (
  dataset_id INTEGER NOT NULL REFERENCES dataset ON DELETE CASCADE,
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (dataset_id, position)) WITHOUT ROWID;
INSERT INTO dataset_column VALUES(1,1,'condition');
INSERT INTO dataset_column VALUES(1,2,'utterance');
INSERT INTO dataset_column VALUES(1,3,'illegal');
INSERT INTO dataset_column VALUES(1,4,'simulated');
CREATE TABLE subject (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  simulated INTEGER NOT NULL CHECK (simulated IN (0, 1)),
  sha256 TEXT NOT NULL);
INSERT INTO subject VALUES(1,'007',1,'0d7b662dd45b12c5571cdcf4782d9f1203d6729a04f4d01fbeeeaadb077a0f85');
CREATE TABLE trial (
  id INTEGER PRIMARY KEY,
  subject_id INTEGER NOT NULL REFERENCES subject ON DELETE CASCADE,
  number INTEGER NOT NULL,
  dataset_id INTEGER NOT NULL REFERENCES dataset ON DELETE CASCADE,
  task TEXT NOT NULL,
  start TEXT NOT NULL,
  goal TEXT NOT NULL,
  condition TEXT,
  move_count INTEGER NOT NULL,
  solved INTEGER NOT NULL CHECK (solved IN (0, 1)),
  sha256 TEXT NOT NULL,
  UNIQUE (subject_id, number));
INSERT INTO trial VALUES(1,1,1,1,'classic','AA','CC','aloud',3,1,'8cc2d0f66f4b2f3e35eba528ec2d64d8a3d48e1ea107e3dcf3a401ccff35e0b1');
INSERT INTO trial VALUES(2,1,2,1,'london:capacities=3-2-1','12|3|','1|2|3','silent',1,0,'c38f9feaa73f11aa1dae3b293391e95414a2064aa61de1754f73f97142ae3a7b');
CREATE TABLE step (
  trial_id INTEGER NOT NULL REFERENCES trial ON DELETE CASCADE,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  number INTEGER,
  board TEXT NOT NULL,
  disk TEXT,
  from_place TEXT,
  to_place TEXT,
  row_ms REAL CHECK (row_ms >= 0),
  time_ms REAL,
  fields TEXT,
  PRIMARY KEY (trial_id, position)) WITHOUT ROWID;
INSERT INTO step VALUES(1,1,'move',1,'AA','1','A','B',5210.0,5210.0,'{"condition":"aloud","utterance":"small one first, \"I think\"","simulated":"true"}');
INSERT INTO step VALUES(1,2,'illegal',2,'BA','2','A','B',830.50000000000000002,830.50000000000000002,'{"condition":"aloud","illegal":"true","simulated":"true"}');
INSERT INTO step VALUES(1,3,'put-back',3,'BA','2','A','A',400.0,1230.5,'{"condition":"aloud","utterance":"no","simulated":"true"}');
INSERT INTO step VALUES(1,4,'move',4,'BA','2','A','C',1200.0,2430.5,'{"condition":"aloud","simulated":"true"}');
INSERT INTO step VALUES(1,5,'move',5,'BC','1','B','C',NULL,NULL,'{"condition":"aloud","utterance":"voilà\ndone","simulated":"true"}');
INSERT INTO step VALUES(1,6,'remark',NULL,'CC',NULL,NULL,NULL,NULL,0.0,'{"condition":"aloud","utterance":"that was easy","simulated":"true"}');
INSERT INTO step VALUES(2,1,'move',1,'12|3|','3','B','C',2000.0,2000.0,'{"condition":"silent","simulated":"true"}');
CREATE TABLE fit (
  id INTEGER PRIMARY KEY, label TEXT NOT NULL UNIQUE, model TEXT NOT NULL,
  description TEXT NOT NULL, citation TEXT NOT NULL, baseline INTEGER NOT NULL,
  seed TEXT NOT NULL, cycle_limit INTEGER NOT NULL, cycles_1989 INTEGER NOT NULL,
  version TEXT NOT NULL, rules_sha256 TEXT NOT NULL, options TEXT NOT NULL);
INSERT INTO fit VALUES(1,'optimal','optimal','Any move on a shortest way to the goal.','',1,'1989',0,0,'0.1.0','',' --model optimal --seed 1989');
CREATE TABLE fit_parameter (
  fit_id INTEGER NOT NULL REFERENCES fit ON DELETE CASCADE, position INTEGER NOT NULL,
  name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (fit_id, position)) WITHOUT ROWID;
CREATE TABLE fit_subject (
  fit_id INTEGER NOT NULL REFERENCES fit ON DELETE CASCADE, subject TEXT NOT NULL,
  sha256 TEXT NOT NULL, simulated INTEGER NOT NULL,
  moves INTEGER NOT NULL, matched INTEGER NOT NULL, expected REAL NOT NULL,
  n INTEGER NOT NULL, r REAL, p REAL, r_low REAL, r_high REAL, why TEXT, PRIMARY KEY (fit_id, subject)) WITHOUT ROWID;
INSERT INTO fit_subject VALUES(1,'007','0d7b662dd45b12c5571cdcf4782d9f1203d6729a04f4d01fbeeeaadb077a0f85',1,4,4,4.0,0,NULL,NULL,NULL,NULL,'a baseline has no cycles');
CREATE TABLE fit_trial (
  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, trial INTEGER NOT NULL,
  task TEXT NOT NULL, condition TEXT NOT NULL, start TEXT NOT NULL, goal TEXT NOT NULL,
  final_state TEXT NOT NULL, solved INTEGER NOT NULL, optimal_moves INTEGER NOT NULL,
  free_moves INTEGER NOT NULL, free_end TEXT NOT NULL,
  moves INTEGER NOT NULL, matched INTEGER NOT NULL, expected REAL NOT NULL,
  n INTEGER NOT NULL, r REAL, p REAL, r_low REAL, r_high REAL, why TEXT,
  PRIMARY KEY (fit_id, subject, trial), FOREIGN KEY (fit_id, subject) REFERENCES fit_subject ON DELETE CASCADE) WITHOUT ROWID;
INSERT INTO fit_trial VALUES(1,'007',1,'classic','aloud','AA','CC','CC',1,3,3,'solved',3,3,3.0,0,NULL,NULL,NULL,NULL,'a baseline has no cycles');
INSERT INTO fit_trial VALUES(1,'007',2,'london:capacities=3-2-1','silent','12|3|','1|2|3','12||3',0,2,2,'solved',1,1,1.0,0,NULL,NULL,NULL,NULL,'a baseline has no cycles');
CREATE TABLE fit_move (
  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, trial INTEGER NOT NULL,
  move INTEGER NOT NULL, state TEXT NOT NULL, observed TEXT NOT NULL, time_ms REAL,
  utterance TEXT NOT NULL, legal_moves INTEGER NOT NULL,
  distance_before INTEGER NOT NULL, distance_after INTEGER NOT NULL,
  predicted TEXT NOT NULL, cycles REAL, predicted_ms REAL, impasses INTEGER NOT NULL,
  depth INTEGER NOT NULL, chunks_learned INTEGER NOT NULL, chunks_fired INTEGER NOT NULL,
  goal_stack TEXT NOT NULL, new_chunks TEXT NOT NULL, special INTEGER NOT NULL,
  matched INTEGER NOT NULL, credit REAL NOT NULL, probability REAL,
  PRIMARY KEY (fit_id, subject, trial, move), FOREIGN KEY (fit_id, subject) REFERENCES fit_subject ON DELETE CASCADE) WITHOUT ROWID;
INSERT INTO fit_move VALUES(1,'007',1,1,'AA','1AB',5210.0,'small one first, "I think"',2,3,2,'1AB',NULL,NULL,0,0,0,0,'','',0,1,1.0,1.0);
INSERT INTO fit_move VALUES(1,'007',1,4,'BA','2AC',2430.5,'no',3,2,1,'2AC',NULL,NULL,0,0,0,0,'','',0,1,1.0,1.0);
INSERT INTO fit_move VALUES(1,'007',1,5,'BC','1BC',NULL,replace('voilà\ndone','\n',char(10)),3,1,0,'1BC',NULL,NULL,0,0,0,0,'','',0,1,1.0,1.0);
INSERT INTO fit_move VALUES(1,'007',2,1,'12|3|','3BC',2000.0,'',4,2,1,'3BC',NULL,NULL,0,0,0,0,'','',0,1,1.0,1.0);
CREATE TABLE fit_free_move (
  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, trial INTEGER NOT NULL,
  move INTEGER NOT NULL, made TEXT NOT NULL, state_after TEXT NOT NULL, cycles REAL,
  special INTEGER NOT NULL,
  PRIMARY KEY (fit_id, subject, trial, move), FOREIGN KEY (fit_id, subject) REFERENCES fit_subject ON DELETE CASCADE) WITHOUT ROWID;
INSERT INTO fit_free_move VALUES(1,'007',1,1,'1AB','BA',NULL,0);
INSERT INTO fit_free_move VALUES(1,'007',1,2,'2AC','BC',NULL,0);
INSERT INTO fit_free_move VALUES(1,'007',1,3,'1BC','CC',NULL,0);
INSERT INTO fit_free_move VALUES(1,'007',2,1,'3BC','12||3',NULL,0);
INSERT INTO fit_free_move VALUES(1,'007',2,2,'2AB','1|2|3',NULL,0);
CREATE TABLE fit_estimate (
  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, why TEXT, observations INTEGER,
  log_likelihood REAL, aic REAL, bic REAL,
  PRIMARY KEY (fit_id, subject), FOREIGN KEY (fit_id, subject) REFERENCES fit_subject ON DELETE CASCADE) WITHOUT ROWID;
CREATE TABLE fit_estimated_parameter (
  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, position INTEGER NOT NULL,
  name TEXT NOT NULL, value REAL, low REAL, high REAL,
  PRIMARY KEY (fit_id, subject, position), FOREIGN KEY (fit_id, subject) REFERENCES fit_subject ON DELETE CASCADE) WITHOUT ROWID;
CREATE TABLE fit_profile (
  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, position INTEGER NOT NULL,
  point INTEGER NOT NULL, value REAL, log_likelihood REAL,
  PRIMARY KEY (fit_id, subject, position, point), FOREIGN KEY (fit_id, subject) REFERENCES fit_subject ON DELETE CASCADE) WITHOUT ROWID;
CREATE TABLE sweep (
  id INTEGER PRIMARY KEY CHECK (id = 1), design_sha256 TEXT NOT NULL,
  rules_sha256 TEXT NOT NULL, data_sha256 TEXT NOT NULL, version TEXT NOT NULL,
  title TEXT NOT NULL, design TEXT NOT NULL, seed TEXT NOT NULL,
  cycles_1989 INTEGER NOT NULL, target_measure TEXT, target_error REAL,
  heat_map_x TEXT, heat_map_y TEXT, spec TEXT NOT NULL, command TEXT NOT NULL,
  credit TEXT NOT NULL);
CREATE TABLE sweep_shard (
  shards INTEGER NOT NULL, shard INTEGER NOT NULL, finished INTEGER NOT NULL,
  PRIMARY KEY (shards, shard)) WITHOUT ROWID;
CREATE TABLE sweep_subject (
  subject TEXT PRIMARY KEY, sha256 TEXT NOT NULL, simulated INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE sweep_point (
  point INTEGER PRIMARY KEY, model TEXT NOT NULL, settings TEXT NOT NULL,
  changes TEXT NOT NULL, baseline INTEGER NOT NULL);
CREATE TABLE sweep_value (
  point INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,
  value TEXT NOT NULL, number REAL NOT NULL, PRIMARY KEY (point, position)) WITHOUT ROWID;
CREATE TABLE sweep_run (
  point INTEGER NOT NULL, subject TEXT NOT NULL, replicate INTEGER NOT NULL,
  seed TEXT NOT NULL, error TEXT, moves INTEGER, correspondence REAL,
  free_correspondence REAL, r REAL, log_r REAL, rmsd_ms REAL, solved REAL,
  free_moves REAL, free_cycles REAL,
  PRIMARY KEY (point, subject, replicate)) WITHOUT ROWID;
CREATE TABLE sweep_trial (
  point INTEGER NOT NULL, subject TEXT NOT NULL, replicate INTEGER NOT NULL,
  trial INTEGER NOT NULL, moves INTEGER NOT NULL, matched REAL NOT NULL,
  free_moves INTEGER NOT NULL, free_cycles REAL, free_end TEXT NOT NULL,
  PRIMARY KEY (point, subject, replicate, trial)) WITHOUT ROWID;
CREATE INDEX trial_by_dataset ON trial (dataset_id);
CREATE VIEW steps AS
SELECT subject.name AS subject, trial.number AS trial, position, kind, step.number AS move,
  task, start, goal, board, disk, from_place, to_place, row_ms, time_ms, simulated, fields
FROM subject JOIN trial ON subject_id = subject.id JOIN step ON trial_id = trial.id
ORDER BY subject.name, trial.number, position;
CREATE VIEW trials AS
SELECT subject.name AS subject, number AS trial, task, start, goal, condition,
  move_count AS moves, solved,
  (SELECT CASE WHEN count(time_ms) = count(*) THEN sum(time_ms) END FROM step
   WHERE trial_id = trial.id AND kind = 'move') AS time_ms,
  (SELECT count(*) FROM step WHERE trial_id = trial.id AND kind = 'put-back') AS put_backs,
  (SELECT count(*) FROM step WHERE trial_id = trial.id AND kind = 'illegal')
    AS illegal_attempts,
  simulated, dataset_id AS dataset
FROM subject JOIN trial ON subject_id = subject.id ORDER BY subject.name, number;
CREATE VIEW subjects AS
SELECT name AS subject, count(*) AS trials, sum(solved) AS solved, sum(move_count) AS moves,
  group_concat(DISTINCT condition) AS conditions, simulated, subject.sha256 AS sha256
FROM subject JOIN trial ON subject_id = subject.id GROUP BY name ORDER BY name;
CREATE VIEW datasets AS
SELECT dataset.id AS dataset, name, source, citation, format, dataset.sha256 AS sha256,
  simulated, count(DISTINCT subject_id) AS subjects, count(*) AS trials,
  sum(move_count) AS moves
FROM dataset JOIN trial ON dataset_id = dataset.id GROUP BY dataset.id ORDER BY dataset.id;
CREATE VIEW subject_fits AS
  SELECT label AS model, f.subject, f.simulated, moves, matched, expected,
    n, r, p, r_low, r_high, why, f.sha256 IS NOT subject.sha256 AS stale
  FROM fit JOIN fit_subject f ON fit_id = fit.id
    LEFT JOIN subject ON subject.name = f.subject;
CREATE VIEW fits AS
  SELECT model, count(*) AS subjects, max(simulated) AS simulated, sum(moves) AS moves,
    sum(matched) AS matched, sum(expected) AS expected,
    100 * sum(expected) / sum(moves) AS percent, max(stale) AS stale
  FROM subject_fits GROUP BY model;
CREATE VIEW trial_fits AS
  SELECT label AS model, subject, trial, condition, moves, matched, expected,
    n, r, p, r_low, r_high, why, free_moves, free_end
  FROM fit JOIN fit_trial ON fit_id = fit.id;
CREATE VIEW predictions AS
  SELECT label AS model, subject, trial, move, predicted, observed, matched, cycles,
    predicted_ms, time_ms, credit, probability, impasses, depth, chunks_learned,
    chunks_fired, special, legal_moves, state, distance_before, distance_after
  FROM fit JOIN fit_move ON fit_id = fit.id;
CREATE VIEW sweep_cells AS
  SELECT point, subject, count(*) AS runs, count(error) AS failed, max(moves) AS moves,
    avg(correspondence) AS correspondence, avg(free_correspondence) AS free_correspondence,
    avg(r) AS r, avg(log_r) AS log_r, avg(rmsd_ms) AS rmsd_ms, avg(solved) AS solved,
    avg(free_moves) AS free_moves, avg(free_cycles) AS free_cycles
  FROM sweep_run GROUP BY point, subject;
CREATE VIEW sweep_points AS
  SELECT point, model, settings, changes, baseline, count(moves) AS subjects,
    coalesce(sum(runs), 0) AS runs, coalesce(sum(failed), 0) AS failed,
    sum(moves * correspondence) / sum(moves) AS correspondence,
    sum(moves * free_correspondence) / sum(moves) AS free_correspondence,
    avg(r) AS r, avg(log_r) AS log_r, avg(rmsd_ms) AS rmsd_ms, avg(solved) AS solved,
    avg(free_moves) AS free_moves, avg(free_cycles) AS free_cycles
  FROM sweep_point LEFT JOIN sweep_cells USING (point) GROUP BY point;
CREATE VIEW moves AS
SELECT subject, trial, move, task, start, goal, board, disk,
  from_place AS "from", to_place AS "to", time_ms, simulated,
  (SELECT value FROM json_each(fields) WHERE key = 'condition') AS "condition",
  (SELECT value FROM json_each(fields) WHERE key = 'utterance') AS "utterance",
  (SELECT value FROM json_each(fields) WHERE key = 'illegal') AS "illegal"
FROM steps WHERE kind = 'move' ORDER BY subject, trial, position;
COMMIT;
PRAGMA application_id = 1398034263;
PRAGMA user_version = 1;
