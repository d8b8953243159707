// A trace, judged and written out in every format of confirm's own.
#include "confirm/confirm.h"
#include "confirm/traces/execution.h"
#include "fuzz.h"

static bool keeps_all(Finding *finding, void *context) {
    (void)finding, (void)context;
    return true;
}

bool fuzz_read(const char *bytes, size_t length) {
    fuzz_file("run" TRACE_SUFFIX, bytes, length);
    g_autoptr(Execution) run = execution_read_lives(fuzz_folder(), &(StepRange){0, UINT64_MAX}, NULL);
    bool is_whole = true;
    for (guint i = 0; i < run->problems->len; i++)
        is_whole &= !g_array_index(run->problems, Problem, i).is_error;
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(Finding));
    Report report = {.root = fuzz_folder()};
    g_autoptr(Confirmation) confirmation =
        confirm_findings(run, &report, &(Screen){none, keeps_all, NULL}, 1 << 20);
    for (const char *const *name =
             (const char *[]){"text", "json", "sarif", "html", "concise", "snapshot", NULL};
         *name; name++) {
        ConfirmStyle style = {0};
        confirm_format_from_name(*name, &style, NULL);
        g_autofree char *text = confirmation_render(confirmation, style);
        if (!g_utf8_validate(text, -1, NULL)) g_error("the %s report is not UTF-8", *name);
    }
    return is_whole;
}
