/* Paths on the graph of three-peg Hanoi, drawn as the Sierpinski triangle: the corners are the
 * three towers, and a legal move joins neighbouring points. */
#include "base/string_map.h"
#include "report/sections/sections.h"

enum { PEGS = 3, MOST_DISKS = 7, MOST_TRIALS = 3 };

typedef struct {
    ARRAY(double) x, y;
} Path;

static void path_add(Path *path, double x, double y) {
    ARRAY_PUSH(path->x, x);
    ARRAY_PUSH(path->y, y);
}

/* The largest disk picks one of three sub-triangles. Inside it the other two pegs change corners,
 * since the way out towards one of them starts from a tower on the other. */
static void path_add_state(Path *path, const Task *task, const State *state) {
    static const double corner_x[PEGS] = {0.5, 0, 1}, corner_y[PEGS] = {0.8660254037844386, 0, 0};
    View view;
    task_view(task, state, &view);
    int corner_of[PEGS] = {0, 1, 2};
    double x = 0, y = 0, side = ldexp(1, view.object_count) - 1;
    for (int disk = view.object_count - 1; disk >= 0; disk--) {
        int peg = view.objects[disk].place;
        x += ldexp(corner_x[corner_of[peg]], disk);
        y += ldexp(corner_y[corner_of[peg]], disk);
        int next = corner_of[(peg + 1) % PEGS];
        corner_of[(peg + 1) % PEGS] = corner_of[(peg + 2) % PEGS];
        corner_of[(peg + 2) % PEGS] = next;
    }
    path_add(path, x / side, y / side);
}

static void path_add_text(Path *path, const Task *task, const char *text) {
    State state;
    if (task_parse_state(task, text, &state, NULL)) {
        path_add_state(path, task, &state);
    }
}

/* Adds the path to the panel, and empties it. */
static void plot(Panel *panel, Path *path, Series series) {
    series.count = path->x.count;
    series.x = path->x.items;
    series.y = path->y.items;
    panel_add(panel, series);
    ARRAY_FREE(path->x);
    ARRAY_FREE(path->y);
}

/* Every legal move between the states that can be reached from `start`. */
static void add_edges(Path *path, const Task *task, const State *start) {
    ARRAY(State) states = {0};
    StringMap index_of = {0};
    MoveList moves = {0};
    Text name = {0};
    ARRAY_PUSH(states, *start);
    task_print_state(task, start, &name);
    string_map_put(&index_of, text_string(&name), 0);
    for (size_t i = 0; i < states.count; i++) {
        task_legal_moves(task, &states.items[i], &moves);
        for (size_t j = 0; j < moves.count; j++) {
            State next = states.items[i];
            task_apply(task, &next, &moves.items[j], NULL);
            text_truncate(&name, 0);
            task_print_state(task, &next, &name);
            size_t index = states.count;
            if (!string_map_get(&index_of, text_string(&name), &index)) {
                string_map_put(&index_of, text_string(&name), index);
                ARRAY_PUSH(states, next);
            }
            Move back;
            if (index > i || !task_infer_move(task, &next, &states.items[i], &back)) {
                path_add_state(path, task, &states.items[i]);
                path_add_state(path, task, &next);
                path_add(path, NAN, NAN);
            }
        }
    }
    text_free(&name);
    ARRAY_FREE(moves);
    string_map_free(&index_of);
    ARRAY_FREE(states);
}

static bool is_drawable(const Chapter *chapter, const ReplayTrial *trial) {
    State start;
    View view;
    if (!task_parse_state(chapter->task, trial->start, &start, NULL)) {
        return false;
    }
    task_view(chapter->task, &start, &view);
    for (int i = 0; i < view.object_count; i++) {
        if (view.objects[i].size != i + 1) {
            return false;
        }
    }
    return view.object_count > 0 && view.object_count <= MOST_DISKS;
}

