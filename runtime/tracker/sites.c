// Writes each new call stack as offsets into modules, which another process can turn into source lines.
#include "tracker/sites.h"

#include "tracker/stacks.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_BUILD_ID = 64, MAX_CALL_NAME = 128 };

typedef struct {
    uintptr_t address;
    uintptr_t bias;
    const char *path; // empty for the program itself
    const unsigned char *build_id;
    size_t build_id_bytes;
} Module;

static size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

static void find_build_id(Module *module, const ElfW(Phdr) * segment) {
    const unsigned char *notes = (const unsigned char *)(module->bias + segment->p_vaddr);
    size_t unit = segment->p_align == 8 ? 8 : 4;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        size_t content = round_up(at + sizeof *note + note->n_namesz, unit);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && note->n_descsz <= MAX_BUILD_ID) {
            module->build_id = notes + content;
            module->build_id_bytes = note->n_descsz;
        }
        at = round_up(content + note->n_descsz, unit);
    }
}

static int match_module(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Module *module = context;
    bool holds_address = false;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t offset = module->address - (object->dlpi_addr + segment->p_vaddr);
        holds_address |= segment->p_type == PT_LOAD && offset < segment->p_memsz;
    }
    if (!holds_address) return 0;
    module->bias = object->dlpi_addr;
    module->path = object->dlpi_name;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_NOTE) find_build_id(module, &object->dlpi_phdr[i]);
    return 1;
}

bool is_in_module(const void *address) {
    return dl_iterate_phdr(match_module, &(Module){.address = (uintptr_t)address});
}

static void write_module(TraceFile *file, const Module *module, uint32_t number) {
    static char payload[MAX_BUILD_ID + PATH_MAX]; // off the stack, which may be a small thread's
    char *path = payload + module->build_id_bytes;
    if (module->build_id) memcpy(payload, module->build_id, module->build_id_bytes);
    if (!realpath(*module->path ? module->path : "/proc/self/exe", path)) {
        size_t length = strnlen(module->path, PATH_MAX - 1);
        memcpy(path, module->path, length);
        path[length] = '\0';
    }
    TraceRecord record = {.type = RECORD_MODULE,
                          .site = number,
                          .address = module->build_id_bytes,
                          .bytes = module->build_id_bytes + strlen(path)};
    trace_file_append(file, record, payload);
}

static uint64_t module_number(Sites *sites, TraceFile *file, const Module *module) {
    uint64_t hash = 1;
    for (const char *letter = module->path; *letter; letter++) hash = hash_mix(hash, (unsigned char)*letter);
    for (uint32_t i = 0; i < sites->module_count; i++)
        if (sites->modules[i] == hash) return i + 1;
    if (sites->module_count == MODULE_SLOTS) return 0;
    sites->modules[sites->module_count++] = hash;
    write_module(file, module, sites->module_count);
    return sites->module_count;
}

static uint64_t encode_frame(Sites *sites, TraceFile *file, const void *return_address) {
    // The return address itself may belong to the next line.
    Module module = {.address = (uintptr_t)return_address - 1};
    if (!dl_iterate_phdr(match_module, &module)) return 0;
    return module_number(sites, file, &module) << TRACE_FRAME_MODULE_SHIFT | (module.address - module.bias);
}

static void write_site(Sites *sites, TraceFile *file, const char *call, void *const *frames, int count) {
    uint64_t payload[TRACE_MAX_FRAMES + MAX_CALL_NAME / sizeof(uint64_t)];
    for (int i = 0; i < count; i++) payload[i] = encode_frame(sites, file, frames[i]);
    size_t name_bytes = strnlen(call, MAX_CALL_NAME);
    memcpy(payload + count, call, name_bytes);
    TraceRecord record = {.type = RECORD_SITE,
                          .site = sites->last_number,
                          .address = (uint64_t)count,
                          .bytes = (size_t)count * sizeof *payload + name_bytes};
    trace_file_append(file, record, payload);
}

static void empty_table(Sites *sites) {
    if (sites->used) memset(sites->hashes, 0, sizeof sites->hashes);
    sites->used = 0;
}

uint32_t sites_number(Sites *sites, TraceFile *file, const char *call, void *const *frames, int frame_count) {
    uint64_t hash = hash_mix(1, (uintptr_t)call);
    for (int i = 0; i < frame_count; i++) hash = hash_mix(hash, (uintptr_t)frames[i]);
    hash |= (uint64_t)1 << 63; // zero marks an empty slot
    if (sites->used > SITE_SLOTS / 4 * 3) empty_table(sites);

    size_t slot = hash % SITE_SLOTS;
    while (sites->hashes[slot] && sites->hashes[slot] != hash) slot = (slot + 1) % SITE_SLOTS;
    if (!sites->hashes[slot]) {
        sites->hashes[slot] = hash;
        sites->numbers[slot] = ++sites->last_number;
        sites->used++;
        write_site(sites, file, call, frames, frame_count);
    }
    return sites->numbers[slot];
}

void sites_forget(Sites *sites) {
    empty_table(sites);
    sites->last_number = 0;
    sites->module_count = 0;
}
