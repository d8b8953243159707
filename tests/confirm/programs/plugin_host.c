// Opens a library as Python opens an extension, so that the CUDA runtime is not in the global scope.
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv) {
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*train)(void) = plugin ? dlsym(plugin, "train") : NULL;
    return train ? train() : 64;
}
