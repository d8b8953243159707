// The buffers that were not followed, in words.
#ifndef GPULINT_REPORT_NOT_FOLLOWED_H
#define GPULINT_REPORT_NOT_FOLLOWED_H

#include "report/report.h"
#include "report/sarif_parts.h"

// Free with g_free.
char *not_followed_reason(const NotFollowed *entry);
const char *not_followed_help(const NotFollowed *entry);
// Adds the member `notFollowed`, which JSON and SARIF share.
void json_add_not_followed(cJSON *object, const Report *report, const char *root);

#endif
