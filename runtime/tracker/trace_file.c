// Appends to a trace through a shared mapping, which the kernel writes out however the process ends.
// Only a small window is mapped at a time. No descriptor stays open, since the program could close it and be
// given its number for a file of its own.
#include "tracker/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { WINDOW_BYTES = 256 * 1024, MAX_TRACES_PER_PID = 1000 };

static uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t monotonic_time(void) { return read_clock(CLOCK_MONOTONIC); }

// Going past the limit would kill the program with SIGXFSZ.
static bool exceeds_size_limit(uint64_t bytes) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && bytes > limit.rlim_cur;
}

// The space is reserved first, so that a full disk is an error here and not a SIGBUS later.
static void *map_range(const char *path, uint64_t start, size_t bytes, int *error) {
    if (exceeds_size_limit(start + bytes)) {
        *error = EFBIG;
        return NULL;
    }
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0) {
        *error = errno;
        return NULL;
    }
    while ((*error = posix_fallocate(descriptor, (off_t)start, (off_t)bytes)) == EINTR) continue;
    void *memory = MAP_FAILED;
    if (!*error) memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)start);
    if (!*error && memory == MAP_FAILED) *error = errno;
    close(descriptor);
    return *error ? NULL : memory;
}

static int job_rank(void) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "RANK",
                                            "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        if (value && *value) return (int)strtol(value, NULL, 10);
    }
    return -1;
}

// A pid comes back after exec, in another container and in a later run, so the name has a serial number.
static int create_file(TraceFile *file, const char *folder, const TraceHeader *header) {
    mkdir(folder, 0777);
    for (int serial = 0; serial < MAX_TRACES_PER_PID; serial++) {
        int length = snprintf(file->path, sizeof file->path, "%s/%s-%d-%d" TRACE_SUFFIX, folder, header->host,
                              header->pid, serial);
        if (length >= (int)sizeof file->path) return ENAMETOOLONG;
        int descriptor = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            close(descriptor);
            return 0;
        }
        if (errno != EEXIST) return errno;
    }
    return EEXIST;
}

int trace_file_open(TraceFile *file, const char *folder, uint32_t flags) {
    TraceHeader header = {.magic = TRACE_MAGIC,
                          .version = TRACE_VERSION,
                          .flags = flags,
                          .length = sizeof header,
                          .start_time = read_clock(CLOCK_REALTIME),
                          .pid = getpid(),
                          .rank = job_rank()};
    header.last_time = header.start_time;
    file->clock_offset = header.start_time - monotonic_time();
    gethostname(header.host, sizeof header.host - 1);
    int error = create_file(file, folder, &header);
    if (!error) file->header = map_range(file->path, 0, sizeof header, &error);
    if (file->header) *file->header = header;
    return error;
}

static bool move_window(TraceFile *file, uint64_t start) {
    if (file->window) munmap(file->window, WINDOW_BYTES);
    file->window = map_range(file->path, start, WINDOW_BYTES, &file->header->write_error);
    file->window_start = start;
    return file->window != NULL;
}

static bool put(TraceFile *file, uint64_t position, const void *data, size_t bytes) {
    while (bytes > 0) {
        size_t offset = position % WINDOW_BYTES;
        bool is_mapped = file->window && file->window_start == position - offset;
        if (!is_mapped && !move_window(file, position - offset)) return false;
        size_t piece = bytes < WINDOW_BYTES - offset ? bytes : WINDOW_BYTES - offset;
        memcpy(file->window + offset, data, piece);
        data = (const unsigned char *)data + piece;
        position += piece;
        bytes -= piece;
    }
    return true;
}

void trace_file_append(TraceFile *file, TraceRecord record, const void *payload) {
    TraceHeader *header = file->header;
    size_t payload_bytes = payload ? record.bytes : 0;
    uint64_t payload_start = header->length + sizeof record;
    record.time = monotonic_time() + file->clock_offset;
    if (header->write_error || !put(file, header->length, &record, sizeof record) ||
        !put(file, payload_start, payload, payload_bytes)) {
        header->lost_records++;
        return;
    }
    header->last_time = record.time;
    __atomic_store_n(&header->length, payload_start + trace_padded(payload_bytes), __ATOMIC_RELEASE);
}

void trace_file_note_exit(TraceFile *file, int status) {
    if (!file->header || file->header->pid != getpid()) return;
    file->header->exit_status = status & 0xff;
    file->header->last_time = monotonic_time() + file->clock_offset;
    __atomic_or_fetch(&file->header->flags, TRACE_EXITED, __ATOMIC_RELEASE);
}

void trace_file_forget(TraceFile *file) {
    if (file->window) munmap(file->window, WINDOW_BYTES);
    if (file->header) munmap(file->header, sizeof *file->header);
    file->window = NULL;
    file->header = NULL;
}
