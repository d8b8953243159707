// One set of `pass_` functions both writes and reads, so the two directions cannot drift apart. Writing
// stores nothing: a `pass_` function changes what it is given only when it reads.
#include "engine/summary/serial.h"

#include <string.h>

typedef struct {
    GByteArray *out; // NULL when reading
    const uint8_t *next, *end;
    const Directory *directory;
    Arena *arena;
    GPtrArray *steps;    // those passed so far
    GHashTable *numbers; // of the steps written so far, from 1
    bool failed;
} Stream;

static void pass_bytes(Stream *s, void *bytes, size_t length) {
    if (s->out) {
        g_byte_array_append(s->out, bytes, (guint)length);
        return;
    }
    s->failed |= length > (size_t)(s->end - s->next);
    if (s->failed) return;
    memcpy(bytes, s->next, length);
    s->next += length;
}

#define PASS(s, scalar) pass_bytes(s, (void *)&(scalar), sizeof(scalar))

// Returns the items to pass, which are new when reading.
static void *pass_array(Stream *s, const void *items, uint32_t *count, size_t size) {
    PASS(s, *count);
    if (s->out) return *(void *const *)items;
    s->failed |= *count > (size_t)(s->end - s->next);
    if (s->failed) *count = 0;
    return *(void **)items = *count ? arena_alloc(s->arena, *count * size) : NULL;
}

// For a pointer to one item, or NULL.
static void *pass_optional(Stream *s, const void *item, size_t size) {
    uint32_t count = *(void *const *)item != NULL;
    return pass_array(s, item, &count, size);
}

static void pass_text(Stream *s, const char **text) {
    uint32_t size = *text ? (uint32_t)strlen(*text) + 1 : 0;
    void *bytes = pass_array(s, (const void *)text, &size, 1);
    if (size) pass_bytes(s, bytes, size);
}

static void pass_entity(Stream *s, KeyKind kind, const void *pointer) {
    const void **entity = (const void **)pointer;
    Digest key = key_of(kind, *entity);
    PASS(s, key);
    if (s->out || digest_equal(key, (Digest){0})) return;
    *entity = directory_find(s->directory, key);
    s->failed |= !*entity;
}

static void pass_location(Stream *s, Location *where) {
    pass_text(s, &where->path);
    PASS(s, where->line);
    PASS(s, where->column);
    PASS(s, where->end_line);
    PASS(s, where->end_column);
}

// One that stands for a branch's condition is not among its function's, and is passed whole.
static void pass_instruction(Stream *s, const Function *function, const IrInstruction **instruction) {
    if (s->failed) return;
    const IrFunction *ir = function->ir;
    uintptr_t offset = (uintptr_t)*instruction - (uintptr_t)ir->instructions;
    IrId index = offset < ir->instruction_count * sizeof(IrInstruction)
                     ? (IrId)(offset / sizeof(IrInstruction))
                     : IR_NONE;
    PASS(s, index);
    if (index != IR_NONE) {
        s->failed |= index >= ir->instruction_count;
        if (!s->out && !s->failed) *instruction = &ir->instructions[index];
        return;
    }
    IrInstruction condition = s->out ? **instruction : (IrInstruction){.kind = IR_ASSIGN, .target = IR_NONE};
    PASS(s, condition.value);
    PASS(s, condition.span);
    if (!s->out) *instruction = arena_copy(s->arena, &condition, sizeof condition);
}

// Each step is passed once, and then by its number: buffers that share a step are one buffer of the source.
static void pass_step(Stream *s, const Step **step) {
    uint32_t known = s->steps->len, number = 0;
    Step *written = s->out ? (Step *)*step : NULL;
    if (written) number = GPOINTER_TO_UINT(g_hash_table_lookup(s->numbers, written));
    if (written && !number) number = known + 1;
    PASS(s, number);
    if (number <= known) {
        if (!s->out && number) *step = s->steps->pdata[number - 1];
        return;
    }
    Step *fresh = written ? written : ARENA_NEW(s->arena, Step);
    g_ptr_array_add(s->steps, fresh);
    if (written)
        g_hash_table_insert(s->numbers, fresh, GUINT_TO_POINTER(number));
    else
        *step = fresh;
    pass_entity(s, KEY_FUNCTION, (const void *)&fresh->function);
    pass_instruction(s, fresh->function, &fresh->instruction);
    pass_step(s, &fresh->inner);
}

static void pass_fields(Stream *s, const FieldList **list) {
    for (FieldList *item; (item = pass_optional(s, (const void *)list, sizeof *item)); list = &item->next)
        pass_entity(s, KEY_FIELD, (const void *)&item->field);
}

