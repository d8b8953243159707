// Each name that may carry the pointer is looked for in the text. A mention that no instruction covers was
// not compiled, and must be plainly harmless.
#include "fix/unseen.h"

#include "engine/advice/places.h"
#include "fix/builds.h"
#include "fix/carriers.h"
#include "fix/coverage.h"
#include "fix/mentions.h"

enum { MAX_MACRO_DEPTH = 4 };

typedef struct {
    const Workshop *workshop;
    const Incident *incident;
    const Remedy *remedy;
    bool is_copy;   // the name being looked for is not the one that would be released
    bool has_reals; // it points to floating-point data, so an element is no pointer
    Location doubt; // the first place that speaks against the release; line 0 if there is none
} Scan;

typedef enum {
    NAME_VARIABLE, // not after `.` or `->`
    NAME_FIELD,    // only after one
    NAME_MEMBER,   // a field that methods name without an object
    NAME_WHOLE,    // a variable, where none of its members is picked
} NameKind;

typedef struct {
    const char *text;
    NameKind kind;
} Name;

static void doubt(Scan *scan, const Code *code, size_t token) {
    if (!scan->doubt.line)
        scan->doubt = code_location(code, token_start(code, token), token_end(code, token));
}

static bool is_in_some_build(const Scan *scan, const Code *code, size_t token) {
    return formula_allows(scan->remedy->builds, token_builds(code, token));
}

static bool is_in_every_build(const Scan *scan, const Code *code, size_t token) {
    return formula_implies(scan->remedy->builds, token_builds(code, token));
}

// ---- What the analysis saw

static bool varies(const Scan *scan, const Code *code, size_t token) {
    return macro_varies(scan->workshop, code, code->tokens[token].word, scan->remedy->builds);
}

// A macro that varies may drop a call in its arguments, and may do anything with a plain argument.
static bool is_seen(const Scan *scan, const Body *body, size_t token) {
    const Code *code = body->code;
    size_t callee = mention_callee(code, token);
    if (callee == NO_TOKEN) return body_compiles(body, token);
    if (varies(scan, code, callee)) return false;
    size_t outer = mention_callee(code, callee);
    while (outer != NO_TOKEN && !varies(scan, code, outer)) outer = mention_callee(code, outer);
    return body_covers(body, (Extent){token, callee, token, outer != NO_TOKEN});
}

// ---- Mentions

static bool is_name(Name name, Word before, Word word, Word after) {
    if (!word_is(word, name.text)) return false;
    bool is_member = word_is_listed(before, ". ->");
    if (name.kind == NAME_WHOLE) return !is_member && !word_is_listed(after, ". ->");
    return name.kind == NAME_MEMBER || is_member == (name.kind == NAME_FIELD);
}

static bool expands_to(const Scan *scan, const Code *user, Word word, Name name, int depth) {
    if (word.kind != WORD_NAME || depth == MAX_MACRO_DEPTH) return false;
    g_autofree char *text = word_text(word);
    g_autoptr(GPtrArray) macros = catalog_macros(scan->workshop->catalog, text, user);
    for (guint i = 0; i < macros->len; i++) {
        const Macro *macro = macros->pdata[i];
        if (!formula_allows(scan->remedy->builds, condition_builds(macro->condition))) continue;
        bool is_hidden = name.kind != NAME_FIELD && macro_has_parameter(macro, name.text);
        for (size_t k = 0; k < macro->length; k++)
            if ((!is_hidden && is_name(name, k ? macro->words[k - 1] : word, macro->words[k], word)) ||
                expands_to(scan, user, macro->words[k], name, depth + 1))
                return true;
    }
    return false;
}

// Whether the buffer of an owner is spelt with this member.
static bool leads_to_buffer(const Scan *scan, Word member) {
    for (uint32_t i = 0; i < scan->incident->buffer_count; i++) {
        const char *name = scan->incident->buffers[i].name;
        Lexer lexer = lexer_start(name, strlen(name));
        for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer))
            if (words_equal(word, member)) return true;
    }
    return false;
}

static bool leaves_function(const Body *body, size_t spot) {
    return spot == body->last || token_among(body->code, spot, "return");
}

