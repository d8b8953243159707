// Streams a trace, so that its length costs time and no memory.
#include "confirm/traces/trace_reader.h"

#include <errno.h>
#include <string.h>

static const char *header_fault(const TraceHeader *header, size_t bytes_read) {
    static const char zeroes[sizeof header->magic];
    if (bytes_read == 0 || memcmp(header->magic, zeroes, sizeof zeroes) == 0)
        return "it is empty, as when the disk was full; free some space and record the run again";
    if (memcmp(header->magic, TRACE_MAGIC, MIN(bytes_read, sizeof header->magic)) != 0)
        return "it is not a gpulint trace; move it out of the folder";
    if (bytes_read < sizeof *header) return "it is truncated inside its header; copy it again";
    if (!trace_version_is_known(header->version))
        return "it has another version of the format; record it with this gpulint's runtime library";
    if (header->length < sizeof *header || header->last_time < header->start_time)
        return "its header is damaged; copy it again";
    return NULL;
}

// Returns what is wrong, or NULL. Opening a pipe would wait for ever.
static const char *read_header(TraceReader *reader, const char *path) {
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return "it is not a regular file";
    reader->file = fopen(path, "rbe");
    if (!reader->file) return g_strerror(errno);
    return header_fault(&reader->header, fread(&reader->header, 1, sizeof reader->header, reader->file));
}

TraceReader *trace_reader_open(const char *path, GError **error) {
    g_autoptr(TraceReader) reader = g_new0(TraceReader, 1);
    const char *fault = read_header(reader, path);
    if (fault) {
        g_set_error_literal(error, CONFIRM_ERROR, 0, fault);
        return NULL;
    }
    reader->header.host[sizeof reader->header.host - 1] = '\0';
    reader->position = sizeof reader->header;
    return g_steal_pointer(&reader);
}

void trace_reader_close(TraceReader *reader) {
    if (reader->file) fclose(reader->file);
    g_free(reader);
}

static bool is_well_formed(const TraceRecord *record) {
    if (record->type < RECORD_MODULE || record->type >= RECORD_TYPE_LIMIT) return false;
    if (trace_has_payload(record) && record->bytes > TRACE_MAX_PAYLOAD) return false;
    switch (record->type) {
    case RECORD_MODULE: return record->address <= record->bytes;
    case RECORD_SITE: return record->address <= record->bytes / sizeof(uint64_t);
    case RECORD_NOTICE: return record->kind < NOTICE_COUNT;
    case RECORD_READING: return record->kind < SOURCE_COUNT;
    default: return record->kind < KIND_COUNT;
    }
}

static bool take(TraceReader *reader, void *destination, size_t bytes) {
    if (fread_unlocked(destination, 1, bytes, reader->file) != bytes) reader->state = TRACE_TRUNCATED;
    reader->position += bytes;
    return reader->state == TRACE_INTACT;
}

bool trace_reader_next(TraceReader *reader, TraceRecord *record) {
    if (reader->state != TRACE_INTACT || reader->position >= reader->header.length) return false;
    if (!take(reader, record, sizeof *record)) return false;
    if (!is_well_formed(record)) {
        reader->state = TRACE_DAMAGED;
        return false;
    }
    if (!trace_has_payload(record)) return true;
    if (!take(reader, reader->payload, trace_padded(record->bytes))) return false;
    reader->payload[record->bytes] = '\0';
    return true;
}
