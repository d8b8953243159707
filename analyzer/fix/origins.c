// A struct comes into being as a local variable, as a raw allocation or in a constructor. From each such
// origin, every path must zero the struct or set the field before it returns or reaches the release.
// An object is known by the variable that leads to it.
#include "fix/origins.h"

#include "engine/ownership/owners.h"
#include "fix/places.h"
#include "fix/stores.h"

enum { MAX_WRAPPERS = 4 };

// What a call does to a struct whose field is unset. Zero is kept for "not worked out yet".
typedef enum { CALL_LEAVES_UNSET = 1, CALL_SETS, CALL_READS } CallEffect;

typedef struct {
    Slot slot;
    const Function *reader;
    const IrInstruction *before;
    GHashTable *records; // the field's struct, and those that hold it by value
    GHashTable *effects; // from a parameter's IrVariable to its CallEffect
} Search;

// One object in one function.
typedef struct {
    Search *search;
    IrId variable; // that leads to it; IR_NONE stands for any object of the type
} Object;

static IrId root_variable(const Function *function, IrId id) {
    if (id == IR_NONE) return IR_NONE;
    const IrExpr *expr = expr_at(function, id);
    while (expr->kind >= IR_FIELD && expr->kind <= IR_LOAD) expr = expr_at(function, expr->left);
    return expr->kind == IR_VARIABLE ? expr->left : IR_NONE;
}

static bool leads_from(const Object *object, const Function *function, IrId id) {
    return object->variable == IR_NONE || root_variable(function, id) == object->variable;
}

static bool concerns(const Search *search, const Function *function, IrId id) {
    return id != IR_NONE && g_hash_table_contains(search->records, record_at(function, id));
}

static bool is_object(const Object *object, const Function *function, IrId id) {
    return concerns(object->search, function, id) && leads_from(object, function, id);
}

static bool sets_whole(const Object *object, const Function *function, const IrInstruction *at) {
    if (at->kind == IR_ASSIGN)
        return expr_at(function, at->value)->shape == IR_AGGREGATE && is_object(object, function, at->target);
    if (at->kind != IR_CALL) return false;
    if (at->result_shape == IR_AGGREGATE && is_object(object, function, at->target)) return true;
    const Model *model = call_model(function, at);
    return (model_has_effect(model, EFFECT_FILL) || model_has_effect(model, EFFECT_COPY)) &&
           at->argument_count && is_object(object, function, argument_at(function, at, 0));
}

static bool names_the_field(const Object *object, const Function *function, const IrInstruction *at) {
    for (IrId i = 0; at->kind <= IR_CALL && i <= at->argument_count; i++) {
        IrId place = i < at->argument_count ? argument_at(function, at, i) : at->target;
        if (slot_is_at(&object->search->slot, function, place) && leads_from(object, function, place))
            return true;
    }
    return false;
}

static CallEffect effect_of(Search *search, const Function *function, IrId parameter);

// Any object of the type may be an alias of this one, so it may be read, but only this one is surely set.
static CallEffect effect_of_call(const Object *object, const Function *caller, const IrInstruction *call) {
    const Function *callee = called_function(caller, call);
    CallEffect result = CALL_LEAVES_UNSET;
    for (IrId i = 0; callee && i < MIN(call->argument_count, callee->ir->parameter_count); i++) {
        IrId argument = argument_at(caller, call, i);
        if (!concerns(object->search, caller, argument)) continue;
        CallEffect effect = effect_of(object->search, callee, IR_FIRST_PARAMETER + i);
        bool is_copy = callee->ir->variables[IR_FIRST_PARAMETER + i].shape == IR_AGGREGATE;
        if (effect == CALL_READS || (!is_copy && leads_from(object, caller, argument)))
            result = MAX(result, effect);
    }
    return result;
}

static PathStep step_while_unset(const Function *function, const IrInstruction *at, void *context) {
    const Object *object = context;
    if (at == object->search->before) return PATH_ARRIVES;
    if (sets_whole(object, function, at)) return PATH_ENDS;
    CallEffect effect = effect_of_call(object, function, at);
    if (effect != CALL_LEAVES_UNSET) return effect == CALL_SETS ? PATH_ENDS : PATH_ARRIVES;
    return names_the_field(object, function, at) ? step_for_store(&object->search->slot, function, at)
                                                 : PATH_GOES_ON;
}

// `return NULL` hands no object back.
static bool may_hand_back(const Function *function, const IrBlock *block, G_GNUC_UNUSED void *context) {
    const IrInstruction *first = function->ir->instructions + block->first_instruction;
    Slot result = {.function = function, .variable = IR_RESULT};
    for (const IrInstruction *at = first; at < first + block->instruction_count; at++)
        if (function->ir->variables[IR_RESULT].shape == IR_POINTER &&
            store_by(&result, function, at) == STORE_NULL)
            return false;
    return true;
}

