#include "frontend/lower/recovery/exposure.h"

#include "frontend/gpu_names.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/stand_ins.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

enum { MAX_MEMBERS = 16 };

// The later kind wins among overloads.
typedef enum { METHOD_NONE, METHOD_ASKS, METHOD_ACTS } MethodKind;

static MethodKind kind_of_method(Unit *unit, CXCursor method) {
    Type *result = type_of(unit, clang_getCursorResultType(method));
    bool gives_number = type_is_number(result) || result->clang.kind == CXType_ULong;
    // Clang makes a result of unknown type an `int`.
    return clang_CXXMethod_isConst(method) && gives_number && !clang_isInvalidDeclaration(method)
               ? METHOD_ASKS
               : METHOD_ACTS;
}

static MethodKind find_method(Unit *unit, Record *record, const char *name) {
    load_members(unit, record);
    MethodKind found = METHOD_NONE;
    for (uint32_t i = 0; i < record->methods.count; i++) {
        CXString spelling = clang_getCursorSpelling(record->methods.items[i]);
        if (strcmp(clang_getCString(spelling), name) == 0)
            found = MAX(found, kind_of_method(unit, record->methods.items[i]));
        clang_disposeString(spelling);
    }
    for (uint32_t i = 0; i < record->base_count && !found; i++)
        found = find_method(unit, record->bases[i], name);
    return found;
}

static MethodKind own_method(Body *b, const char *name) {
    Record *own = b->function ? b->function->owner : NULL;
    if (b->self.id != IR_NONE) own = b->self.type->record;
    return own ? find_method(b->unit, own, name) : METHOD_NONE;
}

bool is_own_method(Body *b, const char *name) { return own_method(b, name) != METHOD_NONE; }

static Operand own_field_named(Body *b, const char *name) {
    Record *own = b->self.id != IR_NONE ? b->self.type->record : NULL;
    Field *field = own ? find_field(b->unit, own, name) : NULL;
    return field ? member_of(b, b->self.id, field) : no_operand(b);
}

Operand find_variable(Body *b, const char *name) {
    const Local *local = find_local(b, name);
    if (local) return variable_operand(b, local->address, local->type);
    Operand field = own_field_named(b, name);
    if (field.id != IR_NONE) return field;
    CXCursor global = find_declaration(b->unit, name);
    return global.kind == CXCursor_VarDecl ? declaration_operand(b, global) : no_operand(b);
}

// The name after a `.` or `->`, unless a macro may make another of it.
static bool read_member(const ScannedToken *at, Reader *reader, Name *name) {
    Token token = reader_next(reader);
    *name = token_name(token);
    return token.kind == WORD_NAME && !is_macro_parameter(at->within, token) &&
           !token_is_any(reader_peek(reader), "## ::") && !token_is(token, "template");
}

static Operand follow_members(Body *b, const ScannedToken *at, Reader *reader, Operand place) {
    for (int i = 0; i < MAX_MEMBERS; i++) {
        Reader ahead = *reader;
        Operand object = place;
        if (place.type->kind == TYPE_POINTER && reader_accept(&ahead, "->"))
            object = pointee_of(b, place);
        else if (!reader_accept(&ahead, "."))
            break;
        Name name;
        Field *field = object.type->record && read_member(at, &ahead, &name)
                           ? find_field(b->unit, object.type->record, name.text)
                           : NULL;
        // A function that a struct points to is likely to work on that struct.
        if (!field || token_is(reader_peek(&ahead), "(")) break;
        place = member_of(b, object.id, field);
        *reader = ahead;
    }
    return place;
}

// A launch, a copy or a fill.
static bool only_borrows(Token callee) {
    Name name = token_name(callee);
    return token_is(callee, "<<<") ||
           (gpu_api_of_name(name.text) && has_listed_part(name.text, "Memcpy Memset") &&
            !has_listed_part(name.text, "Graph Symbol"));
}

