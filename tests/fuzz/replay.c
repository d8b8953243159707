// Runs a target without libFuzzer: each named seed must be accepted, and some damaged copies must be refused.
#include "fuzz.h"

#include <stdio.h>

enum { COPIES = 100 };

// Every other copy is cut short. The damage is the same on every run.
static int count_refused_copies(const char *seed, size_t length) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int refused = 0;
    for (int i = 0; i < COPIES; i++) {
        size_t place = (size_t)g_rand_int_range(random, 0, (gint32)length), kept = i % 2 ? place + 1 : length;
        g_autofree char *copy = g_memdup2(seed, kept);
        copy[place] = (char)g_rand_int(random);
        refused += !fuzz_read(copy, kept);
    }
    return refused;
}

int main(int argc, char **argv) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    int refused = 0;
    for (int i = 1; i < argc; i++) {
        g_autofree char *seed = NULL;
        size_t length = 0;
        if (!g_file_get_contents(argv[i], &seed, &length, NULL) || !length || !fuzz_read(seed, length)) {
            fprintf(stderr, "%s was not accepted\n", argv[i]);
            return 1;
        }
        refused += count_refused_copies(seed, length);
    }
    printf("%d seeds accepted, %d of %d damaged copies refused\n", argc - 1, refused, (argc - 1) * COPIES);
    return refused == 0;
}