static bool stays_unset(Object object, const Function *function, const IrInstruction *first) {
    return path_exists(function, first, &(PathQuery){step_while_unset, may_hand_back, &object});
}

static CallEffect effect_of(Search *search, const Function *function, IrId parameter) {
    if (function == search->reader && !search->before) return CALL_READS;
    IrVariable *key = &function->ir->variables[parameter];
    CallEffect effect = GPOINTER_TO_INT(g_hash_table_lookup(search->effects, key));
    if (effect) return effect;
    g_hash_table_insert(search->effects, key, GINT_TO_POINTER(CALL_LEAVES_UNSET));
    Object object = {search, parameter};
    if (path_exists(function, NULL, &(PathQuery){step_while_unset, NULL, &object}))
        effect = CALL_READS;
    else
        effect = stays_unset(object, function, NULL) ? CALL_LEAVES_UNSET : CALL_SETS;
    g_hash_table_insert(search->effects, key, GINT_TO_POINTER(effect));
    return effect;
}

// ---- Origins

static bool gives_zeros(const Function *caller, const IrInstruction *call, unsigned depth) {
    if (model_has_effect(call_model(caller, call), EFFECT_FILL)) return true;
    const Function *callee = depth < MAX_WRAPPERS ? called_function(caller, call) : NULL;
    if (!callee) return false;
    EACH_INSTRUCTION(inner, callee) {
        if (gives_zeros(callee, inner, depth + 1)) return true;
    }
    return false;
}

// A function that returns the struct's own type is an origin itself, not a source of raw memory.
static bool is_raw_allocation(const Search *search, const Function *function, const IrInstruction *at) {
    if (at->kind == IR_ASSIGN) {
        IrId source = loaded_place(function, at->value);
        Slot slot;
        return concerns(search, function, at->target) && source != IR_NONE && !record_at(function, source) &&
               slot_of_place(function, source, &slot) && slot.function &&
               stores_in(&slot, function) == STORE_FRESH;
    }
    if (at->kind != IR_CALL) return false;
    if (at->result_shape != IR_POINTER || !concerns(search, function, at->target))
        return model_has_effect(call_model(function, at), EFFECT_ACQUIRE) && at->argument_count &&
               concerns(search, function, argument_at(function, at, 0));
    const Function *callee = called_function(function, at);
    return !(callee && callee->ir->variables[IR_RESULT].record != IR_NONE) && returns_fresh(function, at);
}

static bool may_write(const Function *function, const IrInstruction *at, IrId variable) {
    if (at->kind > IR_CALL) return false;
    for (IrId i = 0; i <= at->argument_count; i++) {
        IrId value = i < at->argument_count ? argument_at(function, at, i) : at->value;
        if (value == IR_NONE) continue;
        if (expr_at(function, value)->kind != IR_LOAD && root_variable(function, value) == variable)
            return true;
    }
    return root_variable(function, at->target) == variable;
}

typedef struct {
    IrId variable;
    GPtrArray *found;
} FirstWrites;

static PathStep step_to_first_write(const Function *function, const IrInstruction *at, void *context) {
    FirstWrites *writes = context;
    if (!may_write(function, at, writes->variable)) return PATH_GOES_ON;
    g_ptr_array_add(writes->found, (void *)at);
    return PATH_ENDS;
}

static bool has_record(const Search *search, const Function *function, IrId variable) {
    IrId record = function->ir->variables[variable].record;
    return record != IR_NONE && g_hash_table_contains(search->records, function->unit->records[record]);
}

// Whether an expression is the variable's struct or its address, rather than one of its other members.
static bool is_whole(const Search *search, const Function *function, IrId id, IrId variable) {
    const IrExpr *expr = expr_at(function, id);
    for (; expr->kind >= IR_FIELD && expr->kind <= IR_LOAD; expr = expr_at(function, expr->left)) {
        const Field *field = expr->kind == IR_FIELD ? function->unit->fields[expr->right] : NULL;
        if (field && (field->shape != IR_AGGREGATE || !g_hash_table_contains(search->records, field->record)))
            return false;
    }
    return expr->kind == IR_VARIABLE && expr->left == variable;
}

