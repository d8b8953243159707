// Such code compiles only because another header happens to include the right one, and that changes with each
// release, with a missing header, and with the prelude.
#include "frontend/homes.h"

#include "frontend/tokens.h"

#include <glib.h>

static const struct {
    const char *space, *header, *names;
} homes[] = {
    {"std", "algorithm", "min max copy copy_n fill fill_n equal iter_swap lower_bound sort"},
    {"std", "utility", "swap move forward pair make_pair declval exchange"},
    {"std", "limits", "numeric_limits"},
    {"std", "iterator", "distance advance next prev iterator_traits reverse_iterator"},
    {"std", "type_traits",
     "is_same is_same_v enable_if enable_if_t conditional conditional_t integral_constant bool_constant "
     "true_type "
     "false_type is_integral is_floating_point is_pointer remove_pointer remove_reference remove_cv decay "
     "decay_t"},
    {"std", "memory", "unique_ptr shared_ptr make_unique make_shared"},
    {"std", "string", "string to_string"},
    {"std", "vector", "vector"},
    {"std", "map", "map"},
    {"std", "unordered_map", "unordered_map"},
    {"std", "tuple", "tuple make_tuple tie"},
    {"std", "functional", "function"},
    {"std", "stdexcept", "runtime_error invalid_argument logic_error"},
    {"std", "iostream", "cout cerr endl"},
    {"thrust", "thrust/device_ptr.h", "device_ptr device_pointer_cast raw_pointer_cast"},
    {"thrust", "gpulint_thrust_removed.h", "unary_function binary_function identity"},
    {"thrust", "thrust/execution_policy.h", "device host cuda seq"},
    {"thrust", "thrust/tuple.h", "tuple make_tuple get"},
    {"thrust", "thrust/iterator/zip_iterator.h", "zip_iterator make_zip_iterator"},
    {"thrust", "thrust/iterator/counting_iterator.h", "counting_iterator make_counting_iterator"},
    {"thrust", "thrust/iterator/constant_iterator.h", "constant_iterator make_constant_iterator"},
};

const char *header_of_name(const char *space, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++)
        if (g_str_equal(space, homes[i].space) && is_listed(name, homes[i].names)) return homes[i].header;
    return NULL;
}
