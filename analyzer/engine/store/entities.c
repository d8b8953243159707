// The members of the program, of its entities and of the models: all that an analysis may read of them.
#include "engine/store/members.h"

LIST(FunctionList, M(function), M(next));
LIST(TableEntry, M(field), M(function), M(next));
LIST(Place, M(holding), M(container), M(is_length), M(is_link));
LIST(Queueing, M(kind), M(subject), M(other), M(stream), M(handle), M(direction), M(waits), M(is_query));
LIST(Dispatch, M(caller), M(tag), {RAW(values)}, M(value_count), M(next));

LIST(StreamFacts, M(has_ordered_memory), M(origins));

void pass_ModelPlace(Stream *stream, void *item) {
    ModelPlace *it = item;
    MEMBERS(ModelPlace, M(argument), M(is_pointee), M(is_each), M(is_indirect), M(field));
    if (stream->model_places) g_ptr_array_add(stream->model_places, it);
}

void pass_Origin(Stream *stream, void *item) {
    Origin *it = item;
    MEMBERS(Origin, APART(place), M(kind), M(is_spoilt), M(next));
    stream_entity(stream, (void *)&it->place);
}

void pass_Container(Stream *stream, void *item) {
    Container *it = item;
    MEMBERS(Container, M(length), M(global_length), APART(contents), M(node), M(is_owning));
    stream_entity(stream, (void *)&(Field *){&it->contents});
}

// The owner table is an input of its own, with the setters and the dispatches that it pairs by. Only the
// driver asks when a fact was learnt.

static void pass_record(Stream *stream, Record *it) {
    MEMBERS(Record, M(key), M(name), APART(owner), M(is_zero_based), M(is_counted), M(is_assigned),
            M(has_buffers), M(references), M(bare_base), M(is_made), M(is_deleted));
}

static void pass_field(Stream *stream, Field *it) {
    MEMBERS(Field, M(key), M(name), M(owner), M(record), M(shape), M(kind), M(is_number), M(leads_to_reals),
            M(is_array), M(is_named_outside), M(is_given_at_birth), M(is_loan), M(is_contents), M(targets),
            APART(setters), M(model), APART(row), APART(learnt_in), M(place), M(is_count),
            M(counts_references), M(is_zero_based), M(is_out_of_sight), M(lasting_use));
}

static void pass_symbol(Stream *stream, Symbol *it) {
    MEMBERS(Symbol, M(key), M(name), M(home), M(function), M(model), M(targets), M(initial), M(is_constant),
            M(entries), M(is_table), M(is_system), M(is_internal), M(only_throws), M(is_guessed),
            M(never_waits), APART(learnt_in), M(place), M(is_unfollowed), M(is_step), M(borrowed),
            M(only_looked_at), M(lasting_use), M(is_released), M(is_released_by_callback));
}

// Its code, its callees, its results and which functions share its group are inputs of their own.
static void pass_function(Stream *stream, Function *it) {
    MEMBERS(Function, APART(ir), APART(unit), M(name), APART(index), APART(group), M(place_in_group),
            APART(callees), ARRAY(parameter_targets, ir->parameter_count), M(open_parameters),
            APART(dispatches), M(selector), M(cases), M(inspected), M(is_main), M(is_recursive), M(is_pool),
            M(is_relevant), M(acquires), M(releases), M(only_reads), M(is_called), M(is_stored),
            M(is_handed_out), APART(summary), APART(outcome));
}

static void pass_family(Stream *stream, Family *it) {
    MEMBERS(Family, M(id), M(noun), M(release), M(is_memory), M(is_quiet), M(is_counted), M(ends_at_reset),
            M(is_pooled), M(is_duty), M(is_shared), M(is_reused), M(is_inferred), M(stays_listed), M(source));
}

static void pass_effect(Stream *stream, Effect *it) {
    MEMBERS(Effect, M(kind), M(place), M(source), ARRAY(families, family_count), M(family_count),
            {RAW(size_factors)}, M(size_factor_count), M(count), M(or_retains), M(gives), M(only_on_success),
            M(only_into_null), M(unless_is), M(unless_lent), M(is_deleter), M(slot), M(slot_argument),
            M(only_contents));
}

static void pass_model(Stream *stream, Model *it) {
    MEMBERS(Model, M(name), M(library), M(result), M(status), M(compares), M(only_prints), M(uses_end),
            APART(effects), M(effect_count), M(queueing), M(is_per_thread));
    for (const Effect *effect = it->effects; effect < it->effects + it->effect_count; effect++)
        stream_entity(stream, (void *)&effect);
}

void pass_entity_state(Stream *stream, void *entity) {
    void *address = (void *)((const Entity *)entity)->address;
    switch (((const Entity *)entity)->kind) {
    case ENTITY_FUNCTION: pass_function(stream, address); break;
    case ENTITY_SYMBOL: pass_symbol(stream, address); break;
    case ENTITY_RECORD: pass_record(stream, address); break;
    case ENTITY_FIELD: pass_field(stream, address); break;
    case ENTITY_MODEL: pass_model(stream, address); break;
    case ENTITY_EFFECT: pass_effect(stream, address); break;
    case ENTITY_FAMILY: pass_family(stream, address); break;
    }
}

// The order of a set's members is of no account.
static void add_member(void *number, G_GNUC_UNUSED void *value, void *sum) {
    *(uint64_t *)sum += digest_of((const void *)&number, sizeof number).low;
}

static void pass_set(Stream *stream, GHashTable *numbers) {
    uint64_t sum = 0;
    g_hash_table_foreach(numbers, add_member, &sum);
    stream_number(stream, sum);
}

// An analysis comes to functions, units and containers only through what it names.
void pass_program_state(Stream *stream, void *program) {
    Program *it = program;
    MEMBERS(Program, APART(arena), APART(functions), APART(function_count), APART(units), APART(unit_count),
            APART(unmentioned), APART(duty), APART(loan), M(drop), M(drain), APART(containers), M(has_counts),
            M(has_bare_bases), APART(rounds), M(streams), APART(contents_slots), APART(recalled_slots),
            APART(memo));
    Field *own[] = {&it->unmentioned, &it->duty, &it->loan};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) stream_entity(stream, (void *)&own[i]);
    pass_set(stream, it->contents_slots);
    pass_set(stream, it->recalled_slots);
}
