/* Files of speech without moves: a table with a row for each segment, or the subtitles that
 * transcription tools write (WebVTT and SRT). import/speech.c finds the segments their moves. */
#include "protocols/formats/format.h"
#include "protocols/formats/transcript_lines.h"
#include "protocols/limits.h"
#include "protocols/reading/role_table.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* The number in a file's name such as p01_trial2.vtt, or -1. */
static int trial_in_path(const char *path) {
    int trial = -1;
    for (const char *at = strrchr(path, '/') ? strrchr(path, '/') : path; *at; at++) {
        const char *digits = strncasecmp(at, "trial", 5) == 0 ? at + 5 + strspn(at + 5, "-_ ") : "";
        trial =
            *digits && strspn(digits, "0123456789") - 1 < 9 ? (int)strtol(digits, NULL, 10) : trial;
    }
    return trial;
}

static void add_segment(Reading *reading, Segment segment) {
    Arena *arena = &reading->file->arena;
    const char *prefix = reading->settings->options.prefix;
    segment.subject = arena_format(arena, "%s%s", prefix ? prefix : "", segment.subject);
    segment.words = arena_string(arena, segment.words);
    segment.codes = arena_string(arena, segment.codes);
    if (*segment.words || *segment.codes) {
        ARRAY_PUSH(reading->file->segments, segment);
    }
}

/* ---- Tables ---- */

static const RoleSet SPEECH_ROLES = ROLE_BIT(ROLE_SUBJECT) | ROLE_BIT(ROLE_TRIAL) |
                                    ROLE_BIT(ROLE_MOVE) | ROLE_BIT(ROLE_TIME) | ROLE_BIT(ROLE_END) |
                                    ROLE_BIT(ROLE_UTTERANCE) | ROLE_BIT(ROLE_CODE);

#define SURE_WORDS "utterance speech transcript transcription said verbalisation verbalization"
#define ANY_WORDS SURE_WORDS " text words content segmenttext"
#define CODES "code codes coding category"

/* The name of the first column that is one of the keys, perhaps with a unit; or null. */
static const char *column_like(const DataTable *table, const char *keys) {
    for (size_t i = 0; i < table->column_count; i++) {
        Key key = words_key(table->names[i]);
        for (size_t length = strlen(key.text); length > 0; length--) {
            Key stem = key;
            stem.text[length] = '\0';
            const char *rest = key.text + length;
            if ((!*rest || time_unit_ms(rest) > 0 || strcmp(rest, "hhmmssms") == 0) &&
                words_include(keys, stem.text)) {
                return table->names[i];
            }
        }
    }
    return NULL;
}

static const char *column_of_starts(const DataTable *table) {
    return column_like(table, "start starttime begin begintime onset said");
}

static bool recognises_table(const Content *content, const ImportSettings *settings) {
    const DataTable *table = content->table;
    bool has_words = is_given(settings->mapped[ROLE_UTTERANCE]) || column_like(table, SURE_WORDS) ||
                     (column_like(table, ANY_WORDS) &&
                      (column_like(table, CODES) || column_like(table, "end endtime")));
    bool has_moves = role_find(ROLE_DISK, table, NULL).column != NO_COLUMN ||
                     format_finds_moves(table, settings);
    bool has_place = column_of_starts(table) || is_given(settings->mapped[ROLE_TIME]) ||
                     role_find(ROLE_TIME, table, NULL).column != NO_COLUMN ||
                     role_find(ROLE_MOVE, table, NULL).column != NO_COLUMN;
    return table->separator != ' ' && has_words && has_place && !has_moves;
}

static int trial_of_row(RoleTable *columns, const char *label, int line) {
    int trial = trial_in_path(columns->reading->file->path);
    const char *number =
        label ? label + (isalpha((unsigned char)*label) ? strcspn(label, "0123456789") : 0) : "";
    if (label) {
        reading_whole(columns->reading, line, "trial", *number ? number : label, &trial);
    }
    return trial;
}

