#include "base/arena.h"
#include "unit.h"

#include <stdint.h>
#include <string.h>

START_TEST(memory_is_zeroed_aligned_and_kept_across_chunks) {
    Arena *arena = arena_new();
    const char *first = arena_printf(arena, "%s %d", "layer", 7);
    for (size_t bytes = 1; bytes < 300000; bytes = bytes * 3 + 1) {
        unsigned char *memory = arena_alloc(arena, bytes);
        ck_assert_uint_eq((uintptr_t)memory % sizeof(void *), 0);
        ck_assert_uint_eq(memory[0] | memory[bytes - 1], 0);
        memset(memory, 0xff, bytes);
    }
    ck_assert_str_eq(first, "layer 7");
    ck_assert_ptr_null(arena_strdup(arena, NULL));
    arena_free(arena);
}
END_TEST

void add_tests(TCase *tests) { tcase_add_test(tests, memory_is_zeroed_aligned_and_kept_across_chunks); }
