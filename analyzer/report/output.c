// Chooses a format, and gets its text to standard output or a file without ever leaving half of it.
#include "report/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name;
    void (*render)(const Report *report, bool show_notes, Printer *out);
} formats[] = {
    [FORMAT_TEXT] = {"text", text_render},       [FORMAT_CONCISE] = {"concise", concise_render},
    [FORMAT_SARIF] = {"sarif", sarif_render},    [FORMAT_JSON] = {"json", json_render},
    [FORMAT_GITHUB] = {"github", github_render}, [FORMAT_GITLAB] = {"gitlab", gitlab_render},
};

bool format_from_name(const char *name, Format *format, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (strcmp(name, formats[i].name) == 0) {
            *format = (Format)i;
            return true;
        }
        g_string_append_printf(known, "%s%s", i ? ", " : "", formats[i].name);
    }
    g_autofree char *shown = report_printable(name);
    g_set_error(error, REPORT_ERROR, 0, "unknown format `%s`; the formats are %s", shown, known->str);
    return false;
}

bool format_is_complete(Format format) { return format == FORMAT_SARIF || format == FORMAT_JSON; }

void print_json(Printer *out, cJSON *document) {
    char *json = cJSON_Print(document);
    if (!json) g_error("out of memory while writing JSON");
    g_string_append(out->text, json);
    end_line(out);
    cJSON_free(json);
    cJSON_Delete(document);
}

char *report_repository(const Report *report) {
    return resolved_folder(report->repository ? report->repository : report->root);
}

const char *growth_name(Growth growth) {
    static const char *const names[] = {
        [GROWTH_ONCE] = "once",
        [GROWTH_PER_CALL] = "per-call",
        [GROWTH_PER_OBJECT] = "per-object",
        [GROWTH_PER_ITERATION] = "per-iteration",
    };
    return names[growth];
}

const char *level_style(Level level) {
    static const char *const styles[] = {
        [LEVEL_NOTE] = STYLE_CYAN, [LEVEL_WARNING] = STYLE_YELLOW, [LEVEL_ERROR] = STYLE_RED};
    return styles[level];
}

char *location_for_display(Location where, const char *folder) {
    g_autofree char *path = path_for_display(where.path, folder);
    if (!where.line) return g_steal_pointer(&path);
    if (!where.column) return g_strdup_printf("%s:%u", path, where.line);
    return g_strdup_printf("%s:%u:%u", path, where.line, where.column);
}

static bool is_set(const char *variable) {
    const char *value = g_getenv(variable);
    return value && *value;
}

bool report_wants_colour(FILE *stream) {
    if (is_set("NO_COLOR")) return false;
    if (is_set("FORCE_COLOR")) return g_strcmp0(g_getenv("FORCE_COLOR"), "0") != 0;
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

char *report_render(const Report *report, ReportStyle style) {
    Printer out = {g_string_new(NULL), style.colour};
    formats[style.format].render(report, style.show_notes, &out);
    return g_string_free(out.text, FALSE);
}

// The functions that write return 0, or the errno of what went wrong.

static int write_stream(FILE *stream, const char *text) {
    return fputs(text, stream) == EOF || fflush(stream) != 0 ? errno : 0;
}

static int write_and_close(int descriptor, const char *text) {
    int failure = 0;
    for (size_t left = strlen(text); left && !failure;) {
        ssize_t written = write(descriptor, text, left);
        if (written < 0) {
            failure = errno == EINTR ? 0 : errno;
            continue;
        }
        text += written;
        left -= written;
    }
    return close(descriptor) != 0 && !failure ? errno : failure;
}

static int write_in_place(const char *path, const char *text) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? errno : write_and_close(descriptor, text);
}

// `old` is NULL for a new file.
static int write_by_renaming(const char *path, const char *text, const struct stat *old) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_build_filename(folder, ".gpulint-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor < 0) return errno;
    int failure = write_and_close(descriptor, text);
    // The owner is kept where that is allowed, as it is for root in a container.
    if (!failure && old && chown(temporary, old->st_uid, old->st_gid) != 0 && errno != EPERM &&
        errno != EINVAL)
        failure = errno;
    if (!failure && old && chmod(temporary, old->st_mode & 0777) != 0) failure = errno;
    if (!failure && rename(temporary, path) != 0) failure = errno;
    if (failure) unlink(temporary);
    return failure;
}

static bool is_open_as(FILE *stream, const struct stat *file) {
    struct stat opened;
    return fstat(fileno(stream), &opened) == 0 && opened.st_dev == file->st_dev &&
           opened.st_ino == file->st_ino;
}

static int write_file(const char *path, const char *text) {
    struct stat old;
    if (stat(path, &old) != 0) return write_by_renaming(path, text, NULL);
    // /dev/stdout may lead to a log that the shell is appending to.
    if (is_open_as(stdout, &old)) return write_stream(stdout, text);
    if (is_open_as(stderr, &old)) return write_stream(stderr, text);
    if (!S_ISREG(old.st_mode)) return write_in_place(path, text);
    if (access(path, W_OK) != 0) return errno;
    char *target = realpath(path, NULL);
    int failure = target ? write_by_renaming(target, text, &old) : errno;
    free(target);
    return failure;
}

static bool check_written(int failure, const char *destination, GError **error) {
    if (!failure) return true;
    g_autofree char *shown = report_printable(destination);
    g_set_error(error, REPORT_ERROR, failure, "cannot write %s: %s", shown, g_strerror(failure));
    return false;
}

bool report_write_file(const char *path, const char *text, GError **error) {
    return check_written(write_file(path, text), path, error);
}

static bool names_a_file(const char *path) { return path && strcmp(path, "-") != 0; }

bool report_write_text(const char *path, const char *text, GError **error) {
    if (names_a_file(path)) return report_write_file(path, text, error);
    return check_written(write_stream(stdout, text), "to standard output", error);
}

bool report_write(const Report *report, ReportStyle style, const char *path, GError **error) {
    style.colour = style.colour && !names_a_file(path);
    g_autofree char *text = report_render(report, style);
    return report_write_text(path, text, error);
}
