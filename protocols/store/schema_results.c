/* The tables that hold what is computed from protocols: fits (docs/fitting.md) and a sweep
 * (docs/sweeps.md). Subjects are named and not referenced, so that a result outlives a change to
 * its protocol and is then known by its hash to be stale. */
#include "protocols/store/schema.h"

/* Correspondence, and Pearson's r of cycles with time; `why` is set where r is undefined. */
#define SCORE_COLUMNS                                                                              \
    "moves INTEGER NOT NULL, matched INTEGER NOT NULL, expected REAL NOT NULL,\n"                  \
    "  n INTEGER NOT NULL, r REAL, p REAL, r_low REAL, r_high REAL, why TEXT"

#define PART_OF_FIT_SUBJECT                                                                        \
    "FOREIGN KEY (fit_id, subject) REFERENCES fit_subject ON DELETE CASCADE) WITHOUT ROWID;\n"

#define FIT_TABLES                                                                                 \
    "CREATE TABLE fit (\n"                                                                         \
    "  id INTEGER PRIMARY KEY, label TEXT NOT NULL UNIQUE, model TEXT NOT NULL,\n"                 \
    "  description TEXT NOT NULL, citation TEXT NOT NULL, baseline INTEGER NOT NULL,\n"            \
    "  seed TEXT NOT NULL, cycle_limit INTEGER NOT NULL, cycles_1989 INTEGER NOT NULL,\n"          \
    "  version TEXT NOT NULL, rules_sha256 TEXT NOT NULL, options TEXT NOT NULL);\n"               \
    "CREATE TABLE fit_parameter (\n"                                                               \
    "  fit_id INTEGER NOT NULL REFERENCES fit ON DELETE CASCADE, position INTEGER NOT NULL,\n"     \
    "  name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (fit_id, position)) WITHOUT ROWID;\n"  \
    "CREATE TABLE fit_subject (\n"                                                                 \
    "  fit_id INTEGER NOT NULL REFERENCES fit ON DELETE CASCADE, subject TEXT NOT NULL,\n"         \
    "  sha256 TEXT NOT NULL, simulated INTEGER NOT NULL,\n"                                        \
    "  " SCORE_COLUMNS ", PRIMARY KEY (fit_id, subject)) WITHOUT ROWID;\n"                         \
    "CREATE TABLE fit_trial (\n"                                                                   \
    "  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, trial INTEGER NOT NULL,\n"                  \
    "  task TEXT NOT NULL, condition TEXT NOT NULL, start TEXT NOT NULL, goal TEXT NOT NULL,\n"    \
    "  final_state TEXT NOT NULL, solved INTEGER NOT NULL, optimal_moves INTEGER NOT NULL,\n"      \
    "  free_moves INTEGER NOT NULL, free_end TEXT NOT NULL,\n"                                     \
    "  " SCORE_COLUMNS ",\n"                                                                       \
    "  PRIMARY KEY (fit_id, subject, trial), " PART_OF_FIT_SUBJECT "CREATE TABLE fit_move (\n"     \
    "  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, trial INTEGER NOT NULL,\n"                  \
    "  move INTEGER NOT NULL, state TEXT NOT NULL, observed TEXT NOT NULL, time_ms REAL,\n"        \
    "  utterance TEXT NOT NULL, legal_moves INTEGER NOT NULL,\n"                                   \
    "  distance_before INTEGER NOT NULL, distance_after INTEGER NOT NULL,\n"                       \
    "  predicted TEXT NOT NULL, cycles REAL, predicted_ms REAL, impasses INTEGER NOT NULL,\n"      \
    "  depth INTEGER NOT NULL, chunks_learned INTEGER NOT NULL, chunks_fired INTEGER NOT NULL,\n"  \
    "  goal_stack TEXT NOT NULL, new_chunks TEXT NOT NULL, special INTEGER NOT NULL,\n"            \
    "  matched INTEGER NOT NULL, credit REAL NOT NULL, probability REAL,\n"                        \
    "  PRIMARY KEY (fit_id, subject, trial, move), " PART_OF_FIT_SUBJECT                           \
    "CREATE TABLE fit_free_move (\n"                                                               \
    "  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, trial INTEGER NOT NULL,\n"                  \
    "  move INTEGER NOT NULL, made TEXT NOT NULL, state_after TEXT NOT NULL, cycles REAL,\n"       \
    "  special INTEGER NOT NULL,\n"                                                                \
    "  PRIMARY KEY (fit_id, subject, trial, move), " PART_OF_FIT_SUBJECT                           \
    "CREATE TABLE fit_estimate (\n"                                                                \
    "  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, why TEXT, observations INTEGER,\n"          \
    "  log_likelihood REAL, aic REAL, bic REAL,\n"                                                 \
    "  PRIMARY KEY (fit_id, subject), " PART_OF_FIT_SUBJECT                                        \
    "CREATE TABLE fit_estimated_parameter (\n"                                                     \
    "  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, position INTEGER NOT NULL,\n"               \
    "  name TEXT NOT NULL, value REAL, low REAL, high REAL,\n"                                     \
    "  PRIMARY KEY (fit_id, subject, position), " PART_OF_FIT_SUBJECT                              \
    "CREATE TABLE fit_profile (\n"                                                                 \
    "  fit_id INTEGER NOT NULL, subject TEXT NOT NULL, position INTEGER NOT NULL,\n"               \
    "  point INTEGER NOT NULL, value REAL, log_likelihood REAL,\n"                                 \
    "  PRIMARY KEY (fit_id, subject, position, point), " PART_OF_FIT_SUBJECT

