/* Aligns segments of speech with moves. A segment belongs to the first move that was made after it
 * began, since it tells of the thought that led there. It is kept as a remark before that move,
 * and takes no time from it.
 *
 * A segment's time counts from when its problem appeared, or is on the clock of the moves. Which,
 * is decided for each subject of a file by where more of the segments fall within their trials. */
#include "protocols/import/session.h"
#include "protocols/store/write.h"
#include "protocols/words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct {
    Protocol *protocol;
    Trial *trial;
    double *since_start_ms, *clock_ms; /* of each move; NAN where unknown */
    ARRAY(struct Placed {
        const Segment *segment;
        size_t move;
    }) placed;
} Timeline;

/* One subject's trials. */
typedef struct {
    Import *import;
    const char *subject;
    ARRAY(Timeline) trials;
} Sitter;

static void add_timelines(Sitter *sitter, Protocol *protocol) {
    for (Trial *trial = protocol->trials.items;
         trial < protocol->trials.items + protocol->trials.count; trial++) {
        Timeline line = {protocol,
                         trial,
                         NEW_ARRAY(double, trial->moves.count + 1),
                         NEW_ARRAY(double, trial->moves.count + 1),
                         {0}};
        for (size_t m = 0; m < trial->moves.count; m++) {
            const char *clock = step_field(&trial->moves.items[m], FIELD_LOG_CLOCK);
            line.since_start_ms[m] =
                (m ? line.since_start_ms[m - 1] : 0) + trial->moves.items[m].time_ms;
            time_parse(&(TimeCells){.unit_ms = 1, .decimal = '.'}, clock ? clock : "",
                       &line.clock_ms[m], NULL);
        }
        ARRAY_PUSH(sitter->trials, line);
    }
}

static void sitter_free(Sitter *sitter) {
    for (size_t t = 0; t < sitter->trials.count; t++) {
        free(sitter->trials.items[t].since_start_ms);
        free(sitter->trials.items[t].clock_ms);
        ARRAY_FREE(sitter->trials.items[t].placed);
    }
    ARRAY_FREE(sitter->trials);
}

/* ---- Finding a segment's move ---- */

typedef struct {
    Timeline *line; /* null if the trial is not known */
    size_t move;    /* the count of moves, for after the last */
    bool is_sure;   /* or else a move's time is unknown */
    bool fits;      /* it falls within the trial, or near it */
} Spot;

static Spot spot_in(Timeline *line, double time_ms, bool on_clock) {
    enum { LONGEST_LEAD_MS = 5 * 60 * 1000, LONGEST_LAG_MS = 15 * 1000 };
    const double *times = on_clock ? line->clock_ms : line->since_start_ms;
    size_t count = line->trial->moves.count;
    size_t move = 0;
    while (move < count && times[move] <= time_ms) {
        move++;
    }
    bool is_sure = move == count || !isnan(times[move]);
    bool fits =
        count == 0 ||
        (time_ms >= (on_clock ? times[0] : 0) - LONGEST_LEAD_MS &&
         (move < count ? is_sure || move > 0 : time_ms <= times[count - 1] + LONGEST_LAG_MS));
    return (Spot){line, is_sure ? move : count, is_sure, fits};
}

static Spot spot_of_move(Timeline *line, int number) {
    size_t move = 0;
    while (move < line->trial->moves.count && line->trial->moves.items[move].number < number) {
        move++;
    }
    return (Spot){line, move, true, true};
}

/* On a clock, what is said between two trials goes to the nearer. */
static Spot find_spot(Sitter *sitter, const Segment *segment, bool on_clock) {
    const ImportSettings *settings = &sitter->import->settings;
    double time_ms = segment->start_ms -
                     (isnan(segment->origin_ms) ? settings->speech_offset_ms : segment->origin_ms);
    int64_t number = (int64_t)segment->trial + settings->options.trial_offset;
    Spot spot = {0};
    for (Timeline *line = sitter->trials.items; line < sitter->trials.items + sitter->trials.count;
         line++) {
        if (segment->trial >= 0 ? line->trial->number == number : sitter->trials.count == 1) {
            return isnan(time_ms) ? spot_of_move(line, segment->move)
                                  : spot_in(line, time_ms, on_clock);
        }
        if (segment->trial < 0 && on_clock && line->trial->moves.count > 0 &&
            !isnan(line->clock_ms[0]) && !isnan(time_ms)) {
            double onset_ms = line->clock_ms[0] - line->since_start_ms[0];
            bool is_before =
                spot.line && (spot.move < spot.line->trial->moves.count || time_ms < onset_ms);
            spot = is_before ? spot : spot_in(line, time_ms, true);
        }
    }
    return spot;
}

