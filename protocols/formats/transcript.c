/* A typed think-aloud transcript: settings such as "trial: 2", moves such as "1 A C 5.2s", and
 * between them whatever was said, each line a segment of its own. */
#include "protocols/formats/format.h"
#include "protocols/formats/transcript_lines.h"
#include "protocols/limits.h"
#include "protocols/reading/role_table.h"
#include "protocols/words.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    int line;
    const char *words, *codes;
    double said_ms;
} Utterance;

typedef struct {
    Reading *reading;
    Record next; /* holds the settings in force */
    ARRAY(Field) fields;
    ARRAY(Utterance) speech; /* since the last move */
    const char *next_codes;  /* that stood before their utterance */
    enum { CODES_UNSEEN, CODES_FOLLOW, CODES_LEAD } code_style;
    bool follows_spoken_move;
    bool is_practice_trial;
    Record practice; /* takes the place of a record that is left out */
    bool left_out_practice;
    int practice_count;
    int trial_line;   /* of a "trial" line whose trial has no record yet, or 0 */
    int subject_line; /* of a later "subject" line that no "trial" line has followed, or 0 */
    bool has_moves;   /* in the current trial */
    StringMap trials; /* the line of each subject's each */
    TimeCells times;
    Timing declared, written;
} Transcript;

/* Numbers alone could be any log, so they make a transcript only beside a setting. */
static bool recognises(const Content *content, const ImportSettings *settings) {
    (void)settings;
    enum { LINES_SAMPLED = 2000 };
    bool has_setting = false;
    bool has_move = false;
    bool has_letters = false;
    const char *next = content->text;
    for (size_t count = 0; *next && count < LINES_SAMPLED; count++) {
        size_t length = strcspn(next, "\n");
        char line[256];
        snprintf(line, sizeof line, "%.*s", (int)(length < sizeof line ? length : sizeof line),
                 next);
        next += length + (next[length] == '\n');
        const char *trimmed = words_trim(words_plain_spaces(line));
        const char *value = NULL;
        Setting setting;
        MoveLine parsed;
        has_setting |= line_parse_setting(trimmed, &setting, &value);
        if (line_parse_move(trimmed, &parsed) &&
            (!*parsed.move.rest || line_starts_quotation(parsed.move.rest))) {
            has_move = true;
            has_letters |= isalpha((unsigned char)*parsed.move.parts.from) != 0;
        }
    }
    return has_move && (has_setting || has_letters);
}

/* ---- Building records ---- */

static void add_speech(Transcript *transcript, const char *text, int line) {
    Reading *reading = transcript->reading;
    char stamp[64];
    const char *words = line_take_stamp(text, stamp, sizeof stamp);
    Utterance utterance = {line, .codes = transcript->next_codes, .said_ms = NAN};
    if (!*words || !time_parse(&(TimeCells){0}, stamp, &utterance.said_ms, NULL)) {
        words = text;
        utterance.said_ms = NAN;
    }
    size_t length = strlen(words);
    bool straight = length > 1 && *words == '"' && strchr(words + 1, '"') == words + length - 1;
    bool curly = length > 5 && *words != '"' && line_starts_quotation(words) &&
                 strstr(words, "\u201D") == words + length - 3;
    size_t mark = straight ? 1 : curly ? 3 : 0;
    if (length > LIMIT_CELL_BYTES) {
        reading_problem(reading, line, "the speech is longer than the limit of %d MiB",
                        LIMIT_CELL_BYTES / MEBIBYTE);
        return;
    }
    utterance.words = words_trim(arena_substring(&reading->arena, words + mark, length - 2 * mark));
    transcript->next_codes = NULL;
    ARRAY_PUSH(transcript->speech, utterance);
}

static const char *joined_codes(Transcript *transcript, const char *codes, const char *more) {
    return codes ? arena_format(&transcript->reading->arena, "%s;%s", codes, more) : more;
}

/* A code belongs to one utterance. A file's first shows whether its codes stand after or before. */
static void add_code(Transcript *transcript, const char *code) {
    Reading *reading = transcript->reading;
    bool follows = transcript->speech.count > 0 || transcript->follows_spoken_move;
    if (transcript->code_style == CODES_UNSEEN) {
        transcript->code_style = follows ? CODES_FOLLOW : CODES_LEAD;
        reading_explain(reading, "codes: each %s its utterance", follows ? "after" : "before");
    }
    if (transcript->code_style == CODES_LEAD || !follows) {
        transcript->next_codes = joined_codes(transcript, transcript->next_codes, code);
    } else if (transcript->speech.count > 0) {
        ARRAY_LAST(transcript->speech).codes =
            joined_codes(transcript, ARRAY_LAST(transcript->speech).codes, code);
    } else {
        Record *record = &ARRAY_LAST(reading->records);
        reading_add_field(reading, record, FIELD_CODE,
                          joined_codes(transcript, record_field(record, FIELD_CODE), code));
    }
}

