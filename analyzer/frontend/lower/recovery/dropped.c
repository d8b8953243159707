// Finds the functions that the parser dropped whole, as it does after an unknown macro in a heading. Such a
// function shows only as an error outside every function that was kept, next to a body in the text.
#include "frontend/lower/recovery/dropped.h"

#include "frontend/lower/tree/sources.h"

static int compare_begins(const void *left, const void *right) {
    const Stretch *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

static GArray *kept_stretches(Unit *unit, const Source *source, const GArray *kept) {
    GArray *stretches = g_array_new(false, false, sizeof(Stretch));
    for (guint i = 0; i < kept->len; i++) {
        Range range = cursor_outer_range(unit, g_array_index(kept, CXCursor, i));
        Stretch stretch = {range.begin, range.end};
        if (range.source == source) g_array_append_val(stretches, stretch);
    }
    Stretch end = {source->size, source->size};
    g_array_append_val(stretches, end);
    g_array_sort(stretches, compare_begins);
    return stretches;
}

// Looks for `name (...) {` in text that holds no function that was kept.
static void report_bodies(Unit *unit, Source *source, uint32_t begin, uint32_t end) {
    const SourceError *error = first_error(source, begin, end);
    if (!error) return;
    Reader reader = source_reader(unit, source, begin, end);
    bool is_device_code = false;
    for (Token token = reader_next(&reader); token.kind != WORD_END; token = reader_next(&reader)) {
        if (token_is_any(token, "__global__ __device__ ; }")) is_device_code = token.kind == WORD_NAME;
        if (token.kind != WORD_NAME || !reader_accept(&reader, "(")) continue;
        reader_skip_group(&reader);
        while (reader_accept(&reader, "(")) reader_skip_group(&reader);
        while (token_is_any(reader_peek(&reader), "const noexcept override final")) reader_next(&reader);
        if (!reader_accept(&reader, "{")) continue;
        reader_skip_group(&reader);
        Name name = token_name(token);
        if (!is_device_code && error->offset < reader.at)
            add_gap(unit, GAP_LOST_CODE, text_range(source, token.begin, token.end).span, name.text,
                    error->message);
        is_device_code = false;
        if (first_error(source, reader.at, end) && error->offset < reader.at)
            error = first_error(source, reader.at, end);
    }
}

void report_dropped_functions(Unit *unit, const GArray *kept) {
    for (guint i = 0; i < unit->sources->len; i++) {
        Source *source = unit->sources->pdata[i];
        if (source->errors->len == 0) continue;
        GArray *stretches = kept_stretches(unit, source, kept);
        uint32_t covered = 0;
        for (guint j = 0; j < stretches->len; j++) {
            Stretch stretch = g_array_index(stretches, Stretch, j);
            report_bodies(unit, source, covered, stretch.begin);
            covered = MAX(covered, stretch.end);
        }
        g_array_unref(stretches);
    }
}
