// Helpers for the tests of models.
#include "support.h"

#include <check.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

char *add_model_text(ModelSet *set, const char *text) {
    g_autofree char *path = NULL;
    g_autoptr(GError) error = NULL;
    ck_assert_int_eq(close(g_file_open_tmp("model-XXXXXX.yaml", &path, NULL)), 0);
    ck_assert(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    bool is_added = model_set_add(set, path, &error);
    ck_assert_int_eq(g_unlink(path), 0);
    ck_assert(is_added == (error == NULL));
    if (!error) return NULL;
    ck_assert(g_str_has_prefix(error->message, path));
    return g_strdup(error->message + strlen(path));
}

static void describe_place(GString *out, const char *label, ModelPlace place) {
    if (place.argument == MODEL_NOWHERE) return;
    g_string_append_printf(out, "%s%s", label, place.is_pointee ? "*" : "");
    if (place.argument >= 0)
        g_string_append_printf(out, "%d", place.argument);
    else
        g_string_append(out, place.argument == MODEL_RESULT ? "ret" : "last");
    if (place.argument == MODEL_NEXT_TO_LAST) g_string_append(out, "-1");
    if (place.is_each) g_string_append(out, "[]");
    if (place.field) g_string_append_printf(out, ".%s", place.field);
}

static void describe_effect(GString *out, const Effect *effect) {
    static const char *const kinds[] = {
        "acquire",       "release",     "retain", "take",           "copy",           "view", "alias",
        "hold",          "fill",        "ignore", "reset",          "trim",           "lend", "recall",
        "begin capture", "end capture", "show",   "retain context", "release context"};
    g_string_append(out, kinds[effect->kind]);
    describe_place(out, " ", effect->place);
    describe_place(out, " from ", effect->source);
    if (effect->kind == EFFECT_ACQUIRE) g_string_append_printf(out, " %s", effect->families[0]->id);
    for (uint32_t i = 0; i < effect->size_factor_count; i++)
        g_string_append_printf(out, "%s%d", i ? "x" : " size ", effect->size_factors[i]);
    if (effect->slot) g_string_append_printf(out, " as %s", effect->slot);
    if (effect->slot_argument != MODEL_NOWHERE) g_string_append_printf(out, "[%d]", effect->slot_argument);
    if (effect->only_contents) g_string_append(out, " contents");
    if (effect->count) describe_place(out, " count ", *effect->count);
    if (effect->only_on_success && effect->kind != EFFECT_ACQUIRE) g_string_append(out, " on success");
    if (effect->only_into_null) g_string_append(out, " if null");
}

char *describe_model(const Model *model) {
    static const char *const results[] = {"other", "status", "pointer", "pure", "never"};
    if (!model) return g_strdup("unknown");
    GString *out = g_string_new(results[model->result]);
    describe_place(out, " with status ", model->status);
    if (model->only_prints) g_string_append(out, " prints");
    for (uint32_t i = 0; i < model->effect_count; i++) {
        g_string_append(out, i ? ", " : ": ");
        describe_effect(out, &model->effects[i]);
    }
    return g_string_free(out, FALSE);
}

void assert_model(const Model *model, const char *description) {
    g_autofree char *actual = describe_model(model);
    ck_assert_str_eq(actual, description);
}

bool model_releases(const Model *releaser, const Model *acquirer) {
    const Effect *release = &releaser->effects[0];
    ck_assert(release->kind == EFFECT_RELEASE && acquirer->effects[0].kind == EFFECT_ACQUIRE);
    for (uint32_t i = 0; i < release->family_count; i++)
        if (release->families[i] == acquirer->effects[0].families[0]) return true;
    return false;
}
