// A file is replaced by renaming a new one over it. That would part it from its other names, so one with hard
// links is overwritten instead, while a copy of its old text lies beside it.
#include "fix/writing.h"

#include "report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_text(const char *path, const char *text) {
    g_autofree char *now = NULL;
    size_t length = 0;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &now, &length, NULL) &&
           length == strlen(text) && memcmp(now, text, length) == 0;
}

bool source_may_be_replaced(const Code *code, GError **error) {
    bool is_same = has_text(code->path, code->text);
    g_autofree char *folder = g_path_get_dirname(code->path);
    if (is_same && access(code->path, W_OK) == 0 && access(folder, W_OK) == 0) return true;
    g_set_error(error, REPORT_ERROR, 0, "%s %s%s", code->path,
                is_same ? "cannot be replaced: " : "changed while it was being analysed",
                is_same ? g_strerror(errno) : "");
    return false;
}

// The functions that write return 0, or the errno of what went wrong.

static int write_range(int file, const char *text, size_t start, size_t end) {
    while (start < end) {
        ssize_t written = pwrite(file, text + start, end - start, (off_t)start);
        if (written < 0 && errno != EINTR) return errno;
        start += (size_t)MAX(written, 0);
    }
    return 0;
}

// What goes past the old end comes first, so that a lack of room shows before any old byte is touched.
static int overwrite(int file, const char *text, size_t old_length) {
    size_t length = strlen(text), shared = MIN(length, old_length);
    int failure = write_range(file, text, shared, length);
    if (!failure) failure = write_range(file, text, 0, shared);
    return failure || (ftruncate(file, (off_t)length) == 0 && fsync(file) == 0) ? failure : errno;
}

// Sets `path` from its template, and leaves no file there after a failure.
static int write_copy(char *path, const char *text) {
    int file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0) return errno;
    int failure = overwrite(file, text, 0);
    close(file);
    if (failure) unlink(path);
    return failure;
}

static bool replace_linked(const Code *code, const char *text, GError **error) {
    g_autofree char *folder = g_path_get_dirname(code->path);
    g_autofree char *copy = g_build_filename(folder, ".gpulint-XXXXXX", NULL);
    int file = open(code->path, O_WRONLY | O_CLOEXEC);
    int failure = file < 0 ? errno : write_copy(copy, code->text);
    bool is_whole = true;
    if (!failure) {
        failure = overwrite(file, text, code->length);
        is_whole = !failure || overwrite(file, code->text, code->length) == 0;
        if (is_whole) unlink(copy);
    }
    if (file >= 0) close(file);
    if (failure)
        g_set_error(error, REPORT_ERROR, failure, "cannot write %s: %s%s%s", code->path, g_strerror(failure),
                    is_whole ? "" : "; it may be damaged, and its old text is in ", is_whole ? "" : copy);
    return !failure;
}

bool source_replace(const Code *code, const char *text, GError **error) {
    struct stat status;
    if (stat(code->path, &status) != 0 || status.st_nlink <= 1)
        return report_write_file(code->path, text, error);
    // It may have been fixed a moment ago, under another of its names.
    return has_text(code->path, text) ||
           (source_may_be_replaced(code, error) && replace_linked(code, text, error));
}
