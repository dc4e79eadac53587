/* The tables of protocols. docs/store.md says what each column means. */
#include "protocols/store/schema.h"

static const char PROTOCOL_TABLES_1[] =
    "CREATE TABLE dataset (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL,\n"
    "  source TEXT NOT NULL,\n"
    "  citation TEXT NOT NULL,\n"
    "  format TEXT NOT NULL,\n"
    "  sha256 TEXT NOT NULL,\n"
    "  simulated INTEGER NOT NULL CHECK (simulated IN (0, 1)));\n"

    "CREATE TABLE dataset_column (\n"
    "  dataset_id INTEGER NOT NULL REFERENCES dataset ON DELETE CASCADE,\n"
    "  position INTEGER NOT NULL,\n"
    "  name TEXT NOT NULL,\n"
    "  PRIMARY KEY (dataset_id, position)) WITHOUT ROWID;\n"

    "CREATE TABLE subject (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL UNIQUE,\n"
    "  simulated INTEGER NOT NULL CHECK (simulated IN (0, 1)),\n"
    "  sha256 TEXT NOT NULL);\n"

    "CREATE TABLE trial (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  subject_id INTEGER NOT NULL REFERENCES subject ON DELETE CASCADE,\n"
    "  number INTEGER NOT NULL,\n"
    "  dataset_id INTEGER NOT NULL REFERENCES dataset ON DELETE CASCADE,\n"
    "  task TEXT NOT NULL,\n"
    "  start TEXT NOT NULL,\n"
    "  goal TEXT NOT NULL,\n"
    "  condition TEXT,\n"
    "  move_count INTEGER NOT NULL,\n"
    "  solved INTEGER NOT NULL CHECK (solved IN (0, 1)),\n"
    "  sha256 TEXT NOT NULL,\n"
    "  UNIQUE (subject_id, number));\n"
    "CREATE INDEX trial_by_dataset ON trial (dataset_id);\n"

    "CREATE TABLE step (\n"
    "  trial_id INTEGER NOT NULL REFERENCES trial ON DELETE CASCADE,\n"
    "  position INTEGER NOT NULL,\n"
    "  kind TEXT NOT NULL,\n"
    "  number INTEGER,\n"
    "  board TEXT NOT NULL,\n"
    "  disk TEXT,\n"
    "  from_place TEXT,\n"
    "  to_place TEXT,\n"
    "  row_ms REAL CHECK (row_ms >= 0),\n"
    "  time_ms REAL,\n"
    "  fields TEXT,\n"
    "  PRIMARY KEY (trial_id, position)) WITHOUT ROWID;\n";

/* The view `moves` is not here: it has a column for each further one, so writers remake it. */
static const char PROTOCOL_VIEWS_1[] =
    "CREATE VIEW steps AS\n"
    "SELECT subject.name AS subject, trial.number AS trial, position, kind, step.number AS move,\n"
    "  task, start, goal, board, disk, from_place, to_place, row_ms, time_ms, simulated, fields\n"
    "FROM subject JOIN trial ON subject_id = subject.id JOIN step ON trial_id = trial.id\n"
    "ORDER BY subject.name, trial.number, position;\n"

    "CREATE VIEW trials AS\n"
    "SELECT subject.name AS subject, number AS trial, task, start, goal, condition,\n"
    "  move_count AS moves, solved,\n"
    "  (SELECT CASE WHEN count(time_ms) = count(*) THEN sum(time_ms) END FROM step\n"
    "   WHERE trial_id = trial.id AND kind = 'move') AS time_ms,\n"
    "  (SELECT count(*) FROM step WHERE trial_id = trial.id AND kind = 'put-back') AS put_backs,\n"
    "  (SELECT count(*) FROM step WHERE trial_id = trial.id AND kind = 'illegal')\n"
    "    AS illegal_attempts,\n"
    "  simulated, dataset_id AS dataset\n"
    "FROM subject JOIN trial ON subject_id = subject.id ORDER BY subject.name, number;\n"

    "CREATE VIEW subjects AS\n"
    "SELECT name AS subject, count(*) AS trials, sum(solved) AS solved, sum(move_count) AS moves,\n"
    "  group_concat(DISTINCT condition) AS conditions, simulated, subject.sha256 AS sha256\n"
    "FROM subject JOIN trial ON subject_id = subject.id GROUP BY name ORDER BY name;\n"

    "CREATE VIEW datasets AS\n"
    "SELECT dataset.id AS dataset, name, source, citation, format, dataset.sha256 AS sha256,\n"
    "  simulated, count(DISTINCT subject_id) AS subjects, count(*) AS trials,\n"
    "  sum(move_count) AS moves\n"
    "FROM dataset JOIN trial ON dataset_id = dataset.id GROUP BY dataset.id ORDER BY dataset.id;\n";

/* Format 2, as to protocols. */
static const char PROTOCOL_CHANGES_2[] =
    "CREATE TABLE design (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  name TEXT NOT NULL,\n"
    "  json TEXT NOT NULL UNIQUE);\n"
    "ALTER TABLE trial ADD COLUMN design_id INTEGER REFERENCES design;\n"
    "ALTER TABLE trial ADD COLUMN move_limit INTEGER;\n"
    "ALTER TABLE trial ADD COLUMN time_limit_ms REAL;\n"
    "ALTER TABLE trial ADD COLUMN feedback TEXT;\n"

    "CREATE VIEW trial_terms AS\n"
    "SELECT subject.name AS subject, number AS trial, design_id AS design, move_limit,\n"
    "  time_limit_ms, feedback\n"
    "FROM subject JOIN trial ON subject_id = subject.id ORDER BY subject.name, number;\n"

    "CREATE VIEW designs AS\n"
    "SELECT design.id AS design, name, count(DISTINCT subject_id) AS subjects,\n"
    "  count(*) AS trials, count(move_limit) AS with_move_limit,\n"
    "  count(time_limit_ms) AS with_time_limit, count(feedback) AS with_feedback, json\n"
    "FROM design JOIN trial ON design_id = design.id GROUP BY design.id ORDER BY design.id;\n";

static const char ESTIMATE_TABLES_2[] =
    "ALTER TABLE fit_estimate ADD COLUMN p_no_change REAL;\n"
    "CREATE TABLE estimate (\n"
    "  id INTEGER PRIMARY KEY, model TEXT NOT NULL, options TEXT NOT NULL,\n"
    "  rules_sha256 TEXT NOT NULL, version TEXT NOT NULL, json TEXT NOT NULL,\n"
    "  UNIQUE (model, options));\n"
    "CREATE TABLE estimate_subject (\n"
    "  estimate_id INTEGER NOT NULL REFERENCES estimate ON DELETE CASCADE,\n"
    "  subject TEXT NOT NULL, sha256 TEXT NOT NULL, PRIMARY KEY (estimate_id, subject));\n"
    "CREATE TABLE estimate_part (\n"
    "  job TEXT NOT NULL, number INTEGER NOT NULL, count INTEGER NOT NULL, text TEXT NOT NULL,\n"
    "  sha256 TEXT NOT NULL, PRIMARY KEY (job, number));\n";

static const Migration MIGRATIONS[] = {
    {{PROTOCOL_TABLES_1, PROTOCOL_VIEWS_1, RESULT_TABLES_1}},
    {{PROTOCOL_CHANGES_2, RESULT_CHANGES_2, RESULT_VIEWS_2, ESTIMATE_TABLES_2}},
};

const Schema CURRENT_SCHEMA = {MIGRATIONS, COUNT_OF(MIGRATIONS)};