#define FIT_VIEWS                                                                                  \
    "CREATE VIEW subject_fits AS\n"                                                                \
    "  SELECT label AS model, f.subject, f.simulated, moves, matched, expected,\n"                 \
    "    n, r, p, r_low, r_high, why, f.sha256 IS NOT subject.sha256 AS stale\n"                   \
    "  FROM fit JOIN fit_subject f ON fit_id = fit.id\n"                                           \
    "    LEFT JOIN subject ON subject.name = f.subject;\n"                                         \
    "CREATE VIEW fits AS\n"                                                                        \
    "  SELECT model, count(*) AS subjects, max(simulated) AS simulated, sum(moves) AS moves,\n"    \
    "    sum(matched) AS matched, sum(expected) AS expected,\n"                                    \
    "    100 * sum(expected) / sum(moves) AS percent, max(stale) AS stale\n"                       \
    "  FROM subject_fits GROUP BY model;\n"                                                        \
    "CREATE VIEW trial_fits AS\n"                                                                  \
    "  SELECT label AS model, subject, trial, condition, moves, matched, expected,\n"              \
    "    n, r, p, r_low, r_high, why, free_moves, free_end\n"                                      \
    "  FROM fit JOIN fit_trial ON fit_id = fit.id;\n"                                              \
    "CREATE VIEW predictions AS\n"                                                                 \
    "  SELECT label AS model, subject, trial, move, predicted, observed, matched, cycles,\n"       \
    "    predicted_ms, time_ms, credit, probability, impasses, depth, chunks_learned,\n"           \
    "    chunks_fired, special, legal_moves, state, distance_before, distance_after\n"             \
    "  FROM fit JOIN fit_move ON fit_id = fit.id;\n"

/* A store holds one sweep at most. */
#define SWEEP_TABLES                                                                               \
    "CREATE TABLE sweep (\n"                                                                       \
    "  id INTEGER PRIMARY KEY CHECK (id = 1), design_sha256 TEXT NOT NULL,\n"                      \
    "  rules_sha256 TEXT NOT NULL, data_sha256 TEXT NOT NULL, version TEXT NOT NULL,\n"            \
    "  title TEXT NOT NULL, design TEXT NOT NULL, seed TEXT NOT NULL,\n"                           \
    "  cycles_1989 INTEGER NOT NULL, target_measure TEXT, target_error REAL,\n"                    \
    "  heat_map_x TEXT, heat_map_y TEXT, spec TEXT NOT NULL, command TEXT NOT NULL,\n"             \
    "  credit TEXT NOT NULL);\n"                                                                   \
    "CREATE TABLE sweep_shard (\n"                                                                 \
    "  shards INTEGER NOT NULL, shard INTEGER NOT NULL, finished INTEGER NOT NULL,\n"              \
    "  PRIMARY KEY (shards, shard)) WITHOUT ROWID;\n"                                              \
    "CREATE TABLE sweep_subject (\n"                                                               \
    "  subject TEXT PRIMARY KEY, sha256 TEXT NOT NULL, simulated INTEGER NOT NULL) WITHOUT "       \
    "ROWID;\n"                                                                                     \
    "CREATE TABLE sweep_point (\n"                                                                 \
    "  point INTEGER PRIMARY KEY, model TEXT NOT NULL, settings TEXT NOT NULL,\n"                  \
    "  changes TEXT NOT NULL, baseline INTEGER NOT NULL);\n"                                       \
    "CREATE TABLE sweep_value (\n"                                                                 \
    "  point INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,\n"                   \
    "  value TEXT NOT NULL, number REAL NOT NULL, PRIMARY KEY (point, position)) WITHOUT ROWID;\n" \
    "CREATE TABLE sweep_run (\n"                                                                   \
    "  point INTEGER NOT NULL, subject TEXT NOT NULL, replicate INTEGER NOT NULL,\n"               \
    "  seed TEXT NOT NULL, error TEXT, moves INTEGER, correspondence REAL,\n"                      \
    "  free_correspondence REAL, r REAL, log_r REAL, rmsd_ms REAL, solved REAL,\n"                 \
    "  free_moves REAL, free_cycles REAL,\n"                                                       \
    "  PRIMARY KEY (point, subject, replicate)) WITHOUT ROWID;\n"                                  \
    "CREATE TABLE sweep_trial (\n"                                                                 \
    "  point INTEGER NOT NULL, subject TEXT NOT NULL, replicate INTEGER NOT NULL,\n"               \
    "  trial INTEGER NOT NULL, moves INTEGER NOT NULL, matched REAL NOT NULL,\n"                   \
    "  free_moves INTEGER NOT NULL, free_cycles REAL, free_end TEXT NOT NULL,\n"                   \
    "  PRIMARY KEY (point, subject, replicate, trial)) WITHOUT ROWID;\n"

