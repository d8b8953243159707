// Picks the command. The analysis itself is in pipeline.c.
#include "base/heap.h"
#include "cli/commands.h"
#include "cli/options.h"

#include <errno.h>
#include <stdio.h>

static int dispatch(char *const *arguments) {
    if (g_strcmp0(arguments[0], "confirm") == 0) return confirm_command(arguments + 1);
    if (g_strcmp0(arguments[0], "explain") == 0) return explain_command(arguments + 1);
    if (g_strcmp0(arguments[0], "server") == 0) return server_command(arguments + 1);
    return check_command(arguments);
}

int main(int argc, char **argv) {
    heap_prepare();
    int status = dispatch(argv + (argc > 0));
    if (status == EXIT_TROUBLE || (fflush(stdout) == 0 && !ferror(stdout))) return status;
    fprintf(stderr, "gpulint: error: cannot write to standard output: %s\n", g_strerror(errno));
    return EXIT_TROUBLE;
}
