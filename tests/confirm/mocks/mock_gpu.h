// What the mock runtime, in the program, shares with the mock NVML, in the launcher: a file that both map.
#ifndef GPULINT_TESTS_MOCK_GPU_H
#define GPULINT_TESTS_MOCK_GPU_H

#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    atomic_uint pid;
    _Atomic uint64_t used;
    _Atomic uint64_t readings; // so that the program can wait to be seen, and no test depends on timing
} MockGpu;

// NULL unless the test named a file.
static inline MockGpu *mock_gpu_open(void) {
    const char *path = getenv("MOCK_GPU_FILE");
    int descriptor = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (descriptor < 0) return NULL;
    void *memory = ftruncate(descriptor, sizeof(MockGpu)) == 0
                       ? mmap(NULL, sizeof(MockGpu), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                       : MAP_FAILED;
    close(descriptor);
    return memory == MAP_FAILED ? NULL : memory;
}

#endif
