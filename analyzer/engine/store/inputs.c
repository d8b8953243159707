// Each digest is worked out when it is first needed, and kept until the facts change.
#include "engine/store/inputs.h"

#include "engine/ownership/variants.h"
#include "engine/store/members.h"

#include <string.h>

// What was written of an item.
typedef struct {
    Digest digest;
    const Entity **names;
    uint32_t name_count;
    bool is_known, is_whole;
} Form;

typedef struct {
    Digest digest;
    uint32_t epoch; // in which it was worked out
    bool is_whole;
} Known;

typedef struct {
    Form own, heading, code;
    uint32_t own_epoch;
    Known state, outline, body, results;
    uint32_t walk, call_walk; // the latest that came to it
} Notes;

typedef struct {
    Form form;
    Known view;
} SummaryNotes;

typedef struct {
    Known known;
    GPtrArray *fields; // of Entity: those that a model may name
} UnitNotes;

struct Inputs {
    const Program *program;
    const Directory *directory;
    Arena *arena;
    Stream *stream;
    Notes *notes; // by entity; NULL until needed
    UnitNotes *units;
    GHashTable *summaries; // from a Summary to its SummaryNotes
    GPtrArray *pending, *qualified_fields;
    Known whole, table;
    uint32_t epoch, walk;
};

Inputs *inputs_new(const Program *program, const Directory *directory, Labels *labels) {
    Arena *arena = arena_new();
    Inputs *inputs = ARENA_NEW(arena, Inputs);
    *inputs = (Inputs){.program = program,
                       .directory = directory,
                       .arena = arena,
                       .stream = stream_new(directory, labels),
                       .summaries = g_hash_table_new(NULL, NULL),
                       .pending = g_ptr_array_new(),
                       .qualified_fields = g_ptr_array_new(),
                       .epoch = 1};
    return inputs;
}

void inputs_free(Inputs *inputs) {
    for (uint32_t i = 0; inputs->units && i < inputs->program->unit_count; i++)
        g_ptr_array_unref(inputs->units[i].fields);
    stream_free(inputs->stream);
    g_hash_table_unref(inputs->summaries);
    g_ptr_array_unref(inputs->pending);
    g_ptr_array_unref(inputs->qualified_fields);
    arena_free(inputs->arena);
}

void inputs_refresh(Inputs *inputs) { inputs->epoch++; }

static void write_form(Inputs *inputs, Form *form, Pass *pass, const void *item) {
    bool is_whole = stream_write(inputs->stream, pass, item);
    const GPtrArray *names = inputs->stream->entities;
    Digest digest = stream_digest(inputs->stream);
    if (form->is_known && digest_equal(digest, form->digest)) return;
    *form = (Form){
        digest,
        (const Entity **)arena_copy(inputs->arena, (const void *)names->pdata, names->len * sizeof(Entity *)),
        names->len, true, is_whole};
}

// Returns false, and starts it afresh, unless it is up to date.
static bool is_current(const Inputs *inputs, Known *known) {
    if (known->epoch == inputs->epoch) return true;
    *known = (Known){.epoch = inputs->epoch, .is_whole = true};
    return false;
}

static void add(Known *known, const Known *part) {
    digest_add(&known->digest, part->digest);
    known->is_whole &= part->is_whole;
}

static void add_form(Known *known, const Form *form) {
    add(known, &(Known){form->digest, 0, form->is_whole});
}

static const Entity *entity_of(const Inputs *inputs, const void *address) {
    return directory_of(inputs->directory, address);
}

// ---- Entities

static const Form *own_form(Inputs *inputs, const Entity *entity) {
    Notes *notes = &inputs->notes[entity->index];
    bool may_change = entity->kind < ENTITY_MODEL && notes->own_epoch != inputs->epoch;
    if (may_change || !notes->own.is_known) write_form(inputs, &notes->own, pass_entity_state, entity);
    notes->own_epoch = inputs->epoch;
    return &notes->own;
}

static void visit_later(Inputs *inputs, const Entity *entity) {
    if (inputs->notes[entity->index].walk == inputs->walk) return;
    inputs->notes[entity->index].walk = inputs->walk;
    g_ptr_array_add(inputs->pending, (void *)entity);
}

