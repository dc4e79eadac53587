#include "models/input_link.h"

#include "tasks/scene.h"

#include "engine/agent/io.h"

#include <math.h>

static WmeId add(Agent *agent, Symbol id, const char *attribute, Symbol value) {
    return agent_add_input(agent, id, agent_string(agent, attribute), value);
}

static void add_integer(Agent *agent, Symbol id, const char *attribute, int64_t value) {
    add(agent, id, attribute, agent_integer(agent, value));
}

static Symbol truth(Agent *agent, bool value) {
    return agent_string(agent, value ? "true" : "false");
}

/* NO_SYMBOL takes the attribute away. */
static void show(Agent *agent, Symbol id, const char *attribute, ShownValue *shown, Symbol value) {
    if (shown->value == value) {
        return;
    }
    if (shown->value) {
        agent_remove_wme(agent, shown->wme);
    }
    *shown = (ShownValue){value ? add(agent, id, attribute, value) : 0, value};
}

static Symbol show_new_identifier(Agent *agent, const char *attribute, ShownValue *shown,
                                  char letter) {
    show(agent, agent_input_link(agent), attribute, shown, agent_new_identifier(agent, letter));
    return shown->value;
}

static Symbol parameter_symbol(Agent *agent, const Parameter *parameter, double value,
                               uint32_t origin) {
    switch (parameter->type) {
    case PARAMETER_INTEGER:
        return agent_integer(agent, (int64_t)value);
    case PARAMETER_BOOLEAN:
        return truth(agent, value != 0);
    case PARAMETER_CHOICE:
        return agent_string(agent, parameter->choices[(int)value]);
    default:
        return agent_taped_float(agent, (Taped){value, origin});
    }
}

void input_link_show_parameters(InputLink *link, Agent *agent, const ParameterList *parameters,
                                const ParameterValues *values) {
    if (!link->parameters.value) {
        show_new_identifier(agent, "parameters", &link->parameters, 'P');
    }
    for (int i = 0; i < parameters->count; i++) {
        show(agent, link->parameters.value, parameters->items[i].name, &link->parameter_values[i],
             parameter_symbol(agent, &parameters->items[i], values->values[i], values->origins[i]));
    }
}

void input_link_show_abilities(InputLink *link, Agent *agent, const Schedule *schedule,
                               uint32_t on) {
    for (int i = 0; i < schedule->count; i++) {
        show(agent, agent_input_link(agent), "ability", &link->abilities[i],
             on >> i & 1 ? agent_string(agent, schedule->items[i].name) : NO_SYMBOL);
    }
}

void input_link_show_clock(InputLink *link, Agent *agent, const Clock *clock, Taped move_ms) {
    Symbol id = link->clock.value;
    if (!id) {
        id = show_new_identifier(agent, "clock", &link->clock, 'C');
    }
    Taped trial_ms = tape_add(agent_tape(agent), clock->trial_ms, move_ms);
    Taped session_ms = tape_add(agent_tape(agent), clock->session_ms, move_ms);
    show(agent, id, "move-ms", &link->move_ms, agent_taped_float(agent, move_ms));
    show(agent, id, "trial-ms", &link->trial_ms, agent_taped_float(agent, trial_ms));
    show(agent, id, "session-ms", &link->session_ms, agent_taped_float(agent, session_ms));
}

/* ---- The problem ---- */

static Symbol name_symbol(Agent *agent, const char *name) {
    char *end = NULL;
    long number = strtol(name, &end, 10);
    return end > name && !*end ? agent_integer(agent, number) : agent_string(agent, name);
}

static Symbol support_of(const InputLink *link, const ViewObject *object) {
    return object->on == NO_OBJECT ? link->places[object->place].id : link->objects[object->on].id;
}