static size_t choose_drawable(const Chapter *chapter, const ReplayTrial **trials) {
    const TaskInfo *info = chapter->info;
    if (!info->lettered || info->place_count != PEGS || !info->ordered || info->parallel) {
        return 0;
    }
    const TrialMeasures *chosen[MOST_TRIALS];
    size_t count = 0;
    for (size_t i = 0, end = choose_trials(chapter, MOST_TRIALS, chosen); i < end; i++) {
        if (is_drawable(chapter, chosen[i]->trial)) {
            trials[count++] = chosen[i]->trial;
        }
    }
    return count;
}

bool has_state_graph(const Chapter *chapter) {
    const ReplayTrial *trials[MOST_TRIALS];
    return choose_drawable(chapter, trials) > 0;
}

static void draw_graph(const Chapter *chapter, Panel *panel, const ReplayTrial *trial) {
    const char *towers[PEGS];
    Path path = {0};
    State start;
    task_parse_state(chapter->task, trial->start, &start, NULL);
    add_edges(&path, chapter->task, &start);
    plot(panel, &path, (Series){SERIES_LINE, .look = LOOK_FAINT});
    path_add(&path, 0.5, sqrt(3) / 2);
    path_add(&path, 0, 0);
    path_add(&path, 1, 0);
    for (int peg = 0; peg < PEGS; peg++) {
        towers[peg] = SAY(chapter, "All on %s", chapter->info->places[peg].name);
    }
    plot(panel, &path, (Series){SERIES_LABELS, .texts = towers});
}

static void draw_trial(const Chapter *chapter, Figure *figure, const ReplayTrial *trial,
                       bool of_model) {
    const FreeRun *run = &trial->free_run;
    const Task *task = chapter->task;
    const char *label = chapter->all->models[0].fit->display_name;
    const char *ending = of_model        ? free_run_end_name(run->end)
                         : trial->solved ? "solved"
                                         : "unsolved";
    Panel *panel = figure_add_diagram(
        figure,
        SAY(chapter, "Trial %d: %s, %s", trial->number,
            apa_count(chapter->arena, of_model ? run->move_count : trial->move_count, "move"),
            ending));
    draw_graph(chapter, panel, trial);
    Path path = {0};
    if (of_model) {
        path_add_text(&path, task, trial->start);
        for (size_t i = 0; i < run->move_count; i++) {
            path_add_text(&path, task, run->moves[i].state);
        }
    } else {
        for (size_t i = 0; i < trial->move_count; i++) {
            path_add_text(&path, task, trial->moves[i].state);
        }
        path_add_text(&path, task, trial->final_state);
    }
    plot(panel, &path,
         (Series){SERIES_ROUTE, of_model ? SAY(chapter, "%s, free run", label) : "Subject",
                  .look = of_model ? FIRST_MODEL_LOOK : 0});
    path_add_text(&path, task, trial->start);
    plot(panel, &path, (Series){SERIES_POINTS, "Start", .open = true});
    path_add_text(&path, task, trial->goal);
    plot(panel, &path, (Series){SERIES_POINTS, "Goal", .look = 5});
}

void draw_state_graphs(const Chapter *chapter, const char *subject) {
    const ReplayTrial *trials[MOST_TRIALS];
    size_t count = choose_drawable(chapter, trials);
    Caption caption = {
        named(chapter, "state-graph"),
        SAY(chapter, "Paths of subject " PRI_NAME " and of the %s on the state graph", subject,
            say_model(chapter, 0)),
        SAY(chapter,
            "Each point of a triangle is a position, and each grey edge a legal move. The %s the "
            "subject’s and the %s the model’s, solving the same problem by itself. A stretch that "
            "was travelled again looks like one travelled once.",
            count > 1 ? "upper paths are" : "left path is",
            count > 1 ? "lower ones" : "right one")};
    Figure *figure = document_figure(chapter->document, caption, FIGURE_TWO_COLUMNS_MM,
                                     count > 1 ? (int)count : 2);
    for (int of_model = 0; of_model <= 1; of_model++) {
        for (size_t i = 0; i < count; i++) {
            draw_trial(chapter, figure, trials[i], of_model);
        }
    }
}
