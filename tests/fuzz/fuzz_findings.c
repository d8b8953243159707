// A saved SARIF report, as `confirm --findings` reads it, written out again as text.
#include "confirm/confirm.h"
#include "fuzz.h"

bool fuzz_read(const char *bytes, size_t length) {
    Arena *arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) findings =
        saved_findings_read(fuzz_file("saved.sarif", bytes, length), fuzz_folder(), arena, &error);
    if (findings) {
        findings_sort(findings);
        Report report = {.findings = (const Finding *)findings->data,
                         .finding_count = findings->len,
                         .root = fuzz_folder()};
        g_free(report_render(&report, (ReportStyle){.format = FORMAT_TEXT, .show_notes = true}));
    }
    arena_free(arena);
    return fuzz_outcome(findings != NULL, error);
}