// A scratch struct is only used member by member, here and in callees, so the new release never meets it.
static bool is_scratch(const Search *search, const Function *function, IrId variable, unsigned depth) {
    if (function == search->reader || depth > MAX_WRAPPERS) return false;
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_ASSIGN && is_whole(search, function, at->value, variable)) return false;
        for (IrId i = 0; i < at->argument_count; i++) {
            if (!is_whole(search, function, argument_at(function, at, i), variable)) continue;
            const Function *callee = called_function(function, at);
            if (!callee || i >= callee->ir->parameter_count ||
                !is_scratch(search, callee, IR_FIRST_PARAMETER + i, depth + 1))
                return false;
        }
    }
    return true;
}

typedef struct {
    const IrInstruction *first; // NULL for the function's entry
    IrId variable;
    bool is_zeroed;
} Origin;

static Origin origin_at_allocation(const Search *search, const Function *function, const IrInstruction *at) {
    IrId place = concerns(search, function, at->target) ? at->target : argument_at(function, at, 0);
    return (Origin){at, root_variable(function, place), gives_zeros(function, at, 0)};
}

// A local struct begins where each path first writes to it.
static void list_first_writes(const Function *function, IrId variable, GArray *origins) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    path_exists(function, NULL, &(PathQuery){step_to_first_write, NULL, &(FirstWrites){variable, found}});
    for (guint i = 0; i < found->len; i++)
        g_array_append_vals(origins, &(Origin){found->pdata[i], variable, false}, 1);
}

static void list_origins(const Search *search, const Function *function, GArray *origins) {
    const IrFunction *ir = function->ir;
    if (ir->role == IR_CONSTRUCTOR && ir->parameter_count && has_record(search, function, IR_FIRST_PARAMETER))
        g_array_append_vals(origins, &(Origin){.variable = IR_FIRST_PARAMETER}, 1);
    for (IrId i = IR_FIRST_PARAMETER + ir->parameter_count; i < ir->variable_count; i++) {
        bool is_struct = ir->variables[i].shape == IR_AGGREGATE && has_record(search, function, i);
        if (is_struct && !is_scratch(search, function, i, 0)) list_first_writes(function, i, origins);
    }
    EACH_INSTRUCTION(at, function) {
        if (!is_raw_allocation(search, function, at)) continue;
        Origin origin = origin_at_allocation(search, function, at);
        g_array_append_val(origins, origin);
    }
}

static Location location_of(const Function *function, const IrInstruction *at) {
    return ir_location(function->unit->ir, at ? at->span : function->ir->span);
}

static bool fills_a_field(const Search *search, const Function *function) {
    for (const Fill *fill = function->outcome ? function->outcome->fills : NULL; fill; fill = fill->next)
        if (fill->field->owner == search->slot.field->owner) return true;
    return false;
}

// With the struct made out of sight, any function that fills it may be the first to touch it.
static Location find_unsafe_filler(Search *search, const Program *program) {
    EACH_FUNCTION(function, program) {
        bool is_refiller = function == search->reader || (function->outcome && function->outcome->is_resize);
        if (!is_refiller && fills_a_field(search, function) &&
            stays_unset((Object){search, IR_NONE}, function, NULL))
            return location_of(function, NULL);
    }
    return (Location){0};
}

static bool add_enclosing_records(GHashTable *records, const Unit *unit) {
    bool has_grown = false;
    for (IrId i = 0; i < unit->ir->field_count; i++) {
        const Field *field = unit->fields[i];
        if (field->shape == IR_AGGREGATE && field->owner && g_hash_table_contains(records, field->record))
            has_grown |= g_hash_table_add(records, field->owner);
    }
    return has_grown;
}

static GHashTable *records_holding(const Program *program, const Field *field) {
    GHashTable *records = g_hash_table_new(NULL, NULL);
    g_hash_table_add(records, field->owner);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        EACH_FUNCTION(function, program) {
            if (function == program->functions || function->unit != function[-1].unit)
                has_grown |= add_enclosing_records(records, function->unit);
        }
    }
    return records;
}

Location find_unset_origin(const Program *program, const Field *field, const Function *reader,
                           const IrInstruction *before) {
    g_autoptr(GHashTable) records = records_holding(program, field);
    g_autoptr(GHashTable) effects = g_hash_table_new(NULL, NULL);
    Search search = {{.field = field}, reader, before, records, effects};
    bool has_origin = false;
    EACH_FUNCTION(function, program) {
        g_autoptr(GArray) origins = g_array_new(false, false, sizeof(Origin));
        list_origins(&search, function, origins);
        has_origin |= origins->len > 0;
        for (guint i = 0; i < origins->len; i++) {
            Origin origin = g_array_index(origins, Origin, i);
            if (!origin.is_zeroed && stays_unset((Object){&search, origin.variable}, function, origin.first))
                return location_of(function, origin.first);
        }
    }
    return has_origin ? (Location){0} : find_unsafe_filler(&search, program);
}
