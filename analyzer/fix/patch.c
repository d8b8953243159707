// Edits are kept as byte ranges of the text that was read, so no byte outside them ever changes.
#include "fix/patch.h"

#include "fix/writing.h"
#include "report/identity.h"
#include "report/report.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

typedef struct {
    size_t start, end;
    const char *text;
    uint32_t first_line, last_line; // in the new text
} Splice;

typedef struct {
    const Code *code;
    GArray *splices; // in order
    GString *edited;
} PatchedFile;

struct Patch {
    CodeFiles *code;
    GPtrArray *files; // by path
    GArray *texts;
};

static void free_file(void *data) {
    PatchedFile *file = data;
    g_array_unref(file->splices);
    g_string_free(file->edited, true);
    g_free(file);
}

Patch *patch_new(CodeFiles *files) {
    Patch *patch = g_new(Patch, 1);
    *patch = (Patch){files, g_ptr_array_new_with_free_func(free_file),
                     g_array_new(true, true, sizeof(EmbeddedFile))};
    return patch;
}

void patch_free(Patch *patch) {
    if (!patch) return;
    g_ptr_array_unref(patch->files);
    g_array_unref(patch->texts);
    g_free(patch);
}

size_t patch_file_count(const Patch *patch) { return patch->files->len; }

// ---- Gathering

static PatchedFile *find_file(const Patch *patch, const char *path) {
    for (guint i = 0; i < patch->files->len; i++) {
        PatchedFile *file = patch->files->pdata[i];
        if (g_str_equal(file->code->path, path)) return file;
    }
    return NULL;
}

static int compare_files(const void *a, const void *b) {
    return strcmp((*(PatchedFile *const *)a)->code->path, (*(PatchedFile *const *)b)->code->path);
}

static PatchedFile *add_file(Patch *patch, const char *path) {
    PatchedFile *file = g_new(PatchedFile, 1);
    *file = (PatchedFile){code_files_get(patch->code, path), g_array_new(false, false, sizeof(Splice)),
                          g_string_new(NULL)};
    g_ptr_array_add(patch->files, file);
    g_ptr_array_sort(patch->files, compare_files);
    return file;
}

static Splice splice_of(const Code *code, const Edit *edit) {
    Location where = edit->where;
    return (Splice){.start = code_offset(code, where.line, where.column),
                    .end = code_offset(code, where.end_line, where.end_column),
                    .text = edit->text};
}

static const Splice *find_splice(const PatchedFile *file, Splice wanted) {
    for (guint i = 0; i < file->splices->len; i++) {
        const Splice *splice = &g_array_index(file->splices, Splice, i);
        if (splice->start == wanted.start && splice->end == wanted.end &&
            g_str_equal(splice->text, wanted.text))
            return splice;
    }
    return NULL;
}

static bool overlaps(const PatchedFile *file, Splice wanted) {
    for (guint i = 0; i < file->splices->len; i++) {
        const Splice *splice = &g_array_index(file->splices, Splice, i);
        if (splice->start < wanted.end && wanted.start < splice->end) return !find_splice(file, wanted);
    }
    return false;
}

