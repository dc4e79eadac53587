/* task_distance, whose answers never depend on what was asked before.
 *
 * Each goal has a field: the states around it, labelled with their distances, and grown backwards
 * only as far as has been asked. Without backward moves, each state is searched and noted. */
#include "base/string_map.h"
#include "tasks/kind.h"
#include "tasks/search/code_set.h"
#include "tasks/search/graph.h"
#include "tasks/search/search.h"
#include "tasks/search_memory.h"

enum {
    FIELD_STATES = 1 << 21,      /* a field stops growing here */
    REMEMBERED_STATES = 1 << 23, /* past any of these three, everything is forgotten */
    REMEMBERED_FIELDS = 1 << 10,
    REMEMBERED_ANSWERS = 1 << 20,
    FORWARD_SEARCH_MIB = 64,
};

typedef struct {
    State goal;
    Graph *graph; /* null if the states are too many to pack */
    CodeSet labels;
    CodeList queue; /* every labelled state, nearest first */
    size_t expanded;
} Field;

typedef struct {
    ARRAY(Field) fields;
    size_t state_count;
    StringMap answers; /* by state and goal */
} Distances;

static void forget(Distances *distances) {
    for (size_t i = 0; i < distances->fields.count; i++) {
        Field *field = &distances->fields.items[i];
        graph_close(field->graph);
        code_set_free(&field->labels);
        ARRAY_FREE(field->queue);
    }
    ARRAY_FREE(distances->fields);
    string_map_free(&distances->answers);
    distances->answers = (StringMap){0};
    distances->state_count = 0;
}

static void free_distances(void *distances) {
    forget(distances);
    free(distances);
}

static Field *field_of(Distances *distances, const Task *task, const State *goal) {
    for (size_t i = distances->fields.count; i-- > 0;) {
        if (state_equal(&distances->fields.items[i].goal, goal)) {
            return &distances->fields.items[i];
        }
    }
    Field field = {.goal = *goal, .graph = graph_open(task, goal, NULL), .labels.labelled = true};
    if (field.graph && field.graph->reversible &&
        !graph_list_goals(field.graph, goal, FIELD_STATES, &field.queue)) {
        graph_close(field.graph);
        field.graph = NULL;
        ARRAY_FREE(field.queue);
    }
    for (size_t i = 0; i < field.queue.count; i++) {
        code_set_hash_add(&field.labels, field.queue.items[i], 0);
    }
    distances->state_count += field.queue.count;
    ARRAY_PUSH(distances->fields, field);
    return &ARRAY_LAST(distances->fields);
}

static void expand_nearest(Field *field) {
    uint64_t code = field->queue.items[field->expanded++];
    uint32_t distance = 0;
    code_set_hash_find(&field->labels, code, &distance);
    size_t kept = field->queue.count;
    field->graph->kind->expand(field->graph, code, BACKWARD, &field->queue);
    for (size_t i = kept; i < field->queue.count; i++) {
        if (code_set_hash_add(&field->labels, field->queue.items[i], distance + 1)) {
            field->queue.items[kept++] = field->queue.items[i];
        }
    }
    field->queue.count = kept;
}

static int64_t read_field(Field *field, const State *state) {
    uint64_t code = field->graph->kind->pack(field->graph, state);
    uint32_t distance = 0;
    while (!code_set_hash_find(&field->labels, code, &distance)) {
        if (field->expanded == field->queue.count) {
            return DISTANCE_UNREACHABLE;
        }
        if (field->queue.count >= FIELD_STATES) {
            return DISTANCE_UNKNOWN;
        }
        expand_nearest(field);
    }
    return distance;
}

static int64_t search_forwards(Distances *distances, const Task *task, const State *state,
                               const State *goal) {
    Text key = {0};
    task_print_state(task, state, &key);
    text_add_char(&key, '\n');
    task_print_state(task, goal, &key);
    size_t answer = 0;
    if (!string_map_get(&distances->answers, text_string(&key), &answer)) {
        Search search = {.memory_mib = FORWARD_SEARCH_MIB};
        int64_t distance = 0;
        bool found = search_shortest(&search, task, state, goal, NULL, &distance, NULL);
        answer = (size_t)(found ? distance : DISTANCE_UNKNOWN);
        string_map_put(&distances->answers, text_string(&key), answer);
    }
    text_free(&key);
    return (int64_t)answer;
}

int64_t task_distance(const Task *task, const State *state, const State *goal) {
    if (state->object_count != goal->object_count) {
        return DISTANCE_UNREACHABLE;
    }
    if (task_is_goal(task, state, goal)) {
        return 0;
    }
    int64_t distance = DISTANCE_UNKNOWN;
    if (task_kind(task)->distance && task_kind(task)->distance(task, state, goal, &distance)) {
        return distance;
    }
    SearchMemory *memory = task_search_memory(task);
    pthread_mutex_lock(&memory->lock);
    if (!memory->contents) {
        memory->contents = NEW(Distances);
        memory->release = free_distances;
    }
    Distances *distances = memory->contents;
    if (distances->state_count > REMEMBERED_STATES || distances->fields.count > REMEMBERED_FIELDS ||
        distances->answers.count > REMEMBERED_ANSWERS) {
        forget(distances);
    }
    Field *field = field_of(distances, task, goal);
    if (field->graph && field->graph->reversible) {
        size_t known = field->queue.count;
        distance = read_field(field, state);
        distances->state_count += field->queue.count - known;
    } else if (field->graph) {
        distance = search_forwards(distances, task, state, goal);
    }
    pthread_mutex_unlock(&memory->lock);
    return distance;
}
