// The ways in which a program's processes end: `endings WHO HOW WHAT`. The process that uses the device is
// the `main` one, a `worker` that it waits for, or an `orphan` that outlives it. WHAT is `leak`,
// `release` or `nothing`.
#include <cuda_runtime_api.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

static void work(const char *what) {
    void *shard = NULL;
    cudaMalloc(&shard, 3000);
    if (is(what, "release")) cudaFree(shard);
}

static void die(void) { raise(SIGKILL); }
static void leave(int signal) { _exit(signal - SIGTERM); }

// A helper that shares the process's memory, and so its tracker, until it ends.
static void run_helper(void) {
    // NOLINTNEXTLINE(*-unsafe-functions,cert-msc*,*.vfork)
    if (vfork() == 0) _exit(0);
    wait(NULL);
}

// It names itself for the test to stop, and lets go of the pipes that the test reads to their end.
static void linger(void) {
    printf("lingering %d\n", getpid());
    fclose(stdout);
    fclose(stderr);
    pause();
}

static void end(const char *how) {
    if (is(how, "_exit")) _exit(0);
    if (is(how, "_Exit")) _Exit(0);
    if (is(how, "quick_exit")) quick_exit(0);
    if (is(how, "failure")) _exit(3);
    if (is(how, "signal_handler") && signal(SIGTERM, leave) != SIG_ERR) raise(SIGTERM);
    if (is(how, "killed_after_helper")) run_helper();
    if (is(how, "killed") || is(how, "killed_after_helper")) die();
    if (is(how, "never")) linger();
    exit(0);
}

int main(int argc, char **argv) {
    int parent_lives[2];
    if (argc != 4 || pipe(parent_lives) != 0) return 64;
    const char *who = argv[1], *how = argv[2];
    if (!is(who, "main") && fork() > 0) {
        if (is(who, "worker")) wait(NULL);
        work("release");
        return 0;
    }
    close(parent_lives[1]);
    if (is(who, "orphan") && read(parent_lives[0], &(char){0}, 1) != 0) return 65;
    if (is(how, "killed_while_exiting")) atexit(die);
    if (!is(argv[3], "nothing")) work(argv[3]); // line: work
    end(how);
}
