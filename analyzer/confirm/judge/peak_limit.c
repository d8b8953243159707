// The finding stands on the line that holds the most. The user asked for the limit, so nothing screens it
// out.
#include "confirm/judge/peak_limit.h"

#include "confirm/judge/runtime_findings.h"
#include "confirm/judge/shares.h"
#include "confirm/judge/wording.h"

void add_peak_result(Confirmation *confirmation, uint64_t most_bytes) {
    Execution *run = confirmation->run;
    const Peak *peak = execution_peak(run);
    // Only managed memory can take a peak past the device's size.
    uint64_t device_bytes = run->launch.device_bytes ? run->launch.device_bytes : UINT64_MAX;
    uint64_t limit = MIN(most_bytes, device_bytes);
    if (!peak || peak->most.bytes <= limit) return;

    g_autoptr(GArray) shares = shares_of_peak(confirmation, peak);
    const Share *largest = &g_array_index(shares, Share, 0);
    Result result = result_for(finding_at_user_line(runtime_rule(RULE_RUNTIME_PEAK), largest->stack));
    result.finding.message =
        arena_printf(run->arena, "the peak of %s is above %s of %s", bytes_text(peak->most.bytes).text,
                     limit == most_bytes ? "the limit" : "the device's size", bytes_text(limit).text);
    result.is_runtime_only = result.fails_the_run = true;
    result.verdict = VERDICT_CONFIRMED;
    result.bytes = peak->most.bytes;
    for (size_t i = 0; i < shares->len; i++) result.count += g_array_index(shares, Share, i).count;
    result.reason = arena_printf(run->arena, "that is %s too much, and this line holds the most: %s",
                                 bytes_text(peak->most.bytes - limit).text, bytes_text(largest->bytes).text);
    g_array_append_val(confirmation->results, result);
}