/* ---- Placing a file's segments ---- */

typedef ARRAY(Segment *) Segments;

static size_t count_fits(Sitter *sitter, const Segments *segments, bool on_clock) {
    size_t fits = 0;
    for (size_t i = 0; i < segments->count; i++) {
        Spot spot = find_spot(sitter, segments->items[i], on_clock);
        fits += spot.fits;
    }
    return fits;
}

static void refuse_trial(Sitter *sitter, const ImportedFile *file, const Segment *segment) {
    Findings *findings = &sitter->import->findings;
    Excerpt name = words_excerpt(sitter->subject);
    if (segment->trial >= 0) {
        findings_add(findings, true, file->path, segment->line, "subject '%s' has no trial %d",
                     name.text, segment->trial);
    } else {
        findings_add(findings, true, file->path, segment->line,
                     "subject '%s' has several trials, whose moves have no clock to tell which "
                     "this speech belongs to; "
                     "add a column of trials, or a cue 'Trial 1' where each problem appears, or "
                     "name the file as in p01_trial1",
                     name.text);
    }
}

static void place(Sitter *sitter, const ImportedFile *file, const Segments *segments) {
    Findings *findings = &sitter->import->findings;
    size_t fits[] = {count_fits(sitter, segments, false), count_fits(sitter, segments, true)};
    bool on_clock = fits[1] > fits[0] ||
                    (fits[1] == fits[0] && !find_spot(sitter, segments->items[0], false).is_sure);
    size_t unsure = 0;
    for (size_t i = 0; i < segments->count; i++) {
        Spot spot = find_spot(sitter, segments->items[i], on_clock);
        if (!spot.line) {
            refuse_trial(sitter, file, segments->items[i]);
            return;
        }
        unsure += !spot.is_sure;
        ARRAY_PUSH(spot.line->placed, (struct Placed){segments->items[i], spot.move});
    }
    if (unsure == segments->count) {
        findings_add(findings, true, file->path, segments->items[0]->line,
                     "the moves of '%s' have no times to align this speech with; give each "
                     "segment's move in a column 'move', and no time",
                     words_excerpt(sitter->subject).text);
    } else if (2 * fits[on_clock] < segments->count &&
               !sitter->import->settings.options.speech_offset) {
        findings_add(
            findings, true, file->path, segments->items[0]->line,
            "most of the speech of '%s' falls outside their trials; if the recording began "
            "earlier, say by how "
            "much with --speech-offset, and if the times are right, give --speech-offset 0",
            words_excerpt(sitter->subject).text);
    } else if (unsure > 0) {
        findings_add(findings, false, file->path, 0,
                     "speech after a move without a time cannot be aligned, and was put after its "
                     "trial's last move");
    }
}

/* ---- Rebuilding a trial ---- */

static int compare_placed(const void *left, const void *right) {
    const struct Placed *first = left;
    const struct Placed *second = right;
    int order = (first->move > second->move) - (first->move < second->move);
    order = order ? order
                  : (first->segment->start_ms > second->segment->start_ms) -
                        (first->segment->start_ms < second->segment->start_ms);
    return order ? order : first->segment->line - second->segment->line;
}

static void add_time(Protocol *protocol, Step *step, const char *name, double time_ms) {
    Text text = {0};
    if (!isnan(time_ms)) {
        text_add_double(&text, time_ms);
    }
    step_add_field(protocol, step, name, text.bytes);
    text_free(&text);
}

static void add_remark(Timeline *line, Trial *trial, const Segment *segment) {
    Step step = {.kind = STEP_REMARK, .row_ms = NAN};
    step_add_field(line->protocol, &step, FIELD_UTTERANCE, segment->words);
    step_add_field(line->protocol, &step, FIELD_CODE, segment->codes);
    add_time(line->protocol, &step, FIELD_SAID_AT, segment->start_ms);
    add_time(line->protocol, &step, FIELD_SAID_UNTIL, segment->end_ms);
    trial_add_step(trial, &step, NULL);
}

/* A remark that came from a file of speech holds nothing else. */
static bool is_aligned_speech(const Step *step) {
    bool is_speech = step->kind == STEP_REMARK && isnan(step->row_ms) && step->field_count > 0;
    for (size_t i = 0; is_speech && i < step->field_count; i++) {
        is_speech =
            words_include(FIELD_UTTERANCE " " FIELD_CODE " " FIELD_SAID_AT " " FIELD_SAID_UNTIL,
                          step->fields[i].name);
    }
    return is_speech;
}

