// Prints a summary, for --dump-summaries. `@place` is what the place held on entry, `bufferN` something that
// the function acquired, and `?N` an unknown.
#include "engine/summary/summary.h"

#include <inttypes.h>

static const char *const EFFECT_NAMES[] = {"uses",        "may go on using", "copies into",
                                           "only clears", "retains",         "shares",
                                           "releases",    "lends",           "gives away"};
static const char *const OPERATORS[] = {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"};

enum { MAX_PRINTED_TESTS = 24 };

static void print_term(const Summary *summary, uint32_t index, FILE *out);

static void print_around(const Summary *summary, const char *before, uint32_t index, const char *after,
                         FILE *out) {
    fputs(before, out);
    print_term(summary, index, out);
    fputs(after, out);
}

static const char *variable_name(const Summary *summary, int64_t index) {
    return index == IR_RESULT ? "result" : summary->function->ir->variables[index].name;
}

static void print_term(const Summary *summary, uint32_t index, FILE *out) {
    const SavedTerm *term = &summary->terms[index];
    switch ((TermKind)term->kind) {
    case TERM_CONSTANT: fprintf(out, "%" PRId64, term->number); break;
    case TERM_UNSET: fputs("unset", out); break;
    case TERM_LITERAL: fputs("literal", out); break;
    case TERM_FUNCTION:
    case TERM_GLOBAL: fputs(((const Symbol *)term->entity)->name, out); break;
    case TERM_LOCAL: fputs(variable_name(summary, term->number), out); break;
    case TERM_OBJECT: fprintf(out, "buffer%u", index); break;
    case TERM_FRESH: fprintf(out, "%s%u", term->flags & TERM_IS_STATUS ? "status" : "?", index); break;
    case TERM_INITIAL:
    case TERM_CONTENTS: print_around(summary, "@(", term->left, ")", out); break;
    case TERM_FIELD:
        print_around(summary, "", term->left, ".", out);
        fputs(((const Field *)term->entity)->name, out);
        break;
    case TERM_CONTAINER: print_around(summary, "container(", term->left, ")", out); break;
    case TERM_DECAY: print_around(summary, "", term->left, "[]", out); break;
    case TERM_BLOCK: print_around(summary, "all(", term->left, ")", out); break;
    case TERM_VIEW: print_around(summary, "view(", term->left, ")", out); break;
    case TERM_ELEMENT:
        print_term(summary, term->left, out);
        print_around(summary, "[", term->right, "]", out);
        break;
    case TERM_SUM:
        print_term(summary, term->left, out);
        fprintf(out, "%+" PRId64, term->number);
        break;
    case TERM_OPERATION:
        print_around(summary, "(", term->left, " ", out);
        fputs(term->entity ? ((const Model *)term->entity)->name : OPERATORS[term->number], out);
        print_around(summary, " ", term->right, ")", out);
        break;
    }
}

static void print_guard(const Summary *summary, Guard guard, unsigned *room, FILE *out) {
    if (guard <= GUARD_ALWAYS || !*room) {
        fputs(guard > GUARD_ALWAYS ? "..." : guard ? "yes" : "no", out);
        return;
    }
    --*room;
    const GuardNode *node = &summary->guards[guard], *next = &summary->guards[node->high];
    bool is_equality =
        next->symbol == node->symbol && next->bound - 1 == node->bound && next->high == node->low;
    Guard then = is_equality ? next->low : node->low, otherwise = is_equality ? node->low : node->high;
    bool is_negated = then == GUARD_NEVER;
    print_term(summary, node->symbol, out);
    if (is_equality)
        fprintf(out, " %s %" PRId64, is_negated ? "!=" : "==", next->bound);
    else
        fprintf(out, " %s %" PRId64, is_negated ? ">" : "<=", node->bound);
    if (is_negated || otherwise == GUARD_NEVER) {
        if (then + otherwise == GUARD_ALWAYS) return;
        fputs(" and ", out);
        print_guard(summary, is_negated ? otherwise : then, room, out);
        return;
    }
    fputs(" ? (", out);
    print_guard(summary, then, room, out);
    fputs(") : (", out);
    print_guard(summary, otherwise, room, out);
    fputs(")", out);
}

static void end_line(const Summary *summary, Guard guard, FILE *out) {
    unsigned room = MAX_PRINTED_TESTS;
    if (guard != GUARD_ALWAYS) {
        fputs(" if ", out);
        print_guard(summary, guard, &room, out);
    }
    fputc('\n', out);
}

static void print_objects(const Summary *summary, FILE *out) {
    for (uint32_t i = 1; i < summary->term_count; i++) {
        const SavedObject *object = summary->terms[i].kind == TERM_OBJECT ? summary->terms[i].entity : NULL;
        if (!object || !object->acquired) continue;
        fprintf(out, "  acquires buffer%u (%s)", i, object->lineage.family->noun);
        if (object->size) print_around(summary, " of ", object->size, " bytes", out);
        if (object->copy_of) print_around(summary, " as a copy of ", object->copy_of, "", out);
        end_line(summary, object->acquired, out);
        if (!object->gone) continue;
        fprintf(out, "  %s buffer%u", object->gone == object->handed ? "hands over" : "gives up on", i);
        end_line(summary, object->gone, out);
    }
}

void summary_print(const Summary *summary, FILE *out) {
    fprintf(out, "%s:\n", summary->function->name);
    fputs(summary->returns ? "  returns" : "  never returns", out);
    end_line(summary, summary->returns ? summary->returns : GUARD_ALWAYS, out);
    print_objects(summary, out);
    for (const SavedEffect *effect = summary->effects; effect < summary->effects + summary->effect_count;
         effect++) {
        fprintf(out, "  %s ",
                effect->kind == SAVED_KEEP && effect->cause.reason ? "gives up on"
                                                                   : EFFECT_NAMES[effect->kind]);
        print_term(summary, effect->subject, out);
        end_line(summary, effect->guard, out);
    }
    for (const SavedWrite *write = summary->writes; write < summary->writes + summary->write_count; write++) {
        for (uint32_t i = 0; i < write->choice_count; i++) {
            const SavedChoice *choice = &summary->choices[write->first_choice + i];
            print_around(summary, "  sets ", write->address, " to ", out);
            print_term(summary, choice->term, out);
            end_line(summary, choice->guard, out);
        }
    }
}
