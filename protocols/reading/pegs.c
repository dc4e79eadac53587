#include "protocols/reading/pegs.h"

#include "protocols/reading/draft.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <ctype.h>
#include <strings.h>

/* The named schemes are for three pegs. */
static const struct {
    const char *description;
    const char *names[3];
} SCHEMES[SCHEME_COUNT] = {
    [SCHEME_OWN] = {"as the task names them", {0}},
    [SCHEME_WORDS] = {"left or source is A, middle or auxiliary is B, right or destination is C",
                      {"left source src start origin links",
                       "middle mid centre center auxiliary aux spare mitte",
                       "right destination dest dst target goal rechts"}},
    [SCHEME_LMR] = {"L, M and R are A, B and C", {"l", "m", "r"}},
    [SCHEME_LCR] = {"L, C and R are A, B and C", {"l", "c", "r"}},
    [SCHEME_SAD] = {"S, A and D are A, B and C", {"s", "a", "d"}},
};

bool pegs_is_word(const char *word) {
    const char *const *names = SCHEMES[SCHEME_WORDS].names;
    return words_include(names[0], word) || words_include(names[1], word) ||
           words_include(names[2], word);
}

/* "Peg 2" and "peg_b" are 2 and b. */
static const char *without_noun(const char *name) {
    static const char *const NOUNS[] = {"peg", "rod", "pole", "tower"};
    for (size_t i = 0; name[0] && name[1] && i < COUNT_OF(NOUNS); i++) {
        if (strncasecmp(name, NOUNS[i], strlen(NOUNS[i])) == 0) {
            name += strlen(NOUNS[i]);
            return name + strspn(name, " _-");
        }
    }
    return name;
}

int peg_naming_find(const PegNaming *naming, const Task *task, const char *name) {
    int place_count = task_info(task)->place_count;
    const ImportSettings *settings = naming->reading->settings;
    for (int i = 0; naming->scheme == SCHEME_USER && i < (int)settings->pegs.count; i++) {
        if (i < place_count && strcasecmp(name, settings->pegs.items[i]) == 0) {
            return i;
        }
    }
    name = without_noun(name);
    int number = 0;
    if (naming->scheme == SCHEME_OWN) {
        return task_find_place(task, name);
    }
    if (naming->scheme == SCHEME_NUMBERS && number_parse_whole(name, &number)) {
        bool exists = number >= naming->first_number && number - naming->first_number < place_count;
        return exists ? number - naming->first_number : NO_PLACE;
    }
    for (int i = 0; naming->scheme < SCHEME_COUNT && place_count == 3 && i < 3; i++) {
        const char *names = SCHEMES[naming->scheme].names[i];
        if (names && words_include(names, name)) {
            return i;
        }
    }
    return NO_PLACE;
}

static void count_number(PegSurvey *survey, const Task *task, int number, int line) {
    survey->zeros += number == 0;
    survey->highest += number == task_info(task)->place_count;
    survey->line = survey->line ? survey->line : line;
}

static bool is_in_digits(const Task *task, const char *state) {
    return is_given(state) && task_info(task)->lettered && !state[strspn(state, "0123456789")];
}

void peg_survey_add(PegSurvey *survey, Reading *reading, const Task *task, const char *name,
                    int line) {
    int number = 0;
    if (is_given(name) && number_parse_whole(without_noun(name), &number)) {
        count_number(survey, task, number, line);
        survey->explained[SCHEME_NUMBERS]++;
    }
    for (PegScheme scheme = 0; is_given(name) && scheme < SCHEME_COUNT; scheme++) {
        int place = scheme == SCHEME_NUMBERS
                        ? NO_PLACE
                        : peg_naming_find(&(PegNaming){reading, scheme, 0}, task, name);
        survey->explained[scheme] += place != NO_PLACE;
        survey->has_first_peg[scheme] |= place == 0;
    }
}

static void survey_record(PegSurvey *survey, Reading *reading, const Task *task,
                          const Record *record) {
    const char *states[] = {record->start, record->goal};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        for (size_t d = 0; is_in_digits(task, states[i]) && states[i][d] && d <= TASK_MAX_OBJECTS;
             d++) {
            count_number(survey, task, states[i][d] - '0', record->line);
        }
    }
    peg_survey_add(survey, reading, task, record->from, record->line);
    peg_survey_add(survey, reading, task, record->to, record->line);
}

