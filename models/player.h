/* A Player couples one agent to one task (docs/links.md). The world is outside the agent: the
 * player shows it on the input link, waits for a move on the output link, and changes the world
 * only when told to. So a replay and a free run are the same loop:
 *
 *     player_begin_trial; then player_deliberate and player_carry_out, in turn.
 *
 * The agent learns of a move, and of its time, only in player_carry_out. Chunks last for the
 * player's life. A player belongs to one thread; its model and task must outlive it. */
#ifndef SUBTOWER_MODELS_PLAYER_H
#define SUBTOWER_MODELS_PLAYER_H

#include "models/clock.h"
#include "models/model.h"

typedef struct Player Player;
struct Agent;

typedef enum {
    CHOOSE_LIKELIEST, /* for predictions: of moves with probabilities, issue the most probable */
    CHOOSE_SAMPLE,    /* for free runs: draw from them */
} MoveChoice;

typedef enum {
    CYCLES_SOAR9, /* decisions */
    CYCLES_1989,  /* decisions + 2 impasses + 1: an approximation to the Soar of the paper */
} CycleCount;

typedef struct {
    const ParameterValues *values; /* copied; null for the defaults */
    uint64_t seed;
    MoveChoice choice;
    CycleCount cycles;
    Tape *tape;   /* null, or where arithmetic on the values that have origins is recorded */
    bool explain; /* fill in `goals`, `learned` and `written`, at some cost in speed */
} PlayerOptions;

Player *player_new(const Model *model, const PlayerOptions *options);

/* Returns an independent copy, at any point: chunks, random state and board included. */
Player *player_clone(const Player *player);
void player_free(Player *player);

/* From now on it makes other chance choices than it would have, and samples its moves. */
void player_redraw(Player *player, uint64_t seed);

/* One of the model's response terms, at the player's values. */
Taped player_response(const Player *player, Response response);

/* Takes effect at once. A clone given other values is a replay that diverges from here. */
void player_set_values(Player *player, const ParameterValues *values);

/* Shows a new problem. The schedule counts trials from 1 in the order of these calls. */
bool player_begin_trial(Player *player, const Task *task, const State *start, const State *goal,
                        Error *error);

/* Whether to tell the agent, after each move from now on, if that came closer to the goal. */
void player_give_feedback(Player *player, bool progress);

typedef enum {
    ENDED_NOT_YET, /* only while debugging */
    ENDED_WITH_MOVE,
    ENDED_AT_CAP,    /* no move within the model's cycle cap */
    ENDED_GIVING_UP, /* the rules gave the trial up, or halted */
    ENDED_STUCK,     /* no rule had anything to add, and impasses piled up to the depth limit */
} Ending;

typedef struct {
    Move move;
    double probability;
    uint32_t origin; /* of the probability, on the tape */
} MoveCandidate;

/* What the model did about one move. Its pointers last until the player next changes. */
typedef struct {
    Ending ending;
    Move move; /* always legal; meaningful only with ENDED_WITH_MOVE */

    /* The probabilities sum to 1; a move chosen outright is the one candidate. None without a
     * move. */
    const MoveCandidate *candidates;
    int candidate_count;

    int cycles;           /* as PlayerOptions.cycles counts them */
    int decisions;        /* Soar 9 decision cycles */
    int impasses;         /* substates made */
    int depth;            /* of the deepest goal stack; 1 is the top state alone */
    int chunks_learned;   /* during this move */
    int chunks_fired;     /* firings, not distinct chunks */
    int illegal_attempts; /* commands that the world refused */
    bool special_case;    /* a special-case rule fired: the move counts against the model */
    const char *rule;     /* the rule or chunk that proposed the move's operator; may be empty */

    /* As models/response.h relates them. */
    double predicted_ms, cost_ms, pace;
    double cost_scale;         /* the manifest's factor on cost_ms */
    uint32_t predicted_origin; /* on the tape */

    /* Chance had a part that the candidates' probabilities do not show: another run from the same
     * point might give other candidates. */
    bool by_hidden_chance;

    /* For each kind of operator that has a duration. Their times are part of `cost_ms`. */
    const TimeSpent *spent;
    int spent_count;

    /* The command's ^emit values as a JSON object: null without a move, and empty without any. */
    const char *emitted;

    /* With PlayerOptions.explain: the goal stack when it was deepest, from the top state down,
     * such as "toh: move-disk 3 C" and "bw: try-operator 2 B"; the new chunks' names; and what
     * the rules wrote. */
    const char *const *goals;
    int goal_count;
    const char *const *learned;
    int learned_count;
    const char *written;
    const char *reasons; /* likewise, as Reasons.json; null for a baseline */
} Deliberation;

/* Runs the agent until it issues a legal move or another Ending comes. Calling it again before
 * player_carry_out gives the same answer. It fails only if the rules do: a runaway, a failed
 * function, a malformed command. */
bool player_deliberate(Player *player, Deliberation *deliberation, Error *error);

/* The probability that the model gave to a move; 0 if it was no candidate. */
Taped deliberation_probability(const Deliberation *deliberation, const Move *move);

/* Makes a move in the world, the model's or the subject's, and shows it to the agent. `time_ms`
 * is NAN if unknown. An illegal move is refused and changes nothing. */
bool player_carry_out(Player *player, const Move *move, double time_ms, Error *error);

const State *player_state(const Player *player);

/* After how many more moves of this trial the schedule will switch an ability on or off, whatever
 * those moves are; 0 if not within `horizon`. */
int player_next_change(const Player *player, int horizon);

/* ---- For a debugger ---- */

struct Agent *player_agent(Player *player);

/* Says how far the deliberation has come, without running the agent. A caller that runs the agent
 * itself calls this whenever the input phase is next. */
bool player_review(Player *player, Deliberation *so_far, Error *error);

/* As player_deliberate, but runs to the end of one cycle only. */
bool player_step(Player *player, Deliberation *so_far, Error *error);

#endif