/* Means over replicates, and then over subjects; correspondence is weighted by their moves. */
#define SWEEP_VIEWS                                                                                \
    "CREATE VIEW sweep_cells AS\n"                                                                 \
    "  SELECT point, subject, count(*) AS runs, count(error) AS failed, max(moves) AS moves,\n"    \
    "    avg(correspondence) AS correspondence, avg(free_correspondence) AS "                      \
    "free_correspondence,\n"                                                                       \
    "    avg(r) AS r, avg(log_r) AS log_r, avg(rmsd_ms) AS rmsd_ms, avg(solved) AS solved,\n"      \
    "    avg(free_moves) AS free_moves, avg(free_cycles) AS free_cycles\n"                         \
    "  FROM sweep_run GROUP BY point, subject;\n"                                                  \
    "CREATE VIEW sweep_points AS\n"                                                                \
    "  SELECT point, model, settings, changes, baseline, count(moves) AS subjects,\n"              \
    "    coalesce(sum(runs), 0) AS runs, coalesce(sum(failed), 0) AS failed,\n"                    \
    "    sum(moves * correspondence) / sum(moves) AS correspondence,\n"                            \
    "    sum(moves * free_correspondence) / sum(moves) AS free_correspondence,\n"                  \
    "    avg(r) AS r, avg(log_r) AS log_r, avg(rmsd_ms) AS rmsd_ms, avg(solved) AS solved,\n"      \
    "    avg(free_moves) AS free_moves, avg(free_cycles) AS free_cycles\n"                         \
    "  FROM sweep_point LEFT JOIN sweep_cells USING (point) GROUP BY point;\n"

const char RESULT_TABLES_1[] = FIT_TABLES FIT_VIEWS SWEEP_TABLES SWEEP_VIEWS;

/* The columns of fit_move are those of analysis/replay/columns.c. A fit is `resumable` until the
 * command that stored it has finished. Subjects scored in format 1 have no bits, and no weight in
 * their means. */
const char RESULT_CHANGES_2[] =
    "ALTER TABLE fit ADD COLUMN resumable INTEGER NOT NULL DEFAULT 0;\n"
    "CREATE TABLE fit_file (\n"
    "  fit_id INTEGER NOT NULL REFERENCES fit ON DELETE CASCADE, position INTEGER NOT NULL,\n"
    "  name TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (fit_id, position));\n"
    "ALTER TABLE fit_move ADD COLUMN cost_ms REAL;\n"
    "ALTER TABLE fit_move ADD COLUMN pace REAL;\n"
    "ALTER TABLE fit_move ADD COLUMN cost_scale REAL;\n"
    "ALTER TABLE fit_move ADD COLUMN probabilities TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE fit_move ADD COLUMN emitted TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE fit_move ADD COLUMN reasons TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE fit_subject ADD COLUMN total_bits REAL;\n"
    "ALTER TABLE fit_subject ADD COLUMN total_bits_with_errors REAL;\n"
    "ALTER TABLE fit_trial ADD COLUMN total_bits REAL;\n"
    "ALTER TABLE fit_trial ADD COLUMN total_bits_with_errors REAL;\n"
    "ALTER TABLE sweep_run ADD COLUMN bits_per_move REAL;\n"
    "ALTER TABLE sweep_run ADD COLUMN bits_with_errors REAL;\n";

