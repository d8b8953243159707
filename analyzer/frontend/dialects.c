#include "frontend/dialects.h"

#include "frontend/errors.h"
#include "frontend/tokens.h"

static bool needs_cxx20(const char *message) {
    static const char keywords[] = "concept requires consteval constinit char8_t co_await co_return co_yield";
    static const char library[] =
        "span ranges views bit_cast source_location jthread stop_token barrier latch counting_semaphore "
        "binary_semaphore atomic_ref numbers format ssize erase_if erase to_array midpoint lerp popcount "
        "bit_ceil "
        "bit_floor bit_width has_single_bit countl_zero countr_zero endian remove_cvref remove_cvref_t "
        "type_identity "
        "type_identity_t integral floating_point signed_integral unsigned_integral same_as derived_from "
        "convertible_to invocable strong_ordering bind_front construct_at to_address is_constant_evaluated "
        "make_unique_for_overwrite cmp_less cmp_greater in_range";
    if (strstr(message, "'auto' not allowed in function prototype") || strstr(message, "C++20")) return true;
    g_autofree char *name = quoted_part(message, 0);
    if (!name) return false;
    if (strstr(message, "in namespace 'std'")) return is_listed(name, library);
    if (strstr(message, "in 'std::")) return is_listed(name, "contains starts_with ends_with");
    // The new headers are empty under an older standard, so there may be no `std` at all.
    return is_listed(name, keywords) || is_listed(name, "std span ranges source_location");
}

Dialect dialect_suggested(const GArray *errors, Language language, const char *const *flags) {
    bool may_be_newer = language != LANGUAGE_C;
    for (; *flags; flags++) may_be_newer &= !g_str_has_prefix(*flags, "-std=");
    for (guint i = 0; i < errors->len; i++) {
        const char *message = g_array_index(errors, ParseError, i).message;
        if (strstr(message, "blocks support disabled")) return DIALECT_BLOCKS;
        if (may_be_newer && needs_cxx20(message)) return DIALECT_CXX20;
    }
    return DIALECT_DEFAULT;
}

bool dialect_has_modules(Dialect dialect, const char *const *flags) {
    for (; *flags; flags++)
        if (has_listed_prefix(*flags, "-std=c++2 -std=gnu++2")) return true;
    return dialect == DIALECT_CXX20;
}

const char *dialect_flag(Dialect dialect) {
    return dialect == DIALECT_BLOCKS ? "-fblocks" : dialect == DIALECT_CXX20 ? "-std=gnu++20" : NULL;
}