static bool is_practice(const Transcript *transcript) {
    bool marked = transcript->is_practice_trial;
    for (size_t i = 0; i < transcript->fields.count; i++) {
        marked |= field_marks_practice(transcript->fields.items[i].name,
                                       transcript->fields.items[i].value);
    }
    return marked;
}

/* Checks that a trial's first record begins a new trial. */
static bool open_trial(Transcript *transcript, const Record *record) {
    Reading *reading = transcript->reading;
    const char *key =
        arena_format(&reading->arena, "%d %d %s", record->trial, record->attempt, record->subject);
    size_t earlier = 0;
    bool is_new = !string_map_get(&transcript->trials, key, &earlier) ||
                  reading_problem(reading, record->line, "trial %d of '%s' also began on line %zu",
                                  record->trial, words_excerpt(record->subject).text, earlier);
    string_map_put(&transcript->trials, key, (size_t)record->line);
    return is_new;
}

/* Practice that is kept comes before the trials whose numbers it may share. */
static Record *add_record(Transcript *transcript, int line, const Utterance *utterance) {
    Reading *reading = transcript->reading;
    Record record = transcript->next;
    record.line = line;
    record.subject = record.subject ? record.subject : reading_default_subject(reading);
    if (transcript->subject_line) {
        reading_problem(reading, transcript->subject_line,
                        "a new subject needs a line such as 'trial: 1' before their moves; if this "
                        "is something said, put the line in quotation marks");
    }
    bool is_first = !transcript->has_moves;
    transcript->trial_line = transcript->subject_line = 0;
    transcript->has_moves = true;
    if (is_practice(transcript) && !reading->settings->options.keep_practice) {
        transcript->left_out_practice = true;
        transcript->practice = record;
        return &transcript->practice;
    }
    if (is_practice(transcript)) {
        transcript->practice_count += is_first;
        record.trial = 1;
        record.attempt = transcript->practice_count - LIMIT_ROWS;
    }
    record.unreadable = is_first && !open_trial(transcript, &record);
    if (transcript->fields.count > 0) {
        record.field_count = transcript->fields.count;
        record.fields = arena_copy(&reading->arena, transcript->fields.items,
                                   record.field_count * sizeof(Field));
    }
    reading_add_field(reading, &record, "phase", transcript->is_practice_trial ? "practice" : NULL);
    if (utterance) {
        reading_add_field(reading, &record, FIELD_UTTERANCE, utterance->words);
        reading_add_field(reading, &record, FIELD_CODE, utterance->codes);
        reading_add_time_field(reading, &record, FIELD_SAID_AT, utterance->said_ms);
    }
    ARRAY_PUSH(reading->records, record);
    return &ARRAY_LAST(reading->records);
}

/* A lone utterance shares the row of its move. */
static Record *add_action(Transcript *transcript, int line) {
    size_t count = transcript->speech.count;
    for (size_t i = 0; count > 1 && i < count; i++) {
        add_record(transcript, transcript->speech.items[i].line, &transcript->speech.items[i]);
    }
    Utterance silent = {line, .codes = transcript->next_codes, .said_ms = NAN};
    Utterance own = count == 1 ? transcript->speech.items[0] : silent;
    own.codes =
        count == 1 && silent.codes ? joined_codes(transcript, own.codes, silent.codes) : own.codes;
    transcript->speech.count = 0;
    transcript->next_codes = NULL;
    return add_record(transcript, line, &own);
}

/* Words after the last move, or a trial without moves, need rows of their own. Words before the
 * first trial belong to its first move. */
static void end_trial(Transcript *transcript) {
    if (transcript->trial_line || transcript->has_moves) {
        for (size_t i = 0; i < transcript->speech.count; i++) {
            add_record(transcript, transcript->speech.items[i].line, &transcript->speech.items[i]);
        }
        transcript->speech.count = 0;
    }
    if (transcript->trial_line) {
        add_record(transcript, transcript->trial_line, NULL);
    }
    transcript->has_moves = false;
}

