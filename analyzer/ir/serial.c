// The serial form: a signature, the version, then every table as variable-length numbers and strings.
//
// One set of `pass_` functions both writes and reads, so the two directions cannot drift apart. Each takes
// the value to write and returns the value read; when writing, the stores go to a scratch copy.
#include "ir/serial.h"

#include "ir/verify.h"

#include <string.h>

enum { SIGNATURE = 0x52494c47, CHUNK_BYTES = 4096, MAX_NUMBER_BYTES = 10 };

typedef struct {
    GByteArray *out; // NULL when reading
    uint8_t chunk[CHUNK_BYTES];
    size_t chunk_length;
    const uint8_t *next, *end;
    Arena *arena;
    bool failed;
} Stream;

static void flush(Stream *s) {
    g_byte_array_append(s->out, s->chunk, (guint)s->chunk_length);
    s->chunk_length = 0;
}

static void write_number(Stream *s, uint64_t number) {
    if (s->chunk_length > CHUNK_BYTES - MAX_NUMBER_BYTES) flush(s);
    for (; number >= 0x80; number >>= 7) s->chunk[s->chunk_length++] = (uint8_t)(number | 0x80);
    s->chunk[s->chunk_length++] = (uint8_t)number;
}

static uint64_t read_number(Stream *s) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && s->next < s->end; shift += 7) {
        uint8_t byte = *s->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    s->failed = true;
    return 0;
}

G_GNUC_NO_INLINE static uint64_t pass_any_number(Stream *s, uint64_t number, uint64_t limit) {
    if (s->out) {
        write_number(s, number);
        return number;
    }
    number = read_number(s);
    if (number <= limit) return number;
    s->failed = true;
    return 0;
}

// Every run reads every unit, and most of its numbers take one byte.
static inline uint64_t pass_number(Stream *s, uint64_t number, uint64_t limit) {
    if (s->next < s->end && *s->next <= MIN(limit, 0x7f)) return *s->next++;
    return pass_any_number(s, number, limit);
}

static void pass_bool(Stream *s, bool *flag) { *flag = pass_number(s, *flag, 1); }
static void pass_byte(Stream *s, uint8_t *byte) { *byte = (uint8_t)pass_number(s, *byte, UINT8_MAX); }
static void pass_word(Stream *s, uint32_t *word) { *word = (uint32_t)pass_number(s, *word, UINT32_MAX); }

// Shifted by one, so that IR_NONE takes one byte.
static void pass_id(Stream *s, IrId *id) { *id = (IrId)pass_number(s, (IrId)(*id + 1), UINT32_MAX) - 1; }

static size_t bytes_left(const Stream *s) { return s->out || s->failed ? 0 : (size_t)(s->end - s->next); }

static void pass_string(Stream *s, const char **text) {
    size_t size = pass_number(s, *text ? strlen(*text) + 1 : 0, bytes_left(s));
    if (size == 0) return;
    if (s->out) {
        flush(s);
        g_byte_array_append(s->out, (const uint8_t *)*text, (guint)size - 1);
    } else if (size - 1 > bytes_left(s)) {
        s->failed = true;
    } else {
        *text = size == 1 ? "" : memcpy(arena_alloc(s->arena, size), s->next, size - 1);
        s->next += size - 1;
    }
}

typedef void PassItem(Stream *s, void *item);

typedef union {
    IrFunction function;
    IrInstruction instruction;
    IrBlock block;
    IrSymbol symbol;
    Gap gap;
} LargestItem;

// Every item takes at least a byte, which bounds what a corrupt count can allocate.
static void *pass_table(Stream *s, void *items, uint32_t *count, size_t item_size, PassItem *pass_item) {
    *count = (uint32_t)pass_number(s, *count, MIN(bytes_left(s), UINT32_MAX));
    if (!s->out) items = arena_alloc(s->arena, item_size * *count);
    for (size_t i = 0; i < *count && !s->failed; i++) {
        LargestItem scratch;
        char *item = (char *)items + (i * item_size);
        pass_item(s, s->out ? memcpy(&scratch, item, item_size) : item);
    }
    return items;
}

