// C's statements and expressions.
#include "frontend/support_lower.h"
#include "unit.h"

#include <glib.h>

static const LoweringCase CASES[] = {
    {.claim = "a call stores straight into its target",
     .source = "struct M { float *w[2]; }; void f(struct M *m, int i) { m->w[i] = (float *)make(1); }",
     .expected = "b0: decay(m->w)[i] = make(1); return"},
    {.claim = "short circuits are branches",
     .source = "void f(int *p, int n) { if (!p || (n > 2 && test())) drop(p); }",
     .expected = "b0: if p b1 else b3 | b1: if (2 < n) b2 else b4 | b2: $3 = test(); if $3 b3 else b4 | b3: "
                 "drop(p); goto b4 | b4: return"},
    {.claim = "a logical value needs no temporary",
     .source = "int f(int a, int b) { return a && b; }",
     .expected = "b0: if a b1 else b3 | b1: if b b2 else b3 | b2: $result = 1; goto b4 | b3: $result = 0; "
                 "goto b4 | b4: return"},
    {.claim = "each arm of a choice stores",
     .source = "void *f(int n, void *p) { p = n ? make(n) : 0; return p ?: make(2); }",
     .expected = "b0: if n b1 else b2 | b1: p = make(n); goto b3 | b2: p = 0; goto b3 | b3: if p b4 else b5 "
                 "| b4: $result = p; goto b6 | b5: $result = make(2); goto b6 | b6: return"},
    {.claim = "a step has a temporary only if its value is used",
     .source = "void f(int *a, int i) { i++; a[i--] = 1; }",
     .expected = "b0: i = (i + 1); $3 = i; i = (i - 1); a[$3] = 1; return"},
    {.claim = "constant conditions make no edge",
     .source = "void f(void *p) { do { drop(p); } while (0); while (1) if (test()) break; }",
     .expected = "b0: drop(p); goto b1 | b1: $2 = test(); if $2 b2 else b1 | b2: goto b3 | b3: return"},
    {.claim = "folding keeps effects",
     .source = "enum { K = 3 }; const int n = 4; int f(void) { return (test(), K) * n + sizeof(int) - "
               "(unsigned char)257; }",
     .expected = "b0: test(); $result = 15; return"},
    {.claim = "the parts of a for are told apart",
     .source = "void f(int i) { for (; test();) drop(0); for (;; i++) if (i) return; }",
     .expected = "b0: goto b1 | b1: $2 = test(); if $2 b2 else b3 | b2: drop(0); goto b1 | b3: if i b4 else "
                 "b5 | b4: return | b5: i = (i + 1); goto b3"},
    {.claim = "also in a macro",
     .source = "#define FROM(i) for (i = 0;;)\n"
               "#define WHILE(c) for (; c;)\n"
               "void f(int i) { WHILE(i = test()) drop(0); FROM(i) if (test()) return; }",
     .expected = "b0: goto b1 | b1: i = test(); if i b2 else b3 | b2: drop(0); goto b1 | b3: i = 0; goto b4 "
                 "| b4: $2 = test(); if $2 b5 else b4 | b5: return"},
    {.claim = "a switch is a chain",
     .source =
         "void f(int n) { switch (n) { case 1: drop(0); case 2 ... 4: test(); break; default: make(0); } }",
     .expected = "b0: if (n == 1) b1 else b2 | b1: drop(0); goto b4 | b2: if (2 <= n) b3 else b5 | b3: if (n "
                 "<= 4) b4 else b5 | b4: test(); goto b6 | b5: make(0); goto b6 | b6: return"},
    {.claim = "every way out of a scope cleans up",
     .source = "void end(void **); void f(void) { while (test()) { void *p __attribute__((cleanup(end))) = "
               "make(1); if (!p) continue; if (test()) goto out; return; } out:; }",
     .expected = "b0: goto b1 | b1: $1 = test(); if $1 b2 else b7 | b2: p = make(1); if p b3 else b6 | b3: "
                 "$3 = test(); if $3 b4 else b5 | b4: implicit end(&p); end p; goto b7 | b5: implicit "
                 "end(&p); return | b6: implicit end(&p); end p; goto b1 | b7: return"},
    {.claim = "a computed goto reaches the labels that are taken",
     .source = "void f(int n) { void *to = &&b; goto *to; a: drop(0); b: test(); }",
     .expected = "b0: to = ?; if ? b1 else b3 | b1: goto b2 | b2: test(); return | b3: halt"},
    {.claim = "a statement expression outlives its variables",
     .source = "void *f(void) { return ({ void *p = make(1); p; }); }",
     .expected = "b0: p = make(1); $result = p; end p; return"},
    {.claim = "lists follow designators and elided braces",
     .source = "struct P { void *a, *b; }; struct L { int n; struct P p; void *w[3]; }; void f(void *x) { "
               "struct L l = {1, x, 0, .w[1] = x, x}; }",
     .expected = "b0: l = {}; l.n = 1; l.p.a = x; decay(l.w)[1] = x; decay(l.w)[2] = x; return"},
    {.claim = "a compound literal may read what it replaces",
     .source = "struct P { void *a, *b; }; void f(struct P p) { p = (struct P){p.b, p.a}; }",
     .expected = "b0: $2 = {}; $2.a = p.b; $2.b = p.a; p = $2; return"},
    {.claim = "anonymous members are flat and a union is one field",
     .source =
         "struct T { union { long h; void *p; }; struct { int n; }; }; void f(struct T *t) { t->h = t->n; }",
     .expected = "b0: t->p = t->n; return"},
    {.claim = "a huge table of numbers is opaque",
     .source = "void f(void) { float t[100] = {1, 2, 3}; }",
     .expected = "b0: t = ?; return"},
    {.claim = "pointer arithmetic is in elements",
     .source = "float f(float a[], float *q, int n) { drop(a - n); return *q * a[q - a]; }",
     .expected = "b0: drop(&a[(0 - n)]); $result = (*q * a[((q - a) / 4)]); return"},
    {.claim = "casts move between a struct and its members",
     .source =
         "struct B { int t; }; struct D { struct B b, c; }; void f(struct D *d, struct B *b) { drop((struct "
         "B *)d); drop((struct D *)b); drop((struct D *)((char *)b - __builtin_offsetof(struct D, c))); }",
     .expected = "b0: drop(&d->b); drop(container(b, b)); drop(container(b, c)); return"},
    {.claim = "calls that never return halt",
     .source = "_Noreturn void die(void); void stop(void) __attribute__((noreturn)); void f(int n) { if "
               "(__builtin_expect(!n, 0)) die(); stop(); test(); }",
     .expected = "b0: if n b1 else b2 | b1: stop(); halt | b2: die(); halt"},
    {.claim = "statics are globals",
     .source = "void f(void (*g)(const int *)) { static int n = 2; g(&n); }",
     .expected = "b0: g(const &@n); return"},
    {.claim = "va_arg is no conversion",
     .source = "void *f(int n, ...) { __builtin_va_list a; return __builtin_va_arg(a, void *); }",
     .expected = "b0: $result = ?; return"},
};

START_TEST(lowers_to_the_expected_blocks) { expect_case("case.c", &CASES[_i]); }
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lowers_to_the_expected_blocks, 0, (int)G_N_ELEMENTS(CASES));
}
