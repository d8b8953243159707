// The line is cut to the terminal's width, since one that wraps cannot be drawn over.
#include "cli/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { QUIET_MICROSECONDS = 500000, REDRAW_MICROSECONDS = 100000, BAR_WIDTH = 24, USUAL_COLUMNS = 80 };

Progress progress_start(bool is_wanted) {
    is_wanted = is_wanted && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (Progress){is_wanted ? g_get_monotonic_time() + QUIET_MICROSECONDS : G_MAXINT64, false};
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

static void update(Stage stage, size_t done, size_t total, void *context) {
    static const char *const words[][2] = {
        [STAGE_PRECOMPILING] = {"precompiling", "headers"},
        [STAGE_PARSING] = {"parsing", "files"},
        [STAGE_ANALYSING] = {"following buffers", "functions"},
        [STAGE_TRYING_FIXES] = {"trying fixes", "settled"},
    };
    Progress *progress = context;
    gint64 now = g_get_monotonic_time();
    if (now < progress->next_draw || !total) return;
    g_autofree char *filled = g_strnfill(MIN(done, total) * BAR_WIDTH / total, '=');
    g_autofree char *line = g_strdup_printf("[%-*s] %s: %zu of %zu %s", BAR_WIDTH, filled, words[stage][0],
                                            done, total, words[stage][1]);
    fprintf(stderr, "\r\033[K%.*s", terminal_columns() - 1, line);
    *progress = (Progress){now + REDRAW_MICROSECONDS, true};
}

ProgressListener progress_listener(Progress *progress) { return (ProgressListener){update, progress}; }

void progress_erase(Progress *progress) {
    if (progress->is_drawn) fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}
