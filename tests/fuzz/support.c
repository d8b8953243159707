#include "fuzz.h"

#include <stdlib.h>
#include <unistd.h>

static char *folder, *file;

static void remove_folder(void) {
    if (file) unlink(file);
    rmdir(folder);
}

const char *fuzz_folder(void) {
    if (folder) return folder;
    folder = g_dir_make_tmp("gpulint-fuzz-XXXXXX", NULL);
    if (!folder || atexit(remove_folder) != 0) g_error("cannot make a temporary folder");
    return folder;
}

const char *fuzz_file(const char *name, const char *bytes, size_t length) {
    if (!file) file = g_build_filename(fuzz_folder(), name, NULL);
    unlink(file);
    if (!g_file_set_contents_full(file, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        g_error("cannot write %s", file);
    return file;
}

bool fuzz_outcome(bool is_accepted, const GError *error) {
    if (is_accepted == (error && *error->message)) g_error("the result and the error disagree");
    return is_accepted;
}
