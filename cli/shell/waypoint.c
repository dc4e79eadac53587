#include "cli/shell/waypoint.h"

#include "analysis/replay/tracing.h"

bool itinerary_of_subject(Itinerary *itinerary, Store *store, const char *subject, Error *error) {
    SubjectList list = {0};
    Protocol protocol = {0};
    bool ok = store_list_subjects(store, subject, &list, error);
    if (ok && list.count != 1) {
        ok = error_set(error, ERROR_USAGE,
                       "%s holds %zu subjects; choose one with --subject (`subtower list` "
                       "names them)",
                       store_path(store), list.count);
    }
    ok = ok && store_load_subject(store, list.items[0].name, &protocol, error);
    if (ok) {
        *itinerary = itinerary_of_protocol(&protocol);
    }
    protocol_free(&protocol);
    subject_list_free(&list);
    return ok;
}

static bool find_move(const Stage *stage, int move, size_t *index, Error *error) {
    for (*index = 0; *index < stage->move_count; ++*index) {
        if (stage->moves[*index].number == move) {
            return true;
        }
    }
    return error_set(error, ERROR_USAGE, "trial %d has no move %d; its last is %d", stage->number,
                     move, stage->move_count ? stage->moves[stage->move_count - 1].number : 0);
}

bool itinerary_find(const Itinerary *itinerary, int trial, int move, Waypoint *waypoint,
                    Error *error) {
    size_t count = itinerary->stage_count;
    *waypoint = (Waypoint){0};
    while (trial != NOT_GIVEN && waypoint->stage < count &&
           itinerary->stages[waypoint->stage].number != trial) {
        waypoint->stage++;
    }
    if (count == 0) {
        return error_set(error, ERROR_INPUT, "there are no trials");
    }
    if (waypoint->stage == count) {
        return error_set(error, ERROR_USAGE, "there is no trial %d; they run from %d to %d", trial,
                         itinerary->stages[0].number, itinerary->stages[count - 1].number);
    }
    if (move == NOT_GIVEN) {
        return true;
    }
    if (itinerary->subject) {
        return find_move(&itinerary->stages[waypoint->stage], move, &waypoint->move, error);
    }
    waypoint->move = (size_t)move - 1;
    return move > 0 || error_set(error, ERROR_USAGE, "moves are numbered from 1");
}
