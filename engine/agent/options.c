#include "engine/agent/options.h"

#include "base/suggest.h"
#include "engine/agent/internal.h"

#include <float.h>
#include <math.h>

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define AT(field) offsetof(Settings, field)
#define FLAG(name, field, summary)                                                                 \
    { name, OPTION_FLAG, AT(field), 0, 1, OFF_OR_ON, summary }
#define CHOICE(name, field, choices, summary)                                                      \
    { name, OPTION_CHOICE, AT(field), 0, 0, choices, summary }
#define COUNT(name, field, least, most, summary)                                                   \
    { name, OPTION_COUNT, AT(field), least, most, NULL, summary }
#define REAL(name, field, least, most, summary)                                                    \
    { name, OPTION_REAL, AT(field), least, most, NULL, summary }
#define IGNORED(name)                                                                              \
    { name, OPTION_IGNORED, 0, 0, 0, NULL, NULL }
#define LACKING(name, only, why)                                                                   \
    { name, OPTION_LACKING, 0, 0, 0, CHOICES(only), why }

/* As the least of a range, "more than 0". */
#define ABOVE_0 DBL_MIN

static const char *const OFF_OR_ON[] = {"off", "on", NULL};

const Option OPTIONS[] = {
    FLAG("smem learning", semantic.on, "Answer the commands on ^smem"),
    CHOICE("smem activation-mode", semantic.mode,
           CHOICES("recency", "frequency", "base-level", "act-r"), "What makes an object active"),
    FLAG("smem activate-on-query", semantic.activate_on_query, "A query accesses what it finds"),
    FLAG("smem activate-on-add", semantic.activate_on_add, "`store` accesses what it stores"),
    REAL("smem base-decay", semantic.decay, 0, 100, "d, in the sum of age^-d"),
    CHOICE("smem base-update-policy", semantic.update, CHOICES("stable", "naive", "incremental"),
           "When base levels are worked out again"),
    {"smem base-incremental-threshes", OPTION_AGES, AT(semantic.refresh_ages), 1, 1000000, NULL,
     "The ages at which `incremental` does so"},
    FLAG("smem base-inhibition", semantic.inhibition, "Hold back what was just retrieved"),
    COUNT("smem base-unused-age-offset", semantic.unused_age, 0, INT32_MAX,
          "Added to the age of objects never accessed"),
    FLAG("smem spreading", semantic.spreading, "Objects in working memory activate their values"),
    COUNT("smem spreading-limit", semantic.spreading_limit, 1, 1000000, "Paths from one source"),
    COUNT("smem spreading-depth-limit", semantic.spreading_depth, 1, 100, "Links in one path"),
    REAL("smem spreading-baseline", semantic.baseline, ABOVE_0, 1, "The weakest path followed"),
    REAL("smem spreading-continue-probability", semantic.continuation, ABOVE_0, 1,
         "The share that a link passes on"),
    FLAG("smem spreading-loop-avoidance", semantic.avoid_loops, "No path takes a link twice"),
    REAL("smem spreading-strength", semantic.association, 0, 100, "act-r: S, in S - ln(fan)"),
    REAL("smem decision-seconds", semantic.decision_seconds, 1e-6, 1e6,
         "act-r: the time that a decision takes"),
    REAL("smem retrieval-noise", semantic.noise, 0, 100, "The scale s of logistic noise"),
    REAL("smem retrieval-threshold", semantic.threshold, -INFINITY, 1e15,
         "A query fails under this activation"),
    REAL("smem latency-factor", semantic.latency_seconds, 0, 3600, "F, in F e^(-fA) seconds"),
    REAL("smem latency-exponent", semantic.latency_exponent, 0, 100, "f, in the same"),
    COUNT("smem initial-variable-id", semantic.first_number, 1, INT32_MAX,
          "The least number for a new object"),
    FLAG("smem explain", semantic.explain, "Keep the reasons for `explain retrieval`"),
    LACKING("smem database", "memory", "semantic memory has no file; `smem --export` saves it"),
    LACKING("smem spreading-edge-updating", "off", NULL),
    LACKING("smem spreading-wma-source", "off", NULL),
    IGNORED("smem spreading-edge-update-factor"),
    IGNORED("smem append"),
    IGNORED("smem thresh"),
    IGNORED("smem path"),
    IGNORED("smem lazy-commit"),
    IGNORED("smem optimization"),
    IGNORED("smem cache-size"),
    IGNORED("smem page-size"),
    IGNORED("smem timers"),

    FLAG("rl learning", reward.on, "Tune numeric preferences by reward"),
    CHOICE("rl learning-policy", reward.policy, CHOICES("sarsa", "q-learning"),
           "Back up the chosen operator, or the best"),
    REAL("rl learning-rate", reward.rate, 0, 1, "Alpha"),
    CHOICE("rl decay-mode", reward.decay, CHOICES("normal", "exp", "log"),
           "Alpha is constant, 1/n or 1/(1 + ln n)"),
    REAL("rl discount-rate", reward.discount, 0, 1, "Gamma"),
    REAL("rl eligibility-trace-decay-rate", reward.trace_decay, 0, 1, "Lambda"),
    REAL("rl eligibility-trace-tolerance", reward.trace_tolerance, ABOVE_0, 1e15,
         "The weakest trace kept"),
    FLAG("rl temporal-extension", reward.temporal_extension,
         "Carry updates over untuned operators"),
    FLAG("rl temporal-discount", reward.temporal_discount, "Discount for each of those"),
    FLAG("rl hrl-discount", reward.hrl_discount, "Discount for each choice in a substate"),
    FLAG("rl chunk-stop", reward.chunk_stop, "Rules that differ only in value are duplicates"),
    LACKING("rl apoptosis", "none", "rules are never forgotten"),
    IGNORED("rl apoptosis-decay"),
    IGNORED("rl apoptosis-thresh"),
    IGNORED("rl step-size-parameter"),
    IGNORED("rl meta-learning-rate"),
    IGNORED("rl meta"),
    IGNORED("rl trace"),
    IGNORED("rl update-log-path"),

    FLAG("wma activation", activation.on, "Keep the activation of o-supported elements"),
    REAL("wma decay-rate", activation.decay, 0, 1, "d, in the sum of references x age^-d"),
    REAL("wma decay-thresh", activation.threshold, 0, 700, "Forget under minus this activation"),
    CHOICE("wma forgetting", activation.forgetting, CHOICES("off", "on", "naive", "bsearch"),
           "Remove what has decayed; all but `off` are alike"),
    CHOICE("wma forget-wme", activation.scope, CHOICES("all", "lti"),
           "Any element, or only whole linked objects"),
    FLAG("wma petrov-approx", activation.petrov, "Count references before the last ten decisions"),
    LACKING("wma fake-forgetting", "off", "switch `forgetting` off instead"),
    IGNORED("wma max-pow-cache"),
    IGNORED("wma timers"),

    COUNT("chunk confidence-threshold", confidence_threshold, 1, INT32_MAX, NULL),
    REAL("decide epsilon", epsilon, 0, 1, NULL),
    REAL("decide temperature", temperature, ABOVE_0, INFINITY, NULL),
    {0},
};

