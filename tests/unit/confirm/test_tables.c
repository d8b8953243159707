#include "confirm/traces/live_table.h"
#include "confirm/traces/released.h"
#include "unit.h"

START_TEST(the_live_table_agrees_with_a_plain_array) {
    enum { KEYS = 5000, CHANGES = 200000 };
    g_autofree uint32_t *ticks = g_new0(uint32_t, KEYS); // 0 for a key that is not live
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    LiveTable table = {0};
    size_t count = 0, disagreements = 0;
    for (uint32_t tick = 1; tick <= CHANGES; tick++) {
        uint64_t key = (uint64_t)g_rand_int_range(random, 0, KEYS);
        LiveBuffer *buffer = live_table_find(&table, key * 512);
        disagreements += (buffer ? buffer->tick : 0) != ticks[key];
        if (buffer) live_table_remove(&table, buffer);
        if (!buffer) live_table_add(&table, (LiveBuffer){key * 512, .tick = tick});
        count += ticks[key] ? -1 : 1;
        ticks[key] = ticks[key] ? 0 : tick;
    }
    ck_assert_uint_eq(disagreements, 0);
    ck_assert_uint_eq(table.count, count);
    live_table_clear(&table);
}
END_TEST

START_TEST(a_released_range_is_known_until_it_is_reused) {
    Origin origin = {0};
    ReleasedSet *set = released_new();
    for (uint64_t start = 1000; start <= 3000; start += 1000)
        released_add(set, (Released){start, 500, .origin = &origin});
    ck_assert_uint_eq(released_around(set, 2499)->start, 2000);
    ck_assert_ptr_null(released_around(set, 2500));
    ck_assert_ptr_null(released_around(set, 999));
    released_reuse(set, 1499, 502);
    ck_assert_ptr_null(released_around(set, 1000));
    ck_assert_ptr_null(released_around(set, 2400));
    ck_assert_ptr_nonnull(released_around(set, 3000));
    released_free(set);
}
END_TEST

START_TEST(only_the_latest_releases_are_remembered) {
    enum { RELEASES = 20000 };
    Origin origin = {0};
    ReleasedSet *set = released_new();
    for (uint64_t start = 1; start <= RELEASES; start++)
        released_add(set, (Released){start, 1, .origin = &origin});
    ck_assert_ptr_null(released_around(set, 1));
    ck_assert_ptr_nonnull(released_around(set, RELEASES - 4000));
    released_free(set);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_live_table_agrees_with_a_plain_array);
    tcase_add_test(tests, a_released_range_is_known_until_it_is_reused);
    tcase_add_test(tests, only_the_latest_releases_are_remembered);
}