static void pass_accumulation(Stream *s, Accumulation *accumulation) {
    if (!accumulation) return;
    pass_step(s, &accumulation->step);
    pass_text(s, &accumulation->name);
    pass_location(s, &accumulation->loop);
    pass_fields(s, &accumulation->links);
    PASS(s, accumulation->has_bare_link);
    PASS(s, accumulation->has_new_slot);
}

static void pass_cycle(Stream *s, Cycle *cycle) {
    if (!cycle) return;
    pass_text(s, &cycle->chain);
    pass_fields(s, &cycle->fields);
}

static void pass_lineage(Stream *s, Lineage *lineage) {
    if (!lineage) return;
    pass_entity(s, KEY_FAMILY, (const void *)&lineage->family);
    pass_accumulation(s, pass_optional(s, (const void *)&lineage->accumulation, sizeof(Accumulation)));
    pass_fields(s, &lineage->claimed);
    pass_entity(s, KEY_RECORD, (const void *)&lineage->type);
    pass_text(s, &lineage->keeps);
    pass_text(s, &lineage->retained);
    pass_location(s, &lineage->size_at);
    pass_step(s, &lineage->lasting_use);
    pass_step(s, &lineage->lent_at);
    PASS(s, lineage->is_unreferenced);
    PASS(s, lineage->is_enclosed);
    pass_cycle(s, pass_optional(s, (const void *)&lineage->cycle, sizeof(Cycle)));
    PASS(s, lineage->is_reported);
    PASS(s, lineage->may_be_refused);
    PASS(s, lineage->is_outlived);
}

static void pass_cause(Stream *s, Cause *cause) {
    PASS(s, cause->reason);
    PASS(s, cause->is_loan);
    pass_entity(s, KEY_SYMBOL, (const void *)&cause->callee);
}

static void pass_object(Stream *s, SavedObject *object) {
    if (!object) return;
    pass_lineage(s, &object->lineage);
    pass_step(s, &object->acquired_at);
    pass_step(s, &object->released_at);
    pass_entity(s, KEY_EFFECT, (const void *)&object->release);
    PASS(s, object->acquired);
    PASS(s, object->released);
    PASS(s, object->gone);
    PASS(s, object->kept);
    PASS(s, object->handed);
    PASS(s, object->shared);
    pass_cause(s, &object->cause);
    PASS(s, object->size);
    PASS(s, object->copy_of);
    PASS(s, object->is_gpu_copy);
}

static void pass_term(Stream *s, SavedTerm *term) {
    PASS(s, term->kind);
    PASS(s, term->flags);
    PASS(s, term->cause);
    PASS(s, term->left);
    PASS(s, term->right);
    PASS(s, term->number);
    PASS(s, term->possible);
    const void *entity = (const void *)&term->entity;
    if (term->kind == TERM_OBJECT) pass_object(s, pass_optional(s, entity, sizeof(SavedObject)));
    if (term->kind == TERM_FUNCTION || term->kind == TERM_GLOBAL) pass_entity(s, KEY_SYMBOL, entity);
    if (term->kind == TERM_FIELD || term->kind == TERM_CONTAINER) pass_entity(s, KEY_FIELD, entity);
    if (term->kind == TERM_OPERATION) pass_entity(s, KEY_MODEL, entity);
}

static void pass_guard(Stream *s, GuardNode *node) {
    PASS(s, node->symbol);
    PASS(s, node->bound);
    PASS(s, node->low);
    PASS(s, node->high);
}

static void pass_effect(Stream *s, SavedEffect *effect) {
    PASS(s, effect->kind);
    PASS(s, effect->is_gpu_copy);
    PASS(s, effect->is_work);
    PASS(s, effect->is_logged);
    pass_cause(s, &effect->cause);
    PASS(s, effect->subject);
    PASS(s, effect->source);
    PASS(s, effect->guard);
    pass_entity(s, KEY_EFFECT, (const void *)&effect->effect);
    pass_step(s, &effect->step);
    pass_text(s, &effect->chain);
    pass_lineage(s, pass_optional(s, (const void *)&effect->lineage, sizeof(Lineage)));
}

static void pass_write(Stream *s, SavedWrite *write) {
    PASS(s, write->address);
    PASS(s, write->first_choice);
    PASS(s, write->choice_count);
    pass_step(s, &write->step);
    pass_entity(s, KEY_FIELD, (const void *)&write->named);
    PASS(s, write->is_scribble);
    PASS(s, write->is_computed);
    PASS(s, write->is_settled);
    PASS(s, write->is_result);
}

static void pass_choice(Stream *s, SavedChoice *choice) {
    PASS(s, choice->guard);
    PASS(s, choice->term);
}

