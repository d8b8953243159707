// The members `peak`, `peaks` and `outOfMemory`, of the JSON format and of SARIF's `properties.runtime`.
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "confirm/output/memory_words.h"
#include "report/sarif_parts.h"

static const char *kind_id(TraceKind kind) {
    static const char *const ids[KIND_COUNT] = {
        [KIND_DEVICE] = "device", [KIND_POOL] = "pool",         [KIND_MANAGED] = "managed",
        [KIND_PINNED] = "pinned", [KIND_PHYSICAL] = "physical", [KIND_REGISTERED] = "registered",
        [KIND_ARRAY] = "array",   [KIND_OPENCL] = "opencl",     [KIND_BLOCK] = "block"};
    return ids[kind] ? ids[kind] : "other";
}

static const char *share_kind(const Share *share) {
    return share->is_cache ? "cached" : kind_id(share->line->kind);
}

static void add_to_kind(cJSON *kinds, const Share *share) {
    cJSON *sum = cJSON_GetObjectItemCaseSensitive(kinds, share_kind(share));
    if (sum)
        cJSON_SetNumberHelper(sum, sum->valuedouble + (double)share->bytes);
    else
        json_add_count(kinds, share_kind(share), share->bytes);
}

static void add_shares(cJSON *object, const GArray *shares, bool is_shortage) {
    cJSON *kinds = cJSON_AddObjectToObject(object, "kinds"), *sites = cJSON_AddArrayToObject(object, "sites");
    for (size_t i = 0; i < shares->len; i++) {
        const Share *share = &g_array_index(shares, Share, i);
        const Frame *frame = &share->line->frame;
        cJSON *site = sarif_append_object(sites);
        sarif_add_string(site, "file", frame->path ? frame->path : "");
        json_add_count(site, "line", frame->line);
        json_add_count(site, "bytes", share->bytes);
        json_add_count(site, "count", share->count);
        sarif_add_string(site, "function", frame->function);
        sarif_add_string(site, "kind", share_kind(share));
        add_to_kind(kinds, share);
        if (!is_shortage) continue;
        json_add_count(site, "lostBytes", share->lost_bytes);
        json_add_count(site, "suspectedBytes", share->suspected_bytes);
    }
}

static void add_whereabouts(cJSON *object, const Peak *peak, const Moment *moment) {
    json_add_count(object, "pid", (uint32_t)peak->process->header.pid);
    if (peak->device != PINNED_MEMORY) json_add_count(object, "device", (uint64_t)peak->device);
    if (moment->step) json_add_count(object, "step", moment->step);
    if (moment->phase) sarif_add_string(object, "phase", moment->phase->name);
}

static void add_peak(cJSON *object, const Confirmation *confirmation, const Peak *peak) {
    json_add_count(object, "bytes", peak ? peak->most.bytes : 0);
    if (peak) add_whereabouts(object, peak, &peak->moment);
    g_autoptr(GArray) shares =
        peak ? shares_of_peak(confirmation, peak) : g_array_new(FALSE, FALSE, sizeof(Share));
    add_shares(object, shares, false);
}

static void add_shortage(cJSON *object, const Confirmation *confirmation, const Shortage *shortage) {
    g_autoptr(GArray) shares = shares_of_shortage(confirmation, shortage);
    uint64_t lost = 0;
    for (size_t i = 0; i < shares->len; i++) lost += g_array_index(shares, Share, i).lost_bytes;
    json_add_count(object, "askedBytes", shortage->asked_bytes);
    json_add_count(object, "heldBytes", shortage->held_bytes);
    json_add_count(object, "lostBytes", lost);
    add_whereabouts(object, shortage->peak, &shortage->moment);
    json_add_stack(object, shortage->stack);
    add_shares(object, shares, true);
}

void json_add_memory(cJSON *object, const Confirmation *confirmation) {
    const Execution *run = confirmation->run;
    cJSON *highest = cJSON_AddObjectToObject(object, "peak");
    add_peak(highest, confirmation, execution_peak(run));
    if (execution_is_simulated(run)) sarif_add_string(highest, "caveat", SIMULATED_PEAK_CAVEAT);
    cJSON *peaks = cJSON_AddArrayToObject(object, "peaks"),
          *shortages = cJSON_AddArrayToObject(object, "outOfMemory");
    for (size_t i = 0; i < run->peaks->len; i++) {
        const Peak *peak = run->peaks->pdata[i];
        if (peak->most.bytes) add_peak(sarif_append_object(peaks), confirmation, peak);
    }
    for (size_t i = 0; i < run->processes->len; i++) {
        const Process *process = run->processes->pdata[i];
        if (process->shortage.stack)
            add_shortage(sarif_append_object(shortages), confirmation, &process->shortage);
    }
}
