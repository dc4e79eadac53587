/* Keeps, while a model deliberates, what `explain` needs to say which rules made its move. */
#ifndef SUBTOWER_CLI_SHELL_ACCOUNT_H
#define SUBTOWER_CLI_SHELL_ACCOUNT_H

#include "base/array.h"
#include "engine/agent/agent.h"
#include "models/player.h"

typedef struct {
    Agent *agent;
    Listener listener;
    Text selection; /* the operator selected last, and the preferences behind it */
    ARRAY(char *) fired_chunks;
} Account;

/* The account must stay where it is for as long as the agent runs. */
void account_open(Account *account, Agent *agent);

/* Adds the explanation of a deliberation that has just ended. */
void account_write(const Account *account, const Task *task, const Deliberation *deliberation,
                   Text *out);

/* Forgets the last deliberation, which also frees all that the account holds. */
void account_clear(Account *account);

#endif