static void pass_span(Stream *s, IrSpan *span) {
    pass_id(s, &span->file);
    pass_word(s, &span->line);
    pass_word(s, &span->column);
    span->end_line -= span->line;
    pass_word(s, &span->end_line);
    span->end_line += span->line;
    pass_word(s, &span->end_column);
}

static void pass_variable(Stream *s, void *item) {
    IrVariable *variable = item;
    pass_string(s, &variable->name);
    pass_id(s, &variable->record);
    pass_byte(s, &variable->shape);
    pass_bool(s, &variable->is_temporary);
    pass_bool(s, &variable->is_reference);
    pass_bool(s, &variable->is_number);
    pass_bool(s, &variable->leads_to_reals);
}

static void pass_expr(Stream *s, void *item) {
    IrExpr *expr = item;
    pass_byte(s, &expr->kind);
    pass_byte(s, &expr->shape);
    pass_byte(s, &expr->op);
    pass_bool(s, &expr->is_unsigned);
    pass_id(s, &expr->left);
    pass_id(s, &expr->right);
    expr->value = (int64_t)pass_number(s, (uint64_t)expr->value, UINT64_MAX);
}

static void pass_argument(Stream *s, void *item) {
    IrArgument *argument = item;
    pass_id(s, &argument->value);
    pass_bool(s, &argument->is_read_only);
    pass_bool(s, &argument->is_transient);
    pass_span(s, &argument->span);
}

static void pass_instruction(Stream *s, void *item) {
    IrInstruction *instruction = item;
    pass_byte(s, &instruction->kind);
    pass_byte(s, &instruction->builtin);
    pass_byte(s, &instruction->result_shape);
    pass_bool(s, &instruction->is_virtual);
    pass_bool(s, &instruction->has_stream);
    pass_bool(s, &instruction->is_implicit);
    pass_bool(s, &instruction->may_jump);
    pass_id(s, &instruction->target);
    pass_id(s, &instruction->value);
    pass_id(s, &instruction->first_argument);
    pass_word(s, &instruction->argument_count);
    pass_span(s, &instruction->span);
}

static void pass_block(Stream *s, void *item) {
    IrBlock *block = item;
    pass_id(s, &block->first_instruction);
    pass_word(s, &block->instruction_count);
    pass_byte(s, &block->exit);
    pass_id(s, &block->condition);
    pass_id(s, &block->then);
    pass_id(s, &block->otherwise);
    pass_span(s, &block->span);
}

static void pass_function(Stream *s, void *item) {
    IrFunction *f = item;
    pass_id(s, &f->symbol);
    pass_byte(s, &f->role);
    pass_bool(s, &f->is_assignment);
    pass_bool(s, &f->has_unwinding);
    pass_bool(s, &f->only_throws);
    pass_span(s, &f->span);
    pass_span(s, &f->end);
    pass_word(s, &f->parameter_count);
    f->variables = pass_table(s, f->variables, &f->variable_count, sizeof(IrVariable), pass_variable);
    f->exprs = pass_table(s, f->exprs, &f->expr_count, sizeof(IrExpr), pass_expr);
    f->arguments = pass_table(s, f->arguments, &f->argument_count, sizeof(IrArgument), pass_argument);
    f->instructions =
        pass_table(s, f->instructions, &f->instruction_count, sizeof(IrInstruction), pass_instruction);
    f->blocks = pass_table(s, f->blocks, &f->block_count, sizeof(IrBlock), pass_block);
}

static void pass_file(Stream *s, void *item) { pass_string(s, (const char **)item); }