static void describe_object(const InputLink *link, Agent *agent, Symbol id,
                            const ViewObject *object, const ViewObject *goal) {
    add(agent, id, "name", name_symbol(agent, object->name));
    if (object->colour) {
        add(agent, id, "colour", agent_string(agent, object->colour));
    }
    for (int place = 0; place < link->place_count; place++) {
        if (object->barred >> place & 1) {
            add(agent, id, "barred", link->places[place].id);
        }
    }
    if (task_info(link->task)->amounts) {
        add_integer(agent, id, "goal-size", goal->size);
    }
    if (goal->place == NO_PLACE) {
        return;
    }
    add(agent, id, "goal", link->places[goal->place].id);
    if (goal->height != ANY_HEIGHT) {
        add_integer(agent, id, "goal-height", goal->height);
    }
    if (goal->height == 0 || goal->on != NO_OBJECT) {
        add(agent, id, "goal-on", support_of(link, goal));
    }
}

static void describe_place(const InputLink *link, Agent *agent, int index) {
    const TaskInfo *info = task_info(link->task);
    Symbol id = link->places[index].id;
    add(agent, id, "name", agent_string(agent, info->places[index].name));
    add_integer(agent, id, "index", index);
    if (info->places[index].capacity) {
        add_integer(agent, id, "capacity", info->places[index].capacity);
    }
    for (int other = 0; other < link->place_count; other++) {
        if (info->places[index].leads_to >> other & 1) {
            add(agent, id, "leads-to", link->places[other].id);
        }
    }
}

static void describe_task(const InputLink *link, Agent *agent, Symbol problem) {
    const TaskInfo *info = task_info(link->task);
    add(agent, problem, "task", agent_string(agent, info->name));
    add(agent, problem, "shape", agent_string(agent, info->scenery->name));
    add(agent, problem, "ordered", truth(agent, info->ordered));
    add(agent, problem, "parallel", truth(agent, info->parallel));
    if (info->sized) {
        add_integer(agent, problem, "overhang", info->overhang);
    }
    add_integer(agent, problem, "object-count", link->object_count);
    add_integer(agent, problem, "place-count", link->place_count);
}

void input_link_show_problem(InputLink *link, Agent *agent, const Task *task, int trial,
                             const State *start, const State *goal) {
    View now;
    View wanted;
    task_view(task, start, &now);
    task_view(task, goal, &wanted);
    link->task = task;
    link->object_count = now.object_count;
    link->place_count = now.place_count;

    Symbol problem = show_new_identifier(agent, "problem", &link->problem, 'P');
    add_integer(agent, problem, "trial", trial);
    describe_task(link, agent, problem);
    for (int i = 0; i < link->place_count; i++) {
        link->places[i] = (ShownPlace){.id = agent_new_identifier(agent, 'P')};
        add(agent, problem, "place", link->places[i].id);
    }
    for (int i = 0; i < link->object_count; i++) {
        link->objects[i] = (ShownObject){.id = agent_new_identifier(agent, 'D')};
        add(agent, problem, "object", link->objects[i].id);
    }
    for (int i = 0; i < link->place_count; i++) {
        describe_place(link, agent, i);
    }
    for (int i = 0; i < link->object_count; i++) {
        ShownObject *object = &link->objects[i];
        add_integer(agent, object->id, "index", i);
        describe_object(link, agent, object->id, &now.objects[i], &wanted.objects[i]);
        show(agent, object->id, "came-from", &object->came_from, agent_string(agent, "none"));
    }
}

/* ---- The turn ---- */

static Symbol object_or_none(const InputLink *link, Agent *agent, int object) {
    return object == NO_OBJECT ? agent_string(agent, "none") : link->objects[object].id;
}

static void show_board(InputLink *link, Agent *agent, const State *state) {
    View view;
    task_view(link->task, state, &view);
    for (int i = 0; i < link->object_count; i++) {
        const ViewObject *seen = &view.objects[i];
        ShownObject *object = &link->objects[i];
        show(agent, object->id, "at", &object->at, link->places[seen->place].id);
        show(agent, object->id, "height", &object->height, agent_integer(agent, seen->height));
        show(agent, object->id, "on", &object->on, support_of(link, seen));
        show(agent, object->id, "clear", &object->clear, truth(agent, seen->under == NO_OBJECT));
        show(agent, object->id, "size", &object->size, agent_integer(agent, seen->size));
    }
    for (int i = 0; i < link->place_count; i++) {
        ShownPlace *place = &link->places[i];
        show(agent, place->id, "count", &place->count, agent_integer(agent, view.places[i].count));
        show(agent, place->id, "top", &place->top, object_or_none(link, agent, view.places[i].top));
    }
}

