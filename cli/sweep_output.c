#include "cli/sweep_output.h"

#include "report/terminal/sweep.h"

static bool judge(const SweepSummary *summary, const char *path, bool must_be_whole, Error *error) {
    if (must_be_whole && summary->gaps[0]) {
        return error_at(error, ERROR_INPUT, path, 0, 0, "the results are incomplete: %s",
                        summary->gaps);
    }
    return summary->failure_count == 0 ||
           error_at(
               error, ERROR_INPUT, path, 0, 0,
               "%zu of %zu runs failed; the table sweep_run has each one's error. The first:\n%s",
               summary->failure_count, summary->run_count, summary->first_failure);
}

bool sweep_output_print(Store *results, SweepOutput output, Error *error) {
    SweepSummary summary;
    bool loaded = sweep_summary_load(results, &summary, error);
    if (loaded && output == SWEEP_AS_JSON) {
        sweep_write_json(&summary, stdout);
    } else if (loaded && output == SWEEP_AS_TEXT) {
        sweep_write_text(&summary, stdout);
    }
    bool sound = loaded && judge(&summary, store_path(results), output != SWEEP_UNPRINTED, error);
    sweep_summary_free(&summary);
    return sound;
}