// The entity and all that it leads to. Of a function that a field or a parameter may hold, only the key
// counts here: to call it is to have it as a callee.
static const Known *state_of(Inputs *inputs, const Entity *entity) {
    Known *state = &inputs->notes[entity->index].state;
    if (is_current(inputs, state)) return state;
    state->digest = entity->key;
    inputs->walk++;
    g_ptr_array_set_size(inputs->pending, 0);
    visit_later(inputs, entity);
    for (guint i = 0; i < inputs->pending->len; i++) {
        const Entity *next = inputs->pending->pdata[i];
        const Form *form = own_form(inputs, next);
        add_form(state, form);
        for (uint32_t k = 0; k < form->name_count && next->kind != ENTITY_FUNCTION; k++)
            if (form->names[k]->kind != ENTITY_FUNCTION || next->kind == ENTITY_SYMBOL)
                visit_later(inputs, form->names[k]);
    }
    return state;
}

static const Form *form_of(Inputs *inputs, Form *form, Pass *pass, const Entity *function) {
    if (!form->is_known) write_form(inputs, form, pass, function->address);
    return form;
}

// A function as others see it.
static const Known *outline_of(Inputs *inputs, const Entity *function) {
    Notes *notes = &inputs->notes[function->index];
    if (is_current(inputs, &notes->outline)) return &notes->outline;
    const Form *heading = form_of(inputs, &notes->heading, pass_heading, function);
    add(&notes->outline, state_of(inputs, function));
    add_form(&notes->outline, heading);
    for (uint32_t i = 0; i < heading->name_count; i++)
        if (heading->names[i]->kind == ENTITY_RECORD)
            add(&notes->outline, state_of(inputs, heading->names[i]));
    return &notes->outline;
}

// A function with its code, and the state of what that names. The only functions that code names are those in
// whose stretches it stands, and their code gives its places their labels.
static const Known *body_of(Inputs *inputs, const Entity *function) {
    Notes *notes = &inputs->notes[function->index];
    if (is_current(inputs, &notes->body)) return &notes->body;
    const Form *code = form_of(inputs, &notes->code, pass_code, function);
    add(&notes->body, state_of(inputs, function));
    add_form(&notes->body, code);
    for (uint32_t i = 0; i < code->name_count; i++) {
        const Entity *name = code->names[i];
        if (name->kind == ENTITY_FUNCTION)
            add_form(&notes->body, form_of(inputs, &inputs->notes[name->index].code, pass_code, name));
        else
            add(&notes->body, state_of(inputs, name));
    }
    return &notes->body;
}

static void add_with_names(Inputs *inputs, Known *known, const Form *form) {
    add_form(known, form);
    for (uint32_t i = 0; i < form->name_count; i++) {
        const Entity *name = form->names[i];
        add(known, name->kind == ENTITY_FUNCTION ? outline_of(inputs, name) : state_of(inputs, name));
    }
}

// ---- Summaries

static SummaryNotes *notes_on(Inputs *inputs, const Summary *summary) {
    SummaryNotes *notes = g_hash_table_lookup(inputs->summaries, summary);
    if (notes) return notes;
    notes = ARENA_NEW(inputs->arena, SummaryNotes);
    write_form(inputs, &notes->form, pass_Summary, summary);
    g_hash_table_insert(inputs->summaries, (void *)summary, notes);
    return notes;
}

bool inputs_same_summary(Inputs *inputs, const Summary *a, const Summary *b) {
    if (!a || !b) return a == b;
    const Form *first = &notes_on(inputs, a)->form, *second = &notes_on(inputs, b)->form;
    return first->is_whole && second->is_whole && digest_equal(first->digest, second->digest);
}

static void add_summary(Inputs *inputs, Known *known, const Summary *summary) {
    digest_add_number(&known->digest, summary != NULL);
    if (!summary) return;
    SummaryNotes *notes = notes_on(inputs, summary);
    if (!is_current(inputs, &notes->view)) add_with_names(inputs, &notes->view, &notes->form);
    add(known, &notes->view);
}

// ---- The program and its units

static void note_field_names(GHashTable *names, const ModelPlace *place) {
    if (!place || !place->field) return;
    g_auto(GStrv) parts = g_strsplit(place->field, ".", -1);
    for (char **part = parts; *part; part++) g_hash_table_add(names, g_strdup(*part));
}

