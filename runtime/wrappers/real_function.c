// Finds the functions that the preloaded wrappers stand in front of.
#include "wrappers/wrapper.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EXIT_SYMBOL_MISSING = 127 };

typedef struct {
    int objects_to_skip;
    char path[PATH_MAX];
} Search;

static int copy_path(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Search *search = context;
    if (search->objects_to_skip-- > 0) return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

static bool is_ours(const void *function) {
    Dl_info theirs, ours;
    return dladdr(function, &theirs) && dladdr(copy_path, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

// RTLD_NEXT does not see the libraries of a plugin that was opened with RTLD_LOCAL, as Python's are.
static void *find_in_any_object(const char *name) {
    for (int index = 1;; index++) {
        Search search = {.objects_to_skip = index};
        if (!dl_iterate_phdr(copy_path, &search)) return NULL;
        void *object = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!object) continue;
        void *function = dlsym(object, name);
        if (function && !is_ours(function)) return function; // the object stays open, and the address valid
        dlclose(object);
    }
}

void *find_real_function(void *_Atomic *cache, const char *name) {
    void *function = *cache;
    if (function) return function;
    int saved_errno = errno;
    function = dlsym(RTLD_NEXT, name);
    if (!function) function = find_in_any_object(name);
    if (!function) {
        dprintf(STDERR_FILENO, "gpulint: the program called %s, but no library that it loaded has it\n",
                name);
        syscall(SYS_exit_group, EXIT_SYMBOL_MISSING); // not _exit, whose wrapper comes here
    }
    *cache = function;
    errno = saved_errno;
    return function;
}
