#include "analysis/sweep/merge.h"
#include "analysis/estimate/stored.h"
#include "cli/command.h"
#include "cli/sweep_output.h"

#include <stdio.h>

static bool is_of_an_estimate(const Call *call) {
    for (size_t i = 0; i < call->operands.count; i++) {
        if (holds_estimate_parts(call->operands.items[i])) {
            return true;
        }
    }
    return false;
}

static int merge_estimate(const Call *call, const char *out) {
    size_t present = 0;
    size_t needed = 0;
    Error error;
    if (!estimate_parts_merge(call->operands.items, call->operands.count, out, &present, &needed,
                              &error)) {
        return command_fail(&error);
    }
    printf("%zu of %zu fits are in %s. Give that as --out to the same `subtower estimate`, without "
           "--shard.\n",
           present, needed, out);
    return STATUS_OK;
}

static int run(Call *call) {
    const char *out = NULL;
    bool json = false;
    const Option options[] = {
        {"out", OPTION_STRING, &out, "RESULTS.db", "the database to make or add to", true},
        {"json", OPTION_FLAG, &json, NULL, "print every point as JSON instead of the tables",
         false},
        {0},
    };
    if (!call_parse(call, options, 1, ANY_NUMBER)) {
        return call->status;
    }
    if (is_of_an_estimate(call)) {
        return merge_estimate(call, out);
    }
    Error error;
    Store *results = sweep_merge(call->operands.items, call->operands.count, out, &error);
    bool merged =
        results && sweep_output_print(results, json ? SWEEP_AS_JSON : SWEEP_AS_TEXT, &error);
    store_close(results);
    return merged ? STATUS_OK : command_fail(&error);
}

const Command merge_command = {
    .name = "merge",
    .group = GROUP_ANALYSIS,
    .summary = "Put the shards of a sweep or an estimate together",
    .usage = "SHARD.db... --out RESULTS.db",
    .details =
        "Merging a shard again changes nothing. Shards of another spec, other rules or other\n"
        "data are refused. If some are missing, the rest are merged and those are named.",
    .example = "subtower merge shard-*.db --out results.db",
    .run = run,
};