static void set_field(Transcript *transcript, const char *name, const char *value, int line) {
    for (size_t i = 0; i < transcript->fields.count; i++) {
        if (strcmp(transcript->fields.items[i].name, name) == 0) {
            transcript->fields.items[i].value = value;
            return;
        }
    }
    Role role;
    if (!*name || strcmp(name, "time_ms") == 0 ||
        (role_from_name(name, &role) && role != ROLE_CONDITION && role < ROLE_CODE) ||
        transcript->fields.count >= LIMIT_TRANSCRIPT_FIELDS) {
        reading_problem(transcript->reading, line,
                        "'@%s' cannot be a further column: the name is taken, or there are more "
                        "than the limit of %d",
                        words_excerpt(name).text, LIMIT_TRANSCRIPT_FIELDS);
        return;
    }
    reading_need_column(transcript->reading, name);
    ARRAY_PUSH(transcript->fields, (Field){name, value});
}

static void read_move(Transcript *transcript, const MoveLine *parsed, int line) {
    Reading *reading = transcript->reading;
    if (*parsed->move.rest) {
        add_speech(transcript, parsed->move.rest, line);
    }
    Record *record = add_action(transcript, line);
    transcript->follows_spoken_move = *parsed->move.rest && record != &transcript->practice;
    written_move_fill(&parsed->move, record, &reading->arena);
    Error error;
    if (!time_parse(&transcript->times, parsed->time, &record->time_ms, &error)) {
        reading_fail(reading, line, &error);
    }
    Timing timing = strchr(parsed->time, ':') ? TIMING_CUMULATIVE : TIMING_INTERVAL;
    if (*parsed->time && transcript->written != TIMING_UNSAID && transcript->written != timing &&
        transcript->declared == TIMING_UNSAID) {
        reading_problem(reading, line,
                        "times such as 0:05 count from the start and those such as "
                        "5s from the previous move; use one kind, or say with --times");
    }
    transcript->written = *parsed->time ? timing : transcript->written;
}

/* Settings last until they are set again, so a new size or problem displaces the other. */
static bool apply_setting(Transcript *transcript, Setting setting, const char *value, int line) {
    const ImportSettings *settings = transcript->reading->settings;
    Record *next = &transcript->next;
    Timing timing = TIMING_UNSAID;
    int number = (int)strtol(value, NULL, 10);
    bool is_number =
        strspn(value, "0123456789") < 10 && value[strspn(value, "0123456789:")] == '\0';
    switch (setting) {
    case SET_SUBJECT:
        end_trial(transcript);
        transcript->subject_line = transcript->reading->records.count ? line : 0;
        transcript->fields.count = next->subject ? 0 : transcript->fields.count;
        next->subject = value;
        return true;
    case SET_TRIAL:
        if (!transcript->trial_line || next->trial != number || transcript->is_practice_trial) {
            end_trial(transcript);
        }
        transcript->is_practice_trial = field_marks_practice(NULL, value);
        next->trial = number;
        transcript->trial_line = line;
        transcript->subject_line = 0;
        return is_number || transcript->is_practice_trial;
    case SET_DISKS:
        next->start = next->goal = NULL;
        next->disks = number;
        return is_number && number > 0;
    case SET_START:
        next->start = value;
        return true;
    case SET_GOAL:
        next->goal = value;
        return true;
    case SET_TASK:
        next->task = value;
        return true;
    case SET_CONDITION:
        set_field(transcript, FIELD_CONDITION, value, line);
        return true;
    case SET_TIME_UNIT:
        transcript->times.unit_ms = settings->unit_ms > 0 ? settings->unit_ms : time_unit_ms(value);
        return time_unit_ms(value) > 0;
    case SET_TIMES:
        if (!timing_from_name(value, &timing)) {
            return false;
        }
        transcript->declared = settings->timing != TIMING_UNSAID ? settings->timing : timing;
        return true;
    default:
        return words_to_boolean(value, &next->simulated);
    }
}

/* "Subject: hmm, this one" marks a speaker once the subject is known. */
static bool is_speaker_label(const Transcript *transcript, Setting setting, const char *value) {
    return setting == SET_SUBJECT && strchr(value, ' ') &&
           (transcript->next.subject || transcript->trial_line || transcript->has_moves);
}

static void read_setting(Transcript *transcript, Setting setting, const char *value, int line) {
    if (transcript->has_moves && setting >= SET_DISKS && setting <= SET_TASK) {
        reading_problem(transcript->reading, line,
                        "a new problem needs a line such as 'trial: 2' before it");
    } else if (!apply_setting(transcript, setting, value, line)) {
        reading_problem(transcript->reading, line, "'%s' is not a value for this setting",
                        words_excerpt(value).text);
    }
}

