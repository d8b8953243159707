#include "project/causes.h"

#include "frontend/tokens.h"
#include "project/macro_tables.h"

#include <string.h>

// Appends a Cause for each macro that the branch's own condition tests, and then those of the earlier ones.
static void add_tested_macros(Arena *arena, const Branch *branch, GArray *causes) {
    for (const Branch *tested = branch; tested; tested = tested->earlier) {
        const char *condition = tested->fixed == TRUTH_MAYBE ? tested->condition : "";
        Lexer lexer = lexer_start(condition, strlen(condition));
        for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer)) {
            if (word.kind != WORD_NAME || word_is_listed(word, "defined true false and or not")) continue;
            const char *macro = arena_printf(arena, "%.*s", (int)word.length, word.start);
            g_array_append_vals(causes, &(Cause){branch, macro, condition}, 1);
            // The operand of `__has_include` is no macro.
            while (g_str_has_prefix(macro, "__has_") && word.kind != WORD_END && !word_is(word, ")"))
                word = lexer_next(&lexer);
        }
    }
}

static GArray *new_causes(void) { return g_array_new(false, false, sizeof(Cause)); }

// Where an earlier branch was taken, its condition is what stands in the way.
static const char *deciding_condition(const Branch *branch) {
    for (const Branch *earlier = branch->earlier; earlier; earlier = earlier->earlier)
        if (!earlier->is_unread) return earlier->condition;
    return branch->condition;
}

// Whether the cause's one condition lets its branch be taken, with the macro defined and without.
typedef struct {
    Truth with, without;
} Leaning;

// `given` does not have the macro, and is left as it was.
static Leaning leaning_of(Cause cause, GHashTable *given) {
    MacroKnowledge macros = {.given = given};
    g_hash_table_insert(given, (char *)cause.macro, "1");
    Truth with = condition_truth(cause.condition, &macros);
    g_hash_table_insert(given, (char *)cause.macro, NULL);
    Truth without = condition_truth(cause.condition, &macros);
    g_hash_table_remove(given, cause.macro);
    if (cause.condition == cause.branch->condition) return (Leaning){with, without};
    return (Leaning){TRUTH_YES - with, TRUTH_YES - without};
}

static Leaning leaning_alone(Cause cause) {
    g_autoptr(GHashTable) nothing = g_hash_table_new(g_str_hash, g_str_equal);
    return leaning_of(cause, nothing);
}

// In `#if defined(GPU) && defined(HALF)`, the macro to blame is the one that the parse had the wrong way.
static int blame_of(Cause cause, GHashTable *parsed, const char *deciding) {
    Leaning leaning = leaning_alone(cause);
    bool is_wanted = leaning.with > leaning.without;
    bool was_right = is_wanted && g_hash_table_lookup(parsed, cause.macro);
    return 1 + macro_is_option(cause.macro) + (2 * is_wanted) + (4 * (cause.condition == deciding)) +
           (8 * !was_right);
}

static bool depends_on_any(Arena *arena, const Branch *branch, const char *const *macros) {
    g_autoptr(GArray) causes = new_causes();
    for (; branch && branch->is_unread; branch = branch->outer) add_tested_macros(arena, branch, causes);
    for (guint i = 0; macros && i < causes->len; i++)
        if (g_strv_contains(macros, g_array_index(causes, Cause, i).macro)) return true;
    return false;
}

Cause cause_of_skipping(Arena *arena, const Branch *branch, const BuildMacros *macros) {
    if (branch_truth(branch, &(MacroKnowledge){.given = macros->chosen}) == TRUTH_NO ||
        depends_on_any(arena, branch, macros->ignored))
        return (Cause){0};
    while (branch->outer && branch->outer->is_unread) branch = branch->outer;
    g_autoptr(GArray) causes = new_causes();
    add_tested_macros(arena, branch, causes);
    const char *deciding = deciding_condition(branch);
    Cause best = {0};
    for (int i = 0, most = 0; i < (int)causes->len; i++) {
        Cause cause = g_array_index(causes, Cause, i);
        if (g_hash_table_contains(macros->chosen, cause.macro) || macro_is_never_for_host(cause.macro))
            continue;
        int blame = blame_of(cause, macros->parsed, deciding);
        if (blame > most) best = cause;
        most = MAX(most, blame);
    }
    return best;
}

Cause cause_of_difference(Arena *arena, const Branch *branch, const BuildMacros *macros, GHashTable *other) {
    if (branch_truth(branch, &(MacroKnowledge){.given = other}) != TRUTH_NO) return (Cause){0};
    g_autoptr(GArray) causes = new_causes();
    for (; branch; branch = branch->outer) add_tested_macros(arena, branch, causes);
    for (guint i = 0; i < causes->len; i++) {
        Cause cause = g_array_index(causes, Cause, i);
        if (g_strcmp0(g_hash_table_lookup(other, cause.macro),
                      g_hash_table_lookup(macros->parsed, cause.macro)))
            return g_strv_contains(macros->ignored, cause.macro) ? (Cause){0} : cause;
    }
    return (Cause){0};
}

GHashTable *macros_needed_by(Arena *arena, const Branch *branch, const BuildMacros *macros) {
    GHashTable *needed = macros_copy(macros->chosen);
    g_autoptr(GArray) causes = new_causes();
    for (const Branch *around = branch; around; around = around->outer)
        add_tested_macros(arena, around, causes);
    for (guint i = 0; i < causes->len; i++) {
        Cause cause = g_array_index(causes, Cause, i);
        if (g_hash_table_contains(needed, cause.macro)) continue;
        Leaning leaning = leaning_of(cause, needed);
        if ((leaning.with == TRUTH_NO) != (leaning.without == TRUTH_NO))
            g_hash_table_insert(needed, (char *)cause.macro, leaning.with == TRUTH_NO ? NULL : "1");
    }
    return needed;
}

// No flag is advised for a macro of the compiler, the platform or a library, since the system's headers would
// break.
Gap gap_of_skipping(Arena *arena, const char *path, Cause cause) {
    Leaning leaning = leaning_alone(cause);
    bool is_reserved = g_str_has_prefix(cause.macro, "__") || macro_is_foreign(cause.macro) ||
                       has_listed_part(cause.macro, "VERSION _MAJOR _MINOR");
    bool has_flag = leaning.with != leaning.without && !strpbrk(cause.condition, "<>") && !is_reserved;
    uint32_t line = cause.branch->line;
    Gap gap = {GAP_SKIPPED_CODE, {path, line, 1, line, 2}, arena_strdup(arena, cause.macro), NULL};
    if (has_flag && leaning.without > leaning.with) gap.subject = arena_printf(arena, "!%s", cause.macro);
    if (!has_flag)
        gap.cause = arena_printf(arena, "needs `%s` to be %s", cause.condition,
                                 cause.condition == cause.branch->condition ? "true" : "false");
    return gap;
}
