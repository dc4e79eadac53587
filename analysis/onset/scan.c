#include "analysis/onset/scan.h"

typedef struct {
    OnsetScan *scan;
    Itinerary itinerary;
    Evidence *moves;
    size_t count;
} Gathering;

static void gather(void *context, const Session *session, const SessionMove *move) {
    Gathering *gathering = context;
    const Deliberation *deliberation = move->deliberation;
    gathering->moves[session->moves_made] = (Evidence){
        .legal_moves = move->legal_moves,
        .time_ms = move->time_ms,
        .answered = deliberation->ending == ENDED_WITH_MOVE && !deliberation->special_case,
        .probability = move->probability,
        .cycles = deliberation->cycles,
        .cost_ms = deliberation->cost_ms,
        .pace = deliberation->pace,
    };
    gathering->scan->moves_replayed++;
}

static Predictor with_onset(const OnsetScan *scan, double onset) {
    Predictor predictor = *scan->predictor;
    if (scan->parameter != NO_PARAMETER) {
        predictor.settings.values[scan->parameter] = onset;
    }
    return predictor;
}

static Session start_session(Gathering *gathering, double onset) {
    Predictor predictor = with_onset(gathering->scan, onset);
    Session session =
        tracing_session(&predictor, &gathering->itinerary, gathering->scan->seed, false);
    session.without_errors = true;
    session.observer = (SessionObserver){.deliberated = gather, .context = gathering};
    return session;
}

/* It has no player if there is to be no trunk. */
static Session start_trunk(Gathering *gathering) {
    const OnsetScan *scan = gathering->scan;
    if (scan->from_start || scan->parameter == NO_PARAMETER) {
        return (Session){0};
    }
    return start_session(gathering,
                         predictor_parameters(scan->predictor)->items[scan->parameter].maximum);
}

/* With a trunk, the moves up to the onset hold its evidence afterwards. */
static bool replay_candidate(Gathering *gathering, Session *trunk, size_t onset, Error *error) {
    Session branch;
    if (trunk->player) {
        if (!trace_until(trunk, onset, error)) {
            return false;
        }
        Predictor predictor = with_onset(gathering->scan, (double)onset);
        branch = session_clone(trunk);
        player_set_values(branch.player, &predictor.settings);
    } else {
        branch = start_session(gathering, (double)onset);
    }
    bool ok = trace_until(&branch, gathering->count, error);
    session_free(&branch);
    return ok;
}

bool onset_scan(OnsetScan *scan, size_t first, size_t last, size_t stride, Error *error) {
    size_t count = protocol_move_count(scan->protocol);
    Gathering gathering = {scan, itinerary_of_protocol(scan->protocol), NEW_ARRAY(Evidence, count),
                           count};
    Session trunk = start_trunk(&gathering);
    bool ok = true;
    for (size_t next = first; ok && next < last + stride; next += stride) {
        size_t onset = next < last ? next : last;
        ok = replay_candidate(&gathering, &trunk, onset, error);
        if (ok) {
            scan->visit(scan->context, onset, gathering.moves, count);
        }
    }
    session_free(&trunk);
    itinerary_free(&gathering.itinerary);
    free(gathering.moves);
    return ok;
}
