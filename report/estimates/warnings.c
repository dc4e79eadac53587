#include "report/estimates/wording.h"

#include "base/json_file.h"

#include <math.h>
#include <string.h>

enum { FEW_PEOPLE = 10 };

typedef struct {
    const cJSON *estimate;
    cJSON *list;
    Arena arena;
} Warnings;

static void warn(Warnings *warnings, const char *format, ...) PRINTF_LIKE(2, 3);
static void warn(Warnings *warnings, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    cJSON_AddItemToArray(warnings->list, cJSON_CreateString(text_string(&text)));
    text_free(&text);
}

static bool has_doubt(const cJSON *item, const char *doubt) {
    const cJSON *each = NULL;
    cJSON_ArrayForEach(each, json_file_member(item, "doubts")) {
        if (cJSON_IsString(each) && strcmp(each->valuestring, doubt) == 0) {
            return true;
        }
    }
    return false;
}

static bool member_is(const cJSON *object, const char *key, const char *wanted) {
    return strcmp(member_text(object, key), wanted) == 0;
}

static void warn_of_doubts(Warnings *warnings, const cJSON *item) {
    const char *label = unknown_label(&warnings->arena, item);
    bool below = has_doubt(item, "open_below");
    bool above = has_doubt(item, "open_above");
    if (has_doubt(item, "no_effect")) {
        warn(warnings,
             "%s has no effect on the likelihood, so its value is only where the search began.",
             label);
    } else if (has_doubt(item, "at_min") || has_doubt(item, "at_max")) {
        warn(warnings, "%s is at its %s bound, %g.%s", label,
             has_doubt(item, "at_min") ? "lower" : "upper", member_number(item, "value"),
             below || above ? " The likelihood is nearly flat over its whole range." : "");
    } else if (below && above) {
        warn(warnings, "The likelihood is nearly flat along %s: the data allow its whole range.",
             label);
    } else if (below || above) {
        warn(warnings,
             "The data do not bound %s from %s: its interval ends at the limit of its range.",
             label, below ? "below" : "above");
    }
    if (has_doubt(json_file_member(item, "spread"), "at_min")) {
        warn(warnings, "People do not differ detectably in %s.", label);
    }
}

static void warn_of_subjects(Warnings *warnings, const cJSON *parameter) {
    const char *label = unknown_label(&warnings->arena, parameter);
    int people = 0;
    int loose = 0;
    const cJSON *subject = NULL;
    cJSON_ArrayForEach(subject, json_file_member(warnings->estimate, "subjects")) {
        const cJSON *own = NULL;
        cJSON_ArrayForEach(own, json_file_member(subject, "parameters")) {
            if (member_is(own, "name", member_text(parameter, "name")) &&
                member_is(own, "group", member_text(parameter, "group"))) {
                people++;
                loose += cJSON_GetArraySize(json_file_member(own, "doubts")) >
                         has_doubt(own, "one_person");
            }
        }
    }
    if (loose > 0) {
        warn(warnings,
             "For %d of %d people %s is on a bound, or its interval reaches one; --level "
             "hierarchical would steady it.",
             loose, people, label);
    }
}

/* Adds the names of the parameters that were found in this way, each once. */
static const char *found_by(Warnings *warnings, const char *way) {
    Text names = {0};
    const char *last = "";
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(warnings->estimate, "parameters")) {
        if (member_is(item, "found_by", way) && !member_is(item, "name", last)) {
            last = member_text(item, "name");
            text_addf(&names, "%s%s", names.length ? ", " : "", last);
        }
    }
    return arena_take_text(&warnings->arena, &names);
}

static void warn_of_method(Warnings *warnings) {
    static const char *const SLOW[][2] = {
        {"tested", "the rules test or round what is computed from"},
        {"unseen", "a mechanism, or a choice on the way to the move, takes"},
        {"differs",
         "the recorded arithmetic and a real replay differ, as when rules read ^own, in"},
    };
    bool rough = false;
    for (size_t i = 0; i < COUNT_OF(SLOW); i++) {
        const char *names = found_by(warnings, SLOW[i][0]);
        if (*names) {
            warn(warnings, "This was slow: every value tried took a real replay, because %s %s.",
                 SLOW[i][1], names);
            rough = true;
        }
    }
    const char *discrete = found_by(warnings, "discrete");
    if (rough) {
        warn(warnings, "Intervals from real replays are approximate, and may not cover 95%%.");
    }
    if (*discrete) {
        warn(warnings,
             "The intervals take the best values of %s as known, so they may not cover 95%%.",
             discrete);
    }
    if (cJSON_IsTrue(json_file_member(warnings->estimate, "sampled"))) {
        warn(warnings,
             "Chance lies within the rules, so the likelihood is by inverse binomial sampling; its "
             "standard error is %.3g. Intervals leave that error out.",
             member_number(warnings->estimate, "log_likelihood_se"));
    }
}

static void warn_of_coverage(Warnings *warnings) {
    const cJSON *estimate = warnings->estimate;
    bool one_person = false;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(estimate, "parameters")) {
        one_person |= has_doubt(item, "one_person");
    }
    if (member_is(estimate, "level", "subject") || one_person) {
        warn(warnings, "An interval that rests on one person takes the model as true and the moves "
                       "as independent. On real data it may cover less than 95%%.");
    } else if (member_number(estimate, "people") < FEW_PEOPLE &&
               cJSON_GetArraySize(json_file_member(estimate, "parameters"))) {
        warn(warnings, "With fewer than %d people the intervals are rough, and may not cover 95%%.",
             FEW_PEOPLE);
    }
}

void estimate_add_warnings(cJSON *estimate) {
    Warnings warnings = {estimate, cJSON_AddArrayToObject(estimate, "warnings"), {0}};
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(estimate, "parameters")) {
        warn_of_doubts(&warnings, item);
        if (member_is(estimate, "level", "subject")) {
            warn_of_subjects(&warnings, item);
        }
    }
    cJSON_ArrayForEach(item, json_file_member(estimate, "trade_offs")) {
        warn(&warnings, "%s and %s trade off (r = %.2f): the data hardly tell them apart.",
             unknown_label(&warnings.arena, json_file_member(item, "first")),
             unknown_label(&warnings.arena, json_file_member(item, "second")),
             member_number(item, "correlation"));
    }
    double starts = member_number(estimate, "starts");
    if (member_number(estimate, "starts_agreeing") < starts / 2) {
        warn(&warnings,
             "Only %.0f of %.0f starts reached the highest peak in some fit; try more --starts.",
             member_number(estimate, "starts_agreeing"), starts);
    }
    if (cJSON_IsFalse(json_file_member(estimate, "converged"))) {
        warn(&warnings, "The population had not quite come to rest; trust its last digits less.");
    }
    warn_of_method(&warnings);
    warn_of_coverage(&warnings);
    arena_free(&warnings.arena);
}
