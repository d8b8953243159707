// The rules: they turn what the engine recorded into findings.
#ifndef GPULINT_RULES_RULES_H
#define GPULINT_RULES_RULES_H

#include "base/embedded.h"
#include "engine/engine.h"
#include "report/finding.h"

size_t rules_count(void);
const RuleInfo *rules_at(size_t index);

// Returns an array of Finding, of every rule and each once, in no particular order. What the findings point
// to lives in `arena` or in the units. `unsaved` has the texts that were parsed in place of files, or is
// NULL.
GArray *rules_judge(const Analysis *analysis, const EmbeddedFile *unsaved, Arena *arena);

struct Incident;
// Why no release is advised, as "`p` may be unset there on other paths"; NULL if nothing stands in the way.
const char *rules_obstacle(const struct Incident *incident, Arena *arena);

#endif
