// Users' model files: what they can state, and what they are told about a mistake.
#include "support.h"
#include "unit.h"

#define FUNCTIONS "version: 1\nfunctions:\n"
#define FAMILIES "version: 1\nfamilies:\n"

static ModelSet *set_with(const char *text) {
    ModelSet *set = model_set_new();
    g_autofree char *error = add_model_text(set, text);
    ck_assert_pstr_eq(error, NULL);
    return set;
}

START_TEST(a_family_stands_for_its_pair_of_functions) {
    ModelSet *set =
        set_with(FAMILIES "  block:\n    release: put(pool, %)\n    acquired-by: get{,_zeroed}\n"
                          "    result: pointer\n    size: 1\n    counted: true\n    retained-by: ref\n");
    assert_model(model_set_find(set, "get_zeroed"), "pointer: acquire ret block size 1");
    assert_model(model_set_find(set, "put"), "other: release 1");
    assert_model(model_set_find(set, "ref"), "other: retain 1");
    ck_assert(model_releases(model_set_find(set, "put"), model_set_find(set, "get")));
    ck_assert(!model_releases(model_set_find(set, "cudaFree"), model_set_find(set, "get")));
    model_set_free(set);
}

START_TEST(like_families_share_releases_both_ways) {
    ModelSet *set = set_with(FAMILIES "  block: {release: put(%), acquired-by: get, like: cu-device}\n"
                                      "functions:\n  drop: {releases: 0, family: any}\n");
    ck_assert(model_releases(model_set_find(set, "cudaFree"), model_set_find(set, "get")));
    ck_assert(model_releases(model_set_find(set, "put"), model_set_find(set, "cudaMalloc")));
    ck_assert(!model_releases(model_set_find(set, "put"), model_set_find(set, "malloc")));
    ck_assert(model_releases(model_set_find(set, "drop"), model_set_find(set, "malloc")));
    model_set_free(set);
}

START_TEST(exact_names_win_and_then_longer_patterns) {
    ModelSet *set =
        set_with(FUNCTIONS "  my_get_x: {takes: 0}\n  my_get*: {takes: 1}\n  my_[a-gx]*: {takes: 2}\n"
                           "unknown: my_*free\n");
    assert_model(model_set_find(set, "my_get_x_v2"), "other: take 0");
    assert_model(model_set_find(set, "my_get_y"), "other: take 1");
    assert_model(model_set_find(set, "my_x"), "other: take 2");
    assert_model(model_set_find(set, "my_h"), "unknown");
    assert_model(model_set_find(set, "my_"), "unknown");
    assert_model(model_set_find(set, "my_deep_free_free"), "unknown");
    model_set_free(set);
}

START_TEST(a_later_file_replaces_what_was_looked_up) {
    ModelSet *set = model_set_new();
    assert_model(model_set_find(set, "keep"), "unknown");
    assert_model(model_set_find(set, "cublasSgemm"), "status");
    ck_assert_ptr_null(
        add_model_text(set, FUNCTIONS "  keep: {takes: 0}\n  cublas[A-Z]*:\nunknown: cudaFree\n"));
    assert_model(model_set_find(set, "keep"), "other: take 0");
    assert_model(model_set_find(set, "cublasSgemm"), "other");
    assert_model(model_set_find(set, "cudaFree"), "unknown");
    model_set_free(set);
}

START_TEST(windows_text_is_read) {
    ModelSet *set =
        set_with("\xEF\xBB\xBFversion: 1\r\nfunctions:\r\n  keep:\r\n    takes: \"*last.data\"\r\n");
    assert_model(model_set_find(set, "keep"), "other: take *last.data");
    model_set_free(set);
}

START_TEST(a_lend_and_its_getter_share_a_slot) {
    ModelSet *set = set_with(FUNCTIONS "  bind: {lends: \"*2\", to: 0, slot: input, slot-argument: 1}\n"
                                       "  bound: {recalls: ret, from: 0, slot: input, slot-argument: 1}\n"
                                       "  unbind: {empties: 0, slot: input}\n  watch: {lends: \"0[]\"}\n");
    assert_model(model_set_find(set, "bind"), "other: lend 0 from *2 as input[1]");
    assert_model(model_set_find(set, "bound"), "other: recall ret from 0 as input[1]");
    assert_model(model_set_find(set, "unbind"), "other: lend 0 as input");
    assert_model(model_set_find(set, "watch"), "other: lend from 0[]");
    ck_assert_ptr_eq(model_set_find(set, "bind")->effects[0].slot,
                     model_set_find(set, "bound")->effects[0].slot);
    model_set_free(set);
}

