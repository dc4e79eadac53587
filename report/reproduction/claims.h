/* The paper's claims, and the test that each is put to. */
#ifndef SUBTOWER_REPRODUCE_CLAIMS_H
#define SUBTOWER_REPRODUCE_CLAIMS_H

#include "report/reproduction/reproduce.h"

/* Fills in the judgements from the runs and the published figures. */
void claims_judge(Reproduction *reproduction);

#endif
