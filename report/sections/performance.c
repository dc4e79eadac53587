/* How well the subjects solved their problems, whatever the model. */
#include "report/sections/sections.h"

static void narrate(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const Performance *all = &cohort->performance;
    if (all->trials == 0) {
        return;
    }
    text_addf(out, "The subject%s solved %s of %s, %s of them in the fewest possible moves.",
              plural_ending(cohort->subject_count), say_count(chapter, all->solved),
              apa_count(chapter->arena, all->trials, "problem"), say_count(chapter, all->optimal));
    if (all->mean_moves.defined && all->mean_optimum.defined) {
        text_addf(out, " A trial had %s moves on average, against an optimum of %s.",
                  apa_number(chapter->arena, all->mean_moves.value, NUMBER_PLAIN, 1),
                  apa_number(chapter->arena, all->mean_optimum.value, NUMBER_PLAIN, 1));
    }
    if (all->excess.defined) {
        text_addf(out, " %s over the optimum averaged %s a trial%s",
                  all->solved < all->trials
                      ? "Counting those still needed in unsolved trials, moves"
                      : "Moves",
                  apa_number(chapter->arena, all->excess.value, NUMBER_PLAIN, 2),
                  say_interval(chapter, all->excess, NUMBER_PLAIN, 2));
        if (all->solved < all->trials && all->solved_excess.defined) {
            text_addf(out, ", and %s in the solved trials%s",
                      apa_number(chapter->arena, all->solved_excess.value, NUMBER_PLAIN, 2),
                      say_interval(chapter, all->solved_excess, NUMBER_PLAIN, 2));
        }
        text_addf(out, " (%s).", see(chapter, "performance"));
    }
}

static void add_row(const Chapter *chapter, Table *table, const Performance *all,
                    const Performance *after) {
    put_number(chapter, table, all->trials, after->trials);
    put_number(chapter, table, all->solved, after->solved);
    put_number(chapter, table, all->optimal, after->optimal);
    put_value(chapter, table, all->mean_moves, after->mean_moves);
    put_value(chapter, table, all->mean_optimum, after->mean_optimum);
    put_estimate(chapter, table, all->excess, after->excess);
}

static const Performance *find_trial(const Cohort *cohort, int number) {
    static const Performance none = {0};
    for (size_t i = 0; i < cohort->by_trial_count; i++) {
        if (cohort->by_trial[i].trial == number) {
            return &cohort->by_trial[i];
        }
    }
    return &none;
}

void write_performance(const Chapter *chapter) {
    static const Column columns[] = {
        {.key = "trial", .heading = "Trial"},
        {"trials", "Attempted", .group = "Problems"},
        {"solved", "Solved", .group = "Problems"},
        {"optimal", "Solved optimally", .group = "Problems"},
        {"mean_moves", "Made", .digits = 1, .group = "Mean moves"},
        {"mean_optimum", "Optimum", .digits = 1, .group = "Mean moves"},
        {"excess", "Over the optimum [95% CI]", .digits = 2, .group = "Mean moves"},
        {0},
    };
    document_heading(chapter->document, 2, "Performance");
    narrate_both_ways(chapter, narrate);
    document_begin_supplement(chapter->document);
    Table *table = document_table(
        chapter->document,
        two_way_caption(chapter, "performance",
                        "The subjects’ problems solved and moves over the optimum, by trial",
                        "Moves over the optimum are the moves made, plus the fewest still needed, "
                        "minus the fewest needed at the start; an unsolved trial is thus charged "
                        "only the moves that it had wasted."),
        columns);
    for (size_t i = 0; i < chapter->all->by_trial_count; i++) {
        const Performance *row = &chapter->all->by_trial[i];
        table_text(table, "%d", row->trial);
        add_row(chapter, table, row, find_trial(chapter->after, row->trial));
    }
    table_text(table, "All");
    add_row(chapter, table, &chapter->all->performance, &chapter->after->performance);
    document_end_supplement(chapter->document);
}
