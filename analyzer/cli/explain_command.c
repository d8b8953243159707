// `gpulint explain [RULE|GROUP...]` lists the rules, or prints their pages.
#include "cli/commands.h"
#include "cli/run.h"
#include "cli/terminal.h"

static int explain(const char *id) {
    g_autoptr(GPtrArray) rules = all_rules();
    g_autoptr(GError) error = NULL;
    g_autofree char *page = report_explain((const RuleInfo *const *)rules->pdata, rules->len, id,
                                           report_wants_colour(stdout), &error);
    if (!page) return fail_with(error);
    fputs(page, stdout);
    return EXIT_CLEAN;
}

int explain_command(char *const *arguments) {
    if (!*arguments || g_str_equal(*arguments, "--help") || g_str_equal(*arguments, "-h"))
        return explain(NULL);
    int status = EXIT_CLEAN;
    for (; *arguments && status == EXIT_CLEAN; arguments++) status = explain(*arguments);
    return status;
}
