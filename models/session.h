/* A Session takes a model, or a baseline, through an itinerary. It is the only play loop: free
 * runs, model tracing, simulated subjects and the shell differ in where the moves come from and in
 * who watches.
 *
 * On each turn the model deliberates first. Only then is the move to be made looked up or drawn,
 * shown to the observer, and carried out. So no prediction can see the move that it predicts. */
#ifndef SUBTOWER_MODELS_SESSION_H
#define SUBTOWER_MODELS_SESSION_H

#include "base/progress.h"
#include "base/random.h"
#include "models/baseline.h"
#include "models/itinerary.h"
#include "models/player.h"

typedef enum {
    MOVES_OWN,      /* a trial ends if the model gives none */
    MOVES_RECORDED, /* the subject's: model tracing */
    MOVES_NOISY,    /* the model's, with slips; a random one where it gives none */
} MoveSource;

typedef struct {
    double slip_rate; /* the chance that another legal move replaces the model's */
    double time_sd;   /* of the log of the factor on each move's time */
    double pace;      /* a factor on all times */
} MoveNoise;

/* Log-normal, with a median of 1. */
double noise_factor(Random *random, double log_sd);

typedef enum {
    TRIAL_SOLVED,
    TRIAL_GAVE_UP, /* also, a subject's moves ended short of the goal */
    TRIAL_LOOPED,  /* without any chance choice, the same round of moves came three times running */
    TRIAL_NO_MOVE, /* it reached its cycle cap, or was stuck */
    TRIAL_AT_MOVE_LIMIT,
    TRIAL_AT_TIME_LIMIT, /* its next move would have come too late */
} TrialOutcome;

/* "solved", "gave up", "loop", "no move", "move limit" or "time limit". */
const char *trial_outcome_name(TrialOutcome outcome);

/* A deliberation, and what the world is about to do. Its pointers last for the observer's call. */
typedef struct {
    const Deliberation *deliberation;
    State before, after;
    int legal_moves;
    bool too_late; /* for the time limit, so that it is not made */
    bool made;     /* if not, the trial ends, and the rest means nothing */
    Move move;
    double time_ms;               /* NAN unless the move is recorded or noisy */
    const RecordedMove *recorded; /* null unless it is */
    bool matched;                 /* the model issued it, and by no special case */
    double probability;           /* that the model gave it */
} SessionMove;

typedef struct Session Session;

/* Each function may be null. */
typedef struct {
    void (*trial_begun)(void *context, const Session *session);
    void (*deliberated)(void *context, const Session *session, const SessionMove *move);
    void (*trial_ended)(void *context, const Session *session);
    void *context;
} SessionObserver;

struct Session {
    /* Fill these in, and leave the rest zero. */
    const Itinerary *itinerary; /* must outlive the session */
    Player *player;             /* the session's own; null for a baseline */
    const Baseline *baseline;
    MoveSource source;
    MoveNoise noise;
    Random random; /* for a baseline's ties, and for noise */
    bool stops_at_loops;
    bool without_errors; /* leave out the model's error rate */
    SessionObserver observer;

    /* Read these at will. */
    const Stage *stage; /* null before the first trial */
    Waypoint at;        /* the move to be made next */
    size_t moves_made;  /* over all trials */
    double elapsed_ms;  /* in this trial, unless its moves are recorded */
    Situation situation;
    bool in_trial;
    TrialOutcome outcome; /* of the trial that has ended */

    MoveList legal;
    MoveDistribution candidates; /* a baseline's */
    ARRAY(State) boards;         /* of this trial, from its start; not kept for recorded moves */
    size_t certain_moves;        /* how many of the latest involved no chance choice */
    int until_change; /* a change of ability may yet break a loop; 0 once none is to come */
};

/* An independent copy with the same observer, which goes on from the same point. */
Session session_clone(const Session *session);
void session_free(Session *session);

bool session_is_over(const Session *session);

/* Plays one turn or, between trials, begins the next. The session must not be over. It fails only
 * if the rules do, or the model does not play the task. */
bool session_step(Session *session, Error *error);

/* Steps to the end. `progress` may be null; it hears of the moves made in each trial. */
bool session_run(Session *session, const Progress *progress, Error *error);

/* Ends a turn, for a debugger that has run the player's agent itself. */
bool session_conclude(Session *session, const Deliberation *deliberation, Error *error);

/* The length of the shortest round of boards with which the trial so far ends `rounds` times
 * running, over at least `fewest_moves` and not by chance; 0 if there is none. */
size_t session_loop_length(const Session *session, size_t rounds, size_t fewest_moves);

/* What `stops_at_loops` asks for. A repeated board proves nothing, since the model learns and
 * remembers. */
enum { LOOP_ROUNDS = 3, LOOP_FEWEST_MOVES = 24 };

#endif
