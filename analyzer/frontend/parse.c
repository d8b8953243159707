// Runs libclang on one file, as few times as will do:
//
//   0. after the opening that it shares with other files, which is all if nothing goes wrong;
//   1. with the precompiled header, if there is one;
//   2. without it, if it was refused or its names clash with the file's;
//   3. without the processor's flags that this Clang does not know, if it refused one;
//   4. with converted copies of the files, if the flags name their encoding;
//   5. in a newer or wider dialect, if the errors point to one;
//   6. with stand-ins for what the errors show to be undeclared, for as long as that helps.
#include "frontend/parse.h"

#include "frontend/charset.h"
#include "frontend/complaints.h"
#include "frontend/errors.h"
#include "frontend/instances.h"
#include "frontend/lower/lower.h"
#include "frontend/omissions.h"
#include "frontend/preamble.h"
#include "frontend/stand_ins.h"

#include <string.h>

// Past the usual number, repairs go on only while each one helps.
enum { USUAL_REPAIRS = 3, MAX_REPAIRS = 6 };
// With more, a file is mostly written in a missing library's terms. Stand-ins then cost tens of parses, since
// each operator on one tries hundreds of conversions.
enum { MAX_PERIPHERAL_ERRORS = 500 };

#define PROBE_PATH BUNDLED_FOLDER "/probe.c"
#define SHARED_PATH BUNDLED_FOLDER "/shared.h"

typedef struct {
    CXTranslationUnit tu; // NULL if libclang gave up
    GArray *errors;       // of ParseError
} Attempt;

static Attempt attempt_parse(const Parser *parser, const char *stand_ins) {
    const char *flags[5] = {0}, **flag = flags;
    if (parser->request.precompiled) {
        *flag++ = "-include-pch";
        *flag++ = parser->request.precompiled;
    }
    EmbeddedFile extra = {0};
    if (stand_ins) {
        extra = (EmbeddedFile){STAND_INS_PATH, stand_ins, strlen(stand_ins)};
        *flag++ = "-include";
        *flag = STAND_INS_PATH;
    }
    CXTranslationUnit tu = parser_run(parser, flags, (EmbeddedFile[]){extra, {0}});
    return (Attempt){tu, tu ? host_errors(tu) : g_array_new(false, false, sizeof(ParseError))};
}

static void attempt_free(Attempt attempt) {
    g_array_unref(attempt.errors);
    if (attempt.tu) clang_disposeTranslationUnit(attempt.tu);
}

// The precompiled header may declare names that this file never asked for, such as `y1` from <math.h>.
static bool has_clash(const Attempt *attempt) {
    for (guint i = 0; i < attempt->errors->len; i++)
        if (g_array_index(attempt->errors, ParseError, i).is_clash) return true;
    return false;
}

static Attempt first_attempt(Parser *parser) {
    Attempt attempt = attempt_parse(parser, NULL);
    if (!parser->request.precompiled || (attempt.tu && !has_clash(&attempt))) return attempt;
    attempt_free(attempt);
    parser->request.precompiled = NULL;
    return attempt_parse(parser, NULL);
}

static bool lacks_bodies(const Parser *parser, CXTranslationUnit tu) {
    return parser->request.is_lean && parser->request.precompiled && instances_need_system_bodies(tu);
}

typedef enum { REPAIR_NONE, REPAIR_STAND_INS, REPAIR_NEEDS_BODIES } Repair;

// Mending a declaration brings the errors in its uses to light, so a round that is no better may still lead
// to one that is. Leaves the best attempt in `best`. A need for bodies ends it, since the rounds start again.
static Repair repair(const Parser *parser, Attempt *best, Guesses *guesses) {
    if (lacks_bodies(parser, best->tu)) return REPAIR_NEEDS_BODIES;
    if (parser->request.is_peripheral && best->errors->len > MAX_PERIPHERAL_ERRORS) return REPAIR_NONE;
    Repair done = REPAIR_NONE;
    bool has_news = guesses_learn(guesses, best->tu, best->errors);
    for (int round = 0; has_news && round < MAX_REPAIRS && done != REPAIR_NEEDS_BODIES; round++) {
        g_autofree char *text = stand_ins_text(guesses);
        Attempt next = attempt_parse(parser, text);
        has_news = next.tu && guesses_learn(guesses, next.tu, next.errors);
        bool is_better = next.tu && errors_weight(next.errors) < errors_weight(best->errors);
        attempt_free(is_better ? *best : next);
        if (is_better) {
            *best = next;
            done = lacks_bodies(parser, best->tu) ? REPAIR_NEEDS_BODIES : REPAIR_STAND_INS;
        }
        has_news &= is_better || round + 1 < USUAL_REPAIRS;
    }
    return done;
}

static void append_gaps(IrUnit *unit, const GArray *gaps) {
    if (!gaps->len) return;
    Gap *all = ARENA_ARRAY(unit->arena, Gap, unit->gap_count + gaps->len);
    if (unit->gap_count) memcpy(all, unit->gaps, unit->gap_count * sizeof *all);
    memcpy(all + unit->gap_count, gaps->data, gaps->len * sizeof *all);
    unit->gaps = all;
    unit->gap_count += gaps->len;
}

