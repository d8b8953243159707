// C++: objects and their lifetimes, lambdas, templates and the library's owners.
#include "frontend/support_lower.h"
#include "unit.h"

#include <glib.h>

static const LoweringCase CASES[] = {
    {.claim = "references are pointers",
     .source = "void g(void *&); void f(void *&p) { void *&q = p; g(q); q = nullptr; }",
     .expected = "b0: q = p; g(q); *q = 0; return"},
    {.claim = "default arguments are filled in",
     .source = "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); "
               "explicit operator bool() const; }; B get(); void f() { B b(1); }",
     .expected = "b0: B::B(&b, 1, 3); implicit B::~B(&b); return"},
    {.claim = "a returned local is not destroyed",
     .source = "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); "
               "explicit operator bool() const; }; B get(); B f() { B a, b; return a; }",
     .expected = "b0: B::B(&a); B::B(&b); $result = a; implicit B::~B(&b); return"},
    {.claim = "a temporary dies with its statement",
     .source = "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); "
               "explicit operator bool() const; }; B get(); void f(B &b) { b = get(); if (get()) test(); }",
     .expected = "b0: $2 = get(); B::operator=(b, &$2); implicit B::~B(&$2); end $2; $3 = get(); $4 = "
                 "B::operator bool(const &$3); $5 = ($4 != 0); implicit B::~B(&$3); end $3; if $5 b1 else b2 "
                 "| b1: test(); goto b2 | b2: return"},
    {.claim = "a reference keeps a temporary",
     .source = "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); "
               "explicit operator bool() const; }; B get(); void f() { const B &b = get(); test(); }",
     .expected = "b0: $2 = get(); b = &$2; test(); implicit B::~B(&$2); return"},
    {.claim = "the callee owns a by-value object",
     .source = "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); "
               "explicit operator bool() const; }; B get(); void g(B); void f(B b) { g(get()); }",
     .expected = "b0: $2 = get(); g($2); end $2; implicit B::~B(&b); return"},
    {.claim = "members are made in order",
     .source = "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); "
               "explicit operator bool() const; }; B get(); struct f : B { B m; void *q = make(1); int n; "
               "f() : n(2), B(1) {} };",
     .expected = "b0: B::B(this, 1, 3); B::B(&this->m); this->q = make(1); this->n = 2; return",
     .function = "f::f"},
    {.claim = "a destructor ends with members and bases",
     .source =
         "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); explicit "
         "operator bool() const; }; B get(); struct f : B { B m; void *q; ~f() { drop(q); } };",
     .expected = "b0: drop(this->q); implicit B::~B(&this->m); implicit B::~B(this); return",
     .function = "f::~f"},
    {.claim = "an implicit move is member-wise",
     .source = "struct B { void *p = nullptr; B(); B(int, int = 3); B(B &&); ~B(); B &operator=(B &&); "
               "explicit operator bool() const; }; B get(); struct f { B m; void *q; }; void g(f &a) { f "
               "b(static_cast<f &&>(a)); }",
     .expected = "b0: B::B(&this->m, &other->m); this->q = other->q; return",
     .function = "f::f"},
    {.claim = "delete calls the virtual destructor",
     .source = "struct V { V(); virtual ~V(); virtual void run(); }; void f() { V *v = new V; v->run(); "
               "delete v; }",
     .expected = "b0: $2 = operator new(8); <made as>($2, 1); V::V($2); v = $2; end $2; virtual V::run(v); "
                 "if v b1 else b2 | "
                 "b1: virtual implicit V::~V(v); goto b2 | b2: operator delete(v); return"},
    {.claim = "a lambda is a struct of captures",
     .source = "void f(void *p, void *q) { auto l = [&p, q] { drop(p); drop(q); }; l(); }",
     .expected = "b0: l.p = &p; l.q = q; lambda::operator()(const &l); return"},
    {.claim = "its body reads them",
     .source = "void g(void *p, void *q) { auto l = [&, q](auto x) { drop(p); drop(q); }; l(1); }",
     .expected = "b0: drop(*this->p); drop(this->q); return",
     .function = "lambda::operator()"},
    {.claim = "an if may have an initializer",
     .source = "void f(int n) { if (n = test(); n) drop(0); }",
     .expected = "b0: n = test(); if n b1 else b2 | b1: drop(0); goto b2 | b2: return"},
    {.claim = "a range for counts",
     .source = "void f(void *(&a)[3]) { for (void *p : a) drop(p); }",
     .expected = "b0: $2 = 0; goto b1 | b1: if ($2 < 3) b2 else b3 | b2: p = decay(*a)[$2]; drop(p); end p; "
                 "$2 = ($2 + 1); goto b1 | b3: return"},
    {.claim = "a throw that nothing catches halts",
     .source = "void f() { if (test()) throw 1; }",
     .expected = "b0: $1 = test(); if $1 b1 else b2 | b1: halt | b2: return"},
    {.claim = "a throw goes to its handler",
     .source = "void f() { try { if (test()) throw 1; } catch (...) { drop(0); } }",
     .expected =
         "b0: if ? b1 else b5 | b1: $2 = an exception(); if $2 b2 else b3 | b2: test(); goto b5 | b3: $1 = "
         "test(); if $1 b4 else b6 | b4: goto b5 | b5: drop(0); goto b6 | b6: return"},
    {.claim = "an instance has its own types",
     .source = "template <class T, int N> void f(T *p) { drop(make(N * sizeof(T))); } void g(short *p) { "
               "f<short, 3>(p); }",
     .expected = "b0: $2 = make(6); drop($2); end $2; return"},
    {.claim = "a template with no instance is lowered as it stands",
     .source = "template <class T> void f(T *p) { drop(p); p->run(); }",
     .expected = "b0: drop(p); lost(&p); lost(&p); return",
     .has_gap = true},
    {.claim = "unique_ptr calls its deleter",
     .source = "#include <memory>\n"
               "struct D { void operator()(void *p) const; }; using U = std::unique_ptr<void, D>; void *f(U "
               "&u) { U v(make(1)); u.reset(v.get()); return v.release(); }",
     .expected = "b0: v.get() = make(1); if u->get() b1 else b2 | b1: implicit D::operator()(const "
                 "&u->get_deleter(), u->get()); goto b2 | b2: u->get() = v.get(); $3 = v.get(); v.get() = 0; "
                 "$result = $3; if v.get() b3 else b4 | b3: implicit D::operator()(const &v.get_deleter(), "
                 "v.get()); goto b4 | b4: return"},
    {.claim = "swap and exchange are stores",
     .source = "#include <utility>\n"
               "void f(void *p, void *q) { std::swap(p, q); drop(std::exchange(p, nullptr)); auto both = "
               "std::make_pair(std::move(q), 1); }",
     .expected = "b0: $3 = p; p = q; q = $3; end $3; $4 = p; p = 0; drop($4); end $4; both.first = q; "
                 "both.second = 1; return"},
    {.claim = "a vector is a pointer and a count",
     .source =
         "#include <vector>\n"
         "void f(std::vector<void *> &v) { v.push_back(make(1)); for (void *p : v) drop(p); v.begin(); }",
     .expected = "b0: v->data()[v->size()] = make(1); v->size() = (v->size() + 1); $2 = 0; goto b1 | b1: if "
                 "($2 < v->size()) b2 else b3 | b2: p = v->data()[$2]; drop(p); end p; $2 = ($2 + 1); goto "
                 "b1 | b3: $4.container() = &v->data(); $4.index() = 0; end $4; return"},
};

START_TEST(lowers_to_the_expected_blocks) { expect_case("case.cpp", &CASES[_i]); }
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lowers_to_the_expected_blocks, 0, (int)G_N_ELEMENTS(CASES));
}