// The work of a library such as cuDNN, which owns none of the buffers and handles that it is given.
static bool is_library_work(Unit *unit, Token callee) {
    Name name = token_name(callee);
    CXCursor declaration = find_declaration(unit, name.text);
    bool is_projects = declaration.kind == CXCursor_FunctionDecl && !is_in_system_header(declaration) &&
                       !is_stand_in(unit, declaration);
    return !is_projects && has_listed_prefix(name.text, "cudnn cublas curand cufft cusparse cusolver") &&
           !gpu_api_of_lifetime_call(name.text) && !has_listed_part(name.text, "Set Get");
}

static bool is_only_read(const ScannedToken *at, Token next, Type *type) {
    static const char tests[] = "== != <= >= && || ?";
    if (token_is_any(at->previous, "& ++ --") || token_is_any(next, "++ -- . -> ( [")) return false;
    if (token_is_any(next, "= += -= *= /= %= |= &= ^= <<=")) return false;
    if (token_is(at->previous, ">") && at->previous.text[-1] == '>') return false; // `in >> n`
    if (token_is(at->previous, "*") && type->kind == TYPE_POINTER) return false;
    if (token_is_any(next, tests) || token_is_any(at->previous, "== != <= >= && || !")) return true;
    if (token_is_any(at->callee, "if while switch sizeof") && token_is(at->previous, "(") &&
        token_is(next, ")"))
        return true;
    if (type_shape(type) != IR_INTEGER) return false;
    // A wider integer may be a device address, which can be added to.
    const char *operators = type_is_number(type) ? "* / % < [ ] + - <<" : "* / % [ ]";
    return token_is_any(next, operators) || token_is_any(at->previous, operators) || only_borrows(at->callee);
}

static ExposureKind exposure_of_place(Unit *unit, const ScannedToken *at, Token next, Operand place) {
    Type *type = place.type;
    if (!place.is_place || place.shape == IR_REAL || (type->is_const && type_is_number(type)))
        return EXPOSED_NOTHING;
    if (place.shape == IR_AGGREGATE) return EXPOSED_PLACE;
    if (is_only_read(at, next, type)) return EXPOSED_NOTHING;
    if (token_is_any(at->previous, "( ,") && token_is_any(next, ", )") && is_library_work(unit, at->callee))
        return EXPOSED_BORROWED;
    bool is_plain_data =
        type->kind == TYPE_POINTER && (type->inner->kind == TYPE_VOID || type_is_number(type->inner));
    // A kernel cannot release what it is given, whatever that points to.
    bool is_launched = type->kind == TYPE_POINTER && token_is(at->callee, "<<<");
    if (!(is_plain_data || is_launched) || token_is_any(at->previous, "& ++ --")) return EXPOSED_PLACE;
    bool is_borrowed = only_borrows(at->callee) && token_is_any(next, ", ) + [");
    return is_borrowed || (token_is(next, "[") && type_leads_to_reals(type) && !token_is(at->previous, "("))
               ? EXPOSED_BORROWED
               : EXPOSED_PLACE;
}

// A base that the parser dropped has no way to the members that this class adds.
static Exposure exposure_of_method(Body *b, const char *name) {
    return (Exposure){own_method(b, name) == METHOD_ACTS ? EXPOSED_THIS : EXPOSED_NOTHING, b->self};
}

Exposure exposure_of(Body *b, const ScannedToken *name) {
    Reader rest = name->rest;
    Name text = token_name(name->token);
    bool is_this = token_is(name->token, "this");
    if (is_this && (!reader_accept(&rest, "->") || !read_member(name, &rest, &text)))
        return (Exposure){EXPOSED_THIS, b->self};
    Operand place = is_this ? own_field_named(b, text.text) : find_variable(b, text.text);
    if (place.id == IR_NONE) return exposure_of_method(b, text.text);
    if (place.is_place) place = follow_members(b, name, &rest, place);
    return (Exposure){exposure_of_place(b->unit, name, reader_peek(&rest), place), place};
}