const char RESULT_VIEWS_2[] =
    "DROP VIEW predictions; DROP VIEW fits; DROP VIEW subject_fits; DROP VIEW trial_fits;\n"
    "DROP VIEW sweep_points; DROP VIEW sweep_cells;\n"
    "CREATE VIEW subject_fits AS\n"
    "  SELECT label AS model, f.subject, f.simulated, moves, matched, expected,\n"
    "    n, r, p, r_low, r_high, why, f.sha256 IS NOT subject.sha256 AS stale,\n"
    "    total_bits / moves AS bits_per_move, total_bits_with_errors / moves AS bits_with_errors\n"
    "  FROM fit JOIN fit_subject f ON fit_id = fit.id\n"
    "    LEFT JOIN subject ON subject.name = f.subject;\n"
    "CREATE VIEW fits AS\n"
    "  SELECT model, count(*) AS subjects, max(simulated) AS simulated, sum(moves) AS moves,\n"
    "    sum(matched) AS matched, sum(expected) AS expected,\n"
    "    100 * sum(expected) / sum(moves) AS percent, max(stale) AS stale,\n"
    "    sum(moves * bits_per_move) / sum(moves * (bits_per_move NOTNULL)) AS bits_per_move,\n"
    "    sum(moves * bits_with_errors) / sum(moves * (bits_per_move NOTNULL)) AS bits_with_errors\n"
    "  FROM subject_fits GROUP BY model;\n"
    "CREATE VIEW trial_fits AS\n"
    "  SELECT label AS model, subject, trial, condition, moves, matched, expected,\n"
    "    n, r, p, r_low, r_high, why, free_moves, free_end,\n"
    "    total_bits / moves AS bits_per_move, total_bits_with_errors / moves AS bits_with_errors\n"
    "  FROM fit JOIN fit_trial ON fit_id = fit.id;\n"
    "CREATE VIEW predictions AS\n"
    "  SELECT label AS model, subject, trial, move, predicted, observed, matched, cycles,\n"
    "    predicted_ms, time_ms, credit, probability, impasses, depth, chunks_learned,\n"
    "    chunks_fired, special, legal_moves, state, distance_before, distance_after,\n"
    "    cost_ms, pace, probabilities, emitted\n"
    "  FROM fit JOIN fit_move ON fit_id = fit.id;\n"
    "CREATE VIEW sweep_cells AS\n"
    "  SELECT point, subject, count(*) AS runs, count(error) AS failed, max(moves) AS moves,\n"
    "    avg(correspondence) AS correspondence, avg(free_correspondence) AS free_correspondence,\n"
    "    avg(r) AS r, avg(log_r) AS log_r, avg(rmsd_ms) AS rmsd_ms, avg(solved) AS solved,\n"
    "    avg(free_moves) AS free_moves, avg(free_cycles) AS free_cycles,\n"
    "    avg(bits_per_move) AS bits_per_move, avg(bits_with_errors) AS bits_with_errors\n"
    "  FROM sweep_run GROUP BY point, subject;\n"
    "CREATE VIEW sweep_points AS\n"
    "  SELECT point, model, settings, changes, baseline, count(moves) AS subjects,\n"
    "    coalesce(sum(runs), 0) AS runs, coalesce(sum(failed), 0) AS failed,\n"
    "    sum(moves * correspondence) / sum(moves) AS correspondence,\n"
    "    sum(moves * free_correspondence) / sum(moves) AS free_correspondence,\n"
    "    avg(r) AS r, avg(log_r) AS log_r, avg(rmsd_ms) AS rmsd_ms, avg(solved) AS solved,\n"
    "    avg(free_moves) AS free_moves, avg(free_cycles) AS free_cycles,\n"
    "    sum(moves * bits_per_move) / sum(moves * (bits_per_move NOTNULL)) AS bits_per_move,\n"
    "    sum(moves * bits_with_errors) / sum(moves * (bits_per_move NOTNULL)) AS bits_with_errors\n"
    "  FROM sweep_point LEFT JOIN sweep_cells USING (point) GROUP BY point;\n";