START_TEST(uses_end_for_a_named_function_that_does_not_lend) {
    ModelSet *set =
        set_with(FUNCTIONS "  my_scale:\n  my_bind: {lends: 1, to: 0}\n  my_*:\n  cudaBindTexture:\n");
    ck_assert(model_set_find(set, "my_scale")->uses_end);
    ck_assert(model_set_find(set, "cudaBindTexture")->uses_end);
    ck_assert(!model_set_find(set, "my_bind")->uses_end);
    ck_assert(!model_set_find(set, "my_other")->uses_end);
    model_set_free(set);
}

START_TEST(the_longest_name_says_whether_uses_end_in_its_own_file) {
    ModelSet *set = set_with(FUNCTIONS "  my_*:\n  my_watch:\nuses-end: [\"*\", my_set_seed]\n"
                                       "uses-last: [my_set*, my_watch]\n");
    ck_assert(model_set_find(set, "my_scale")->uses_end);
    ck_assert(model_set_find(set, "my_set_seed_v2")->uses_end);
    ck_assert(!model_set_find(set, "my_set_weights")->uses_end);
    ck_assert(!model_set_find(set, "my_watch")->uses_end);
    ck_assert(!model_set_find(set, "cudaBindTexture")->uses_end);
    model_set_free(set);
}

static const char *const mistakes[][2] = {
    {"", ":1: `version: 1` is missing"},
    {"version: 2\nnew: 1\n", ":1: version `2` is not supported"},
    {"verison: 1\n", ":1: unknown key `verison`; did you mean `version`?"},
    {"- a\n", ":1: expected `key: value` pairs"},
    {"version: 1\n---\nversion: 1\n", ":3: a second YAML document"},
    {"version: 1\n\x01\n", ": not UTF-8 text"},
    {"version: 1\nunknown: caf\xe9\n", ":2: this value is not UTF-8 text"},
    {"version: 1\nfunctions:\n\tf: {}\n", ":3: not valid YAML: it is indented with a tab"},
    {"version:\xc2\xa0 1\nfunctions:\n", ":1: not valid YAML: it has a no-break space"},
    {"version: 1\nfunctions: [a]\n", ":2: `functions` takes `key: value` pairs"},
    {"version: 1\nunknown: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[a]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]\n",
     ":2: lists and maps are nested"},
    {FUNCTIONS "  f: {takes: 0\n", ":4: not valid YAML"},
    {FUNCTIONS "  f:\n  g:\n  f:\n", ":5: `f` is given twice, first on line 3"},
    {FUNCTIONS "  f:\n  g: {also: f}\n", ":4: `f` is modelled twice, also on line 3"},
    {FUNCTIONS "  f:\n    aquires: ret\n", ":4: unknown key `aquires`; did you mean `acquires`?"},
    {FUNCTIONS "  f:\n    effects:\n      - {take: 0}\n", ":5: unknown key `take`; did you mean `takes`?"},
    {FUNCTIONS "  f: {result: staus}\n", ":3: unknown value `staus`; did you mean `status`?"},
    {FUNCTIONS "  f: {releases: 0, family: cuda-devcie}\n",
     ":3: unknown family `cuda-devcie`; did you mean `cuda-device`?"},
    {FUNCTIONS "  f: {takes: *0}\n", ":3: aliases are not supported; text that starts with `*` needs quotes"},
    {FUNCTIONS "  f: {takes: *0.ptr}\n", ":3: text that starts with `*` needs quotes"},
    {FUNCTIONS "  f: {takes: first}\n", ":3: bad place `first`"},
    {FUNCTIONS "  f: {takes: -1}\n", ":3: bad place `-1`"},
    {FUNCTIONS "  f: {takes: 99999999999999999999}\n", ":3: bad place"},
    {FUNCTIONS "  f: {takes: 0.}\n", ":3: bad place"},
    {FUNCTIONS "  f: {takes: \"*0[]\"}\n", ":3: bad place"},
    {FUNCTIONS "  f: {takes: ret}\n", ":3: `takes` takes an argument"},
    {FUNCTIONS "  f:\n    takes:\n", ":4: `takes` takes a single value"},
    {FUNCTIONS "  f: {acquires: 0, family: cuda-device}\n", ":3: a new buffer goes to `ret` or through"},
    {FUNCTIONS "  f: {acquires: ret, count: 1, family: cuda-device}\n", ":3: `count` names the argument"},
    {FUNCTIONS "  f: {acquires: ret}\n", ":3: `acquires` needs `family`"},
    {FUNCTIONS "  f: {acquires: ret, family: []}\n", ":3: `family` takes one family"},
    {FUNCTIONS "  f: {acquires: ret, family: host, result: status}\n",
     ":3: a function that returns its buffer"},
    {FUNCTIONS "  f: {acquires: ret, family: host, size: [0, 1, 2, 3]}\n", ":3: `size` takes at most 3"},
    {FUNCTIONS "  f: {acquires: ret, family: host, size: ret}\n", ":3: `size` takes arguments"},
    {FUNCTIONS "  f: {takes: 0, retains: 1}\n", ":3: `retains` does not go with `takes`"},
    {FUNCTIONS "  f: {takes: 0, effects: []}\n", ":3: move `takes` into"},
    {FUNCTIONS "  f: {effects: [{}]}\n", ":3: expected an effect"},
    {FUNCTIONS "  f: {size: 1}\n", ":3: `size` needs an effect"},
    {FUNCTIONS "  f: {status: 1}\n", ":3: `status` is written through an argument"},
    {FUNCTIONS "  f: {prints: yes}\n", ":3: `prints` takes `true` or `false`"},
    {FUNCTIONS "  f: {lends: 1, only-contents: true}\n", ":3: `only-contents` needs a holder"},
    {FUNCTIONS "  f: {lends: 1, to: 0, slot-argument: 2}\n", ":3: `slot-argument` needs `slot`"},
    {FUNCTIONS "  f: {lends: 1, to: 0, slot: a, slot-argument: last}\n",
     ":3: `slot-argument` takes an argument"},
    {FUNCTIONS "  f: {empties: 0}\n", ":3: `empties` needs `slot`"},
    {FUNCTIONS "  f: {acquires: \"*(1)\", family: host}\n", ":3: bad place `*(1)`"},
    {FUNCTIONS "  f: {acquires: ret, family: host, unless-lent: 0}\n",
     ":3: in an acquisition, `unless-lent`"},
    {FUNCTIONS "  f: {shows: ret, in-views: 0}\n", ":3: `in-views` names a field"},
    {"version: 1\nstreams:\n  f: {on: 1}\n", ":3: `on` needs an action"},
    {"version: 1\nstreams:\n  f: {records: 0, waits: true}\n", ":3: `waits` does not go with `records`"},
    {"version: 1\nstreams:\n  f: {queue: 0}\n", ":3: unknown key `queue`"},
    {"version: 1\nstreams:\n  f: {finishes-all: false}\n", ":3: `finishes-all` takes only `true`"},
    {"version: 1\nuses-end: f{a\n", ":2: bad name `f{a`"},
    {FUNCTIONS "  f{a,b:\n", ":3: bad name `f{a,b`: a `{` is not closed"},
    {FUNCTIONS "  f[A-Z*:\n", ":3: bad name `f[A-Z*`: a `[` is not closed"},
    {FUNCTIONS "  f, g:\n", ":3: bad name `f, g`"},
    {FAMILIES "  a: {noun: block}\n", ":3: the family `a` needs a `release`"},
    {FAMILIES "  a: {release: put}\n", ":3: `release` is a call with `%`"},
    {FAMILIES "  a: {release: put(%), size: 1}\n", ":3: `size` goes only with `acquired-by`"},
    {FAMILIES "  a: {release: p->put(%), acquired-by: get}\n", ":3: `p->put(%)` is no plain call"},
    {FAMILIES "  a: {release: put(%), retained-by: ref}\n", ":3: `retained-by` needs `counted: true`"},
};

