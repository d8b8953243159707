// The phrases that the rules' messages are made of.
#include "rules/rule.h"

#include <string.h>

enum { MAX_SIZE_TEXT = 60 };

const char *short_place(Arena *arena, Location where) {
    const char *slash = strrchr(where.path, '/');
    return arena_printf(arena, "%s:%u", slash ? slash + 1 : where.path, where.line);
}

const char *phrase_place(FindingWriter *writer, Location where) { return short_place(writer->arena, where); }

const char *phrase_call(FindingWriter *writer, const Step *step) {
    const char *callee = step_callee_name(step), *place = phrase_place(writer, step_location(step));
    return callee ? SAY(writer, "`%s` (%s)", callee, place) : SAY(writer, "the call at %s", place);
}

const char *phrase_stream(FindingWriter *writer, const char *name) {
    return name ? SAY(writer, "`%s`", name) : "the default stream";
}

static const char *phrase_bytes(FindingWriter *writer, uint64_t bytes) {
    static const char *const UNITS[] = {"KiB", "MiB", "GiB", "TiB"};
    if (bytes < 1024) return SAY(writer, "%u byte%s", (unsigned)bytes, bytes == 1 ? "" : "s");
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(UNITS); unit++) amount /= 1024;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return SAY(writer, "%s %s",
               g_ascii_formatd(digits, sizeof digits, amount < 100 ? "%.3g" : "%.0f", amount), UNITS[unit]);
}

// In a macro's body the size has no text of its own, and its span is the whole use of the macro.
static const char *size_text(FindingWriter *writer, const Buffer *buffer) {
    Location at = buffer->size_at, call = step_location(step_innermost(buffer->acquired));
    SourceLine line;
    if (!at.line || at.line != at.end_line || (at.line == call.line && at.column == call.column) ||
        !sources_line(writer->sources, at.path, at.line, &line))
        return buffer->size;
    size_t start = source_line_offset(line, at.column), end = source_line_offset(line, at.end_column);
    if (end <= start || end - start > MAX_SIZE_TEXT ||
        !g_utf8_validate_len(line.text + start, end - start, NULL))
        return buffer->size;
    return SAY(writer, "%.*s", (int)(end - start), line.text + start);
}

const char *phrase_noun(FindingWriter *writer, const Buffer *buffer) {
    if (!buffer->type || !*buffer->type->name) return buffer->family->noun;
    return SAY(writer, buffer->family->is_counted ? "counted %s" : "container of %s objects",
               buffer->type->name);
}

const char *phrase_buffers(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Buffer *first = incident->buffers;
    if (!first->family) return "buffer";
    uint64_t bytes = 0;
    bool is_one_kind = true, is_sized = true;
    for (const Buffer *buffer = first; buffer < first + incident->buffer_count; buffer++) {
        is_one_kind &= strcmp(buffer->family->noun, first->family->noun) == 0;
        is_sized &= buffer->bytes || !buffer->family->is_memory;
        bytes += buffer->bytes;
    }
    writer->finding.bytes = is_sized ? bytes : 0;
    const char *what = phrase_noun(writer, first);
    if (incident->buffer_count > 1)
        what = SAY(writer, "%u %ss", incident->buffer_count, is_one_kind ? first->family->noun : "buffer");
    if (incident->has_more)
        what = SAY(writer, "at least %s%s", incident->buffer_count > 1 ? "" : "one ", what);
    if (is_sized && bytes) return SAY(writer, "%s, %s", what, phrase_bytes(writer, bytes));
    const char *size = incident->buffer_count == 1 && first->acquired ? size_text(writer, first) : NULL;
    if (!size || strlen(size) > MAX_SIZE_TEXT) return what;
    return g_str_has_suffix(size, "bytes") ? SAY(writer, "%s of size %s", what, size)
                                           : SAY(writer, "%s, %s bytes", what, size);
}

const char *phrase_exits(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (!incident->exit_count) return "the end of its scope";
    const char *list = phrase_place(writer, incident->exits[0]);
    for (uint32_t i = 1; i < incident->exit_count; i++)
        if (incident->exits[i].line != incident->exits[i - 1].line)
            list = SAY(writer, "%s, %u", list, incident->exits[i].line);
    return list;
}
