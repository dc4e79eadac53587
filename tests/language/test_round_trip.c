/* A printed rule or chunk loads again as the same rule, floats included. */
#include "base/random.h"
#include "engine/agent/io.h"
#include "engine/agent/productions.h"
#include "engine/commands/interpreter.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "tests/language/support.h"

#include <glob.h>
#include <math.h>

static Agent *agent_from(const char *text) {
    Agent *agent = agent_new();
    Error error = {0};
    load_rules(agent, "printed.soar", text, strlen(text), NULL, NULL, &error);
    ASSERT_STRING(error.kind ? error.message : "", "");
    return agent;
}

/* The engine is the judge of sameness: it must refuse the reloaded rule as a duplicate. */
static void check_reloads(Agent *agent, RuleId rule) {
    Arena arena = {0};
    for (RuleLayout layout = LAYOUT_GROUPED; layout <= LAYOUT_ONE_PER_LINE; layout++) {
        Production *production = agent_rule_production(agent, rule, &arena);
        production->name = "the*copy";
        Text text = {0};
        print_production(&text, production, layout);
        RuleText body = {.text = text.bytes + strlen("sp {"),
                         .length = text.length - strlen("sp {}\n")};
        Error error;
        Production *again = parse_production(&body, &arena, NULL, &error);
        bool same = again && agent_add_production(agent, again, &error) == ADD_DUPLICATE;
        ASSERT_STRING(same ? "" : text.bytes, "");
        text_free(&text);
    }
    arena_free(&arena);
}

static double any_float(Random *random) {
    for (;;) {
        uint64_t bits = random_next(random);
        double real = 0;
        memcpy(&real, &bits, sizeof real);
        real = bits % 3 ? (double)(int32_t)bits / pow(10, (double)random_below(random, 12)) : real;
        if (isfinite(real)) {
            return real;
        }
    }
}

static Value any_constant(Random *random, Arena *arena) {
    static const char alphabet[] = "aZs159.e+-<>=|\\{}()^#;\"@$:*~!, \n";
    uint64_t kind = random_below(random, 4);
    if (kind == 0) {
        return (Value){.kind = VALUE_FLOAT, .real = any_float(random)};
    }
    if (kind == 1) {
        int64_t bits = (int64_t)random_next(random);
        return (Value){.kind = VALUE_INTEGER, .integer = bits >> random_below(random, 64)};
    }
    size_t length = random_below(random, 6);
    char *string = arena_alloc(arena, length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        string[i] = alphabet[random_below(random, sizeof alphabet - 1)];
    }
    return (Value){.kind = VALUE_STRING, .string = string};
}

TEST(any_constant_is_read_back_exactly) {
    Random random = random_from_seed(1);
    for (int i = 0; i < 5000; i++) {
        Arena arena = {0};
        Value value = any_constant(&random, &arena);
        Text text = {0};
        text_add(&text, "sp {a (state <s> ^x ");
        print_value(&text, value);
        text_add(&text, ") --> (halt)}");
        Agent *agent = agent_from(text.bytes);
        REQUIRE(agent_find_rule(agent, "a"));
        Production *rule = agent_rule_production(agent, agent_find_rule(agent, "a"), &arena);
        Value read = rule->conditions->tests[FIELD_VALUE]->value;
        bool same = read.kind == value.kind &&
                    (value.kind == VALUE_STRING ? strcmp(read.string, value.string) == 0
                                                : read.integer == value.integer);
        ASSERT_STRING(same ? "" : text.bytes, "");
        agent_free(agent);
        text_free(&text);
        arena_free(&arena);
    }
}

typedef struct {
    Random random;
    Arena arena;
    Text text;
    int variables; /* <v0> and those after it are bound */
} Writer;

static int below(Writer *writer, int bound) {
    return (int)random_below(&writer->random, (uint64_t)bound);
}

static void write_operand(Writer *writer) {
    if (below(writer, 2)) {
        text_addf(&writer->text, "<v%d>", below(writer, writer->variables));
    } else {
        print_value(&writer->text, any_constant(&writer->random, &writer->arena));
    }
    text_add_char(&writer->text, ' ');
}

