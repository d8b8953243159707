// Reads an ELF file's sections, checking every offset against the file's size.
#include "confirm/traces/elf_file.h"

#include <elf.h>
#include <glib.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} Bytes;

static Bytes slice(Bytes whole, uint64_t offset, uint64_t size) {
    bool fits = offset <= whole.size && size <= whole.size - offset;
    return fits ? (Bytes){whole.data + offset, size} : (Bytes){"", 0};
}

// Copies, since nothing says that a damaged file's offsets are aligned.
static bool read_at(Bytes whole, uint64_t offset, void *value, size_t size) {
    Bytes part = slice(whole, offset, size);
    memcpy(value, part.data, part.size);
    return part.size == size;
}

static bool read_section(Bytes file, const Elf64_Ehdr *header, size_t index, Elf64_Shdr *section) {
    return index < header->e_shnum &&
           read_at(file, header->e_shoff + index * sizeof *section, section, sizeof *section);
}

static Bytes section_bytes(Bytes file, const Elf64_Ehdr *header, size_t index) {
    Elf64_Shdr section;
    return read_section(file, header, index, &section) ? slice(file, section.sh_offset, section.sh_size)
                                                       : (Bytes){"", 0};
}

static bool starts_at(Bytes strings, uint64_t offset, const char *prefix) {
    Bytes text = slice(strings, offset, strlen(prefix));
    return text.size && memcmp(text.data, prefix, text.size) == 0;
}

static void read_build_id(Bytes notes, ElfFacts *facts) {
    Elf64_Nhdr note;
    if (!read_at(notes, 0, &note, sizeof note) || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != 4)
        return;
    Bytes id = slice(notes, sizeof note + note.n_namesz, note.n_descsz);
    for (size_t i = 0; i < id.size && 2 * i + 2 < sizeof facts->build_id; i++)
        g_snprintf(facts->build_id + 2 * i, 3, "%02x", (unsigned char)id.data[i]);
}

static void read_needs(Bytes entries, Bytes strings, ElfFacts *facts) {
    Elf64_Dyn entry;
    for (size_t at = 0; read_at(entries, at, &entry, sizeof entry); at += sizeof entry) {
        if (entry.d_tag != DT_NEEDED) continue;
        facts->needs_cuda_runtime |= starts_at(strings, entry.d_un.d_val, "libcudart.so");
        facts->needs_opencl |= starts_at(strings, entry.d_un.d_val, "libOpenCL.so");
    }
}

// The static runtime's symbols may be stripped, but it has the text of its errors.
static bool has_runtime_messages(Bytes constants) {
    static const char name[] = "cudaErrorCudartUnloading";
    return memmem(constants.data, constants.size, name, sizeof name) != NULL;
}

ElfFacts elf_file_inspect(const char *path) {
    ElfFacts facts = {0};
    g_autoptr(GMappedFile) mapped =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!mapped) return facts;
    Bytes file = {g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped)};
    Elf64_Ehdr header;
    facts.is_elf = read_at(file, 0, &header, sizeof header) && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                   header.e_ident[EI_CLASS] == ELFCLASS64;
    if (!facts.is_elf) return facts;

    Bytes names = section_bytes(file, &header, header.e_shstrndx);
    Elf64_Shdr section;
    for (size_t i = 0; read_section(file, &header, i, &section); i++) {
        Bytes content = section_bytes(file, &header, i);
        if (section.sh_type == SHT_NOTE) read_build_id(content, &facts);
        if (section.sh_type == SHT_DYNAMIC)
            read_needs(content, section_bytes(file, &header, section.sh_link), &facts);
        if (starts_at(names, section.sh_name, ".rodata"))
            facts.holds_cuda_runtime |= has_runtime_messages(content);
    }
    facts.holds_cuda_runtime &= !facts.needs_cuda_runtime;
    return facts;
}
