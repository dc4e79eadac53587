/* The interpreter's state, and what its parts call in one another. */
#ifndef SUBTOWER_COMMANDS_SESSION_H
#define SUBTOWER_COMMANDS_SESSION_H

#include "base/string_map.h"
#include "engine/agent/inspect.h"
#include "engine/agent/productions.h"
#include "engine/commands/describe.h"
#include "engine/commands/request.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"

#include <stdio.h>
#include <string.h>

enum { LOG_CHANNELS = 101 };

typedef struct {
    const char *fields[FIELD_COUNT]; /* as printed; null matches anything */
    bool adds, removes;
} WmeFilter;

typedef struct {
    uint32_t shown; /* a bit for each topic of trace.c */
    int learning;   /* 0 nothing, 1 names, 2 whole rules */
    WmeDetail detail;
    StringMap watched_rules; /* a value of 0: no longer watched */
    bool any_watched;
    ARRAY(WmeFilter) filters;
} Trace;

/* How epsilon or the temperature falls after each decision. */
typedef struct {
    bool linear;
    double factor, step;
} Reduction;

/* The settings that are the interpreter's rather than the agent's. */
typedef struct {
    bool interrupt_on_warning, timers, output_enabled, agent_writes, warnings, auto_reduce;
    bool unused; /* stands for the switches that Soar has and that change nothing here */
    uint32_t print_depth, max_gp, max_nil_output_cycles;
    Reduction epsilon_reduction, temperature_reduction;
    bool silent_channels[LOG_CHANNELS];
} SessionSettings;

typedef struct {
    const char *constant, *file;
    Place place;
    bool of_architecture; /* it is tested as the value of one of the architecture's attributes */
} TestedConstant;

/* What the rules read so far make and test, kept to find misspellings (mistakes.c). */
typedef struct {
    StringMap made, tested;
    ARRAY(const char *) made_list;
    ARRAY(TestedConstant) unchecked;
} Vocabulary;

typedef struct {
    const char *name, *definition; /* the definition is null once removed */
} Alias;

struct Interpreter {
    Agent *agent;
    Host host;
    Listener listener;
    SessionSettings settings;
    Trace trace;
    Vocabulary vocabulary;
    Arena arena; /* strings that last as long as the interpreter */

    /* Files */
    const char *folder;                /* relative to the process's own, which is "" */
    ARRAY(const char *) folder_stack;  /* of pushd */
    ARRAY(const char *) open_files;    /* being sourced, outermost first */
    ARRAY(Text) file_texts;            /* of all that have been read, for excerpts */
    StringMap file_indices;            /* into file_texts */
    size_t rules_added, rules_excised; /* by `sp` and `gp` */

    /* Output */
    bool mid_line, after_trace_line;
    Text *capture; /* takes the output instead of the host, for (cmd ...) */
    FILE *log;
    const char *log_path;

    /* Progress */
    ARRAY(Alias) aliases;
    ARRAY(const char *) declarations; /* multi-attributes and singletons, as commands */
    StringMap declaration_indices;
    StringMap object_names; /* the numbers of @name */
    StringMap reports_at;   /* how often a run has reported each place */
    const char *selected;   /* the identifier that `decide select` wants next, or null */
    const char *explained;  /* the chunk under discussion, or null */
    size_t error_count;     /* in this input, from runs too */
    size_t mistake_count;   /* commands of this input that failed */
    size_t warning_count;
    int lines_typed;
    int nesting; /* commands being carried out */
    bool typed, skipped_run, stop_asked, running, finished;
    double run_time_s;
};

static inline bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static inline bool interrupted(const Interpreter *interpreter) {
    return interpreter->host.interrupt && atomic_load(interpreter->host.interrupt);
}

/* ---- interpreter.c ---- */

void report(Interpreter *interpreter, Severity severity, const Error *error);

/* Reports why a run ended, unless it has just been reported as a failed action. */
void report_failed_run(Interpreter *interpreter, const Error *error);

