// A model file, read into an empty set: the bundled models would take most of each run.
#include "fuzz.h"
#include "model/registry.h"

bool fuzz_read(const char *bytes, size_t length) {
    ModelSet *set = registry_new();
    g_autoptr(GError) error = NULL;
    bool is_read = model_set_add(set, fuzz_file("model.yaml", bytes, length), &error);
    if (is_read) model_set_find(set, "cudaMalloc_v2");
    model_set_free(set);
    return fuzz_outcome(is_read, error);
}