static void pass_symbol(Stream *s, void *item) {
    IrSymbol *symbol = item;
    pass_string(s, &symbol->key);
    pass_string(s, &symbol->name);
    pass_string(s, &symbol->overrides);
    pass_id(s, &symbol->record);
    pass_bool(s, &symbol->is_function);
    pass_bool(s, &symbol->only_throws);
    pass_bool(s, &symbol->is_internal);
    pass_bool(s, &symbol->is_defined);
    pass_bool(s, &symbol->is_system);
    pass_bool(s, &symbol->is_guessed);
}

static void pass_annotation(Stream *s, void *item) {
    IrAnnotation *annotation = item;
    pass_id(s, &annotation->symbol);
    pass_id(s, &annotation->parameter);
    pass_string(s, &annotation->text);
}

static void pass_record(Stream *s, void *item) {
    IrRecord *record = item;
    pass_string(s, &record->key);
    pass_string(s, &record->name);
    pass_id(s, &record->bare_base);
    pass_bool(s, &record->is_made);
    pass_bool(s, &record->is_deleted);
}

static void pass_field(Stream *s, void *item) {
    IrField *field = item;
    pass_string(s, &field->name);
    pass_id(s, &field->owner);
    pass_id(s, &field->record);
    pass_byte(s, &field->shape);
    pass_byte(s, &field->kind);
    pass_bool(s, &field->is_number);
    pass_bool(s, &field->leads_to_reals);
}

static void pass_location(Stream *s, void *item) {
    Location *where = item;
    pass_string(s, &where->path);
    pass_word(s, &where->line);
    pass_word(s, &where->column);
    pass_word(s, &where->end_line);
    pass_word(s, &where->end_column);
}

static void pass_gap(Stream *s, void *item) {
    Gap *gap = item;
    gap->kind = (GapKind)pass_number(s, gap->kind, GAP_BUDGET);
    pass_location(s, &gap->where);
    pass_string(s, &gap->subject);
    pass_string(s, &gap->cause);
}

static void pass_unit(Stream *s, IrUnit *u) {
    if (pass_number(s, SIGNATURE, UINT32_MAX) != SIGNATURE) s->failed = true;
    if (pass_number(s, IR_FORMAT_VERSION, UINT32_MAX) != IR_FORMAT_VERSION) s->failed = true;
    u->files = (const char **)pass_table(s, (void *)u->files, &u->file_count, sizeof(char *), pass_file);
    u->symbols = pass_table(s, u->symbols, &u->symbol_count, sizeof(IrSymbol), pass_symbol);
    u->annotations =
        pass_table(s, u->annotations, &u->annotation_count, sizeof(IrAnnotation), pass_annotation);
    u->records = pass_table(s, u->records, &u->record_count, sizeof(IrRecord), pass_record);
    u->fields = pass_table(s, u->fields, &u->field_count, sizeof(IrField), pass_field);
    u->functions = pass_table(s, u->functions, &u->function_count, sizeof(IrFunction), pass_function);
    u->gaps = pass_table(s, u->gaps, &u->gap_count, sizeof(Gap), pass_gap);
    u->inclusions = pass_table(s, u->inclusions, &u->inclusion_count, sizeof(Location), pass_location);
    u->skipped = pass_table(s, u->skipped, &u->skipped_count, sizeof(Location), pass_location);
}

void ir_serialize(GByteArray *out, const IrUnit *unit) {
    Stream s = {.out = out};
    IrUnit scratch = *unit;
    pass_unit(&s, &scratch);
    flush(&s);
}

IrUnit *ir_deserialize(const uint8_t *bytes, size_t length) {
    if (length == 0) return NULL;
    Stream s = {.next = bytes, .end = bytes + length, .arena = arena_new()};
    IrUnit *unit = ARENA_NEW(s.arena, IrUnit);
    unit->arena = s.arena;
    pass_unit(&s, unit);
    if (!s.failed && s.next == s.end && ir_unit_is_valid(unit)) return unit;
    ir_unit_free(unit);
    return NULL;
}