// Even a harmless use is wrong if it can come after the release.
static bool may_follow_release(const Scan *scan, const Body *body, size_t token) {
    const Remedy *remedy = scan->remedy;
    if (body->function != remedy->function || (remedy->kind == SPOT_BEFORE && !scan->is_copy) ||
        remedy->kind == SPOT_REPLACE)
        return false;
    bool precedes_acquisition = !remedy->field && token < code_token_from(body->code, remedy->filled);
    for (size_t i = 0; i < remedy->spot_count; i++) {
        size_t spot = code_token_from(body->code, remedy->spots[i]);
        if (remedy->kind == SPOT_BLOCK_END && body->code->tokens[spot].block != NO_TOKEN)
            spot = body->code->tokens[body->code->tokens[spot].block].partner;
        if (!leaves_function(body, spot) && (scan->is_copy || precedes_acquisition || token > spot))
            return true;
    }
    return false;
}

// As in `float *name`, or `float *first, *name`.
static bool is_declaration(const Code *code, size_t token) {
    while (token_among(code, token - 1, "*")) token--;
    if (token_among(code, token - 1, ",")) return !code->tokens[token].is_in_brackets;
    return code->tokens[token - 1].word.kind == WORD_NAME && !token_among(code, token - 1, "return else do");
}

static bool mention_is_doubtful(const Scan *scan, const Body *body, size_t token) {
    const Code *code = body->code;
    bool reads_other_member = token_among(code, token + 1, ". ->") && !token_among(code, token + 3, "(") &&
                              !leads_to_buffer(scan, code->tokens[token + 2].word) &&
                              !mention_is_addressed(code, token);
    if (reads_other_member || is_seen(scan, body, token)) return false;
    bool is_number = scan->has_reals && mention_is_element(code, token);
    if (!is_number && !mention_is_harmless(scan->workshop, code, token, scan->incident->buffers->acquired))
        return true;
    return !is_declaration(code, token) && !mention_is_cleared(code, token) &&
           may_follow_release(scan, body, token);
}

static void check_token(Scan *scan, const Body *body, size_t token, Name name) {
    const Code *code = body->code;
    const Token *at = &code->tokens[token];
    bool is_direct = is_name(name, at[-1].word, at->word, at[1].word);
    if (!(is_direct || expands_to(scan, code, at->word, name, 0)) || !is_in_some_build(scan, code, token))
        return;
    if (is_direct ? mention_is_doubtful(scan, body, token)
                  : varies(scan, code, token) || !body_compiles(body, token))
        doubt(scan, code, token);
}

static void check_body(Scan *scan, Body body, Name name) {
    for (size_t token = body.first + 1; *name.text && token < body.last && !scan->doubt.line; token++)
        check_token(scan, &body, token, name);
}

// ---- Variables

// The last name of a parameter's declaration, or "".
static const char *parameter_name(const Scan *scan, Prototype prototype, IrId index) {
    const Code *code = prototype.code;
    Word name = {.start = ""};
    for (size_t at = prototype.name + 2; at < MIN(prototype.body, code->tokens[prototype.name + 1].partner);
         at++) {
        if (token_among(code, at, ",") && index-- == 0) break;
        if (code->tokens[at].word.kind == WORD_NAME && index == 0) name = code->tokens[at].word;
    }
    return arena_printf(scan->workshop->arena, "%.*s", (int)name.length, name.start);
}

// The definitions that other builds have in the place of the one that was compiled.
static void check_rivals(Scan *scan, const Body *compiled, IrId parameter) {
    const GArray *prototypes = catalog_prototypes(scan->workshop->catalog, compiled->function->name);
    for (guint i = 0; i < prototypes->len; i++) {
        Prototype other = g_array_index(prototypes, Prototype, i);
        if (other.body == NO_TOKEN || is_in_every_build(scan, other.code, other.name) ||
            (other.code == compiled->code && other.body == compiled->first))
            continue;
        Body body = {NULL, other.code, other.body,
                     MIN(other.code->tokens[other.body].partner, other.code->token_count)};
        check_body(scan, body, (Name){parameter_name(scan, other, parameter), NAME_VARIABLE});
    }
}