/* Carries out a file's text. Its mistakes are reported, not returned; a cycle fills the error. */
bool source_text(Interpreter *interpreter, const char *path, const char *text, size_t length,
                 Error *error);

/* ---- dispatch.c ---- */

/* Carries out one command, given as at least one word. */
bool dispatch(Interpreter *interpreter, const char *file, const Word *words, size_t count,
              Arena *arena, Error *error);

/* Goes through the host's verbs and then the interpreter's own: start with a zeroed cursor. */
typedef struct {
    size_t table, row;
} VerbCursor;

const Verb *verb_next(const Interpreter *interpreter, VerbCursor *cursor);

/* The part of the verb's name after `group` and a space, or null if it is not in that group.
 * The group "" holds the verbs of one word. */
const char *verb_name_in(const Verb *verb, const char *group);

extern const Verb absent_verbs[], alias_verbs[], chunk_verbs[], decide_verbs[], explain_verbs[],
    find_verbs[], file_verbs[], help_verbs[], match_verbs[], memory_verbs[], module_verbs[],
    output_verbs[], print_verbs[], production_verbs[], rule_verbs[], run_verbs[], trace_verbs[];

/* ---- alias.c ---- */

const char *alias_find(const Interpreter *interpreter, const char *name);

/* Goes through the aliases in force: start with `*index` 0. */
bool alias_next(const Interpreter *interpreter, size_t *index, Alias *alias);

/* ---- help.c ---- */

/* Serves a verb that is only a group. */
bool show_group_help(Request *request);

/* ---- rules.c ---- */

/* For a WarningSink, whose context is the interpreter. */
void report_warning(void *context, const Error *warning);

/* ---- explain.c ---- */

/* Adds what a chunk was built from and what it left out, if that was kept. */
void add_formation(Text *out, const Agent *agent, RuleId rule);

/* ---- output.c ---- */

void emit(Interpreter *interpreter, const char *text, size_t length);
void finish_line(Interpreter *interpreter);
bool output_close_log(Interpreter *interpreter, Error *error);

/* ---- files.c ---- */

/* The path of a file named in a command. It lasts as long as the arena. */
const char *resolve_path(const Interpreter *interpreter, const char *path, Arena *arena);
const char *folder_of(const char *path, Arena *arena);
bool source_file(Interpreter *interpreter, const char *path, Error *error);

/* The path that the word names, or null if it may not be written. */
const char *request_output_path(const Request *request, const Word *word, bool replaces);

/* Writes the text, which it frees, to the file that the first operand names. */
bool save_text(const Request *request, Text *text);

/* ---- trace.c ---- */

/* Makes the listener ask for the events that the trace needs. */
void trace_subscribe(Interpreter *interpreter);
void trace_event(Interpreter *interpreter, const Event *event);
void trace_start(Trace *trace);
bool trace_shows_decisions(const Trace *trace);

/* ---- settings.c: these serve verbs whose field is in Settings or SessionSettings ---- */

bool set_flag(Request *request);
bool set_count(Request *request);

/* Shows the value, or confirms it if an operand has just set it. */
bool tell_setting(const Request *request, const char *value);

/* One line of a summary. */
void show_value(const Request *request, const char *name, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Shows every plain setting of a group, such as "soar". */
void show_settings(const Request *request, const char *group);

/* Adds the commands that would restore the agent's plain settings. */
void write_settings(const Request *request, Text *out);

#define AGENT_SETTING(words, kind, field, usage, summary)                                          \
    {                                                                                              \
        .name = words, set_##kind, EFFECT_DEFINES, 0, 1, usage, summary, NULL, {                   \
            true, offsetof(Settings, field)                                                        \
        }                                                                                          \
    }
#define SESSION_SETTING(words, kind, field, usage, summary)                                        \
    {                                                                                              \
        .name = words, set_##kind, EFFECT_DEFINES, 0, 1, usage, summary, NULL, {                   \
            false, offsetof(SessionSettings, field)                                                \
        }                                                                                          \
    }