bool peg_naming_choose(Reading *reading, const PegSurvey *survey, PegNaming *naming) {
    *naming = (PegNaming){reading, reading->settings->pegs.count ? SCHEME_USER : SCHEME_OWN, 0};
    if (naming->scheme == SCHEME_USER) {
        reading_explain(reading, "pegs: %s, in order from A", reading->settings->options.pegs);
        return true;
    }
    for (PegScheme scheme = 0; scheme < SCHEME_COUNT; scheme++) {
        bool is_initials = scheme > SCHEME_WORDS;
        if (survey->explained[scheme] > survey->explained[naming->scheme] &&
            (!is_initials || survey->has_first_peg[scheme])) {
            naming->scheme = scheme;
        }
    }
    naming->first_number = survey->zeros > 0 ? 0 : 1;
    if (naming->scheme != SCHEME_NUMBERS) {
        reading_explain(reading, "pegs: %s", SCHEMES[naming->scheme].description);
        return true;
    }
    if ((survey->zeros > 0) == (survey->highest > 0)) {
        return reading_problem(reading, survey->line,
                               "the pegs could count from 0 or from 1, since %s; name them in "
                               "order with --pegs 0,1,2 or --pegs 1,2,3",
                               survey->zeros ? "both 0 and the highest number occur"
                                             : "neither 0 nor the highest number occurs");
    }
    reading_explain(reading, "pegs: numbered from %d, which is A", naming->first_number);
    return true;
}

static const char *translate_peg(const PegNaming *naming, const Task *task, Record *record,
                                 const char *name) {
    int place = is_given(name) ? peg_naming_find(naming, task, name) : NO_PLACE;
    if (place == NO_PLACE && is_given(name) && naming->scheme != SCHEME_USER) {
        place = peg_naming_find(&(PegNaming){naming->reading, SCHEME_WORDS, 0}, task, name);
    }
    if (place == NO_PLACE && is_given(name) && naming->scheme != SCHEME_OWN) {
        record->unreadable = !reading_problem(
            naming->reading, record->line,
            "'%s' is not a %s as this file names them; --pegs lists the names in order",
            words_excerpt(name).text, task_info(task)->place_noun);
    }
    return place == NO_PLACE ? name : task_info(task)->places[place].name;
}

/* A state has a peg for each disk, or is one peg's name if the number of disks is given. It is
 * left as it is unless all of it follows the scheme. */
static const char *translate_state(const PegNaming *naming, const Task *task, const char *state) {
    const TaskInfo *info = task_info(task);
    if (!is_given(state) || !info->lettered || naming->scheme == SCHEME_OWN ||
        strlen(state) > TASK_MAX_OBJECTS) {
        return state;
    }
    int whole = isdigit((unsigned char)*state) ? NO_PLACE : peg_naming_find(naming, task, state);
    if (whole != NO_PLACE) {
        return info->places[whole].name;
    }
    char letters[TASK_MAX_OBJECTS + 1] = {0};
    for (size_t i = 0; state[i]; i++) {
        int place = peg_naming_find(naming, task, (char[]){state[i], '\0'});
        if (place == NO_PLACE) {
            return state;
        }
        letters[i] = *info->places[place].name;
    }
    return arena_string(&naming->reading->arena, letters);
}

bool drafts_settle_pegs(Reading *reading, const Drafts *drafts) {
    if (reading->pegs_are_letters) {
        return true;
    }
    PegSurvey survey = {0};
    for (size_t d = 0; d < drafts->count; d++) {
        const Draft *draft = &drafts->items[d];
        for (size_t i = 0; draft->task && i < draft->count; i++) {
            survey_record(&survey, reading, draft->task, draft->records[i]);
        }
    }
    PegNaming naming;
    if (!peg_naming_choose(reading, &survey, &naming)) {
        return false;
    }
    for (size_t d = 0; d < drafts->count; d++) {
        const Task *task = drafts->items[d].task;
        for (size_t i = 0; task && i < drafts->items[d].count; i++) {
            Record *record = drafts->items[d].records[i];
            record->from = translate_peg(&naming, task, record, record->from);
            record->to = translate_peg(&naming, task, record, record->to);
            record->start = translate_state(&naming, task, record->start);
            record->goal = translate_state(&naming, task, record->goal);
        }
    }
    return true;
}