static void read_rows(RoleTable *columns) {
    Reading *reading = columns->reading;
    const DataTable *table = columns->table;
    int trial_column = columns->roles[ROLE_TRIAL];
    const char **trials =
        trial_column == NO_COLUMN ? NULL : reading_fill_down(reading, table, trial_column);
    for (size_t r = 0; r < table->rows.count; r++) {
        const DataTableRow *row = &table->rows.items[r];
        Record record = role_table_record(columns, r);
        Segment segment = {row->line,
                           record.subject,
                           trial_of_row(columns, trials ? trials[r] : NULL, row->line),
                           record.number,
                           role_table_time_ms(columns, row),
                           NAN,
                           NAN,
                           .words = role_table_value(columns, row, ROLE_UTTERANCE),
                           .codes = role_table_value(columns, row, ROLE_CODE)};
        TimeCells ends = columns->times;
        Error error;
        if (!time_parse(&ends, role_table_value(columns, row, ROLE_END), &segment.end_ms, &error)) {
            reading_fail(reading, row->line, &error);
        }
        if (isnan(segment.start_ms) && segment.move == NO_NUMBER && *segment.words &&
            !columns->times.lacked_unit) {
            reading_problem(reading, row->line,
                            "this segment has neither a time nor the number of a move");
        }
        add_segment(reading, segment);
    }
    reading->timing_is_certain = true;
    role_table_finish_times(columns);
}

static void read_table(Reading *reading, const Content *content) {
    const DataTable *table = content->table;
    const char *codes = column_like(table, CODES);
    const char *ends = column_like(table, "end endtime stop offset saidend");
    const char *starts = column_of_starts(table);
    Tool tool = {
        .columns = {[ROLE_UTTERANCE] =
                        column_like(table, SURE_WORDS) && column_like(table, SURE_WORDS) != starts
                            ? column_like(table, SURE_WORDS)
                            : column_like(table, "utterance text words content segmenttext"),
                    [ROLE_CODE] = codes ? codes : "",
                    [ROLE_END] = ends ? ends : "",
                    [ROLE_TIME] = starts},
        .unit_ms = starts ? time_name_unit_ms(starts) : 0};
    RoleTable columns = role_table_new(reading, table, &tool);
    if (role_table_claim(&columns, SPEECH_ROLES)) {
        Text unused = {0};
        for (size_t i = 0; i < table->column_count; i++) {
            text_addf(&unused, "%s%s", unused.length && !columns.taken[i] ? ", " : "",
                      columns.taken[i] ? "" : words_excerpt(table->names[i]).text);
            columns.taken[i] = true;
        }
        if (unused.length > 0) {
            reading_note(
                reading,
                "these columns of speech are not kept: %s; --map code=COLUMN names the codes",
                unused.bytes);
        }
        text_free(&unused);
        role_table_keep_columns(&columns, columns.taken);
        role_table_prepare_times(&columns);
        read_rows(&columns);
    }
    role_table_free(&columns);
}

const Format SPEECH_FORMAT = {
    .name = "speech",
    .aliases = "segments",
    .title = "a table of speech",
    .columns = "text code",
    .reads_tables = true,
    .recognises = recognises_table,
    .read = read_table,
};

/* ---- Subtitles ---- */

typedef struct {
    Reading *reading;
    Segment cue; /* its line is 0 between cues */
    Text words, codes;
} Cues;

/* Reads "00:01.000 --> 00:04.000 align:start". */
static bool parse_timing(const char *line, double *start_ms, double *end_ms) {
    const char *arrow = strstr(line, "-->");
    if (!arrow || arrow - line > 30) {
        return false;
    }
    char start[32] = {0};
    char end[32] = {0};
    const char *after = arrow + 3 + strspn(arrow + 3, " \t");
    size_t length = strcspn(after, " \t\n");
    memcpy(start, line, (size_t)(arrow - line));
    memcpy(end, after, length < sizeof end ? length : 0);
    TimeCells cells = {0};
    return time_parse(&cells, words_trim(start), start_ms, NULL) &&
           time_parse(&cells, end, end_ms, NULL) && cells.with_colon == 2;
}

static bool recognises_subtitles(const Content *content, const ImportSettings *settings) {
    (void)settings;
    const char *text = content->text + strspn(content->text, " \n");
    const char *second = text + strspn(text, "0123456789 \t");
    double start_ms = 0;
    double end_ms = 0;
    return strncmp(text, "WEBVTT", 6) == 0 ||
           (*second == '\n' && parse_timing(second + 1, &start_ms, &end_ms));
}

static void add_code(Cues *cues, const char *code, size_t length) {
    text_addf(&cues->codes, "%s%.*s", cues->codes.length ? ";" : "", (int)length, code);
}

