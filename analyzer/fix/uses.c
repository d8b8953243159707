// The models' allow list and the kernels' transient arguments decide, as they do in the analysis.
#include "fix/uses.h"

bool model_only_uses(const Model *model) {
    for (uint32_t i = 0; i < model->effect_count; i++) {
        EffectKind kind = model->effects[i].kind;
        bool inspects = kind == EFFECT_LEND && model->effects[i].source.argument == MODEL_NOWHERE;
        if (kind != EFFECT_COPY && kind != EFFECT_FILL && kind != EFFECT_IGNORE && !inspects) return false;
    }
    return model->uses_end;
}

bool call_ends_use(const Function *caller, const IrInstruction *call, IrId index) {
    if (call->kind == IR_LAUNCH) return caller->ir->arguments[call->first_argument + index].is_transient;
    const Model *model = call_model(caller, call);
    if (!model) return false;
    bool is_subject = false;
    for (const Effect *effect = model->effects; effect < model->effects + model->effect_count; effect++) {
        bool is_place = model_place_index(effect->place, (int)call->argument_count) == (int)index;
        bool is_source = model_place_index(effect->source, (int)call->argument_count) == (int)index;
        if ((effect->kind == EFFECT_LEND && is_source) || (effect->kind == EFFECT_TAKE && is_place))
            return false;
        is_subject |= is_place;
    }
    return is_subject || model->uses_end;
}
