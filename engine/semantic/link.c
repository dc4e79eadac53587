/* A state's ^smem link: reading its ^command, and answering on its ^result.
 *
 * A command is answered once, and again whenever it or its cue changes. The answer is made as if by
 * one rule that had tested the command, and that never retracts. So a retrieved object stays for as
 * long as anything links it, and chunking and activation trace it back to the cue. */
#include "engine/semantic/semantic.h"

#include "engine/decide/instantiation.h"
#include "engine/decide/preference.h"

#include <inttypes.h>
#include <math.h>

/* The value of each attribute that a command may have. */
typedef struct {
    Symbol verb; /* query, retrieve, store or store-new */
    Symbol subject, negated_cue, math;
    int64_t depth;
    bool relinks; /* store-new moves a link to the new object */
} Command;

typedef struct {
    Kernel *kernel;
    SemanticMemory *semantic;
    Memory *memory;
    uint32_t level;
    Symbol command_link, result_link;
    uint32_t instantiation, last_preference;
} Answer;

static Symbol value_of(const Answer *answer, uint32_t wme) {
    return wme_at(answer->memory, wme)->fields[FIELD_VALUE];
}

/* Semantic memory finds a float by its value alone, so there it has no origin on the tape. */
static Symbol plain_constant(Memory *memory, Symbol constant) {
    return memory->tape && symbols_kind(&memory->symbols, constant) == VALUE_FLOAT
               ? symbols_float(&memory->symbols, UNTAPED(memory_real(memory, constant)))
               : constant;
}

static void add_element(Answer *answer, Symbol id, Symbol attribute, Symbol value) {
    uint32_t wme = memory_wme(answer->memory, id, attribute, value);
    answer->last_preference =
        preference_new(answer->kernel, answer->instantiation, answer->last_preference,
                       (Preference){.wme = wme, .action = NO_ACTION});
}

static void report(Answer *answer, Symbol attribute, Symbol value) {
    add_element(answer, answer->result_link, attribute, value);
}

/* ---- Retrieving ---- */

static Symbol instance_of(Answer *answer, ObjectId object) {
    IndexMap *copies = &answer->semantic->work.copies;
    if (!index_map_get(copies, object)) {
        Symbol id = memory_new_identifier(answer->memory, 'L', answer->level);
        semantic_link(answer->kernel, id, object);
        index_map_set(copies, object, id);
    }
    return index_map_get(copies, object);
}

/* Breadth first, so that each object is filled in if any path to it is short enough. */
static void install(Answer *answer, ObjectId root, int64_t depth) {
    IndexMap *copies = &answer->semantic->work.copies;
    report(answer, SYMBOL_RETRIEVED, instance_of(answer, root));
    size_t end_of_level = 1;
    for (size_t i = 0; i < end_of_level; i++) {
        ObjectId object = copies->keys.items[i];
        Symbol id = instance_of(answer, object);
        if (i > 0) {
            report(answer, SYMBOL_DEPTH_RETRIEVED, id);
        }
        FOR_EACH_FACT (fact, answer->semantic->knowledge, object) {
            Symbol value = fact->feature.value;
            add_element(answer, id, fact->feature.attribute,
                        symbol_is_identifier(value) ? instance_of(answer, identifier_index(value))
                                                    : value);
        }
        if (i + 1 == end_of_level && depth > 1) {
            depth--;
            end_of_level = copies->keys.count;
        }
    }
    index_map_clear(copies);
}

static void retrieve(Answer *answer, const Command *command) {
    ObjectId object = semantic_linked_object(answer->kernel, command->subject);
    answer->semantic->retrieves++;
    report(answer, object ? SYMBOL_SUCCESS : SYMBOL_FAILURE, command->subject);
    if (object) {
        usage_access(answer->kernel, object);
        install(answer, object, command->depth);
    }
}

/* ---- Querying ---- */

/* A linked identifier stands for its object, and any other for any value. */
static Feature read_feature(const Answer *answer, uint32_t wme) {
    Symbol value = value_of(answer, wme);
    ARRAY_PUSH(answer->semantic->work.read, wme);
    return (Feature){wme_at(answer->memory, wme)->fields[FIELD_ATTRIBUTE],
                     symbol_is_identifier(value)
                         ? OBJECT_VALUE(semantic_linked_object(answer->kernel, value))
                         : plain_constant(answer->memory, value)};
}

