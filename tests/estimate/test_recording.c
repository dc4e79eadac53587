/* The real replay defines the answer. These hold the tape to it, on models written at random. */
#include "analysis/estimate/recording.h"
#include "analysis/estimate/study.h"
#include "tests/support/test.h"

enum { MODELS = 36, DEEPEST = 3 };

static const char *const FREE[] = {"a", "b", "c", "error-rate", "base-ms"};

/* Always above 0. <n> is a number of the board, and <h> is what earlier moves have left. */
static void add_expression(Text *out, Random *random, int depth) {
    static const char *const LEAVES[] = {"<a>", "<b>", "<c>", "<n>", "<h>", "0.5", "2"};
    static const char *const CALLS[][3] = {
        {"(+ ", " ", ")"},
        {"(* ", " ", ")"},
        {"(/ ", " ", ")"},
        {"(min ", " ", ")"},
        {"(max ", " ", " 0.7)"},
        {"(pow ", " (sin ", "))"},
        {"(atan2 ", " ", ")"},
        {"(+ 0.1 (abs (- ", " ", ")))"},
        {"(sqrt (+ ", " ", "))"},
        {"(exp (cos (- (* ", " ", "))))"},
        {"(ln (+ 1 ", " (/ ", ")))"},
        {"(ifeq <n> 1 ", " (float ", "))"},
    };
    if (depth == 0) {
        text_add(out, LEAVES[random_below(random, COUNT_OF(LEAVES))]);
        return;
    }
    const char *const *call = CALLS[random_below(random, COUNT_OF(CALLS))];
    for (int part = 0; part < 3; part++) {
        text_add(out, call[part]);
        if (part < 2) {
            add_expression(out, random, (int)random_below(random, (uint64_t)depth));
        }
    }
}

/* Each # becomes an expression. */
static void add_rules(Text *out, const char *pattern, Random *random) {
    for (; *pattern; pattern++) {
        if (*pattern == '#') {
            add_expression(out, random, DEEPEST);
        } else {
            text_add_char(out, *pattern);
        }
    }
}

#define NUMBERS                                                                                    \
    "(<s> ^io.input-link <in> ^habit <h>) (<in> ^parameters <p> ^turn <t>) (<t> ^legal <m>)"       \
    "(<p> ^a <a> ^b <b> ^c <c>) (<m> ^object.size <n>)"

/* A habit is carried from move to move. The weights are found in a substate, and chunked. */
static const char COMMON[] =
    "sp {propose*first (state <s> ^superstate nil -^habit) --> (<s> ^operator <o> +) (<o> ^name "
    "first)}\n"
    "sp {apply*first (state <s> ^operator.name first) --> (<s> ^habit 1.5)}\n"
    "sp {propose*note (state <s> ^habit ^io.input-link.turn <t>) (<t> -^noted) --> (<s> ^operator "
    "<o> +) (<o> ^name note)}\n"
    "sp {apply*note (state <s> ^operator.name note) " NUMBERS
    " (<m> ^index 0) --> (<t> ^noted true) (<s> ^habit <h> - (+ (* 0.5 <h>) (atan2 # 1)))}\n"
    "sp {weigh (state <g> ^attribute state ^superstate <s>) " NUMBERS
    " (<t> ^noted true) --> (<g> ^found <f>) (<f> ^for <m> ^weight #)}\n"
    "sp {return (state <g> ^found <f>) (<f> ^for <m> ^weight <w>) --> (<m> ^weight <w>)}\n";

