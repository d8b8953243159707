// Reads an ELF file's build id, needed libraries, constants and symbols with libelf.
#include "confirm/traces/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

static void read_build_id(Elf *elf, ElfFacts *facts) {
    const void *id = NULL;
    ssize_t bytes = dwelf_elf_gnu_build_id(elf, &id);
    for (ssize_t i = 0; i < bytes && (size_t)(2 * i + 2) < sizeof facts->build_id; i++)
        g_snprintf(facts->build_id + 2 * i, 3, "%02x", ((const unsigned char *)id)[i]);
}

static const char *string_at(Elf *elf, size_t section, size_t offset) {
    const char *text = elf_strptr(elf, section, offset);
    return text ? text : "";
}

static void read_needs(Elf *elf, Elf_Data *entries, size_t strings, ElfFacts *facts) {
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry); i++) {
        if (entry.d_tag != DT_NEEDED) continue;
        const char *name = string_at(elf, strings, entry.d_un.d_val);
        facts->needs_cuda_runtime |= g_str_has_prefix(name, "libcudart.so");
        facts->needs_opencl |= g_str_has_prefix(name, "libOpenCL.so");
    }
}

// The static runtime's symbols may be stripped, but it has the text of its errors.
static bool has_runtime_messages(const Elf_Data *constants) {
    static const char name[] = "cudaErrorCudartUnloading";
    return constants && constants->d_buf && memmem(constants->d_buf, constants->d_size, name, sizeof name);
}

static bool defines_destructor(Elf *elf, Elf_Data *symbols, size_t strings) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = string_at(elf, strings, symbol.st_name);
        if (symbol.st_shndx != SHN_UNDEF && g_str_has_prefix(name, "_Z") &&
            (g_str_has_suffix(name, "D1Ev") || g_str_has_suffix(name, "D2Ev")))
            return true;
    }
    return false;
}

static void read_sections(Elf *elf, ElfFacts *facts) {
    size_t names = 0;
    if (elf_getshdrstrndx(elf, &names) != 0) return;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if (header.sh_type == SHT_DYNAMIC) read_needs(elf, elf_getdata(section, NULL), header.sh_link, facts);
        if (header.sh_type == SHT_SYMTAB)
            facts->has_destructors = defines_destructor(elf, elf_getdata(section, NULL), header.sh_link);
        if (g_str_has_prefix(string_at(elf, names, header.sh_name), ".rodata"))
            facts->holds_cuda_runtime |= has_runtime_messages(elf_getdata(section, NULL));
    }
    facts->holds_cuda_runtime &= !facts->needs_cuda_runtime;
}

ElfFacts elf_file_inspect(const char *path) {
    ElfFacts facts = {0};
    int descriptor = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) return facts;
    (void)elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    facts.is_elf = elf_kind(elf) == ELF_K_ELF && gelf_getclass(elf) == ELFCLASS64;
    if (facts.is_elf) {
        read_build_id(elf, &facts);
        read_sections(elf, &facts);
    }
    elf_end(elf);
    close(descriptor);
    return facts;
}