// The kernel was searched for what it keeps with its macros as this build expands them.
static void check_kernel(Scan *scan, Prototype kernel, IrId parameter) {
    const Code *code = kernel.code;
    Name name = {parameter_name(scan, kernel, parameter), NAME_VARIABLE};
    for (size_t token = kernel.body + 1; token < MIN(code->tokens[kernel.body].partner, code->token_count);
         token++) {
        Word word = code->tokens[token].word;
        size_t callee = word_is(word, name.text) && !token_among(code, token + 1, "[")
                            ? mention_callee(code, token)
                            : NO_TOKEN;
        if (callee != NO_TOKEN
                ? varies(scan, code, callee) && !mention_is_harmless(scan->workshop, code, token, NULL)
                : expands_to(scan, code, word, name, 0) && varies(scan, code, token))
            doubt(scan, code, token);
    }
}

static void check_launches(Scan *scan, const Slot *slot, const Function *function) {
    EACH_INSTRUCTION(at, function) {
        const char *kernel = at->kind == IR_LAUNCH ? step_callee_name(&(Step){function, at, NULL}) : NULL;
        for (IrId i = 0; kernel && i < at->argument_count; i++) {
            if (!slot_holds(slot, function, argument_at(function, at, i))) continue;
            const GArray *prototypes = catalog_prototypes(scan->workshop->catalog, kernel);
            for (guint k = 0; k < prototypes->len; k++)
                if (g_array_index(prototypes, Prototype, k).body != NO_TOKEN)
                    check_kernel(scan, g_array_index(prototypes, Prototype, k), i);
        }
    }
}

static void check_variable(Scan *scan, const Slot *slot) {
    Body body = body_of(scan->workshop->files, slot->function);
    const IrVariable *variable = &slot->function->ir->variables[slot->variable];
    check_launches(scan, slot, slot->function);
    if (!body.code || variable->is_temporary) return;
    check_body(scan, body, (Name){variable->name, NAME_VARIABLE});
    if (is_parameter(slot->function, slot->variable))
        check_rivals(scan, &body, slot->variable - IR_FIRST_PARAMETER);
}

// ---- Fields and globals

// Adds the files that have the name, or a macro whose body has it.
static void add_files(const Scan *scan, const char *name, int depth, GPtrArray *files) {
    const GPtrArray *with_name = catalog_files_with(scan->workshop->catalog, name);
    for (guint i = 0; i < with_name->len; i++) {
        const Code *code = with_name->pdata[i];
        if (!g_ptr_array_find(files, code, NULL)) g_ptr_array_add(files, (void *)code);
        for (const Macro *macro = code->macros; macro && depth < MAX_MACRO_DEPTH; macro = macro->next) {
            g_autofree char *outer = macro_has_word(macro, name) ? word_text(macro->name) : NULL;
            if (outer) add_files(scan, outer, depth + 1, files);
        }
    }
}

// Outside the functions that were analysed, what every build has is device code or is never called.
static void check_file(Scan *scan, const Slot *slot, const Code *code, Name name) {
    g_autofree bool *is_analysed = g_new0(bool, code->token_count + 1);
    EACH_FUNCTION(function, scan->workshop->program) {
        if (!g_str_equal(ir_location(function->unit->ir, function->ir->span).path, code->path)) continue;
        Body body = body_of(scan->workshop->files, function);
        if (!body.code || is_analysed[body.first]) continue;
        check_body(scan, body, name);
        check_launches(scan, slot, function);
        for (size_t token = body.first; token < body.last; token++) is_analysed[token] = true;
    }
    for (size_t token = 1; token < code->token_count && !scan->doubt.line; token++)
        if (!is_analysed[token] && code->tokens[token].word.kind == WORD_NAME && token_builds(code, token) &&
            token_is_in_function(code, token) && !is_in_every_build(scan, code, token))
            check_token(scan, &(Body){.code = code}, token, name);
}

static void check_everywhere(Scan *scan, const Slot *slot) {
    const char *text = slot->field ? slot->field->name : slot->global->name, *colon = strrchr(text, ':');
    bool is_method = strstr(scan->remedy->function->name, "::") != NULL;
    Name name = {colon ? colon + 1 : text, !slot->field ? NAME_VARIABLE
                                           : is_method  ? NAME_MEMBER
                                                        : NAME_FIELD};
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    add_files(scan, name.text, 0, files);
    for (guint i = 0; i < files->len && !scan->doubt.line; i++) check_file(scan, slot, files->pdata[i], name);
}

