// The models that annotations amount to.
#include "support.h"
#include "unit.h"

static const Model *annotated(ModelSet *set, const char *text, int parameter) {
    return model_set_annotated(set, "f", &text, &parameter, 1);
}

START_TEST(each_annotation_has_its_effect) {
    ModelSet *set = model_set_new();
    assert_model(annotated(set, "gpulint.returns_owned:put", MODEL_RESULT),
                 "pointer: acquire ret annotated:put");
    assert_model(annotated(set, "gpulint.returns_owned:put", 1), "status: acquire *1 annotated:put");
    assert_model(annotated(set, "gpulint.releases", 2), "other: release 2");
    assert_model(annotated(set, "gpulint.takes", 0), "other: take 0");
    assert_model(annotated(set, "gpulint.borrows", MODEL_RESULT), "other");
    model_set_free(set);
}

START_TEST(other_tools_annotations_say_nothing) {
    ModelSet *set = model_set_new();
    assert_model(annotated(set, "releases", 0), "unknown");
    assert_model(annotated(set, "gpulint.releases", MODEL_RESULT), "unknown");
    assert_model(model_set_annotated(set, "f", NULL, NULL, 0), "unknown");
    model_set_free(set);
}

START_TEST(a_second_declaration_does_not_release_twice) {
    ModelSet *set = model_set_new();
    const char *const texts[] = {"gpulint.releases", "gpulint.releases", "gpulint.releases"};
    const int parameters[] = {0, 1, 0};
    assert_model(model_set_annotated(set, "f", texts, parameters, 3), "other: release 0, release 1");
    model_set_free(set);
}

START_TEST(no_release_is_mismatched_whichever_is_seen_first) {
    ModelSet *set = model_set_new();
    const Model *device_free = model_set_find(set, "cudaFree");
    const Model *put = annotated(set, "gpulint.releases", 0);
    const Model *get = annotated(set, "gpulint.returns_owned:put", MODEL_RESULT);
    ck_assert_str_eq(get->effects[0].families[0]->release, "put(%)");
    ck_assert(model_releases(put, get));
    ck_assert(model_releases(device_free, get));
    ck_assert(model_releases(put, model_set_find(set, "cudaMallocHost")));
    model_set_free(set);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_annotation_has_its_effect);
    tcase_add_test(tests, other_tools_annotations_say_nothing);
    tcase_add_test(tests, a_second_declaration_does_not_release_twice);
    tcase_add_test(tests, no_release_is_mismatched_whichever_is_seen_first);
}
