// Turns the `annotate` attributes of include/gpulint/annotations.h into a model.
#include "model/place.h"
#include "model/registry.h"

#include <string.h>

static const char returns_owned[] = "gpulint.returns_owned:";

// An annotation does not say what kind of memory it gives, so no release of it counts as mismatched.
static const FamilyEntry *family_released_by(ModelSet *set, const char *function) {
    g_autofree char *id = g_strconcat("annotated:", function, NULL);
    FamilyEntry *entry = registry_find_family(set, id);
    if (entry) return entry;
    entry = registry_add_family(set, id);
    entry->family.noun = "buffer";
    entry->family.release = arena_printf(set->arena, strchr(function, '%') ? "%s" : "%s(%%)", function);
    entry->is_like_any = true;
    return entry;
}

static Effect *add_effect(Model *model, Effect *effects, EffectKind kind, ModelPlace place) {
    Effect *effect = &effects[model->effect_count++];
    *effect = (Effect){
        .kind = kind, .place = place, .source = place_of(MODEL_NOWHERE), .slot_argument = MODEL_NOWHERE};
    return effect;
}

// On a function the result is the buffer, or null. On a parameter the buffer is stored through it, and the
// result is a status.
static void add_acquisition(ModelSet *set, Model *model, Effect *effects, const char *release,
                            int parameter) {
    bool is_result = parameter == MODEL_RESULT;
    Effect *effect = add_effect(model, effects, EFFECT_ACQUIRE,
                                is_result ? place_of(parameter) : place_pointee(parameter));
    effect->families = registry_only(set, family_released_by(set, release));
    effect->family_count = 1;
    effect->only_on_success = true;
    if (model->result != RESULT_POINTER) model->result = is_result ? RESULT_POINTER : RESULT_STATUS;
}

// Returns false if the annotation is not gpulint's.
static bool add_annotation(ModelSet *set, Model *model, Effect *effects, const char *text, int parameter) {
    if (g_str_has_prefix(text, returns_owned))
        add_acquisition(set, model, effects, text + strlen(returns_owned), parameter);
    else if (parameter != MODEL_RESULT && strcmp(text, "gpulint.releases") == 0)
        registry_add_release(set, add_effect(model, effects, EFFECT_RELEASE, place_of(parameter)));
    else if (parameter != MODEL_RESULT && strcmp(text, "gpulint.takes") == 0)
        add_effect(model, effects, EFFECT_TAKE, place_of(parameter));
    else
        return strcmp(text, "gpulint.borrows") == 0;
    return true;
}

// Each declaration of a function repeats its annotations.
static bool is_repeat(const char *const *texts, const int *parameters, uint32_t index) {
    for (uint32_t i = 0; i < index; i++)
        if (parameters[i] == parameters[index] && strcmp(texts[i], texts[index]) == 0) return true;
    return false;
}

const Model *model_set_annotated(ModelSet *set, const char *name, const char *const *texts,
                                 const int *parameters, uint32_t count) {
    if (!count) return NULL;
    Effect *effects = ARENA_ARRAY(set->arena, Effect, count);
    Model model = {.status = place_of(MODEL_NOWHERE), .uses_end = true, .effects = effects};
    bool is_annotated = false;
    for (uint32_t i = 0; i < count; i++)
        if (!is_repeat(texts, parameters, i) && add_annotation(set, &model, effects, texts[i], parameters[i]))
            is_annotated = true;
    if (!is_annotated) return NULL;
    if (model.effect_count) registry_link(set);
    model.name = arena_strdup(set->arena, name);
    return arena_copy(set->arena, &model, sizeof model);
}
