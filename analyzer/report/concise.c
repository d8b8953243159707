// One line for each finding, in the compilers' form that editors and grep understand.
#include "report/formats.h"

void concise_render(const Report *report, bool show_notes, Printer *out) {
    g_autofree char *folder = resolved_folder(NULL);
    for (size_t i = 0; i < report->finding_count; i++) {
        const Finding *finding = &report->findings[i];
        if (finding->level == LEVEL_NOTE && !show_notes) continue;
        g_autofree char *path = path_for_display(finding->where.path, folder);
        append_styled(out, STYLE_BOLD, "%s:%u:%u: ", path, MAX(finding->where.line, 1),
                      MAX(finding->where.column, 1));
        append_styled(out, level_style(finding->level), "%s:", level_name(finding->level));
        append_styled(out, NULL, " %s [%s]", finding->message, finding->rule->id);
        end_line(out);
    }
}
