// Reads and writes a call's result, arguments and what those point to.
#include "engine/execute/model_places.h"

#include "engine/execute/operands.h"
#include "engine/state/memory_write.h"
#include "engine/state/value.h"

#include <string.h>

int argument_index(const ModelCall *call, ModelPlace place) {
    return model_place_index(place, (int)call->frame->now.instruction->argument_count);
}

static const Field *field_of_named_struct(const Program *program, const char *owner, const char *name) {
    for (const Unit *unit = program->units; unit < program->units + program->unit_count; unit++)
        for (IrId i = 0; i < unit->ir->field_count; i++) {
            const Field *field = unit->fields[i];
            if (strcmp(field->name, name) == 0 && strcmp(field->owner->name, owner) == 0) return field;
        }
    return &program->unmentioned;
}

// Only a field that the code mentions can matter to it.
static const Field *find_field(const Frame *frame, const Term *address, char *name) {
    char *colons = strstr(name, "::");
    if (colons) {
        *colons = '\0';
        return field_of_named_struct(frame->program, name, colons + 2);
    }
    const Unit *unit = frame->function->unit;
    const Record *record = NULL;
    if (address->kind == TERM_FIELD) record = ((const Field *)address->entity)->record;
    if (address->kind == TERM_LOCAL && frame->function->ir->variables[address->number].record != IR_NONE)
        record = unit->records[frame->function->ir->variables[address->number].record];
    for (IrId i = 0; i < unit->ir->field_count; i++)
        if (strcmp(unit->fields[i]->name, name) == 0 && (!record || unit->fields[i]->owner == record))
            return unit->fields[i];
    return &frame->program->unmentioned;
}

const Value *place_follow_fields(Frame *frame, const Value *address, const char *fields) {
    g_auto(GStrv) names = g_strsplit(fields, ".", -1);
    for (char **name = names; *name && !place_is_unmentioned(frame, address); name++)
        address = value_combine(frame, TERM_FIELD, address, NULL, 0,
                                find_field(frame, address->choices[0].term, *name));
    return address;
}

const Value *place_address(ModelCall *call, ModelPlace place) {
    Frame *frame = call->frame;
    int index = argument_index(call, place);
    const Value *address = index >= 0 ? frame->now.arguments[index] : NULL;
    if (place.argument == MODEL_RESULT) address = frame->now.target;
    if (!address || !(place.is_pointee || place.is_each || place.field)) return NULL;
    if (place.field) address = place_follow_fields(frame, address, place.field);
    if (!place.is_indirect) return address;
    return place_is_unmentioned(frame, address) ? value_constant(frame, 0)
                                                : memory_load_value(frame, address);
}

const Value *place_value(ModelCall *call, ModelPlace place) {
    const Value *address = place_address(call, place);
    if (address) return memory_load_value(call->frame, address);
    int index = argument_index(call, place);
    if (index >= 0) return call->frame->now.arguments[index];
    return place.argument == MODEL_RESULT && call->result ? call->result : value_constant(call->frame, 0);
}

void place_set(ModelCall *call, ModelPlace place, const Value *value, Guard guard) {
    Frame *frame = call->frame;
    if (place.argument == MODEL_RESULT && place.field && !call->is_result_stored) {
        call_return(frame, term_unary(&frame->terms, TERM_CONTENTS, frame_fresh(frame, 0)));
        call->is_result_stored = true;
    }
    const Value *address = place_address(call, place);
    if (address && place.argument != MODEL_RESULT) {
        memory_assign(frame, address, value, unless(frame, guard, value_is_zero(frame, address)));
        return;
    }
    ValueBuilder builder;
    value_start(&builder);
    value_add_all(frame, &builder, guard, value);
    value_add(frame, &builder, guard_not(frame->guards, guard), term_constant(&frame->terms, 0));
    const Value *or_null = value_finish(frame, &builder);
    if (address)
        memory_assign(frame, address, or_null, GUARD_ALWAYS);
    else if (place.argument == MODEL_RESULT)
        call->result = or_null;
}
