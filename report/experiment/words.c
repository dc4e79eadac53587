#include "report/experiment/words.h"

#include "report/web/pack.h"

#include <string.h>

/* The page fills in each {name}. */
static const Field WORDS[] = {
    {"title", "Puzzles"},
    {"name", "Your participant code"},
    {"consent", "Consent"},
    {"agree", "I agree to take part"},
    {"decline", "I do not agree"},
    {"declined", "You have chosen not to take part. You may close this page."},
    {"instructions", "Instructions"},
    {"continue", "Continue"},
    {"back", "Back"},
    {"practice", "Practice {number} of {of}"},
    {"problem", "Problem {number} of {of}"},
    {"last_problem", "Last problem: {outcome}"},
    {"moves_allowed", "Moves allowed: {moves}"},
    {"time_allowed", "Seconds allowed: {seconds}"},
    {"start", "Start"},
    {"goal", "Goal"},
    {"controls", "Tap or click a piece and then where it should go, or drag it. "
                 "Keyboard: A, B, C… or the arrows and Enter."},
    {"moves_left", "Moves left: {moves}"},
    {"time_left", "Seconds left: {seconds}"},
    {"illegal", "✕ Not allowed: {reason}."},
    {"closer", "▲ Closer to the goal"},
    {"farther", "▼ Farther from the goal"},
    {"no_closer", "● Neither closer nor farther"},
    {"give_up", "Give up"},
    {"give_up_again", "Press again to give up"},
    {"solved", "Solved."},
    {"move_limit", "No moves are left."},
    {"time_limit", "Time is up."},
    {"gave_up", "Given up."},
    {"finished", "Thank you"},
    {"hand_in", "Please download your data, and give the file to the researcher."},
    {"sending", "Your data are being sent. Please wait."},
    {"sent", "Your data have been sent."},
    {"not_sent", "Your data could not be sent. Please try again, or download them and send the "
                 "file to the researcher."},
    {"send_again", "Try again"},
    {"download", "Download my data"},
    {"download_so_far", "Download my data so far"},
    {"finish", "Finish"},
    {"not_stored", "This browser cannot keep your progress. Do not reload or close the page."},
    {"other_window", "You have gone on in another window. You may close this one."},
};

static const char *find_word(const Field *words, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(words[i].name, key) == 0) {
            return words[i].value;
        }
    }
    return NULL;
}

const char *experiment_word(const Briefing *briefing, const char *key) {
    const char *own = find_word(briefing->words.items, briefing->words.count, key);
    return own ? own : find_word(WORDS, COUNT_OF(WORDS), key);
}

static bool refuse_word(const StudyDesign *design, const char *key, Error *error) {
    Text keys = {0};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        text_addf(&keys, "%s%s", i ? ", " : "", WORDS[i].name);
    }
    error_at(error, ERROR_INPUT, design->path, design->briefing.words_line, 0,
             "\"words\" has no '%.40s'; it has %s", key, text_string(&keys));
    text_free(&keys);
    return false;
}

bool experiment_add_words(const StudyDesign *design, Text *out, Error *error) {
    const Briefing *briefing = &design->briefing;
    for (size_t i = 0; i < briefing->words.count; i++) {
        if (!find_word(WORDS, COUNT_OF(WORDS), briefing->words.items[i].name)) {
            return refuse_word(design, briefing->words.items[i].name, error);
        }
    }
    text_add(out, "{");
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        web_add_member(out, WORDS[i].name, experiment_word(briefing, WORDS[i].name));
    }
    text_add(out, "}");
    return true;
}

void experiment_instruct(const Task *task, Text *out) {
    const TaskInfo *info = task_info(task);
    const char *object = info->object_noun;
    if (info->amounts) {
        text_addf(out,
                  "Reach the goal in as few moves as you can. To move, pick the %s to take from, "
                  "and then the one to add to. If a move is not allowed, you will be told why.",
                  object);
        return;
    }
    text_addf(out,
              "Move the %ss until the board looks like the goal. Use as few moves as you can.\n\n"
              "Move one %s at a time, from the top of one %s to another.",
              object, object, info->place_noun);
    if (info->ordered) {
        text_addf(out, " A %s may never lie on a smaller one.", object);
    }
    if (info->places[0].capacity) {
        text_addf(out, " A %s takes only as many %ss as fit on it.", info->place_noun, object);
    }
    text_add(out, " If a move is not allowed, you will be told why.");
}