// As `name` or `Struct::name`.
static GHashTable *field_names_in_models(const Inputs *inputs) {
    const Directory *directory = inputs->directory;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Stream) stream = stream_new(directory, inputs->stream->labels);
    g_autoptr(GPtrArray) places = stream->model_places = g_ptr_array_new();
    for (uint32_t i = 0; i < directory_count(directory); i++)
        if (directory_at(directory, i)->kind >= ENTITY_MODEL)
            stream_write(stream, pass_entity_state, directory_at(directory, i));
    for (guint i = 0; i < places->len; i++) note_field_names(names, places->pdata[i]);
    return names;
}

// A model finds a field by its name, so even one that the function's code does not mention.
static void find_modelled_fields(Inputs *inputs) {
    g_autoptr(GHashTable) names = field_names_in_models(inputs);
    g_autoptr(GString) qualified = g_string_new(NULL);
    const Program *program = inputs->program;
    inputs->units = ARENA_ARRAY(inputs->arena, UnitNotes, program->unit_count);
    for (uint32_t i = 0; i < program->unit_count; i++) {
        inputs->units[i].fields = g_ptr_array_new();
        for (IrId k = 0; g_hash_table_size(names) && k < program->units[i].ir->field_count; k++) {
            const Field *field = program->units[i].fields[k];
            g_string_append(g_string_append(g_string_assign(qualified, field->owner->name), "::"),
                            field->name);
            void *entity = (void *)entity_of(inputs, field);
            if (g_hash_table_contains(names, field->name)) g_ptr_array_add(inputs->units[i].fields, entity);
            if (g_hash_table_contains(names, qualified->str) &&
                !g_ptr_array_find(inputs->qualified_fields, entity, NULL))
                g_ptr_array_add(inputs->qualified_fields, entity);
        }
    }
}

static void add_states(Inputs *inputs, Known *known, const GPtrArray *entities) {
    for (guint i = 0; i < entities->len; i++) add(known, state_of(inputs, entities->pdata[i]));
}

static const Known *whole_of(Inputs *inputs) {
    if (is_current(inputs, &inputs->whole)) return &inputs->whole;
    Form form = {0};
    write_form(inputs, &form, pass_program_state, inputs->program);
    add_with_names(inputs, &inputs->whole, &form);
    add_states(inputs, &inputs->whole, inputs->qualified_fields);
    return &inputs->whole;
}

static const Known *unit_of(Inputs *inputs, const Function *function) {
    const Program *program = inputs->program;
    ptrdiff_t index = function->unit - program->units;
    Known *known = &inputs->units[index].known;
    if (is_current(inputs, known)) return known;
    add(known, whole_of(inputs));
    digest_add_number(&known->digest, function->unit->has_per_thread_stream);
    add_states(inputs, known, inputs->units[index].fields);
    return known;
}

// ---- A function

static void prepare(Inputs *inputs) {
    if (inputs->notes) return;
    inputs->notes = ARENA_ARRAY(inputs->arena, Notes, directory_count(inputs->directory));
    find_modelled_fields(inputs);
}

static void add_once(Inputs *inputs, GPtrArray *functions, const Function *function, uint32_t walk) {
    const Entity *entity = function ? entity_of(inputs, function) : NULL;
    if (!entity || inputs->notes[entity->index].call_walk == walk) return;
    inputs->notes[entity->index].call_walk = walk;
    g_ptr_array_add(functions, (void *)entity);
}

static bool calls_indirectly(const Function *function) {
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_CALL && function->ir->exprs[at->value].kind != IR_FUNCTION) return true;
    }
    return false;
}

// A summary may hand its caller a further function to call.
bool inputs_add_function(Inputs *inputs, const Function *function, Digest *digest) {
    prepare(inputs);
    Known known = {*digest, 0, true};
    add(&known, unit_of(inputs, function));
    add(&known, body_of(inputs, entity_of(inputs, function)));
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    uint32_t walk = ++inputs->walk;
    for (const FunctionList *edge = function->callees; edge; edge = edge->next)
        add_once(inputs, callees, edge->function, walk);
    bool takes_more = calls_indirectly(function);
    for (guint i = 0; i < callees->len; i++) {
        const Function *callee = ((const Entity *)callees->pdata[i])->address;
        add(&known, outline_of(inputs, callees->pdata[i]));
        digest_add_number(&known.digest, callee->group == function->group);
        add_summary(inputs, &known, callee->summary);
        const Form *form =
            callee->summary && takes_more ? &notes_on(inputs, callee->summary)->form : &(Form){0};
        for (uint32_t k = 0; k < form->name_count; k++)
            if (form->names[k]->kind == ENTITY_SYMBOL)
                add_once(inputs, callees, ((const Symbol *)form->names[k]->address)->function, walk);
    }
    *digest = known.digest;
    return known.is_whole;
}