// Returns NULL if the file needs the bodies that its precompiled header left out.
static IrUnit *repair_and_lower(const Parser *parser, Attempt attempt) {
    Guesses guesses = guesses_new(parser->request.language != LANGUAGE_C);
    Repair done = repair(parser, &attempt, &guesses);
    if (done == REPAIR_NEEDS_BODIES) {
        guesses_clear(&guesses);
        attempt_free(attempt);
        return NULL;
    }

    bool has_stand_ins = done == REPAIR_STAND_INS;
    IrUnit *unit = lower_translation_unit(attempt.tu, parser->request.path, has_stand_ins);
    g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(Gap));
    add_missing_headers(unit->arena, attempt.errors, gaps);
    if (has_stand_ins || attempt.errors->len > gaps->len)
        add_substituted_headers(unit->arena, attempt.tu, gaps);
    // A missing header explains undeclared names and broken declarations; otherwise they are news.
    bool is_explained = gaps->len > 0;
    if (has_stand_ins && !is_explained) add_stand_in_gaps(unit->arena, &guesses, gaps);
    if (!is_explained) add_outer_errors(unit, attempt.errors, gaps);
    append_gaps(unit, gaps);
    record_skipped_lines(unit, attempt.tu);
    guesses_clear(&guesses);
    attempt_free(attempt);
    return unit;
}

static const char *flag_error(const Attempt *attempt) {
    if (!attempt->tu) return "the parser could not start; check the compiler flags";
    for (guint i = 0; i < attempt->errors->len; i++) {
        const ParseError *error = &g_array_index(attempt->errors, ParseError, i);
        if (error->is_about_flags) return error->message;
    }
    return NULL;
}

static bool knows_flag(const Parser *parser, const char *flag) {
    Parser probe = *parser;
    probe.request = (ParseRequest){.path = PROBE_PATH,
                                   .language = LANGUAGE_C,
                                   .flags = (const char *[]){flag, NULL},
                                   .files = (EmbeddedFile[]){{PROBE_PATH, "", 0}, {0}}};
    Attempt attempt = attempt_parse(&probe, NULL);
    bool is_known = !flag_error(&attempt);
    attempt_free(attempt);
    return is_known;
}

// The build may be for another processor. `kept` gets the flags that are left.
static Attempt without_unknown_processors(Parser *parser, Attempt attempt, GPtrArray *kept) {
    if (!flag_error(&attempt)) return attempt;
    const char *const *flags = parser->request.flags;
    for (const char *const *flag = flags; *flag; flag++)
        if (!flag_names_processor(*flag) || knows_flag(parser, *flag)) g_ptr_array_add(kept, (char *)*flag);
    if (kept->len == g_strv_length((char **)flags)) return attempt;
    g_ptr_array_add(kept, NULL);
    parser->request.flags = (const char *const *)kept->pdata;
    attempt_free(attempt);
    return attempt_parse(parser, NULL);
}

// A file that is read rightly may include one that was not seen before.
static Attempt with_converted_files(Parser *parser, Attempt attempt, Conversions *conversions) {
    while (attempt.tu && conversions_add(conversions, attempt.tu)) {
        parser->request.files = conversions_files(conversions);
        attempt_free(attempt);
        attempt = attempt_parse(parser, NULL);
    }
    return attempt;
}

static Needs with_suggested_dialect(const ParseRequest *request, const Attempt *attempt) {
    Dialect dialect = dialect_suggested(attempt->errors, request->language, request->flags);
    if (request->needs.dialect || !attempt->tu || !dialect) return request->needs;
    return (Needs){request->needs.bodies, dialect, (uint32_t)errors_weight(attempt->errors)};
}

static bool is_better_than_default(const Attempt *attempt, Needs needs) {
    return attempt->tu && errors_weight(attempt->errors) < needs.default_weight;
}

static Attempt in_better_dialect(Parser *parser, Attempt attempt, Needs needs) {
    if (!needs.dialect) return attempt;
    if (parser->request.needs.dialect) {
        if (is_better_than_default(&attempt, needs)) return attempt;
        attempt_free(attempt);
        parser->request.needs.dialect = DIALECT_DEFAULT;
        parser->request.precompiled = NULL;
        return attempt_parse(parser, NULL);
    }
    Parser other = *parser;
    other.request.needs = needs;
    Attempt next = attempt_parse(&other, NULL);
    bool is_better = is_better_than_default(&next, needs);
    attempt_free(is_better ? attempt : next);
    if (is_better) *parser = other;
    return is_better ? next : attempt;
}

// A unit with nothing but those gaps, or NULL. Stand-ins would hide a function that is not declared.
static IrUnit *unit_of_complaints(const ParseRequest *request, CXTranslationUnit tu) {
    IrUnit *unit = failed_unit(request->path, NULL);
    g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(Gap));
    add_complaints(unit->arena, tu, request->watched, gaps);
    append_gaps(unit, gaps);
    if (!gaps->len) ir_unit_free(g_steal_pointer(&unit));
    return unit;
}

