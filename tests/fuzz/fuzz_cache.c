// What a cache entry holds behind its checksum: a record of dependencies, and a unit's IR.
#include "fuzz.h"
#include "ir/print.h"
#include "ir/serial.h"
#include "project/dependencies.h"

bool fuzz_read(const char *bytes, size_t length) {
    g_autoptr(Snapshot) snapshot = snapshot_new();
    g_autoptr(GBytes) entry = g_bytes_new_static(bytes, length);
    Digest state;
    g_autoptr(GBytes) rest =
        dependencies_check(snapshot, entry, (const char *[]){fuzz_folder(), NULL}, &state);
    IrUnit *unit = rest ? ir_deserialize(g_bytes_get_data(rest, NULL), g_bytes_get_size(rest)) : NULL;
    if (!unit) return false;
    g_autoptr(GString) text = g_string_new(NULL);
    ir_print_unit(text, unit);
    ir_unit_free(unit);
    return true;
}