typedef enum { SPEECH_NONE, SPEECH_SAME, SPEECH_ADDED, SPEECH_REPLACED } SpeechChange;

/* The new segments take the place of any that the trial has. */
static SpeechChange rebuild(Timeline *line) {
    if (line->placed.count == 0) {
        return SPEECH_NONE;
    }
    qsort(line->placed.items, line->placed.count, sizeof *line->placed.items, compare_placed);
    Trial old = *line->trial;
    Trial *trial = line->trial;
    memset(&trial->moves, 0, sizeof trial->moves);
    memset(&trial->asides, 0, sizeof trial->asides);
    trial->end = trial->start;
    StepWalk walk = {.trial = &old};
    bool had_speech = false;
    size_t next = 0;
    for (const Step *step = NULL; (step = step_walk_next(&walk));) {
        while (step->kind == STEP_MOVE && next < line->placed.count &&
               line->placed.items[next].move <= step->moves_before) {
            add_remark(line, trial, line->placed.items[next++].segment);
        }
        had_speech |= is_aligned_speech(step);
        if (!is_aligned_speech(step)) {
            trial_add_step(trial, step, NULL);
        }
    }
    while (next < line->placed.count) {
        add_remark(line, trial, line->placed.items[next++].segment);
    }
    bool is_same = strcmp(trial_sha256(&old, false).hex, trial_sha256(trial, false).hex) == 0;
    ARRAY_FREE(old.moves);
    ARRAY_FREE(old.asides);
    return is_same ? SPEECH_SAME : had_speech ? SPEECH_REPLACED : SPEECH_ADDED;
}

/* ---- Finding the subject ---- */

typedef struct {
    const ImportedFile *file;
    Segment *segment;
    const char *subject; /* null if there is none such */
} Waiting;

typedef ARRAY(Waiting) WaitingList;

/* A file called p01_aloud.vtt is p01's, if there is no subject of its whole name. */
static const char *find_subject(const StringMap *subjects, const ImportedFile *file,
                                const Segment *segment, Arena *arena) {
    char *name = arena_string(arena, segment->subject);
    for (size_t length = strlen(name); !string_map_get(subjects, name, NULL); name[length] = '\0') {
        while (length > 0 && !strchr("_-. ", name[--length])) {
        }
        if (length == 0 || !file->subject_of_path) {
            return NULL;
        }
    }
    return name;
}

static int compare_waiting(const void *left, const void *right) {
    const Waiting *first = left;
    const Waiting *second = right;
    int order =
        strcmp(first->subject ? first->subject : "", second->subject ? second->subject : "");
    order = order ? order : (first->file > second->file) - (first->file < second->file);
    return order ? order : (first->segment > second->segment) - (first->segment < second->segment);
}

/* The segments that have no place yet, by subject and file; those of no subject come first. */
static WaitingList gather_waiting(Import *import, const StringMap *subjects, Arena *arena) {
    WaitingList list = {0};
    for (const ImportedFile *file = import->files.items;
         file < import->files.items + import->files.count; file++) {
        for (size_t i = 0; i < file->segments.count; i++) {
            Segment *segment = &file->segments.items[i];
            if (!segment->is_placed) {
                ARRAY_PUSH(list,
                           (Waiting){file, segment, find_subject(subjects, file, segment, arena)});
            }
        }
    }
    if (list.count > 1) {
        qsort(list.items, list.count, sizeof(Waiting), compare_waiting);
    }
    return list;
}

/* Places the segments of the sitter, which start at `first`, and returns where they end. */
static size_t place_run(Sitter *sitter, const WaitingList *list, size_t first) {
    Segments segments = {0};
    size_t end = first;
    for (; end < list->count && strcmp(list->items[end].subject, sitter->subject) == 0; end++) {
        ARRAY_PUSH(segments, list->items[end].segment);
        const Waiting *next = end + 1 < list->count ? &list->items[end + 1] : NULL;
        if (!next || next->file != list->items[end].file ||
            strcmp(next->subject, sitter->subject) != 0) {
            place(sitter, list->items[end].file, &segments);
            segments.count = 0;
        }
    }
    ARRAY_FREE(segments);
    return end;
}

