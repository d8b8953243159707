// gpulint-trace FILE...: prints traces record by record, on a machine that has no `gpulint` to judge them.
#include "trace_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const type_names[] = {[RECORD_MODULE] = "module",
                                         [RECORD_SITE] = "site",
                                         [RECORD_PHASE] = "phase",
                                         [RECORD_DUMP] = "dump",
                                         [RECORD_NOTICE] = "notice",
                                         [RECORD_ACQUIRE] = "acquire",
                                         [RECORD_RETAIN] = "retain",
                                         [RECORD_RELEASE] = "release",
                                         [RECORD_REFUSED] = "refused",
                                         [RECORD_HOLD] = "hold",
                                         [RECORD_UNMAP] = "unmap",
                                         [RECORD_USE] = "use",
                                         [RECORD_FAILED] = "failed",
                                         [RECORD_RESET] = "reset",
                                         [RECORD_POOL_THRESHOLD] = "threshold",
                                         [RECORD_POOL_TRIM] = "trim",
                                         [RECORD_STEP] = "step",
                                         [RECORD_READING] = "reading",
                                         [RECORD_CONTEXT] = "context",
                                         [RECORD_CONTEXT_CREATE] = "create-context",
                                         [RECORD_CONTEXT_DESTROY] = "destroy-context",
                                         [RECORD_ORPHAN_END] = "orphan-end",
                                         [RECORD_LEFT_RUNNING] = "left-running",
                                         [RECORD_WORK] = "work",
                                         [RECORD_RACE] = "race"};

static void print_text(const unsigned char *text, uint64_t bytes) {
    putchar(' ');
    for (uint64_t i = 0; i < bytes; i++) printf(text[i] >= ' ' && text[i] <= '~' ? "%c" : "\\x%02x", text[i]);
}

static bool print_payload(FILE *file, const TraceRecord *record) {
    uint64_t words[TRACE_MAX_PAYLOAD / sizeof(uint64_t)] = {0};
    if (record->bytes > TRACE_MAX_PAYLOAD) return false;
    if (record->bytes && fread(words, trace_padded(record->bytes), 1, file) != 1) return false;
    uint64_t frames = record->type == RECORD_SITE ? record->address : 0;
    uint64_t text_start = record->type == RECORD_MODULE ? record->address : frames * sizeof *words;
    if (frames > TRACE_MAX_FRAMES || text_start > record->bytes) return false;
    print_text((const unsigned char *)words + text_start, record->bytes - text_start);
    for (uint64_t i = 0; i < frames; i++) {
        uint64_t module = words[i] >> TRACE_FRAME_MODULE_SHIFT;
        printf(" %" PRIu64 "+0x%" PRIx64, module, words[i] ^ module << TRACE_FRAME_MODULE_SHIFT);
    }
    return true;
}

static bool print_trace(FILE *file) {
    TraceHeader header;
    if (fread(&header, sizeof header, 1, file) != 1 ||
        memcmp(header.magic, TRACE_MAGIC, sizeof header.magic) != 0 ||
        !trace_version_is_known(header.version))
        return false;
    printf("process %d%s%s, %" PRIu64 " records lost\n", header.pid,
           header.flags & TRACE_SIMULATED ? ", simulated" : "",
           header.flags & TRACE_BY_CUPTI ? ", through CUPTI" : "", header.lost_records);
    while ((uint64_t)ftell(file) < header.length) {
        TraceRecord record;
        if (fread(&record, sizeof record, 1, file) != 1 || record.type < RECORD_MODULE ||
            record.type >= RECORD_TYPE_LIMIT)
            return false;
        printf("%s site=%" PRIu32 " kind=%d flags=%d device=%d address=0x%" PRIx64 " bytes=%" PRIu64,
               type_names[record.type], record.site, record.kind, record.flags, record.device, record.address,
               record.bytes);
        if (trace_has_payload(&record) && !print_payload(file, &record)) return false;
        putchar('\n');
    }
    return true;
}

int main(int argc, char **argv) {
    int status = argc > 1 ? 0 : 2;
    if (status) fputs("usage: gpulint-trace FILE" TRACE_SUFFIX "...\n", stderr);
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file || !print_trace(file)) {
            fprintf(stderr, "gpulint-trace: %s is unreadable, truncated, or no trace of a version up to %d\n",
                    argv[i], TRACE_VERSION);
            status = 2;
        }
        if (file) fclose(file);
    }
    return status;
}