// ---- The owner table

// All but what is only for the report.
static void pass_record(Stream *stream, void *outcome) {
    Outcome record = *(Outcome *)outcome;
    record.incidents = NULL;
    record.refills = NULL;
    record.sightings = NULL;
    record.observations = NULL;
    record.sites = NULL;
    record.calls = NULL;
    record.calling_loop = (Location){0};
    pass_Outcome(stream, &record);
}

static const Known *results_of(Inputs *inputs, const Entity *entity) {
    Known *known = &inputs->notes[entity->index].results;
    if (is_current(inputs, known)) return known;
    const Function *function = entity->address;
    const Outcome *outcome = function->outcome;
    add(known, outline_of(inputs, entity));
    Form form = {0};
    write_form(inputs, &form, pass_pointer_to_Dispatch, (const void *)&function->dispatches);
    add_with_names(inputs, known, &form);
    if (!outcome) return known;
    if (outcome->releases || outcome->freed || outcome->dropped)
        add_summary(inputs, known, function->summary);
    write_form(inputs, &form, pass_record, outcome);
    add_with_names(inputs, known, &form);
    return known;
}

static void pass_table(Stream *stream, G_GNUC_UNUSED void *nothing) {
    for (uint32_t i = 0; i < directory_count(stream->directory); i++) {
        const Entity *entity = directory_at(stream->directory, i);
        Row *row = entity->kind == ENTITY_FIELD ? ((const Field *)entity->address)->row : NULL;
        Owner *owner = entity->kind == ENTITY_RECORD ? ((const Record *)entity->address)->owner : NULL;
        if (row || owner) stream_entity(stream, (void *)&entity->address);
        if (row) pass_Row(stream, row);
        if (owner) pass_Owner(stream, owner);
    }
}

// Units are rivals if they define one function differently. Namesakes are neighbours in the program's order.
static void pass_rivals(Stream *stream, void *program) {
    const Function *before = NULL;
    EACH_FUNCTION(function, (const Program *)program) {
        const Symbol *symbol = function_symbol(function);
        if (!symbol || symbol->is_internal) continue;
        const Function *pair[] = {before, function};
        for (size_t i = 0; i < 2 && before && g_str_equal(function_symbol(before)->key, symbol->key); i++) {
            Location where = ir_location(pair[i]->unit->ir, pair[i]->ir->span);
            stream_entity(stream, (void *)&pair[i]);
            stream_location(stream, &where);
        }
        before = function;
    }
}

// Pairing a release with an object goes on to its function's callers, and to the code that sets their tags.
static const Known *table_of(Inputs *inputs) {
    Known *table = &inputs->table;
    if (is_current(inputs, table)) return table;
    table->is_whole = stream_write(inputs->stream, pass_rivals, inputs->program);
    table->digest = stream_digest(inputs->stream);
    Form form = {0};
    write_form(inputs, &form, pass_table, NULL);
    add_with_names(inputs, table, &form);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GHashTable) tags = g_hash_table_new(NULL, NULL);
    uint32_t walk = ++inputs->walk;
    for (uint32_t i = 0; i < form.name_count; i++)
        if (form.names[i]->kind == ENTITY_FUNCTION) add_once(inputs, functions, form.names[i]->address, walk);
    for (guint i = 0; i < functions->len; i++) {
        add(table, results_of(inputs, functions->pdata[i]));
        const Function *function = ((const Entity *)functions->pdata[i])->address;
        for (const Dispatch *call = function->dispatches; call; call = call->next) {
            add_once(inputs, functions, call->caller, walk);
            if (!call->tag || !g_hash_table_add(tags, (void *)call->tag)) continue;
            for (const FunctionList *setter = call->tag->setters; setter; setter = setter->next) {
                add_once(inputs, functions, setter->function, walk);
                if (!function_makes_variant(setter->function))
                    add(table, body_of(inputs, entity_of(inputs, setter->function)));
            }
        }
    }
    return table;
}

bool inputs_add_table(Inputs *inputs, const Function *function, Digest *digest) {
    prepare(inputs);
    Known known = {*digest, 0, true};
    add(&known, table_of(inputs));
    add(&known, results_of(inputs, entity_of(inputs, function)));
    *digest = known.digest;
    return known.is_whole;
}
