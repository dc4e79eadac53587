#include "tests/models/support.h"

TEST(every_bundled_model_opens_without_warnings_under_its_own_name) {
    ModelNames names = model_bundled_names();
    CU_ASSERT(names.count >= 7);
    for (size_t i = 0; i < names.count; i++) {
        Bench bench = bench_open(names.items[i], NULL, CHOOSE_SAMPLE);
        ASSERT_STRING(model_info(bench.model)->name, names.items[i]);
        ASSERT_STRING(model_info(bench.model)->warnings, "");
        bench_close(&bench);
    }
    model_names_free(&names);
}

static Error refusal(const char *manifest) {
    Error error = {0};
    test_write_file("m.json", manifest);
    Model *model = model_open("m.json", &error);
    CU_ASSERT_PTR_NULL(model);
    model_close(model);
    return error;
}

TEST(a_mistake_is_reported_with_its_line_and_what_is_valid) {
    static const char *const cases[][2] = {
        {"\"cycle-cap\": 9",
         "unknown key \"cycle-cap\" (did you mean cycle_cap?). The keys here are"},
        {"\"timing\": {\"operators\": {\"move\": -1}}", "must be 0 or more"},
        {"\"timing\": {\"operators\": {\"a b\": 1}}", "cannot be a name"},
        {"\"parameters\": {\"base-ms\": {\"sets\": \"rl learnin-rate\"}}",
         "did you mean rl learning-rate?"},
        {"\"parameters\": {\"base-ms\": {\"sets\": \"rl learning-rate\"}}", "at most 1"},
        {"\"parameters\": {\"base-ms\": {\"sets\": \"chunk confidence-threshold\"}}",
         "must be integer"},
        {"\"parameters\": {\"chunking\": {\"sets\": \"rl decay-mode\"}}", "normal, exp or log"},
        {"\"cycle_cap\": 0", "whole number from 1 to"},
        {"\"name\": \"again\"", "\"name\" is given twice"},
        {"\"rules\": \"a.soar\"", "\"rules\" must be a list"},
        {"\"rules\": [\"absent.soar\"]", "absent.soar"},
        {"\"rules\": [1,]", "not valid JSON"},
        {"\"learning\": \"always\"", "off, bottom-up, all-goals"},
        {"\"learning\": \"nesting\"", "must be a choice among"},
        {"\"task\": \"clasic\"", "clasic"},
        {"\"trials\": [{\"start\": \"AAA\", \"goal\": \"CC\"}]", "goal"},
        {"\"trials\": [{\"size\": 3, \"start\": \"AAA\"}]", "not both"},
        {"\"timing\": {\"base_ms\": \"base_ms\"}", "did you mean base-ms?"},
        {"\"timing\": {\"base_ms\": -1}", "0 or more"},
        {"\"special_cases\": [\"toh*problem-spac\"]", "did you mean toh*problem-space?"},
        {"\"abilities\": [{\"name\": \"x\", \"from\": {\"state\": \"AD\"}}]", "D"},
        {"\"abilities\": [{\"name\": \"two words\"}]", "cannot be a name"},
        {"\"parameters\": {\"nestin\": {\"default\": false}}", "nesting: true or false"},
        {"\"parameters\": {\"base-ms\": {\"default\": -5}}", "must be 0 to 60000"},
        {"\"parameters\": {\"chunking\": {\"default\": \"on\"}}", "off, bottom-up or all-goals"},
        {"\"parameters\": {\"nesting\": {\"type\": \"number\"}}", "inherited"},
        {"\"parameters\": {\"x\": {\"type\": \"number\", \"default\": 1}}",
         "\"min\" and a \"max\""},
        {"\"parameters\": {\"x\": {\"type\": \"choice\", \"default\": \"a\"}}", "\"choices\""},
        {"\"parameters\": {\"x\": {\"type\": \"boolean\"}}", "must be true or false"},
        {"\"parameters\": {\"x\": {\"type\": \"float\"}}", "number, integer, boolean, choice"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *manifest =
            string_format("{\"manifest\": 1, \"name\": \"m\", \"plays\": [],\n"
                          "\"title\": \"a, [\\\"b\\\"]\", \"extends\": \"ruiz-newell\",\n"
                          "%s,\n\"citation\": \"\"}",
                          cases[i][0]);
        Error error = refusal(manifest);
        ASSERT_CONTAINS(error.message, cases[i][1]);
        ASSERT_STRING(error.file, "m.json");
        ASSERT_INT(error.line, 3);
        free(manifest);
    }
}

TEST(what_is_no_manifest_of_ours_is_refused) {
    static const char *const cases[][2] = {
        {"", "not valid JSON"},
        {"[]", "an object"},
        {"{\"name\": \"m\"}", "\"manifest\": 1"},
        {"{\"manifest\": 2, \"new\": 0}", "newer version"},
        {"{\"manifest\": 1, \"name\": \"m\"}", "at least one rule file"},
        {"{\"manifest\": 1, \"extends\": \"rn\"}", "\"name\" is missing"},
        {"{\"manifest\": 1, \"name\": \"m\", \"extends\": \"m.json\"}", "in a circle"},
        {"{\"manifest\": 1, \"name\": \"m\", \"extends\": \"ruiz-newel\"}",
         "did you mean ruiz-newell"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = refusal(cases[i][0]);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}

TEST(sourced_files_count_among_the_sources) {
    test_write_file("more.soar", "sp {more (state <s> ^superstate nil) --> (<s> ^more true)}");
    Bench bench = bench_of_rules("source more.soar", "", CHOOSE_SAMPLE);
    const ModelInfo *info = model_info(bench.model);
    REQUIRE(info->source_count == 3);
    ASSERT_STRING(info->sources[2].name, "more.soar");
    ASSERT_CONTAINS(info->sources[2].text, "^more true");
    bench_close(&bench);
}

TEST(a_wrong_setting_lists_what_is_valid_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"nest=true", "ms-per-cycle: 0 to 10000"},
        {"nesting=maybe", "true or false"},
        {"noticing-onset=1.5", "a whole number from 0 to 1000000"},
        {"base-ms=nan", "0 to 60000"},
        {"base-ms=", "0 to 60000"},
        {"chunking=1", "off, bottom-up or all-goals"},
        {"chunking", "NAME=VALUE"},
    };
    Bench bench = bench_open("ruiz-newell", "nesting=off", CHOOSE_SAMPLE);
    const ParameterList *parameters = &model_info(bench.model)->parameters;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        REQUIRE(!parameters_assign(&bench.values, parameters, cases[i][0], &error));
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
    for (int i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        bool was_set = strcmp(parameter->name, "nesting") == 0;
        CU_ASSERT(bench.values.values[i] == (was_set ? 0 : parameter->initial));
    }
    bench_close(&bench);
}
