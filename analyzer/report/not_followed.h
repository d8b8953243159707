// The buffers that were not followed, in words.
#ifndef GPULINT_REPORT_NOT_FOLLOWED_H
#define GPULINT_REPORT_NOT_FOLLOWED_H

#include "report/report.h"
#include "report/sarif_parts.h"

// Adds the member `notFollowed`, which JSON and SARIF share.
void json_add_not_followed(cJSON *object, const Report *report, const char *root);

#endif