static bool read_math_test(const Answer *answer, Symbol attribute, uint32_t wme, Cue *cue) {
    static const struct {
        Symbol name;
        TestKind relation;
    } relations[] = {{SYMBOL_LESS, TEST_LESS},
                     {SYMBOL_GREATER, TEST_GREATER},
                     {SYMBOL_LESS_OR_EQUAL, TEST_LESS_OR_EQUAL},
                     {SYMBOL_GREATER_OR_EQUAL, TEST_GREATER_OR_EQUAL}};
    Symbol name = wme_at(answer->memory, wme)->key;
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (name == relations[i].name) {
            Symbol number = plain_constant(answer->memory, value_of(answer, wme));
            ARRAY_PUSH(cue->bounds, (Bound){attribute, number, relations[i].relation});
            return memory_is_number(answer->memory, number);
        }
    }
    if (name == SYMBOL_MAX || name == SYMBOL_MIN) {
        bool is_only = !cue->extreme;
        cue->extreme = attribute;
        cue->least = name == SYMBOL_MIN;
        return is_only;
    }
    return true;
}

/* Returns false if it asks for what no object could be. As in Soar, a test of an attribute that
 * no object has is left out. */
static bool read_math(const Answer *answer, Symbol math, Cue *cue) {
    bool sound = true;
    FOR_EACH_WME (wme, answer->memory, math, WME_PRESENT) {
        Symbol attribute = read_feature(answer, wme).attribute;
        Symbol tests = value_of(answer, wme);
        if (!symbol_is_identifier(tests) ||
            !memory_next_wme(answer->memory, tests, 0, WME_PRESENT)) {
            return false;
        }
        if (knowledge_posting(answer->semantic->knowledge, (Feature){attribute, ANY_VALUE})
                ->count) {
            FOR_EACH_WME (test, answer->memory, tests, WME_PRESENT) {
                sound &= read_math_test(answer, attribute, test, cue);
            }
        }
    }
    return sound;
}

static void read_cue(const Answer *answer, const Command *command, Cue *cue) {
    FOR_EACH_WME (wme, answer->memory, command->subject, WME_PRESENT) {
        ARRAY_PUSH(cue->wanted, read_feature(answer, wme));
    }
    if (command->negated_cue) {
        FOR_EACH_WME (wme, answer->memory, command->negated_cue, WME_PRESENT) {
            ARRAY_PUSH(cue->unwanted, read_feature(answer, wme));
        }
    }
    if (command->math && !read_math(answer, command->math, cue)) {
        cue->wanted.count = 0;
    }
}

static Contender find_winner(const Answer *answer, const Cue *cue) {
    Kernel *kernel = answer->kernel;
    if (!kernel->settings.semantic.explain) {
        return query_best(kernel, cue, &kernel->random, NULL);
    }
    ContenderList all = {0};
    Contender winner = query_best(kernel, cue, &kernel->random, &all);
    Text *explanation = &answer->semantic->explanation;
    text_truncate(explanation, 0);
    text_addf(explanation, "The last query was made in decision %" PRIu64 ", at depth %u.\n",
              kernel->counters.decisions, answer->level);
    query_explain(kernel, cue, &all, explanation);
    ARRAY_FREE(all);
    return winner;
}

/* ACT-R's F e^(-fA), where a failure takes as long as an object at the threshold would. */
static void take_time(Answer *answer, double activation) {
    enum { LONGEST_SECONDS = 3600 };
    const SemanticSettings *settings = &answer->kernel->settings.semantic;
    if (settings->latency_seconds == 0) {
        return;
    }
    double seconds =
        activation == -INFINITY
            ? settings->latency_seconds
            : fmin(settings->latency_seconds * exp(-settings->latency_exponent * activation),
                   LONGEST_SECONDS);
    answer->semantic->seconds += seconds;
    answer->kernel->counters.retrieval_ms += 1000 * seconds;
    report(answer, SYMBOL_LATENCY_MS,
           symbols_intern(&answer->memory->symbols, (Value){VALUE_FLOAT, .real = 1000 * seconds}));
    if (settings->explain) {
        text_addf(&answer->semantic->explanation, "It took %.0f ms.\n", 1000 * seconds);
    }
}

static void query(Answer *answer, const Command *command) {
    const SemanticSettings *settings = &answer->kernel->settings.semantic;
    Cue *cue = &answer->semantic->work.cue;
    answer->semantic->queries++;
    read_cue(answer, command, cue);
    for (size_t i = 0; i < cue->prohibited.count; i++) {
        usage_prohibit(answer->kernel, cue->prohibited.items[i]);
    }
    Contender winner = find_winner(answer, cue);
    bool succeeds = winner.object && contender_activation(winner) >= settings->threshold;
    take_time(answer, succeeds ? contender_activation(winner) : settings->threshold);
    report(answer, succeeds ? SYMBOL_SUCCESS : SYMBOL_FAILURE, command->subject);
    if (command->negated_cue && command->negated_cue != command->subject) {
        report(answer, succeeds ? SYMBOL_SUCCESS : SYMBOL_FAILURE, command->negated_cue);
    }
    if (succeeds && settings->activate_on_query) {
        usage_access(answer->kernel, winner.object);
    }
    if (succeeds) {
        install(answer, winner.object, command->depth);
    }
}