// `request` is the caller's, which gets what the file turns out to need.
static IrUnit *finish_parse(Parser *parser, Attempt attempt, Conversions *conversions,
                            ParseRequest *request) {
    Needs needs = with_suggested_dialect(&parser->request, &attempt);
    if (parser->request.precompiled && needs.dialect != request->needs.dialect) {
        request->needs = needs;
        attempt_free(attempt);
        return NULL;
    }
    attempt = in_better_dialect(parser, attempt, needs);
    const char *failure = flag_error(&attempt);
    if (!failure && conversions) failure = conversions_fault(conversions);
    IrUnit *unit = failure ? failed_unit(request->path, failure) : NULL;
    if (!unit && request->watched) unit = unit_of_complaints(request, attempt.tu);
    if (unit)
        attempt_free(attempt);
    else
        unit = repair_and_lower(parser, attempt);
    request->needs.bodies |= !unit;
    return unit;
}

// Returns false if anything is amiss, since that could come of the sharing.
static bool parse_after_opening(const Parser *parser, ParseRequest *request, IrUnit **unit) {
    CXTranslationUnit tu = request->opening ? preamble_parse(request->preamble, parser) : NULL;
    g_autoptr(GArray) errors = tu ? host_errors(tu) : NULL;
    if (!tu || errors->len) return false;
    if (lacks_bodies(parser, tu)) {
        request->needs.bodies = true;
        return true;
    }
    *unit = lower_translation_unit(tu, request->path, false);
    record_skipped_lines(*unit, tu);
    if ((*unit)->gap_count) ir_unit_free(g_steal_pointer(unit));
    return *unit != NULL;
}

static IrUnit *parse_by_itself(Parser *parser, ParseRequest *request) {
    g_autoptr(GPtrArray) known_flags = g_ptr_array_new();
    Attempt attempt = without_unknown_processors(parser, first_attempt(parser), known_flags);
    const char *charset = charset_of_flags(request->flags);
    g_autoptr(Conversions) conversions = charset ? conversions_new(charset, request->files) : NULL;
    if (conversions) attempt = with_converted_files(parser, attempt, conversions);
    IrUnit *unit = finish_parse(parser, attempt, conversions, request);
    if (conversions && unit) conversions_restore_columns(conversions, unit);
    return unit;
}

IrUnit *parse_file(const Toolchain *toolchain, ParseRequest *request) {
    // The index leaves out the precompiled declarations, which would take longer to visit than to parse.
    Parser parser = {toolchain, *request, clang_createIndex(1, 0),
                     CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord};
    IrUnit *unit = NULL;
    if (!parse_after_opening(&parser, request, &unit)) unit = parse_by_itself(&parser, request);
    clang_disposeIndex(parser.index);
    return unit;
}

bool parse_precompile(const Toolchain *toolchain, const ParseRequest *request, const char *includes,
                      bool skips_bodies) {
    Parser parser = {toolchain, *request, clang_createIndex(1, 0),
                     CXTranslationUnit_KeepGoing | CXTranslationUnit_Incomplete |
                         CXTranslationUnit_ForSerialization};
    if (skips_bodies) parser.options |= CXTranslationUnit_SkipFunctionBodies;
    // Where there are modules, Clang refuses a header that was built without the record that its user keeps.
    if (dialect_has_modules(request->needs.dialect, request->flags))
        parser.options |= CXTranslationUnit_DetailedPreprocessingRecord;
    parser.request.path = SHARED_PATH;
    // With timestamps, a header that was only touched would make Clang refuse the result. The templates that
    // the headers use themselves are instantiated here, or every source would do it again.
    const char *flags[] = {"-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates", NULL};
    CXTranslationUnit tu =
        parser_run(&parser, flags, (EmbeddedFile[]){{SHARED_PATH, includes, strlen(includes)}, {0}});
    // A header that is missing here would go unmentioned in the files that include it.
    g_autoptr(GArray) errors = tu ? host_errors(tu) : NULL;
    bool is_saved =
        tu && !errors->len && clang_saveTranslationUnit(tu, request->precompiled, 0) == CXSaveError_None;
    if (request->readings && tu && !errors->len && !is_saved) request->readings->is_uncertain = true;
    if (tu) clang_disposeTranslationUnit(tu);
    clang_disposeIndex(parser.index);
    return is_saved;
}

IrUnit *failed_unit(const char *path, const char *cause) {
    Arena *arena = arena_new();
    IrUnit *unit = ARENA_NEW(arena, IrUnit);
    *unit = (IrUnit){.arena = arena, .file_count = 1, .gap_count = 1};
    unit->files = ARENA_NEW(arena, const char *);
    unit->files[0] = arena_strdup(arena, path);
    unit->gaps = ARENA_NEW(arena, Gap);
    unit->gaps[0] =
        (Gap){.kind = GAP_FILE_FAILED, .where.path = unit->files[0], .cause = arena_strdup(arena, cause)};
    return unit;
}