#define UNUSED_SETTING(name) SESSION_SETTING(name, flag, unused, "[on|off]", NULL)

/* Remembers, for listing and for `save agent`, the command that last declared `key`.
 * A null command forgets it. */
void declare(Interpreter *interpreter, const char *key, const char *command);
void write_declarations(const Interpreter *interpreter, const char *prefix, Text *out);

/* ---- decide.c, chunk.c ---- */

void reduce_exploration(Interpreter *interpreter);

/* The index of the candidate that `decide select` named, or else `drawn`. */
size_t impose_selection(const Interpreter *interpreter, const Candidate *candidates, size_t count,
                        size_t drawn);

/* Ends the wish of `decide select` at a decision, with a warning if it was not met. */
void settle_selection(Interpreter *interpreter, const Event *decision);
void write_decide_settings(const Request *request, Text *out);
const char *learning_mode_name(LearningMode mode);
bool show_learning_statistics(Request *request);

/* ---- memory.c ---- */

/* Lists the preferences for one attribute by kind, with their rules if `names`. */
void show_preferences(const Request *request, Symbol id, Symbol attribute, bool names,
                      WmeDetail detail);

/* ---- modules.c, objects.c ---- */

/* Checks the number of operands of one option. */
bool request_operands(const Request *request, size_t fewest, size_t most, const char *usage);

/* Carries out the option of `smem` with this letter. */
bool run_on_objects(const Request *request, char letter);

/* For `print @` and `print @12`. */
bool add_stored_objects(const Request *request, const Word *word, uint32_t depth, Text *out);

/* These add the commands that would restore the settings, and the objects below a root or all. */
void write_module_settings(const Request *request, Text *out);
void write_stored_objects(const Agent *agent, uint32_t root, Text *out);

/* ---- symbols.c ---- */

/* Reads a whole word as a constant, a variable or an identifier. */
bool read_value(const char *text, Arena *arena, Value *value);

/* Reads a constant, an identifier, or <s>, <o>, <ss>, <so>, <sss>, <sso>, <ts> or <to>.
 * A constant that the agent does not have gives NO_SYMBOL. */
bool request_symbol(const Request *request, const Word *word, Symbol *symbol);
bool request_identifier(const Request *request, const Word *word, Symbol *id);
bool request_timetag(const Request *request, const Word *word, WmeId *wme);

/* The word without a leading ^. */
Word without_caret(const Word *word);

/* ---- production.c ---- */

typedef ARRAY(RuleId) RuleList;

#define KIND_BIT(kind) (1U << (kind))
enum { ALL_KINDS = 15 };

/* The kinds that the switches -a, -c, -d or -D, -j and -u ask for. */
unsigned requested_kinds(const Request *request);

/* Also answers to -r and -T, for tuned rules and templates. */
bool is_requested_rule(const Request *request, unsigned kinds, RuleId rule);
RuleList rules_of_kinds(const Agent *agent, unsigned kinds);

typedef struct {
    size_t of[RULE_JUSTIFICATION + 1];
} RuleCounts;

RuleCounts count_rules(const Agent *agent);
void add_rule_text(Text *out, const Agent *agent, RuleId rule, RuleLayout layout);

/* ---- mistakes.c ---- */

/* Warns of likely mistakes within the rule, and adds its constants to the vocabulary. */
void review_rule(Interpreter *interpreter, const Production *production);

/* Warns of constants that rules test, that nothing makes, and that are nearly one that is made. */
void review_vocabulary(Interpreter *interpreter);
void vocabulary_add(Interpreter *interpreter, const char *made);
void vocabulary_add_value(Interpreter *interpreter, Value made);
void vocabulary_add_rule(Interpreter *interpreter, const Production *production);
void vocabulary_free(Vocabulary *vocabulary);

#endif