static Symbol add_part(const InputLink *link, Agent *agent, Symbol parent, const char *attribute,
                       MovePart part) {
    Symbol id = agent_new_identifier(agent, 'M');
    add(agent, parent, attribute, id);
    add(agent, id, "object", link->objects[part.object].id);
    add(agent, id, "from", link->places[part.from].id);
    add(agent, id, "to", link->places[part.to].id);
    return id;
}

static Symbol add_move(const InputLink *link, Agent *agent, Symbol turn, const char *attribute,
                       const Move *move) {
    Symbol id = add_part(link, agent, turn, attribute, move->parts[0]);
    if (task_info(link->task)->parallel) {
        add_integer(agent, id, "part-count", move->part_count);
        for (int i = 0; i < move->part_count; i++) {
            add_part(link, agent, id, "part", move->parts[i]);
        }
    }
    return id;
}

static void show_last_move(InputLink *link, Agent *agent, Symbol turn, const LastMove *last) {
    Symbol id = add_move(link, agent, turn, "last-move", &last->move);
    add(agent, id, "own", truth(agent, last->own));
    if (last->progress) {
        add(agent, id, "progress", agent_string(agent, last->progress));
    }
    if (!isnan(last->time_ms)) {
        add(agent, id, "time-ms", agent_float(agent, last->time_ms));
    }
    if (!isnan(last->predicted_ms.value)) {
        add(agent, id, "predicted-ms", agent_taped_float(agent, last->predicted_ms));
        add_integer(agent, id, "cycles", last->cycles);
    }
    for (int i = 0; i < last->move.part_count; i++) {
        MovePart part = last->move.parts[i];
        ShownObject *object = &link->objects[part.object];
        show(agent, object->id, "came-from", &object->came_from, link->places[part.from].id);
    }
}

static void show_legal_moves(InputLink *link, Agent *agent, Symbol turn, const State *state) {
    MoveList moves = {0};
    task_legal_moves(link->task, state, &moves);
    link->legal.count = 0;
    for (size_t i = 0; i < moves.count; i++) {
        Symbol id = add_move(link, agent, turn, "legal", &moves.items[i]);
        add_integer(agent, id, "index", (int64_t)i);
        ARRAY_PUSH(link->legal, (ShownMove){id, moves.items[i]});
    }
    ARRAY_FREE(moves);
}

void input_link_show_turn(InputLink *link, Agent *agent, const State *state, bool solved,
                          int number, const LastMove *last) {
    Symbol turn = show_new_identifier(agent, "turn", &link->turn, 'T');
    add_integer(agent, turn, "number", number);
    add(agent, turn, "first", truth(agent, !last));
    add(agent, turn, "solved", truth(agent, solved));
    add(agent, turn, "last-object",
        object_or_none(link, agent, last ? last->move.parts[0].object : NO_OBJECT));
    if (last) {
        show_last_move(link, agent, turn, last);
    }
    show_board(link, agent, state);
    show_legal_moves(link, agent, turn, state);
}

Naming input_link_named_move(const InputLink *link, const Agent *agent, Symbol id, Move *move) {
    Symbol legal = agent_lookup(agent, id, "legal");
    Symbol object = agent_lookup(agent, id, "object");
    Symbol to = agent_lookup(agent, id, "to");
    if (!legal && !(object && to)) {
        return NAMES_NO_MOVE;
    }
    Naming naming = NAMES_ILLEGAL_MOVE;
    for (size_t i = 0; i < link->legal.count; i++) {
        const ShownMove *shown = &link->legal.items[i];
        MovePart part = shown->move.parts[0];
        bool same_part = link->objects[part.object].id == object && link->places[part.to].id == to;
        bool named = legal ? shown->id == legal : same_part;
        if (named && (naming == NAMES_ILLEGAL_MOVE || shown->move.part_count == 1)) {
            *move = shown->move;
            naming = NAMES_LEGAL_MOVE;
        }
    }
    return naming;
}
