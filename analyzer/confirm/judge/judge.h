// Says of each finding whether it happened in a run.
#ifndef GPULINT_CONFIRM_JUDGE_JUDGE_H
#define GPULINT_CONFIRM_JUDGE_JUDGE_H

#include "base/arena.h"
#include "confirm/traces/traces.h"

// Returns an array of Finding from a SARIF log. Paths that do not exist are looked for under `root`.
GArray *saved_findings_read(const char *path, const char *root, Arena *arena, GError **error);

// The rules that only a run can meet. Their ids begin with "runtime-".
typedef enum { RULE_RUNTIME_LEAK, RULE_RUNTIME_GROWTH, RULE_RUNTIME_PEAK, RUNTIME_RULE_COUNT } RuntimeRule;
const RuleInfo *runtime_rule(RuntimeRule which);

typedef struct Confirmation Confirmation;

// What the project has asked not to hear of.
typedef struct {
    // The report's findings and those that were left out of it. These still explain their buffers, which
    // would otherwise come back as leaks that only the run saw.
    const GArray *unscreened;
    // Whether to report something that only the run saw. It may change the level.
    bool (*keeps)(Finding *finding, void *context);
    void *context;
} Screen;

// Borrows the run and the report. `most_bytes` is the highest peak that is allowed, or UINT64_MAX.
Confirmation *confirm_findings(Execution *run, const Report *report, const Screen *screen,
                               uint64_t most_bytes);
void confirmation_free(Confirmation *confirmation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Confirmation, confirmation_free)

// Whether a leak, growth or a misuse was seen, or the run broke a limit that the user set.
bool confirmation_shows_fault(const Confirmation *confirmation);
// Whether too little was seen to call the run clean, as when a trace or a process lacks its end.
bool confirmation_is_incomplete(const Confirmation *confirmation);
// Whether the program is older than its sources.
bool confirmation_is_stale(const Confirmation *confirmation);

#endif
