#include "protocols/protocol.h"

#include "protocols/words.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const KIND_NAMES[] = {[STEP_MOVE] = "move",
                                         [STEP_PUT_BACK] = "put-back",
                                         [STEP_ILLEGAL] = "illegal",
                                         [STEP_REMARK] = "remark"};

const char *step_kind_name(StepKind kind) {
    return KIND_NAMES[kind];
}

bool step_kind_from_name(const char *name, StepKind *kind) {
    for (size_t i = 0; i < COUNT_OF(KIND_NAMES); i++) {
        if (strcmp(name, KIND_NAMES[i]) == 0) {
            *kind = (StepKind)i;
            return true;
        }
    }
    return false;
}

Protocol protocol_start(const char *subject, bool simulated) {
    Protocol protocol = {.simulated = simulated};
    protocol.subject = arena_string(&protocol.arena, subject);
    return protocol;
}

Trial *protocol_add_trial(Protocol *protocol, int number, const Task *task, const State *start,
                          const State *goal) {
    Trial trial = {.number = number, .task = task, .start = *start, .goal = *goal, .end = *start};
    ARRAY_PUSH(protocol->trials, trial);
    return &ARRAY_LAST(protocol->trials);
}

/* The first of the asides that follow `moves_before` moves or more. */
static size_t first_aside_after(const Trial *trial, size_t moves_before) {
    size_t low = 0;
    size_t high = trial->asides.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (trial->asides.items[middle].moves_before < moves_before) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double time_rounded(double time_ms) {
    return round(time_ms * 1e6) / 1e6;
}

/* A remark without a time takes none; an untimed attempt makes the whole interval unknown. */
static double duration_ms(const Step *step) {
    return step->kind == STEP_REMARK && isnan(step->row_ms) ? 0 : step->row_ms;
}

static double time_since_move_ms(const Trial *trial, const Step *step) {
    double own_ms = duration_ms(step);
    if (trial->asides.count == 0 || ARRAY_LAST(trial->asides).moves_before < trial->moves.count ||
        ARRAY_LAST(trial->asides).time_ms == 0) {
        return own_ms;
    }
    return time_rounded(ARRAY_LAST(trial->asides).time_ms + own_ms);
}

Step *trial_add_step(Trial *trial, const Step *step, Error *error) {
    Step added = *step;
    added.moves_before = trial->moves.count;
    added.time_ms = time_since_move_ms(trial, step);
    if (step->kind != STEP_MOVE) {
        ARRAY_PUSH(trial->asides, added);
        return &ARRAY_LAST(trial->asides);
    }
    if (!task_apply(trial->task, &trial->end, &step->move, error)) {
        return NULL;
    }
    ARRAY_PUSH(trial->moves, added);
    return &ARRAY_LAST(trial->moves);
}

Step *trial_add_move(Trial *trial, const Move *move, double time_ms, Error *error) {
    int number = trial->moves.count ? ARRAY_LAST(trial->moves).number + 1 : 1;
    Step step = {.kind = STEP_MOVE, .number = number, .move = *move, .row_ms = time_ms};
    return trial_add_step(trial, &step, error);
}

void step_add_field(Protocol *protocol, Step *step, const char *name, const char *value) {
    if (!value || !*value) {
        return;
    }
    /* The array has room for the next power of two, so that many columns cost linear space. */
    size_t count = step->field_count;
    Field *fields = (Field *)step->fields;
    if ((count & (count - 1)) == 0) {
        fields = ARENA_ARRAY(&protocol->arena, Field, count ? 2 * count : 1);
        for (size_t i = 0; i < count; i++) {
            fields[i] = step->fields[i];
        }
    }
    fields[count] =
        (Field){arena_string(&protocol->arena, name), arena_string(&protocol->arena, value)};
    step->fields = fields;
    step->field_count++;
}

void protocol_free(Protocol *protocol) {
    for (size_t i = 0; i < protocol->trials.count; i++) {
        ARRAY_FREE(protocol->trials.items[i].moves);
        ARRAY_FREE(protocol->trials.items[i].asides);
    }
    ARRAY_FREE(protocol->trials);
    arena_free(&protocol->arena);
    *protocol = (Protocol){0};
}

const char *step_field(const Step *step, const char *name) {
    for (size_t i = 0; i < step->field_count; i++) {
        if (strcmp(step->fields[i].name, name) == 0) {
            return step->fields[i].value;
        }
    }
    return NULL;
}

static int compare_fields(const void *first, const void *second) {
    return strcmp(((const Field *)first)->name, ((const Field *)second)->name);
}

Field *step_sorted_fields(const Step *step) {
    if (step->field_count == 0) {
        return NULL;
    }
    Field *sorted = alloc_copy(step->fields, step->field_count * sizeof(Field));
    qsort(sorted, step->field_count, sizeof(Field), compare_fields);
    return sorted;
}

const Step *step_walk_next(StepWalk *walk) {
    const Trial *trial = walk->trial;
    if (walk->next_aside < trial->asides.count &&
        trial->asides.items[walk->next_aside].moves_before <= walk->next_move) {
        return &trial->asides.items[walk->next_aside++];
    }
    return walk->next_move < trial->moves.count ? &trial->moves.items[walk->next_move++] : NULL;
}

const Step *step_walk_next_plain(StepWalk *walk, double *row_ms) {
    double skipped_ms = 0;
    for (const Step *step = NULL; (step = step_walk_next(walk));) {
        if (step->kind == STEP_MOVE || !step_field(step, FIELD_LOG_EVENT)) {
            *row_ms = skipped_ms == 0 ? step->row_ms : time_rounded(skipped_ms + step->row_ms);
            return step;
        }
        skipped_ms += duration_ms(step);
    }
    return NULL;
}

bool field_is_from_log(const char *name) {
    return strncmp(name, LOG_PREFIX, strlen(LOG_PREFIX)) == 0;
}

/* The cheap test that spares most cells the making of a key. */
static bool mentions_practice(const char *text) {
    for (; (text = strpbrk(text, "pPwW")); text++) {
        if (strncasecmp(text, "prac", 4) == 0 || strncasecmp(text, "warm", 4) == 0) {
            return true;
        }
    }
    return false;
}

static bool means_practice(const char *value) {
    Key key = words_key(value);
    char *word = strstr(key.text, "practi");
    if (!word) {
        return words_include("prac pract warmup", key.text);
    }
    *word = '\0';
    return strlen(value) < 40 && !words_include("no non not pre post after without", key.text);
}

/* "Training" and a condition called practice may well be what a study is about. */
bool field_marks_practice(const char *name, const char *value) {
    static const char PHASES[] =
        "phase stage expstage exppart part section block blocktype "
        "blockname blockcode trial trialtype trialid trialcode problem "
        "problemid session sessiontype task taskpart testpart type mode running procedure";
    bool is_true = false;
    if (name && mentions_practice(name) && words_to_boolean(value, &is_true) && is_true) {
        return words_include("practice practise ispractice practicetrial prac warmup",
                             words_key(name).text);
    }
    return mentions_practice(value) && means_practice(value) &&
           (!name || words_include(PHASES, words_key(name).text));
}

const char *trial_field(const Trial *trial, const char *name) {
    StepWalk walk = {.trial = trial};
    const char *value = NULL;
    for (const Step *step = NULL; !value && (step = step_walk_next(&walk));) {
        value = step_field(step, name);
    }
    return value;
}

void trial_utterance(const Trial *trial, size_t index, Text *out) {
    StepWalk walk = {trial, index, first_aside_after(trial, index)};
    const char *separator = "";
    for (const Step *step = NULL; (step = step_walk_next(&walk)) && step->moves_before == index;) {
        const char *words = step_field(step, FIELD_UTTERANCE);
        if (words) {
            text_addf(out, "%s%s", separator, words);
            separator = " ";
        }
    }
}

MoveColumns step_columns(const Trial *trial, const Step *step) {
    return step->move.part_count ? task_move_columns(trial->task, &step->move) : (MoveColumns){0};
}

bool trial_is_solved(const Trial *trial) {
    return task_is_goal(trial->task, &trial->end, &trial->goal);
}

const Trial *protocol_find_trial(const Protocol *protocol, int number) {
    for (size_t i = 0; i < protocol->trials.count; i++) {
        if (protocol->trials.items[i].number == number) {
            return &protocol->trials.items[i];
        }
    }
    return NULL;
}

size_t protocol_move_count(const Protocol *protocol) {
    size_t count = 0;
    for (size_t i = 0; i < protocol->trials.count; i++) {
        count += protocol->trials.items[i].moves.count;
    }
    return count;
}