static bool may_change(Import *import, const Waiting *waiting, const Trial *trial,
                       SpeechChange change) {
    if (change == SPEECH_REPLACED && !import->settings.options.replace) {
        findings_add(&import->findings, true, waiting->file->path, 0,
                     "trial %d of subject '%s' has other speech already; --replace replaces it",
                     trial->number, words_excerpt(waiting->subject).text);
    }
    return change == SPEECH_ADDED ||
           (change == SPEECH_REPLACED && import->settings.options.replace);
}

static void visit_protocols(Import *import, StringMap *subjects, Sitter *sitter) {
    for (size_t f = 0; f < import->files.count; f++) {
        for (size_t p = 0; p < import->files.items[f].protocols.count; p++) {
            Protocol *protocol = &import->files.items[f].protocols.items[p];
            if (subjects) {
                string_map_put(subjects, protocol->subject, 0);
            } else if (strcmp(protocol->subject, sitter->subject) == 0) {
                add_timelines(sitter, protocol);
            }
        }
    }
}

void speech_place_in_files(Import *import) {
    StringMap subjects = {0};
    Arena arena = {0};
    visit_protocols(import, &subjects, NULL);
    WaitingList list = gather_waiting(import, &subjects, &arena);
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        Sitter sitter = {import, list.items[first].subject, {0}};
        if (!sitter.subject) {
            end++;
            continue;
        }
        visit_protocols(import, NULL, &sitter);
        end = place_run(&sitter, &list, first);
        for (size_t t = 0; t < sitter.trials.count; t++) {
            may_change(import, &list.items[first], sitter.trials.items[t].trial,
                       rebuild(&sitter.trials.items[t]));
        }
        for (size_t i = first; i < end; i++) {
            list.items[i].segment->is_placed = true;
        }
        sitter_free(&sitter);
    }
    ARRAY_FREE(list);
    arena_free(&arena);
    string_map_free(&subjects);
}

/* The trial stays in its data set, and keeps its design. */
static bool store_again(Import *import, Store *store, const Protocol *protocol, const Trial *trial,
                        Error *error) {
    Sha256 digest = trial_sha256(trial, protocol->simulated);
    const StudyDesign *design =
        trial->design ? import_parse_design(import, store_path(store), 0, trial->design) : NULL;
    return store_put_trial(store, protocol->subject, trial, &digest, trial->dataset_id, error) &&
           (!design ||
            store_put_design(store, protocol->subject, trial, design->name, design->text, error));
}

static bool place_in_stored(Import *import, Store *store, bool write, const WaitingList *list,
                            size_t *next, ImportOutcome *outcome, Error *error) {
    const Waiting *first = &list->items[*next];
    Sitter sitter = {import, first->subject, {0}};
    Protocol protocol;
    if (!store_load_subject(store, sitter.subject, &protocol, error)) {
        return false;
    }
    add_timelines(&sitter, &protocol);
    *next = place_run(&sitter, list, *next);
    bool done = true;
    for (size_t t = 0; done && t < sitter.trials.count; t++) {
        Trial *trial = sitter.trials.items[t].trial;
        if (may_change(import, first, trial, rebuild(&sitter.trials.items[t]))) {
            outcome->with_speech++;
            done = !write || store_again(import, store, &protocol, trial, error);
        }
    }
    sitter_free(&sitter);
    protocol_free(&protocol);
    return done;
}

bool speech_place_in_store(Import *import, Store *store, bool write, ImportOutcome *outcome,
                           Error *error) {
    SubjectList stored = {0};
    StringMap subjects = {0};
    Arena arena = {0};
    bool done = !store || store_list_subjects(store, NULL, &stored, error);
    for (size_t i = 0; done && i < stored.count; i++) {
        string_map_put(&subjects, stored.items[i].name, 0);
    }
    WaitingList list = gather_waiting(import, &subjects, &arena);
    outcome->waiting_segments = store ? 0 : list.count;
    if (store && done && list.count > 0 && !list.items[0].subject) {
        findings_add(&import->findings, true, list.items[0].file->path, list.items[0].segment->line,
                     "there are no moves of a subject '%s' to align this speech with; import them "
                     "with it or before it, "
                     "and if the name is wrong, give --subject or --map subject=COLUMN",
                     words_excerpt(list.items[0].segment->subject).text);
    }
    for (size_t next = 0; store && done && next < list.count && list.items[next].subject;) {
        done = place_in_stored(import, store, write, &list, &next, outcome, error);
    }
    ARRAY_FREE(list);
    arena_free(&arena);
    string_map_free(&subjects);
    subject_list_free(&stored);
    return done && findings_check(&import->findings, error);
}
