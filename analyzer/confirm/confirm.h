// `gpulint confirm`: runs a program under the tracker, or reads the traces of an earlier run, and says of
// each finding whether it happened. The ledger of buffers by call site decides; memory readings corroborate.
//
//     launch_program -> execution_read -> confirm_findings -> confirmation_render
//                                                    -> confirmation_print_summary
#ifndef GPULINT_CONFIRM_CONFIRM_H
#define GPULINT_CONFIRM_CONFIRM_H

#include "base/arena.h"
#include "report/report.h"

// The domain of the errors set here. Their messages are fit to print after "gpulint: error: ".
#define CONFIRM_ERROR g_quark_from_static_string("gpulint-confirm")

// ---- Running the program (launcher.c)

typedef enum { ATTACH_AUTO, ATTACH_WRAPPERS, ATTACH_CUPTI } Attach;

typedef struct {
    char *const *command;     // the program and its arguments, ending with NULL
    const char *trace_folder; // where to keep the traces, or NULL to drop them once they are read
    Attach attach;
    bool simulate;
    uint64_t fail_call;    // 0 for none
    bool output_to_stderr; // the program's standard output would mix with the report
} Launch;

typedef struct Execution Execution;

// Finds what would stop launch_program, before time is spent on analysis.
bool launch_is_possible(const Launch *launch, GError **error);
// Returns when the program and its processes have ended, however they did, or have been given up on.
// NULL means that it could not be started.
Execution *launch_program(const Launch *launch, GError **error);

// ---- Reading traces (execution.c)

// A trace that cannot be read is a problem that the run names. NULL means that the folder cannot be read.
Execution *execution_read(const char *folder, GError **error);
void execution_free(Execution *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)

// ---- Findings from an earlier analysis (saved_findings.c)

// Returns an array of Finding from a SARIF log. Paths that do not exist are looked for under `root`.
GArray *saved_findings_read(const char *path, const char *root, Arena *arena, GError **error);

// ---- Verdicts (verdicts.c)

// The rule of a leak that only the run saw.
const RuleInfo *runtime_leak_rule(void);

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

// Borrows the run and the report.
Confirmation *confirm_findings(Execution *run, const Report *report, const Screen *screen);
void confirmation_free(Confirmation *confirmation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Confirmation, confirmation_free)

// Whether a leak or a misuse was seen.
bool confirmation_shows_fault(const Confirmation *confirmation);
// Whether too little was seen to call the run clean: nothing was tracked, or a trace or a process lacks its
// end.
bool confirmation_is_incomplete(const Confirmation *confirmation);

// ---- Output (output.c)

typedef enum { CONFIRM_AS_REPORT, CONFIRM_AS_JSON, CONFIRM_AS_HTML } ConfirmFormat;

typedef struct {
    ConfirmFormat format;
    ReportStyle report; // its format counts for CONFIRM_AS_REPORT only
} ConfirmStyle;

bool confirm_format_from_name(const char *name, ConfirmStyle *style, GError **error);
// Free with g_free.
char *confirmation_render(const Confirmation *confirmation, ConfirmStyle style);
// For standard error: the run's problems with what to do about them, how it ended, and the verdicts counted.
void confirmation_print_summary(const Confirmation *confirmation, FILE *stream);

#endif