static void write_test(Writer *writer) {
    static const char *const relations[] = {"", "", "<> ", "< ", "> ", "<= ", ">= ", "<=> "};
    if (below(writer, 6) == 0) {
        text_add(&writer->text, "<< red 2 0.25 >> ");
    } else {
        text_add(&writer->text, relations[below(writer, COUNT_OF(relations))]);
        write_operand(writer);
    }
}

static void write_conditions(Writer *writer, int depth) {
    static const char *const attributes[] = {"a", "b", "a.b", "operator", "<< a b >>", "<> c"};
    Text *text = &writer->text;
    for (int count = 1 + below(writer, 4); count > 0; count--) {
        int shape = below(writer, depth < 2 ? 6 : 5);
        int outer_variables = writer->variables;
        if (shape == 5) {
            text_addf(text, "-{(<v%d> ^c <v%d>) ", below(writer, outer_variables),
                      writer->variables++);
            write_conditions(writer, depth + 1);
            text_add(text, "}\n");
            writer->variables = outer_variables;
            continue;
        }
        text_addf(text, "(<v%d> %s^%s ", below(writer, outer_variables), shape == 0 ? "-" : "",
                  attributes[below(writer, COUNT_OF(attributes))]);
        if (shape == 1) {
            text_addf(text, "<v%d> %s", writer->variables++, below(writer, 4) ? "" : "+");
        } else if (shape == 2) {
            text_add(text, "{ <> ");
            write_operand(writer);
            text_addf(text, "<v%d> }", writer->variables++);
        } else if (below(writer, 5)) {
            write_test(writer);
        }
        text_add(text, ")\n");
    }
}

static void write_actions(Writer *writer) {
    static const char *const shapes[][2] = {
        {"(<v0> ^a ", ")"},
        {"(<v0> ^b.c ", ")"},
        {"(<v0> ^a ", "-)"},
        {"(<v0> ^n (+ 1 (abs ", ")))"},
        {"(write (crlf) ", ")"},
        {"(<v0> ^operator <o> + = ", ")"},
        {"(<v0> ^operator <p> + ! ~ >, <p> < ", ")"},
    };
    for (int count = 1 + below(writer, 4); count > 0; count--) {
        int shape = below(writer, COUNT_OF(shapes));
        text_add(&writer->text, shapes[shape][0]);
        write_operand(writer);
        text_add(&writer->text, shapes[shape][1]);
    }
}

TEST(random_rules_load_again_as_themselves) {
    static const char *const flags[] = {"", ":o-support", ":i-support", ":default",
                                        "\"a \\\"note\""};
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Writer writer = {.random = random_from_seed(seed), .variables = 1};
        text_addf(&writer.text, "sp {rule %s (state <v0> ^type state)\n",
                  flags[below(&writer, COUNT_OF(flags))]);
        write_conditions(&writer, 0);
        text_add(&writer.text, "-->\n");
        write_actions(&writer);
        text_add(&writer.text, "}");
        Agent *agent = agent_from(writer.text.bytes);
        RuleId rule = agent_find_rule(agent, "rule");
        ASSERT_STRING(rule ? "" : writer.text.bytes, "");
        if (rule) {
            check_reloads(agent, rule);
        }
        agent_free(agent);
        text_free(&writer.text);
        arena_free(&writer.arena);
    }
}

TEST(the_rules_and_chunks_of_the_conformance_cases_load_again_as_themselves) {
    glob_t cases;
    REQUIRE(glob(SOURCE_ROOT "/tests/conformance/cases/*.soar", 0, NULL, &cases) == 0);
    int chunks = 0;
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        Agent *agent = agent_new();
        Interpreter *interpreter = interpreter_new(agent, &(Host){0});
        interpreter_run_file(interpreter, cases.gl_pathv[i]);
        for (RuleId rule = 0; (rule = agent_next_rule(agent, rule));) {
            RuleKind kind = agent_rule(agent, rule).kind;
            chunks += kind == RULE_CHUNK;
            if (kind != RULE_JUSTIFICATION && !agent_rule(agent, rule).updates) {
                check_reloads(agent, rule);
            }
        }
        interpreter_free(interpreter);
        agent_free(agent);
    }
    CU_ASSERT(chunks >= 30);
    globfree(&cases);
}