START_TEST(a_mistake_is_named_with_its_line) {
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        ModelSet *set = model_set_new();
        g_autofree char *error = add_model_text(set, mistakes[i][0]);
        ck_assert_msg(error && g_str_has_prefix(error, mistakes[i][1]), "expected \"%s\", got \"%s\"",
                      mistakes[i][1], error ? error : "no error");
        model_set_free(set);
    }
}

static void assert_refused(const char *name_or_path, const char *message) {
    ModelSet *set = model_set_new();
    g_autoptr(GError) error = NULL;
    ck_assert(!model_set_add(set, name_or_path, &error));
    ck_assert_msg(strstr(error->message, message), "%s", error->message);
    model_set_free(set);
}

START_TEST(a_model_that_is_not_there_is_refused) {
    assert_refused("hots", "did you mean `host`?");
    assert_refused("missing/pool.yaml", "missing/pool.yaml: cannot be read: No such file");
    assert_refused(".", ".: cannot be read: Is a directory");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_family_stands_for_its_pair_of_functions);
    tcase_add_test(tests, like_families_share_releases_both_ways);
    tcase_add_test(tests, exact_names_win_and_then_longer_patterns);
    tcase_add_test(tests, a_later_file_replaces_what_was_looked_up);
    tcase_add_test(tests, windows_text_is_read);
    tcase_add_test(tests, a_lend_and_its_getter_share_a_slot);
    tcase_add_test(tests, uses_end_for_a_named_function_that_does_not_lend);
    tcase_add_test(tests, the_longest_name_says_whether_uses_end_in_its_own_file);
    tcase_add_test(tests, a_mistake_is_named_with_its_line);
    tcase_add_test(tests, a_model_that_is_not_there_is_refused);
}