const Option *option_find(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const Option *option = OPTIONS; option->name; option++) {
        if (strcmp(option->name, name) == 0) {
            return option;
        }
        suggestion_offer(&suggestion, option->name);
    }
    error_set(error, ERROR_INPUT, "there is no setting %.80s%s%s%s", name,
              suggestion.best ? "; did you mean " : "", suggestion.best ? suggestion.best : "",
              suggestion.best ? "?" : "");
    return NULL;
}

static size_t choice_count(const Option *option) {
    size_t count = 0;
    while (option->choices[count]) {
        count++;
    }
    return count;
}

static bool fail_with_needs(const Option *option, Error *error) {
    Text needs = {0};
    for (size_t i = 0; option->choices && option->choices[i]; i++) {
        text_addf(&needs, "%s%s",
                  i == 0                   ? ""
                  : option->choices[i + 1] ? ", "
                                           : " or ",
                  option->choices[i]);
    }
    if (!option->choices) {
        text_add(&needs, option->kind == OPTION_REAL ? "a number" : "a whole number");
        if (isfinite(option->least)) {
            text_addf(&needs, option->least == ABOVE_0 ? " above 0" : " of at least %.10g",
                      option->least);
        }
        if (option->most < 1e15) {
            text_addf(&needs, ", and at most %.10g", option->most);
        }
    }
    bool says_why = option->kind == OPTION_LACKING && option->summary;
    error_set(error, ERROR_INPUT, "%s must be %s%s%s", option->name, text_string(&needs),
              says_why ? ": in Subtower, " : "", says_why ? option->summary : "");
    text_free(&needs);
    return false;
}

bool option_allows(const Option *option, double value, Error *error) {
    double most = option->choices ? (double)choice_count(option) - 1 : option->most;
    return (value >= option->least && value <= most &&
            (option->kind == OPTION_REAL || value == floor(value))) ||
           fail_with_needs(option, error);
}

bool option_read(const Option *option, const char *text, double *value, Error *error) {
    *value = 0;
    if (option->choices) {
        while (option->choices[(size_t)*value] &&
               strcmp(option->choices[(size_t)*value], text) != 0) {
            ++*value;
        }
    } else if (option->kind != OPTION_IGNORED) {
        char *end = NULL;
        *value = strtod(text, &end);
        *value = end > text && !*end ? *value : NAN;
    }
    return option_allows(option, *value, error);
}

/* With too many, the last one set gives way. */
static void add_age(uint32_t *ages, uint32_t age) {
    size_t at = 0;
    while (at + 1 < MOST_REFRESH_AGES && ages[at] && ages[at] != age) {
        at++;
    }
    ages[at] = age;
}

/* Each enumeration in Settings is as wide as a count. */
void agent_set_option(Agent *agent, const Option *option, double value) {
    void *field = (char *)agent_settings(agent) + option->offset;
    if (option->kind == OPTION_FLAG) {
        *(bool *)field = value != 0;
    } else if (option->kind == OPTION_CHOICE || option->kind == OPTION_COUNT) {
        *(uint32_t *)field = (uint32_t)value;
    } else if (option->kind == OPTION_REAL) {
        *(double *)field = value;
    } else if (option->kind == OPTION_AGES) {
        add_age(field, (uint32_t)value);
    }
    mechanisms_gather_hooks(&agent->kernel);
}

void option_write(const Option *option, const Settings *settings, Text *out) {
    const void *field = (const char *)settings + option->offset;
    const uint32_t *counts = field;
    switch (option->kind) {
    case OPTION_FLAG:
        text_add(out, option->choices[*(const bool *)field]);
        break;
    case OPTION_CHOICE:
    case OPTION_LACKING:
        text_add(out, option->choices[option->kind == OPTION_CHOICE ? *counts : 0]);
        break;
    case OPTION_COUNT:
        text_addf(out, "%u", *counts);
        break;
    case OPTION_AGES:
        for (size_t i = 0; i < MOST_REFRESH_AGES && counts[i]; i++) {
            text_addf(out, "%s%u", i ? " " : "", counts[i]);
        }
        break;
    case OPTION_REAL:
        text_add_double(out, *(const double *)field);
        break;
    case OPTION_IGNORED:
        text_add(out, "without effect in Subtower");
        break;
    }
}
