#include "support.h"

#include "../report/support.c" // NOLINT(bugprone-suspicious-include): each folder links only its own support

GPtrArray *rule_array(void) {
    GPtrArray *array = g_ptr_array_new();
    for (int i = 0; i < RULE_COUNT; i++) g_ptr_array_add(array, (void *)test_rules[i]);
    return array;
}

Finding finding_on(int rule, const char *name, uint32_t line) {
    return finding_at(rule, (Location){scratch_path(name), line, 1, line, 200});
}
