/* Users' paths appear once, quoted, at the top. They reach the jobs in the environment. */
#include "analysis/sweep/slurm.h"

#include "analysis/fit/shell_word.h"

#include <inttypes.h>

static const char OPENING[] =
    "#!/bin/sh\n"
    "# Submits a Subtower sweep to Slurm: an array of shards, and a merge that waits for them.\n"
    "# Arguments go to sbatch, as in: sh sweep.sh --partition=short --time=30\n"
    "# If a shard is killed or runs out of time, run this again: finished runs are kept.\n"
    "set -eu\n\n";

static const char SUBMISSION[] =
    "\n"
    "cd \"$SWEEP_FOLDER\"\n"
    "mkdir -p -- \"$SWEEP_OUT.shards\"\n"
    "cd -- \"$SWEEP_OUT.shards\"\n"
    "\n"
    "array=$(sbatch --parsable --export=ALL --job-name=subtower-sweep --output=shard-%a.log \\\n"
    "    --array=\"1-$SWEEP_SHARDS\" --cpus-per-task=\"$SWEEP_CORES\" \"$@\" <<'JOB'\n"
    "#!/bin/sh\n"
    "cd \"$SWEEP_FOLDER\" || exit\n"
    "exec \"$SWEEP_PROGRAM\" sweep --db \"$SWEEP_DB\" --seed \"$SWEEP_SEED\" \\\n"
    "    --shard \"$SLURM_ARRAY_TASK_ID/$SWEEP_SHARDS\" --jobs \"${SLURM_CPUS_PER_TASK:-1}\" \\\n"
    "    --out \"$SWEEP_OUT.shards/$SLURM_ARRAY_TASK_ID-of-$SWEEP_SHARDS.db\" -- \"$SWEEP_SPEC\"\n"
    "JOB\n"
    ")\n"
    "\n"
    "# The merge is one job, whatever array the user asked for.\n"
    "skip=\n"
    "for word; do\n"
    "    shift\n"
    "    case $skip:$word in\n"
    "        yes:*) skip= ;;\n"
    "        :--array | :-a) skip=yes ;;\n"
    "        :--array=* | :-a?*) ;;\n"
    "        *) set -- \"$@\" \"$word\" ;;\n"
    "    esac\n"
    "done\n"
    "\n"
    "# The merge runs however the shards end, so that its log names any that are missing.\n"
    "merge=$(sbatch --parsable --export=ALL --job-name=subtower-merge --output=merge.log \\\n"
    "    \"$@\" --dependency=\"afterany:${array%%;*}\" <<'JOB'\n"
    "#!/bin/sh\n"
    "cd \"$SWEEP_FOLDER\" || exit\n"
    "exec \"$SWEEP_PROGRAM\" merge --out \"$SWEEP_OUT\" -- "
    "\"$SWEEP_OUT.shards/\"*-of-\"$SWEEP_SHARDS\".db\n"
    "JOB\n"
    ")\n"
    "\n"
    "echo \"Submitted the shards as job ${array%%;*} and the merge as job ${merge%%;*}.\"\n"
    "echo \"Their logs will be in $PWD.\"\n";

static void add_path(Text *out, const char *name, const char *path) {
    text_addf(out, "export %s=", name);
    shell_add_word(out, path);
    text_add_char(out, '\n');
}

void slurm_add_script(const SlurmJob *job, Text *out) {
    text_add(out, OPENING);
    add_path(out, "SWEEP_PROGRAM", job->program);
    add_path(out, "SWEEP_FOLDER", job->folder);
    add_path(out, "SWEEP_SPEC", job->spec);
    add_path(out, "SWEEP_DB", job->database);
    add_path(out, "SWEEP_OUT", job->out);
    text_addf(out, "export SWEEP_SEED=%" PRIu64 "\nexport SWEEP_SHARDS=%d\nexport SWEEP_CORES=%d\n",
              job->seed, job->shards, job->cores_per_shard);
    text_add(out, SUBMISSION);
}
