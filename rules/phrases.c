// The phrases that the rules' messages are made of.
#include "rules/rule.h"

#include <string.h>

enum { MAX_SIZE_TEXT = 60 };

const char *phrase_place(Draft *draft, Location where) {
    const char *slash = strrchr(where.path, '/');
    return SAY(draft, "%s:%u", slash ? slash + 1 : where.path, where.line);
}

const char *phrase_call(Draft *draft, const Step *step) {
    const char *callee = step_callee_name(step), *place = phrase_place(draft, step_location(step));
    return callee ? SAY(draft, "`%s` (%s)", callee, place) : SAY(draft, "the call at %s", place);
}

static const char *phrase_bytes(Draft *draft, uint64_t bytes) {
    static const char *const UNITS[] = {"KiB", "MiB", "GiB", "TiB"};
    if (bytes < 1024) return SAY(draft, "%u byte%s", (unsigned)bytes, bytes == 1 ? "" : "s");
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(UNITS); unit++) amount /= 1024;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return SAY(draft, "%s %s", g_ascii_formatd(digits, sizeof digits, amount < 100 ? "%.3g" : "%.0f", amount),
               UNITS[unit]);
}

// In a macro's body the size has no text of its own, and its span is the whole use of the macro.
static const char *size_text(Draft *draft, const Buffer *buffer) {
    Location at = buffer->size_at, call = step_location(step_innermost(buffer->acquired));
    SourceLine line;
    if (!at.line || at.line != at.end_line || (at.line == call.line && at.column == call.column) ||
        !sources_line(draft->sources, at.path, at.line, &line))
        return buffer->size;
    size_t start = source_line_offset(line, at.column), end = source_line_offset(line, at.end_column);
    if (end <= start || end - start > MAX_SIZE_TEXT ||
        !g_utf8_validate_len(line.text + start, end - start, NULL))
        return buffer->size;
    return SAY(draft, "%.*s", (int)(end - start), line.text + start);
}

const char *phrase_buffers(Draft *draft) {
    const Incident *incident = draft->incident;
    const Buffer *first = incident->buffers;
    if (!first->family) return "buffer";
    uint64_t bytes = 0;
    bool is_one_kind = true, is_sized = true;
    for (const Buffer *buffer = first; buffer < first + incident->buffer_count; buffer++) {
        is_one_kind &= strcmp(buffer->family->noun, first->family->noun) == 0;
        is_sized &= buffer->bytes || !buffer->family->is_memory;
        bytes += buffer->bytes;
    }
    draft->finding.bytes = is_sized ? bytes : 0;
    const char *what = first->family->noun;
    if (incident->buffer_count > 1)
        what = SAY(draft, "%u %ss", incident->buffer_count, is_one_kind ? what : "buffer");
    if (incident->has_more)
        what = SAY(draft, "at least %s%s", incident->buffer_count > 1 ? "" : "one ", what);
    if (is_sized && bytes) return SAY(draft, "%s, %s", what, phrase_bytes(draft, bytes));
    const char *size = incident->buffer_count == 1 ? size_text(draft, first) : NULL;
    if (!size || strlen(size) > MAX_SIZE_TEXT) return what;
    return g_str_has_suffix(size, "bytes") ? SAY(draft, "%s of size %s", what, size)
                                           : SAY(draft, "%s, %s bytes", what, size);
}

const char *phrase_family_release(Draft *draft, const Family *family, const char *name) {
    g_autoptr(GString) call = g_string_new(family->release);
    g_string_replace(call, "%", name, 1);
    return arena_strdup(draft->arena, call->str);
}

const char *phrase_release(Draft *draft, const char *name) {
    const Incident *incident = draft->incident;
    if (incident->releaser && !strchr(incident->releaser, '~'))
        return SAY(draft, "%s(%s%s)", incident->releaser, incident->needs_address ? "&" : "", name);
    return phrase_family_release(draft, incident->buffers[0].family,
                                 incident->is_owner ? incident->buffers[0].name : name);
}
