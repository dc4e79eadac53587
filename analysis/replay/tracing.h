/* Model tracing: a session in which the predictor deliberates, and then the subject's move is
 * carried out. It is never shown another subject. */
#ifndef SUBTOWER_ANALYSIS_TRACING_H
#define SUBTOWER_ANALYSIS_TRACING_H

#include "analysis/replay/predictor.h"
#include "models/session.h"
#include "protocols/protocol.h"

/* A stage for each trial, on its design's terms. Without a move limit there, a free run gets a
 * generous one. It borrows only the protocol's tasks. */
Itinerary itinerary_of_protocol(const Protocol *protocol);

/* The random stream comes from `seed` and the subject's name, so all sessions made alike predict
 * alike. The predictor's model must outlive the session. */
Session tracing_session(const Predictor *predictor, const Itinerary *itinerary, uint64_t seed,
                        bool explain);

/* The predictor solving the subject's problems by itself, on a random stream of its own. */
Session free_running_session(const Predictor *predictor, const Itinerary *itinerary, uint64_t seed);

/* As session_step, but an error says at which of the subject's moves it came. */
bool trace_one_step(Session *session, Error *error);

/* Steps until `moves` have been made in all, or the session is over. An error says at which of the
 * subject's moves it came. */
bool trace_until(Session *session, size_t moves, Error *error);

#endif