static int compare_splices(const void *left, const void *right) {
    const Splice *a = left, *b = right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

bool patch_add(Patch *patch, const Fix *fix) {
    PatchedFile *file = find_file(patch, fix->edits->where.path);
    if (!file) file = add_file(patch, fix->edits->where.path);
    for (size_t i = 0; i < fix->edit_count; i++)
        if (overlaps(file, splice_of(file->code, &fix->edits[i]))) return false;
    for (size_t i = 0; i < fix->edit_count; i++) {
        Splice splice = splice_of(file->code, &fix->edits[i]);
        if (!find_splice(file, splice)) g_array_append_val(file->splices, splice);
    }
    g_array_sort(file->splices, compare_splices); // stable
    return true;
}

// ---- The new text

// Returns how many lines the text ends.
static uint32_t append_text(GString *out, const char *text, size_t length) {
    uint32_t lines = 0;
    for (size_t i = 0; i < length; i++) lines += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    g_string_append_len(out, text, (gssize)length);
    return lines;
}

static void splice_file(PatchedFile *file) {
    const Code *code = file->code;
    g_string_truncate(file->edited, 0);
    size_t copied = 0;
    uint32_t line = 1;
    for (guint i = 0; i < file->splices->len; i++) {
        Splice *splice = &g_array_index(file->splices, Splice, i);
        line += append_text(file->edited, code->text + copied, splice->start - copied);
        size_t length = strlen(splice->text);
        splice->first_line = line;
        line += append_text(file->edited, splice->text, length);
        // Blanks at its end only indent the old code that follows.
        while (length && strchr(" \t", splice->text[length - 1])) length--;
        splice->last_line = line - (length && strchr("\r\n", splice->text[length - 1]));
        copied = splice->end;
    }
    append_text(file->edited, code->text + copied, code->length - copied);
}

const EmbeddedFile *patch_texts(Patch *patch) {
    g_array_set_size(patch->texts, 0);
    for (guint i = 0; i < patch->files->len; i++) {
        PatchedFile *file = patch->files->pdata[i];
        splice_file(file);
        EmbeddedFile text = {file->code->path, file->edited->str, file->edited->len};
        g_array_append_val(patch->texts, text);
    }
    return (const EmbeddedFile *)patch->texts->data;
}

Location patch_lines_of(const Patch *patch, const Edit *edit) {
    const PatchedFile *file = find_file(patch, edit->where.path);
    const Splice *splice = file ? find_splice(file, splice_of(file->code, edit)) : NULL;
    return splice ? (Location){file->code->path, splice->first_line, 1, splice->last_line, 1} : (Location){0};
}

// ---- The diff. Its lines end at LF alone, as patch and Git read them.

// Whole lines of the old text, and what takes their place.
typedef struct {
    size_t start, end;
    GString *text;
} Change;

static size_t start_of_line(const char *text, size_t at) {
    while (at && text[at - 1] != '\n') at--;
    return at;
}

static size_t next_line(const char *text, size_t at) {
    const char *end = strchrnul(text + at, '\n');
    return (size_t)(end - text) + (*end != '\0');
}

static bool is_whole_lines(const char *old, const Change *change) {
    const GString *text = change->text;
    return start_of_line(old, change->end) == change->end && (!text->len || text->str[text->len - 1] == '\n');
}

// Takes the splices from `*index` on that share lines.
static Change next_change(const PatchedFile *file, guint *index) {
    const char *old = file->code->text;
    const Splice *splices = (const Splice *)file->splices->data;
    size_t start = start_of_line(old, splices[*index].start);
    Change change = {start, start, g_string_new(NULL)};
    do {
        const Splice *splice = &splices[(*index)++];
        g_string_append_len(change.text, old + change.end, (gssize)(splice->start - change.end));
        g_string_append(change.text, splice->text);
        change.end = splice->end;
    } while (*index < file->splices->len && !is_whole_lines(old, &change) &&
             (splices[*index].start < next_line(old, change.end) || !old[next_line(old, change.end)]));
    size_t end = is_whole_lines(old, &change) ? change.end : next_line(old, change.end);
    g_string_append_len(change.text, old + change.end, (gssize)(end - change.end));
    change.end = end;
    return change;
}

// Returns how many lines it wrote.
static size_t append_lines(GString *out, char sign, const char *text, size_t start, size_t end) {
    size_t count = 0;
    for (size_t at = start; at < end; at = next_line(text, at), count++) {
        g_string_append_c(out, sign);
        g_string_append_len(out, text + at, (gssize)(next_line(text, at) - at));
        if (out->str[out->len - 1] != '\n') g_string_append(out, "\n\\ No newline at end of file\n");
    }
    return count;
}

static size_t lines_later(const char *text, size_t at, int count) {
    for (; count > 0; count--) at = next_line(text, at);
    for (; count < 0 && at; count++) at = start_of_line(text, at - 1);
    return at;
}

// Writes the changes from `*index` on whose context touches. `shift` is how many lines earlier hunks added.
static void append_hunk(GString *diff, const PatchedFile *file, guint *index, long *shift) {
    const char *old = file->code->text;
    const Splice *splices = (const Splice *)file->splices->data;
    size_t at = lines_later(old, start_of_line(old, splices[*index].start), -CONTEXT_LINES);
    long first = 1, kept = 0, removed = 0, added = 0;
    for (size_t i = 0; i < at; i++) first += old[i] == '\n';
    g_autoptr(GString) body = g_string_new(NULL);
    do {
        Change change = next_change(file, index);
        kept += (long)append_lines(body, ' ', old, at, change.start);
        removed += (long)append_lines(body, '-', old, change.start, change.end);
        added += (long)append_lines(body, '+', change.text->str, 0, change.text->len);
        g_string_free(change.text, true);
        at = change.end;
    } while (*index < file->splices->len &&
             start_of_line(old, splices[*index].start) <= lines_later(old, at, 2 * CONTEXT_LINES));
    kept += (long)append_lines(body, ' ', old, at, lines_later(old, at, CONTEXT_LINES));
    g_string_append_printf(diff, "@@ -%ld,%ld +%ld,%ld @@\n%s", first, kept + removed, first + *shift,
                           kept + added, body->str);
    *shift += added - removed;
}

// Git's quoting, which patch reads too. A tab marks the end of a name with spaces.
static void append_name(GString *diff, const char *lead, const char *path) {
    g_autofree char *shown = report_printable(path);
    g_autofree char *escaped = g_strescape(path, NULL);
    if (!g_str_equal(shown, path) || strpbrk(path, "\"\\"))
        g_string_append_printf(diff, "%.4s\"%s%s\"\n", lead, lead + 4, escaped);
    else
        g_string_append_printf(diff, "%s%s%s\n", lead, path, strchr(path, ' ') ? "\t" : "");
}

char *patch_diff(Patch *patch, const char *root) {
    GString *diff = g_string_new(NULL);
    for (guint i = 0; i < patch->files->len; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        g_autofree char *path = path_in_project(file->code->path, root);
        append_name(diff, "--- a/", path + (*path == '/'));
        append_name(diff, "+++ b/", path + (*path == '/'));
        long shift = 0;
        for (guint index = 0; index < file->splices->len;) append_hunk(diff, file, &index, &shift);
    }
    return g_string_free(diff, false);
}

// ---- Writing

// Adds to the error which files were written before it happened.
static void name_written(const Patch *patch, guint count, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               ((const PatchedFile *)patch->files->pdata[i])->code->path);
    if (count)
        g_prefix_error(error, "only %s %s changed: ", names->str, count == 1 ? "was" : "were");
    else
        g_prefix_error(error, "no fix was applied: ");
}

bool patch_write(Patch *patch, GError **error) {
    const EmbeddedFile *texts = patch_texts(patch);
    for (guint i = 0; i < patch->files->len; i++) {
        if (source_may_be_replaced(((const PatchedFile *)patch->files->pdata[i])->code, error)) continue;
        g_prefix_error(error, "no fix was applied, since ");
        return false;
    }
    for (guint i = 0; i < patch->files->len; i++) {
        if (source_replace(((const PatchedFile *)patch->files->pdata[i])->code, texts[i].text, error))
            continue;
        name_written(patch, i, error);
        return false;
    }
    return true;
}
