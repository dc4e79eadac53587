/* A picture of the problems that were set most often. */
#include "base/string_map.h"
#include "report/sections/sections.h"

enum { MOST_DRAWN = 6 };

typedef struct {
    const ReplayTrial *first; /* to have it */
    const char *subject;
    size_t trials, rank; /* the rank is in order of appearance */
} SetProblem;

typedef ARRAY(SetProblem) SetProblems;

static int by_frequency(const void *first, const void *second) {
    const SetProblem *a = first, *b = second;
    if (a->trials != b->trials) {
        return a->trials > b->trials ? -1 : 1;
    }
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static SetProblems count_problems(const ModelMeasures *model) {
    SetProblems problems = {0};
    StringMap index_of = {0};
    for (size_t s = 0; s < model->subject_count; s++) {
        for (size_t t = 0; t < model->subjects[s].trial_count; t++) {
            const ReplayTrial *trial = model->subjects[s].trials[t].trial;
            char *key = string_format("%s\n%s", trial->start, trial->goal);
            size_t index = problems.count;
            string_map_get(&index_of, key, &index);
            if (index >= problems.count) {
                string_map_put(&index_of, key, index);
                ARRAY_PUSH(problems, (SetProblem){trial, model->subjects[s].fit->replay->subject,
                                                  .rank = index});
            }
            problems.items[index].trials++;
            free(key);
        }
    }
    string_map_free(&index_of);
    if (problems.count) {
        qsort(problems.items, problems.count, sizeof *problems.items, by_frequency);
    }
    return problems;
}

static void draw_problem(const Chapter *chapter, Figure *figure, const SetProblem *problem) {
    const ReplayTrial *trial = problem->first;
    State start, goal;
    if (!task_parse_state(chapter->task, trial->start, &start, NULL) ||
        !task_parse_goal(chapter->task, trial->goal, &start, &goal, NULL)) {
        return;
    }
    Protocol protocol = {0};
    store_load_subject(chapter->report->store, problem->subject, &protocol, &(Error){0});
    const Trial *stored = protocol_find_trial(&protocol, trial->number);
    const char *colours =
        stored ? arena_string(chapter->arena, trial_field(stored, FIELD_BALL_NAMES)) : NULL;
    protocol_free(&protocol);
    Scene scene;
    task_scene(chapter->task, &start, &scene);
    scene_paint(&scene, colours);
    figure_add_scene(
        figure, SAY(chapter, "Start (%s)", apa_count(chapter->arena, problem->trials, "trial")),
        &scene);
    task_scene(chapter->task, &goal, &scene);
    scene_paint(&scene, colours);
    figure_add_scene(figure,
                     trial->optimal_moves < 0
                         ? "Goal"
                         : SAY(chapter, "Goal (%s)",
                               apa_count(chapter->arena, (size_t)trial->optimal_moves, "move")),
                     &scene);
}

void draw_problems(const Chapter *chapter) {
    SetProblems problems = count_problems(&chapter->all->models[0]);
    size_t drawn = problems.count < MOST_DRAWN ? problems.count : MOST_DRAWN;
    Caption caption = {named(chapter, "problems"),
                       drawn < problems.count
                           ? SAY(chapter, "The %zu commonest of the %s", drawn,
                                 apa_count(chapter->arena, problems.count, "problem"))
                       : drawn > 1 ? "The problems"
                                   : "The problem",
                       "Each start is followed by its goal, with the fewest moves that reach it."};
    if (drawn == 0) {
        return;
    }
    document_heading(chapter->document, 2, "Problems");
    Figure *figure =
        document_figure(chapter->document, caption, FIGURE_TWO_COLUMNS_MM, drawn > 1 ? 4 : 2);
    for (size_t i = 0; i < drawn; i++) {
        draw_problem(chapter, figure, &problems.items[i]);
    }
    ARRAY_FREE(problems);
}