static const char *const CHOICES[] = {
    "sp {propose (state <s> ^io.input-link.turn.legal <m>) (<m> ^weight <w>) --> (<s> ^operator "
    "<o> + = <w>) (<o> ^name move ^legal <m>)}\n"
    "sp {apply :i-support (state <s> ^operator.legal <m> ^io.output-link <out>) " NUMBERS
    " --> (<out> ^move <go>) (<go> ^legal <m> ^cost-ms (* 300 <a> <h>) ^pace (+ 1 <b>))}\n",

    "decide indifferent-selection --boltzmann\n"
    "sp {propose (state <s> ^superstate nil) " NUMBERS
    " (<m> ^weight <w>) --> (<s> ^operator <o> + = (ln <w>) = (- (* 3.1 #))) (<o> ^name move "
    "^legal <m>)}\n"
    "sp {apply :i-support (state <s> ^operator.legal <m> ^io.output-link <out>) --> (<out> "
    "^move.legal <m>)}\n",

    "sp {propose (state <s> ^io.input-link.turn.legal <m>) (<m> ^index 0 ^weight) --> (<s> "
    "^operator <o> +) (<o> ^name go)}\n"
    "sp {apply :i-support (state <s> ^operator.name go ^io.output-link <out>) --> (<out> ^move "
    "<go>)}\n"
    "sp {option (state <s> ^io.output-link.move <go>) " NUMBERS
    " (<m> ^weight <w>) --> (<go> ^option <x>) (<x> ^legal <m> ^weight (* (set-sum <m> weight) "
    "#))}\n",
};

static void write_random_model(uint64_t seed) {
    Random random = random_from_seed(seed);
    Text text = {0};
    add_rules(&text, COMMON, &random);
    add_rules(&text, CHOICES[seed % COUNT_OF(CHOICES)], &random);
    test_write_file("random.soar", text.bytes);
    text_truncate(&text, 0);
    text_addf(&text,
              "{\"manifest\": 1, \"name\": \"random\", \"rules\": [\"random.soar\"], \"learning\": "
              "\"%s\", \"parameters\": {",
              seed % 2 ? "all-goals" : "off");
    for (int i = 0; i < 3; i++) {
        text_addf(&text,
                  "%s\"%s\": {\"type\": \"number\", \"default\": 1, \"min\": 0.1, \"max\": 9}",
                  i ? ", " : "", FREE[i]);
    }
    text_add(&text, "}}");
    test_write_file("random.json", text.bytes);
    text_free(&text);
}

/* Returns whether the likelihood moved with the parameters. */
static bool compare_with_real_replay(const Plan *plan) {
    RecordingOptions options = {.seed = DEFAULT_SEED};
    Point point = {{2.3, 0.4, 1.7, 0.05, 700, 0.4}};
    Error error;
    Recording *real = recording_make(plan, 0, &point, &options, &error);
    for (size_t i = 0; i < plan->count; i++) {
        options.taped[i] = true;
    }
    Recording *taped = recording_make(plan, 0, &plan->recorded_at, &options, &error);
    ASSERT_STRING(real && taped ? "" : error.message, "");
    REQUIRE(real && taped);
    for (int result = RESULT_MOVES; result <= RESULT_TIMES; result++) {
        ASSERT_NEAR(recording_results(taped, &point).at[result],
                    recording_results(real, &point).at[result], 1e-8);
    }
    bool depends = taped->in_moves[0] || taped->in_moves[1] || taped->in_moves[2];
    recording_free(real);
    recording_free(taped);
    return depends;
}

TEST(a_recording_gives_what_a_real_replay_gives_at_other_values) {
    REQUIRE(test_shell("subtower simulate genop --subjects 1 --disks 3 --trials 3 --slip-rate 0.3 "
                       "--max-moves 12 | subtower import - --db s.db")
                .status == 0);
    Error error;
    Store *store = store_open("s.db", STORE_READ, &error);
    LoadedPeople people = {0};
    REQUIRE(store && people_load(store, NULL, 0, &people, &error));
    int depending = 0;
    for (uint64_t seed = 0; seed < MODELS; seed++) {
        write_random_model(seed);
        Predictor predictor;
        REQUIRE(predictor_open(&predictor, "random.json", &error));
        EstimateRequest request = {&predictor,   people.protocols.items,       1,
                                   .free = FREE, .free_count = COUNT_OF(FREE), .of = OF_BOTH};
        Plan plan;
        REQUIRE(plan_make(&request, &plan, &error));
        depending += compare_with_real_replay(&plan);
        plan_free(&plan);
        predictor_close(&predictor);
    }
    CU_ASSERT_TRUE(depending > MODELS * 3 / 4);
    people_free(&people);
    store_close(store);
}