/* ---- Storing ---- */

/* Under store-new every identifier gets a new object, even a value, but keeps any link it has. */
static ObjectId object_for(Kernel *kernel, Symbol id, const Command *command) {
    ObjectId linked = semantic_linked_object(kernel, id);
    IndexMap *copies = &semantic_of(kernel)->work.copies;
    ObjectId object =
        command->verb == SYMBOL_STORE ? linked : index_map_get(copies, identifier_index(id));
    if (!object) {
        object = semantic_object(kernel, 0);
        index_map_set(copies, identifier_index(id), object);
    }
    if (!linked || command->relinks) {
        semantic_link(kernel, id, object);
    }
    return object;
}

/* One level is kept: an identifier among the values gets an object, but none of its elements. */
static void store(Answer *answer, const Command *command, Symbol id) {
    Kernel *kernel = answer->kernel;
    ObjectId object = object_for(kernel, id, command);
    semantic_remove_facts(kernel, object, (Feature){0});
    FOR_EACH_WME (wme, answer->memory, id, WME_PRESENT) {
        Feature feature = {wme_at(answer->memory, wme)->key, value_of(answer, wme)};
        if (!symbol_is_identifier(feature.attribute) && feature.attribute != SYMBOL_PROPOSED) {
            feature.value = symbol_is_identifier(feature.value)
                                ? OBJECT_VALUE(object_for(kernel, feature.value, command))
                                : plain_constant(answer->memory, feature.value);
            semantic_add_fact(kernel, object, feature);
        }
    }
    const SemanticSettings *settings = &kernel->settings.semantic;
    (settings->activate_on_add || settings->mode == ACTIVATION_ACT_R
         ? usage_access
         : usage_refresh)(kernel, object);
    answer->semantic->stores++;
    report(answer, SYMBOL_SUCCESS, id);
}

/* ---- Reading the command ---- */

static bool set_verb(Command *command, Symbol verb) {
    bool agrees = !command->verb || command->verb == verb;
    command->verb = verb;
    return agrees;
}

static bool set_once(Symbol *field, Symbol value) {
    bool is_first = !*field;
    *field = value;
    return is_first && symbol_is_identifier(value);
}

/* Returns false if the element has no place in the command. */
static bool read_element(const Answer *answer, uint32_t wme, Command *command) {
    Symbol attribute = wme_at(answer->memory, wme)->key;
    Symbol value = value_of(answer, wme);
    switch (attribute) {
    case SYMBOL_QUERY:
    case SYMBOL_RETRIEVE:
        return set_verb(command, attribute) && set_once(&command->subject, value);
    case SYMBOL_STORE:
    case SYMBOL_STORE_NEW:
        command->subject = value;
        return set_verb(command, attribute) && symbol_is_identifier(value);
    case SYMBOL_NEG_QUERY:
        return set_verb(command, SYMBOL_QUERY) && set_once(&command->negated_cue, value);
    case SYMBOL_MATH_QUERY:
        return set_verb(command, SYMBOL_QUERY) && set_once(&command->math, value);
    case SYMBOL_PROHIBIT:
        ARRAY_PUSH(answer->semantic->work.cue.prohibited,
                   semantic_linked_object(answer->kernel, value));
        return set_verb(command, SYMBOL_QUERY) && ARRAY_LAST(answer->semantic->work.cue.prohibited);
    case SYMBOL_LINK_TO_NEW_LTM:
        command->relinks = value == SYMBOL_YES;
        return set_verb(command, SYMBOL_STORE_NEW) && !symbol_is_identifier(value);
    case SYMBOL_DEPTH:
        if (symbols_kind(&answer->memory->symbols, value) != VALUE_INTEGER) {
            return false;
        }
        int64_t depth = memory_value(answer->memory, value).integer;
        command->depth = depth > command->depth ? depth : command->depth;
        return true;
    default:
        return false;
    }
}

