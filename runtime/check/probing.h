// What the probes of scripts/gpu-check share. Each is run with the name of one question.
#ifndef GPULINT_RUNTIME_CHECK_PROBING_H
#define GPULINT_RUNTIME_CHECK_PROBING_H

#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <initializer_list>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

constexpr size_t MIB = 1 << 20;

// A library that the machine may lack. Its calls return 0 for success.
struct Library {
    void *handle = nullptr;

    // A Python wheel has only the versioned name.
    explicit Library(const char *name) {
        char path[64];
        std::snprintf(path, sizeof path, "lib%s.so", name);
        handle = dlopen(path, RTLD_LAZY);
        for (int version = 20; !handle && version > 0; version--) {
            std::snprintf(path, sizeof path, "lib%s.so.%d", name, version);
            handle = dlopen(path, RTLD_LAZY);
        }
        if (!handle) std::printf("lib%s: not available\n", name);
    }
    template <typename... Arguments> bool call(const char *name, Arguments... arguments) {
        void *function = handle ? dlsym(handle, name) : nullptr;
        return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
    }
};

inline long long used_bytes() {
    size_t free_bytes = 0, total = 0;
    cudaMemGetInfo(&free_bytes, &total);
    return total - free_bytes;
}

struct Question {
    const char *name;
    void (*ask)();
};

inline int answer(int argc, char **argv, std::initializer_list<Question> questions) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0); // to keep in step with the callbacks' log
    for (const Question &question : questions) {
        if (argc != 2 || std::strcmp(argv[1], question.name) != 0) continue;
        question.ask();
        return 0;
    }
    std::fputs("no such question\n", stderr);
    return 2;
}

#endif
