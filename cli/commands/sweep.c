#include "analysis/sweep/sweep.h"
#include "analysis/sweep/slurm.h"
#include "base/random.h"
#include "cli/command.h"
#include "cli/sweep_output.h"
#include "cli/terminal.h"

#include <errno.h>
#include <string.h>

enum { NOT_GIVEN = -1 };

typedef struct {
    const char *database, *out, *shard_text;
    Shard shard;
    uint64_t seed;
    int jobs, slurm_shards;
    bool json;
} SweepCall;

static bool print_slurm_script(const SweepCall *options, const SweepPlan *plan, Error *error) {
    char *folder = realpath(".", NULL);
    if (!folder) {
        return error_set(error, ERROR_SYSTEM, "cannot name the working folder: %s",
                         strerror(errno));
    }
    char *program = realpath("/proc/self/exe", NULL);
    SlurmJob job = {.program = program ? program : "subtower",
                    .folder = folder,
                    .spec = plan->spec.path,
                    .database = options->database,
                    .out = options->out,
                    .seed = options->seed,
                    .shards = options->slurm_shards,
                    .cores_per_shard = options->jobs ? options->jobs : 1};
    Text script = {0};
    slurm_add_script(&job, &script);
    fputs(script.bytes, stdout);
    fprintf(stderr, "Save this script, and run it with sh to submit at least %zu runs.\n",
            sweep_plan_cell_count(plan) * plan->spec.replication.fewest);
    if (job.shards > SLURM_USUAL_MOST_SHARDS) {
        fprintf(stderr,
                "warning: Slurm refuses more than %d shards unless the site has raised "
                "MaxArraySize; see 'scontrol show config'\n",
                SLURM_USUAL_MOST_SHARDS);
    }
    text_free(&script);
    free(program);
    free(folder);
    return true;
}

static void tell_counts(const SweepCall *options, const SweepCounts *counts) {
    if (options->shard.count > 1) {
        fprintf(stderr, "Shard %d of %d. ", options->shard.number, options->shard.count);
    }
    fprintf(stderr, "Runs made: %zu. Found in %s already: %zu.\n", counts->made, options->out,
            counts->found);
    if (counts->imprecise > 0) {
        fprintf(stderr,
                "For %zu pairs of point and subject, the seeds ran out before the target standard "
                "error was reached.\n",
                counts->imprecise);
    }
}

static bool run_here(const SweepCall *options, const SweepPlan *plan, Error *error) {
    Store *results = store_open(options->out, STORE_CREATE, error);
    if (!results) {
        return false;
    }
    ProgressBar bar;
    SweepCounts counts;
    terminal_catch_interrupts();
    progress_bar_start(&bar, "Runs");
    bool ran =
        sweep_run(plan, results, &(SweepOptions){options->shard, options->jobs, &bar.progress},
                  &counts, error);
    progress_bar_finish(&bar);
    if (ran || error->kind == ERROR_INTERRUPTED) {
        tell_counts(options, &counts);
    }
    SweepOutput output = options->shard.count > 1 ? SWEEP_UNPRINTED
                         : options->json          ? SWEEP_AS_JSON
                                                  : SWEEP_AS_TEXT;
    ran = ran && sweep_output_print(results, output, error);
    store_close(results);
    return ran;
}

static int check_options(const Call *call, SweepCall *options) {
    Error error;
    if (options->shard_text && !shard_parse(options->shard_text, &options->shard, &error)) {
        return call_misused(call, "%s", error.message);
    }
    if (options->slurm_shards == NOT_GIVEN) {
        return STATUS_OK;
    }
    if (options->slurm_shards < 1 || options->slurm_shards > SWEEP_MOST_SHARDS) {
        return call_misused(call, "--slurm needs from 1 to %d shards", SWEEP_MOST_SHARDS);
    }
    if (options->shard_text) {
        return call_misused(call, "--slurm makes the shards, so it cannot go with --shard");
    }
    if (strcmp(call->operands.items[0], "-") == 0) {
        return call_misused(call, "with --slurm the spec must be a file that the nodes can read");
    }
    return STATUS_OK;
}

static int run(Call *call) {
    SweepCall options = {.shard = {1, 1}, .seed = DEFAULT_SEED, .slurm_shards = NOT_GIVEN};
    const Option table[] = {
        {"db", OPTION_STRING, &options.database, "DB", "the store of protocols", true},
        {"out", OPTION_STRING, &options.out, "RESULTS.db", "the database to make or go on with",
         true},
        {"shard", OPTION_STRING, &options.shard_text, "I/N",
         "run only part I (from 1) of N, into an --out of its own", false},
        {"slurm", OPTION_COUNT, &options.slurm_shards, "N",
         "print a script that submits N shards and their merge", false},
        {"json", OPTION_FLAG, &options.json, NULL,
         "print every point as JSON instead of the tables", false},
        {"seed", OPTION_SEED, &options.seed, "N", "from which all others come (default 1989)",
         false},
        {"jobs", OPTION_COUNT, &options.jobs, "N",
         "threads (default: one for each core; with --slurm, 1 a shard)", false},
        {0},
    };
    if (!call_parse(call, table, 1, 1)) {
        return call->status;
    }
    int status = check_options(call, &options);
    if (status != STATUS_OK) {
        return status;
    }
    SweepPlan plan;
    Error error;
    bool done =
        sweep_plan_make(call->operands.items[0], options.database, options.seed, &plan, &error) &&
        (options.slurm_shards == NOT_GIVEN ? run_here(&options, &plan, &error)
                                           : print_slurm_script(&options, &plan, &error));
    sweep_plan_free(&plan);
    return done ? STATUS_OK : command_fail(&error);
}

const Command sweep_command = {
    .name = "sweep",
    .group = GROUP_ANALYSIS,
    .summary = "Fit models over ranges of their parameters",
    .usage = "SPEC.json --db DB --out RESULTS.db [OPTION]...",
    .details = "The spec crosses models, parameters, seeds and subjects (see docs/sweeps.md):\n\n"
               "  {\"models\": [\"ruiz-newell\"],\n"
               "   \"parameters\": {\"noticing-onset\": [0, 20, 40], \"chunking\": \"all\"},\n"
               "   \"seeds\": 1}\n\n"
               "Runs are stored as they finish. After Ctrl-C or a kill, the same command goes on.\n"
               "'subtower report --db RESULTS.db' shows the range of predictions and a heat map.",
    .example = "subtower sweep data/sweeps/open-choices.json --db study.db --out results.db\n"
               "subtower sweep spec.json --db study.db --out shard-2.db --shard 2/8\n"
               "subtower sweep spec.json --db study.db --out results.db --slurm 64 > sweep.sh",
    .run = run,
};