// A destructor may hand its whole object to code that releases the field.
static void check_destroyed_object(Scan *scan, const Function *destructor) {
    for (IrId i = 0; i < destructor->ir->parameter_count; i++) {
        const IrVariable *parameter = &destructor->ir->variables[IR_FIRST_PARAMETER + i];
        if (parameter->record != IR_NONE)
            check_body(scan, body_of(scan->workshop->files, destructor), (Name){parameter->name, NAME_WHOLE});
    }
}

// ---- Paths that only some builds have

static bool is_spot(const Scan *scan, const Code *code, size_t token) {
    for (size_t i = 0; i < scan->remedy->spot_count; i++)
        if (code_token_at(code, scan->remedy->spots[i]) == token) return true;
    return false;
}

// A `goto` that this build lacks may skip the acquisition. A jump or a clearing that only this build has may
// be what keeps a released or unset pointer from the new release.
static void check_paths(Scan *scan, Body body, const char *variable) {
    const Code *code = body.code;
    for (size_t token = body.first + 1; token < body.last; token++) {
        bool clears =
            variable && word_is(code->tokens[token].word, variable) && mention_is_cleared(code, token);
        bool jumps = token_among(code, token, "return goto break continue exit abort throw");
        if (!(clears || jumps) || is_in_every_build(scan, code, token) ||
            !is_in_some_build(scan, code, token))
            continue;
        if (body_compiles(&body, token)
                ? clears || (scan->incident->is_kept_elsewhere && !is_spot(scan, code, token))
                : token_among(code, token, "goto"))
            doubt(scan, code, token);
    }
}

// A reset releases the buffer without naming it, and a capture keeps it likewise.
static void check_device_state(Scan *scan, Body body) {
    for (size_t token = body.first + 1; token < body.last; token++) {
        if (body.code->tokens[token].word.kind != WORD_NAME || !token_among(body.code, token + 1, "("))
            continue;
        g_autofree char *name = word_text(body.code->tokens[token].word);
        const Model *model = model_set_find(scan->workshop->models, name);
        if ((model_has_effect(model, EFFECT_RESET) || model_has_effect(model, EFFECT_BEGIN_CAPTURE)) &&
            is_in_some_build(scan, body.code, token) && !body_compiles(&body, token))
            doubt(scan, body.code, token);
    }
}

// Another build of a wrapper may return some other memory before it comes to the acquisition.
static void check_wrapper(Scan *scan, const Step *step) {
    Body body = body_of(scan->workshop->files, step->function);
    for (size_t token = body.first + 1; token < body.last; token++)
        if (token_among(body.code, token, "return") &&
            !token_among(body.code, token + 1, "NULL nullptr 0 ;") &&
            !is_in_every_build(scan, body.code, token) && is_in_some_build(scan, body.code, token) &&
            !body_compiles(&body, token))
            doubt(scan, body.code, token);
}

const char *unseen_obstacle(const Workshop *workshop, const Incident *incident, const Remedy *remedy) {
    const Step *acquired = incident->buffers->acquired;
    // An object's destructor already answers for that field of every other object of its type.
    bool is_object = incident->is_owner || incident->is_sub_object;
    g_autoptr(GArray) carriers = carriers_of(workshop->program, remedy->held, is_object ? NULL : acquired);
    if (!carriers) return "the pointer is copied to too many places to check what other builds do with it";
    Scan scan = {.workshop = workshop, .incident = incident, .remedy = remedy};
    for (guint i = 0; i < carriers->len && !scan.doubt.line; i++) {
        const Slot *slot = &g_array_index(carriers, Slot, i);
        scan.is_copy = i > 0;
        scan.has_reals = slot->function && slot->function->ir->variables[slot->variable].leads_to_reals;
        (slot->function ? check_variable : check_everywhere)(&scan, slot);
    }
    scan.is_copy = scan.has_reals = false;
    check_device_state(&scan, body_of(workshop->files, remedy->function));
    if (remedy->field) check_destroyed_object(&scan, remedy->function);
    if (remedy->held.function)
        check_paths(&scan, body_of(workshop->files, remedy->function),
                    remedy->held.function->ir->variables[remedy->held.variable].name);
    for (const Step *step = acquired ? acquired->inner : NULL; step; step = step->inner)
        check_wrapper(&scan, step);
    return scan.doubt.line
               ? obstacle_at(workshop, remedy->buffer,
                             "may be released, kept or set otherwise in another build", scan.doubt)
               : NULL;
}
