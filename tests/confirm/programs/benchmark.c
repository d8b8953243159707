// Makes a given number of tracked calls, and prints its CPU time for each and its peak memory.
//
//     benchmark CALLS STACK_DEPTH LEAK_EVERY
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// getrusage would count the parent's memory from before the exec.
static long peak_kibibytes(void) {
    char line[256];
    long peak = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0) peak = strtol(line + 6, NULL, 10);
    if (status) fclose(status);
    return peak;
}

static void work(long calls, long depth, long leak_every) {
    if (depth > 0) {
        work(calls, depth - 1, leak_every);
        return;
    }
    for (long made = 0, round = 1; made < calls; made++, round++) {
        void *buffer = NULL;
        if (cudaMalloc(&buffer, 256) != cudaSuccess) exit(1);
        if (leak_every && round % leak_every == 0) continue;
        cudaFree(buffer);
        made++;
    }
}

int main(int argc, char **argv) {
    if (argc != 4) return 64;
    long calls = strtol(argv[1], NULL, 10);
    double start = cpu_seconds();
    work(calls, strtol(argv[2], NULL, 10), strtol(argv[3], NULL, 10));
    printf("%f %ld\n", (cpu_seconds() - start) / (double)calls * 1e6, peak_kibibytes());
    return 0;
}