static void pass_latent(Stream *s, SavedLatent *latent) {
    PASS(s, latent->kind);
    PASS(s, latent->is_relayed);
    pass_entity(s, KEY_FUNCTION, (const void *)&latent->id.function);
    pass_instruction(s, latent->id.function, &latent->id.instruction);
    pass_entity(s, KEY_FIELD, (const void *)&latent->id.field);
    PASS(s, latent->guard);
    PASS(s, latent->subject);
    PASS(s, latent->size);
}

static void pass_apart(Stream *s, SavedApart *apart) {
    PASS(s, apart->written);
    PASS(s, apart->read);
}

static void pass_buffer(Stream *s, Buffer *buffer) {
    pass_text(s, &buffer->name);
    pass_entity(s, KEY_FAMILY, (const void *)&buffer->family);
    pass_entity(s, KEY_RECORD, (const void *)&buffer->type);
    pass_text(s, &buffer->keeps);
    PASS(s, buffer->bytes);
    pass_text(s, &buffer->size);
    pass_location(s, &buffer->size_at);
    pass_step(s, &buffer->acquired);
}

static void pass_scratch(Stream *s, Scratch *scratch) {
    if (!scratch) return;
    pass_buffer(s, &scratch->buffer);
    pass_step(s, &scratch->released);
}

static void pass_party(Stream *s, SavedParty *party) {
    PASS(s, party->term);
    PASS(s, party->traits);
    pass_buffer(s, &party->buffer);
}

static void pass_op(Stream *s, SavedOp *op) {
    PASS(s, op->kind);
    PASS(s, op->is_loose);
    PASS(s, op->is_source);
    PASS(s, op->guard);
    PASS(s, op->stream);
    PASS(s, op->subject);
    PASS(s, op->other);
    pass_step(s, &op->step);
}

static void pass_dropped_move(Stream *s, DroppedMove *move) {
    if (!move) return;
    pass_buffer(s, &move->buffer);
    pass_text(s, &move->name);
    pass_text(s, &move->source);
    pass_step(s, &move->stored);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a type
#define PASS_EACH(Type, s, items, count, pass)                                                               \
    do {                                                                                                     \
        Type *each = pass_array(s, (const void *)&(items), &(count), sizeof(Type));                          \
        for (uint32_t i = 0; i < (count); i++) pass(s, &each[i]);                                            \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static void pass_tables(Stream *s, Summary *summary) {
    PASS_EACH(SavedTerm, s, summary->terms, summary->term_count, pass_term);
    PASS_EACH(GuardNode, s, summary->guards, summary->guard_count, pass_guard);
    PASS_EACH(SavedEffect, s, summary->effects, summary->effect_count, pass_effect);
    PASS_EACH(SavedWrite, s, summary->writes, summary->write_count, pass_write);
    PASS_EACH(SavedChoice, s, summary->choices, summary->choice_count, pass_choice);
    PASS_EACH(SavedLatent, s, summary->latents, summary->latent_count, pass_latent);
    PASS_EACH(SavedApart, s, summary->aparts, summary->apart_count, pass_apart);
    PASS_EACH(SavedParty, s, summary->parties, summary->party_count, pass_party);
    PASS_EACH(SavedOp, s, summary->ops, summary->op_count, pass_op);
}

static void pass_summary(Stream *s, Summary *summary) {
    pass_entity(s, KEY_FUNCTION, (const void *)&summary->function);
    pass_tables(s, summary);
    PASS(s, summary->returns);
    PASS(s, summary->resets);
    PASS(s, summary->trims);
    PASS(s, summary->returns_status);
    pass_step(s, &summary->trimmed);
    pass_scratch(s, pass_optional(s, (const void *)&summary->scratch, sizeof(Scratch)));
    PASS(s, summary->scratch_size);
    pass_dropped_move(s, pass_optional(s, (const void *)&summary->dropped_move, sizeof(DroppedMove)));
    PASS(s, summary->is_destructor);
    PASS(s, summary->creates_struct);
    PASS(s, summary->kept_parameters);
    PASS(s, summary->lasting_parameters);
    PASS(s, summary->begins_capture);
    PASS(s, summary->ends_capture);
}

GBytes *summary_to_bytes(const Summary *summary) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    Stream stream = {.out = g_byte_array_new(), .steps = steps, .numbers = numbers};
    pass_summary(&stream, (Summary *)summary);
    return g_byte_array_free_to_bytes(stream.out);
}

const Summary *summary_from_bytes(GBytes *bytes, const Directory *directory, Arena *arena) {
    size_t length;
    const uint8_t *data = g_bytes_get_data(bytes, &length);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    Stream stream = {
        .next = data, .end = data + length, .directory = directory, .arena = arena, .steps = steps};
    Summary *summary = ARENA_NEW(arena, Summary);
    pass_summary(&stream, summary);
    return stream.failed ? NULL : summary;
}

Digest summary_digest(const Summary *summary) {
    g_autoptr(GBytes) bytes = summary_to_bytes(summary);
    return digest_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
