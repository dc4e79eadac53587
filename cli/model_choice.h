/* The options with which a command lets a model play: its parameters, task and problems. */
#ifndef SUBTOWER_CLI_MODEL_CHOICE_H
#define SUBTOWER_CLI_MODEL_CHOICE_H

#include "base/random.h"
#include "cli/command.h"
#include "models/model.h"
#include "protocols/protocol.h"

/* Start with MODEL_CHOICE_UNSET, parse the options into it, and open it. */
typedef struct {
    OptionList assignments;
    const char *task_argument, *start, *goal;
    int disks, repeats, move_limit;
    uint64_t seed;

    Model *model;
    ParameterValues values;
    Task *task;
    ARRAY(ModelTrial) trials;
} ModelChoice;

enum { NOT_GIVEN = -1 };

#define MODEL_CHOICE_UNSET                                                                         \
    { .disks = NOT_GIVEN, .repeats = NOT_GIVEN, .seed = DEFAULT_SEED }

/* Rows of an Option table. */
// clang-format off
#define MODEL_CHOICE_OPTIONS(choice)                                                               \
    {"set", OPTION_LIST, &(choice).assignments, "NAME=VALUE", "set a parameter", false},           \
    {"task", OPTION_STRING, &(choice).task_argument, "TASK",                                       \
     "play this puzzle, not the model's own", false},                                              \
    {"disks", OPTION_COUNT, &(choice).disks, "N", "play the usual problem of this size", false},   \
    {"start", OPTION_STRING, &(choice).start, "STATE", "start here, such as AAAA", false},         \
    {"goal", OPTION_STRING, &(choice).goal, "STATE", "end here, such as CABC", false},             \
    {"trials", OPTION_COUNT, &(choice).repeats, "N",                                               \
     "play this many trials, going round the problems", false},                                    \
    {"max-moves", OPTION_COUNT, &(choice).move_limit, "N", "end a trial after N moves", false},    \
    {"seed", OPTION_SEED, &(choice).seed, "N", "seed for chance choices", false}
// clang-format on

/* Opens the model and its task, and prints any warnings about the rules. Close the choice even
 * after a failure. */
bool model_choice_open(ModelChoice *choice, const char *reference, Error *error);

/* The same without a task or problems. */
bool model_choice_open_model(ModelChoice *choice, const char *reference, Error *error);
void model_choice_close(ModelChoice *choice);

/* Writes what a model played as one tidy CSV; the path "-" is standard output. */
bool played_protocols_write(const Protocol *protocols, size_t count, const char *path,
                            Error *error);

#endif
