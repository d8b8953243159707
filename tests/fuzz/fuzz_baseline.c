// A baseline, with its entries matched against a finding, and written again.
#include "fuzz.h"
#include "policy/matching.h"
#include "rules/rules.h"

bool fuzz_read(const char *bytes, size_t length) {
    g_autoptr(GError) error = NULL;
    const char *path = fuzz_file("baseline.yaml", bytes, length);
    g_autoptr(Baseline) baseline = baseline_load(path, fuzz_folder(), &error);
    if (!fuzz_outcome(baseline != NULL, error)) return false;
    Finding finding = {.rule = rules_at(0), .where = {path, 1, 1, 2, 9}};
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    g_ptr_array_add(findings, &finding);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_autoptr(GArray) nothing = g_array_new(false, false, 1);
    g_autoptr(Sight) sight = sight_new(units, nothing, nothing, NULL);
    baseline_match(baseline, findings, sight);
    g_free(baseline_render(baseline));
    return true;
}
