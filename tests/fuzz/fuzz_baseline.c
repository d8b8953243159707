// A baseline, with its entries matched against a finding.
#include "fuzz.h"
#include "policy/baseline.h"
#include "rules/rules.h"

bool fuzz_read(const char *bytes, size_t length) {
    g_autoptr(GError) error = NULL;
    const char *path = fuzz_file("baseline.yaml", bytes, length);
    g_autoptr(Baseline) baseline = baseline_load(path, &error);
    if (!fuzz_outcome(baseline != NULL, error)) return false;
    g_autoptr(GArray) findings = g_array_new(false, false, sizeof(Finding));
    g_array_append_vals(findings, &(Finding){.rule = rules_at(0), .where = {path, 1, 1, 2, 9}}, 1);
    baseline_apply(baseline, findings, fuzz_folder());
    return true;
}
