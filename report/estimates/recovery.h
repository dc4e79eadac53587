/* What `subtower recover` prints. */
#ifndef SUBTOWER_REPORT_RECOVERY_H
#define SUBTOWER_REPORT_RECOVERY_H

#include "analysis/recover/recover.h"

#include <stdio.h>

void recovery_write_text(const Recovery *recovery, const Power *powers, size_t power_count,
                         FILE *out);
void recovery_write_json(const Recovery *recovery, const Power *powers, size_t power_count,
                         FILE *out);

#endif