static void carry_out(Answer *answer) {
    SemanticWork *work = &answer->semantic->work;
    Command command = {0};
    bool sound = true;
    FOR_EACH_WME (wme, answer->memory, answer->command_link, WME_PRESENT) {
        ARRAY_PUSH(work->read, wme);
        sound = sound && read_element(answer, wme, &command);
    }
    if (!sound || !command.subject) {
        report(answer, SYMBOL_BAD_CMD, answer->command_link);
    } else if (command.verb == SYMBOL_QUERY) {
        query(answer, &command);
    } else if (command.verb == SYMBOL_RETRIEVE) {
        retrieve(answer, &command);
    } else {
        for (uint32_t wme =
                 memory_first_in_slot(answer->memory, answer->command_link, command.verb);
             wme; wme = wme_at(answer->memory, wme)->next) {
            store(answer, &command, value_of(answer, wme));
        }
        index_map_clear(&work->copies);
    }
}

static void withdraw_answer(const Answer *answer) {
    Kernel *kernel = answer->kernel;
    FOR_EACH_WME (wme, answer->memory, answer->result_link, WME_PRESENT) {
        for (uint32_t at = wme_at(answer->memory, wme)->first_support; at;) {
            const Preference *support = preference_at(kernel, at);
            uint32_t next = support->next;
            if (instantiation_at(kernel, support->instantiation)->rule == answer->semantic->rule) {
                preference_remove(kernel, at);
            }
            at = next;
        }
    }
}

static void give_answer(Answer *answer) {
    Kernel *kernel = answer->kernel;
    IndexList *read = &answer->semantic->work.read;
    read->count = 0;
    cue_clear(&answer->semantic->work.cue);
    answer->instantiation = instantiation_new(kernel, answer->semantic->rule, answer->level);
    carry_out(answer);
    history_record_all(kernel, answer->instantiation, read->items, (uint32_t)read->count);
    preference_assert_architectural(kernel, answer->instantiation);
}

/* ---- Noticing a new command ---- */

static void sight(const Memory *memory, uint32_t wme, Sighting *sighting) {
    uint64_t timetag = wme_at(memory, wme)->timetag;
    sighting->newest_timetag =
        timetag > sighting->newest_timetag ? timetag : sighting->newest_timetag;
    sighting->count++;
}

/* As in Soar, the elements of a cue and of what `store` stores count, but nothing deeper, and not
 * those of a neg-query or a math-query. */
static Sighting sight_command(const Memory *memory, Symbol command_link, bool of_stores) {
    Sighting sighting = {0};
    FOR_EACH_WME (wme, memory, command_link, WME_PRESENT) {
        Symbol attribute = wme_at(memory, wme)->key;
        Symbol value = wme_at(memory, wme)->fields[FIELD_VALUE];
        if ((attribute == SYMBOL_STORE) != of_stores) {
            continue;
        }
        sight(memory, wme, &sighting);
        if ((attribute == SYMBOL_QUERY || attribute == SYMBOL_STORE) &&
            symbol_is_identifier(value)) {
            FOR_EACH_WME (inner, memory, value, WME_PRESENT) {
                sight(memory, inner, &sighting);
            }
        }
    }
    return sighting;
}

static LinkMemory *link_memory(const Kernel *kernel, uint32_t level) {
    SemanticMemory *semantic = semantic_of(kernel);
    while (semantic->links.count <= level) {
        ARRAY_PUSH(semantic->links, (LinkMemory){0});
    }
    uint64_t number = identifier_at(&kernel->memory, goal_at(kernel, level)->state)->number;
    if (semantic->links.items[level].state_number != number) {
        semantic->links.items[level] = (LinkMemory){.state_number = number};
    }
    return &semantic->links.items[level];
}

/* The lowest state is answered first. Withdrawing an answer can remove states. */
static void answer_all(Kernel *kernel, bool of_stores) {
    for (uint32_t level = bottom_level(kernel); level >= TOP_LEVEL; level--) {
        const Goal *goal = goal_at(kernel, level);
        LinkMemory *link = link_memory(kernel, level);
        Sighting *last = of_stores ? &link->stores : &link->others;
        Sighting now = sight_command(&kernel->memory, goal->smem_command, of_stores);
        if (now.count == last->count && now.newest_timetag <= last->newest_timetag) {
            continue;
        }
        *last = now;
        Answer answer = {kernel, semantic_of(kernel), &kernel->memory,
                         level,  goal->smem_command,  .result_link = goal->smem_result};
        withdraw_answer(&answer);
        if (now.count) {
            give_answer(&answer);
        }
        kernel_commit(kernel);
        raise_to(&level, bottom_level(kernel) + 1);
    }
}

void link_answer_stores(Kernel *kernel, uint32_t unused) {
    (void)unused;
    answer_all(kernel, true);
}

void link_answer_at_output(Kernel *kernel, uint32_t unused) {
    (void)unused;
    answer_all(kernel, false);
    semantic_of(kernel)->seconds += kernel->settings.semantic.decision_seconds;
}