/* Reads "## Trial 2" and "[undo]", and returns whether the line was such. */
static bool read_decorated(Transcript *transcript, const char *text, int line) {
    Reading *reading = transcript->reading;
    char stamp[64];
    char *bare = line_undecorated(line_take_stamp(text, stamp, sizeof stamp), &reading->arena);
    Setting setting;
    const char *value = NULL;
    RowEvent event = *text == '#' || strpbrk(bare, "\"?!") || line_starts_quotation(bare)
                         ? ROW_PLAIN
                         : row_event_named(bare);
    if (row_event_changes_board(event)) {
        Record *record = add_action(transcript, line);
        record->event = event;
        time_parse(&transcript->times, stamp, &record->time_ms, NULL);
        reading_add_field(reading, record, role_name(ROLE_EVENT), bare);
        return true;
    }
    bool is_heading = line_parse_setting(bare, &setting, &value) && setting == SET_TRIAL &&
                      !value[strspn(value, "0123456789:")];
    if (is_heading) {
        read_setting(transcript, setting, value, line);
    }
    return is_heading;
}

static void read_other(Transcript *transcript, const char *text, int line, bool names_disk) {
    if (names_disk || line_is_nearly_a_move(text)) {
        reading_problem(transcript->reading, line,
                        "'%s' is nearly a move; write a move as '1 A C', and put "
                        "such speech in quotation marks",
                        words_excerpt(text).text);
        add_action(transcript, line)->unreadable = true;
    } else if (line_is_nearly_a_heading(text)) {
        reading_problem(transcript->reading, line,
                        "'%s' is nearly a heading; write 'trial: 2', 'trial: practice', 'subject: "
                        "p01' or 'disks: 3', each on "
                        "a line of its own, and put such speech in quotation marks",
                        words_excerpt(text).text);
        add_action(transcript, line)->unreadable = true;
    } else {
        add_speech(transcript, text, line);
    }
}

static void read_line(Transcript *transcript, char *text, int line) {
    Setting setting;
    const char *value = NULL;
    MoveLine parsed;
    char *colon = strchr(text, ':');
    if (*text == '@' && colon) {
        *colon = '\0';
        const char *name = words_trim(text + 1);
        if (words_include("code codes", name)) {
            add_code(transcript, words_trim(colon + 1));
        } else {
            set_field(transcript, name, words_trim(colon + 1), line);
        }
        return;
    }
    transcript->follows_spoken_move = false;
    bool is_move = line_parse_move(text, &parsed);
    if (read_decorated(transcript, text, line) || *text == '#') {
        return;
    }
    if (line_parse_setting(text, &setting, &value) &&
        !is_speaker_label(transcript, setting, value)) {
        read_setting(transcript, setting, value, line);
    } else if (is_move && (!*parsed.move.rest || line_starts_quotation(parsed.move.rest))) {
        read_move(transcript, &parsed, line);
    } else {
        read_other(transcript, text, line, is_move && *parsed.move.parts.disk);
    }
}

static void finish(Transcript *transcript) {
    Reading *reading = transcript->reading;
    end_trial(transcript);
    if (transcript->speech.count > 0 && reading->records.count > 0) {
        reading_problem(reading, transcript->speech.items[0].line,
                        "these words belong to no trial");
    }
    if (transcript->next_codes) {
        reading_problem(reading, 0,
                        "the code '%s' at the end has no utterance after it, as the first code has",
                        words_excerpt(transcript->next_codes).text);
    }
    if (transcript->left_out_practice) {
        reading_note(reading, PRACTICE_NOTE);
    }
    reading->timing_is_certain = transcript->declared != TIMING_UNSAID;
    reading->timing = reading->timing_is_certain ? transcript->declared : transcript->written;
    reading_report_times(reading, &transcript->times);
}

static void read_transcript(Reading *reading, const Content *content) {
    const ImportSettings *settings = reading->settings;
    Transcript transcript = {
        .reading = reading,
        .next = {.trial = 1, .number = NO_NUMBER, .time_ms = NAN},
        .times = {.unit_ms = settings->unit_ms, .missing = settings->options.table.missing},
        .declared = settings->timing,
    };
    char *next =
        arena_string(&reading->arena, reading_check_roles(reading, 0) ? content->text : "");
    for (int line = 1; *next; line++) {
        if (reading->records.count + transcript.speech.count >= LIMIT_ROWS) {
            reading_problem(reading, line, "there are more moves than the limit of %d", LIMIT_ROWS);
            break;
        }
        char *text = next;
        next += strcspn(next, "\n");
        if (*next) {
            *next++ = '\0';
        }
        text = words_trim(words_plain_spaces(text));
        if (*text) {
            read_line(&transcript, text, line);
        }
    }
    finish(&transcript);
    ARRAY_FREE(transcript.fields);
    string_map_free(&transcript.trials);
    ARRAY_FREE(transcript.speech);
}

const Format TRANSCRIPT_FORMAT = {
    .name = "transcript",
    .aliases = "",
    .title = "a typed transcript",
    .columns = "",
    .recognises = recognises,
    .read = read_transcript,
};