/* Returns the length of the mark-up at `at`, or 0: a tag, an entity, or a code such as [GOAL]. */
static size_t read_mark(Cues *cues, const char *at) {
    static const char *const ENTITIES[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&nbsp;", " "}};
    for (size_t i = 0; *at == '&' && i < COUNT_OF(ENTITIES); i++) {
        if (strncmp(at, ENTITIES[i][0], strlen(ENTITIES[i][0])) == 0) {
            text_add(&cues->words, ENTITIES[i][1]);
            return strlen(ENTITIES[i][0]);
        }
    }
    size_t capitals = *at == '[' ? strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-;,") : 0;
    if (capitals > 0 && isupper((unsigned char)at[1]) && at[1 + capitals] == ']') {
        add_code(cues, at + 1, capitals);
        return capitals + 2 + (at[capitals + 2] == ' ');
    }
    size_t inside =
        *at == '<' && (isalnum((unsigned char)at[1]) || at[1] == '/') ? strcspn(at + 1, "<>") : 0;
    if (inside == 0 || at[1 + inside] != '>') {
        return 0;
    }
    if (strncmp(at, "<v ", 3) == 0) {
        text_addf(&cues->words, "%.*s: ", (int)inside - 2, at + 3);
    }
    return inside + 2;
}

static void read_cue_line(Cues *cues, char *line) {
    if (strncasecmp(line, "@code:", 6) == 0) {
        const char *code = words_trim(line + 6);
        add_code(cues, code, strlen(code));
        return;
    }
    text_add(&cues->words, cues->words.length ? " " : "");
    for (const char *at = line; *at;) {
        size_t length = read_mark(cues, at);
        text_add_bytes(&cues->words, at, length == 0);
        at += length ? length : 1;
    }
}

/* A cue that says only "Trial 2" marks when that problem appeared. */
static void end_cue(Cues *cues) {
    Reading *reading = cues->reading;
    Segment *cue = &cues->cue;
    cue->words = words_trim(arena_take_text(&reading->arena, &cues->words));
    cue->codes = arena_take_text(&reading->arena, &cues->codes);
    Setting setting;
    const char *value = NULL;
    if (line_parse_setting(line_undecorated(cue->words, &reading->arena), &setting, &value) &&
        setting == SET_TRIAL && number_parse_whole(value, &cue->trial)) {
        cue->origin_ms = cue->start_ms;
        ImportedFile *file = reading->file;
        for (size_t i = 0; i < file->segments.count && isnan(file->segments.items[i].origin_ms);
             i++) {
            file->segments.items[i].trial = cue->trial;
            file->segments.items[i].origin_ms = cue->origin_ms;
        }
        reading_explain(reading, "trial %d: from %.3f s", cue->trial, cue->origin_ms / 1000);
    } else if (strlen(cue->words) > LIMIT_CELL_BYTES) {
        reading_problem(reading, cue->line, "the speech is longer than the limit of %d MiB",
                        LIMIT_CELL_BYTES / MEBIBYTE);
    } else if (cue->line) {
        add_segment(reading, *cue);
    }
    cue->line = 0;
}

/* Outside a cue, a line may only name the next one or belong to a block such as NOTE. */
static void read_subtitles(Reading *reading, const Content *content) {
    Cues cues = {reading, .cue = {.subject = reading_default_subject(reading),
                                  .trial = trial_in_path(reading->file->path),
                                  .move = NO_NUMBER,
                                  .origin_ms = NAN}};
    char *next = arena_string(&reading->arena, content->text);
    bool is_in_block = false;
    int stray = 0;
    for (int line = 1; *next && reading->file->segments.count <= LIMIT_ROWS; line++) {
        char *text = next;
        next += strcspn(next, "\n");
        if (*next) {
            *next++ = '\0';
        }
        text = words_trim(words_plain_spaces(text));
        if (!*text || strstr(text, "-->")) {
            end_cue(&cues);
            is_in_block = false;
        }
        if (strstr(text, "-->")) {
            cues.cue.line = line;
            stray = 0;
            if (!parse_timing(text, &cues.cue.start_ms, &cues.cue.end_ms)) {
                reading_problem(reading, line,
                                "'%s' is not a cue's times, such as 00:01.000 --> 00:04.000",
                                words_excerpt(text).text);
            }
        } else if (cues.cue.line) {
            read_cue_line(&cues, text);
        } else if (*text && !is_in_block && stray) {
            reading_problem(reading, stray,
                            "these words belong to no cue; is there an empty line inside one?");
            stray = line;
        } else if (*text && !is_in_block) {
            is_in_block =
                words_include("WEBVTT NOTE STYLE REGION",
                              arena_substring(&reading->arena, text, strcspn(text, " \t")));
            stray = is_in_block ? 0 : line;
        }
    }
    end_cue(&cues);
}

const Format SUBTITLES_FORMAT = {
    .name = "subtitles",
    .aliases = "vtt webvtt srt",
    .title = "subtitles",
    .columns = "",
    .recognises = recognises_subtitles,
    .read = read_subtitles,
};
