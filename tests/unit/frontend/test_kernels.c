// Which arguments of a launch a kernel is known not to keep.
#include "frontend/support_lower.h"
#include "unit.h"

#include <glib.h>

static const char PRELUDE[] = "extern \"C\" int cudaConfigureCall(int, int, int = 0, void * = 0);\n"
                              "#define KERNEL __attribute__((global)) void k\n"
                              "#define DEVICE __attribute__((device))\n"
                              "struct Net { float *w; float sums[4]; };\n"
                              "DEVICE float *kept;\n"
                              "DEVICE float value;\n";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer sources take two lines
// Each source defines the kernel `k`, whose first parameter is judged.
static const char *const transient[] = {
    "KERNEL(float *p) {}",
    "KERNEL(float *__restrict__ p) { if (p && p != kept) p[1] += *p; value = p[0]; }",
    "KERNEL(float *p) { float *row = p + 4, *end; end = &row[8]; while (row < end) *row++ = end - p; }",
    "KERNEL(float *p) { ((int *)p)[0] = 1; reinterpret_cast<Net *>(p)->sums[1] = 2; }",
    "KERNEL(float p[]) { p[0] = 1; float &r = p[1]; r = 2; }",
    "DEVICE float *at(float *q, int i) { return q + i; }\nKERNEL(float *p) { *at(p, 1) = 0; }",
    "DEVICE float outside(float);\nKERNEL(float *p) { p[0] = outside(p[1]); }",
    "KERNEL(float *p) { atomicAdd(&p[0], 1); atomicMax(p + 1, 2); value = __ldg(p) + __expf(p[2]); }",
    "KERNEL(float *p) { half h = p[0]; p[1] = __half2float(h); }",
    "KERNEL(float *p) { asm volatile(\"st.global.f32 [%0], %1;\" :: \"l\"(p), \"f\"(1.f)); }",
    "KERNEL(float *p) {\n#if __CUDA_ARCH__ >= 600\n atomicAdd(p, p[1]);\n#endif\n}",
    "template <class T> DEVICE void add(T *q) { q[0] += 1; }\ntemplate <class T> KERNEL(T *p) { add(p); }",
    "template <class T> DEVICE void add(T *q) { q[0] += 1; }\n"
    "template <class T> KERNEL(T *p) { T x = __ldg(p); add(p + 1); p[2] = __expf(x); }",
    "struct View { DEVICE View(float *q) : data(q) {} DEVICE float &operator()(int i) { return data[i]; }\n"
    " float *data; };\nKERNEL(float *p) { View v(p); v(1) = v(2); }",
    "struct Pair { __attribute__((host)) Pair(float *); float *a; int n; };\n"
    "KERNEL(Pair s) { Pair t = s; t.a[0] = s.n; value = s.n; }",
};

static const char *const lasting[] = {
    "KERNEL(float *p);",
    "KERNEL(float *p) { kept = p; }",
    "KERNEL(float *p) { float *q = 0; for (int i = 0; i < 2; i++) { kept = q; q = p + 1; } }",
    "KERNEL(float *p) { ((Net *)kept)->w = &p[3]; }",
    "KERNEL(float *p) { kept = ((Net *)p)->sums; }",
    "KERNEL(float *p) { *(unsigned long *)kept = (unsigned long)p; }",
    "KERNEL(float *p) { Net net = {p}; *(Net *)kept = net; }",
    "KERNEL(float *p) { Net net; net.w = p; kept = net.w; }",
    "KERNEL(float *p) { float *rows[2]; rows[0] = p; kept = rows[0]; }",
    "KERNEL(float *p) { float &r = *p; kept = &r; }",
    "KERNEL(float *p) { float **q = &p; kept = *q; }",
    "KERNEL(float *p) { float *&r = kept; r = p; }",
    "KERNEL(float *p) { static float *last; last = p; }",
    "KERNEL(float *p) { [q = p] { kept = q; }(); }",
    "KERNEL(float *p) { atomicExch((unsigned long long *)kept, (unsigned long long)p); }",
    "KERNEL(float *p) { undeclared(p); }",
    "KERNEL(float *p) { value = tex1Dfetch(p, 0); }",
    "KERNEL(float *p) { Missing m = p; }",
    "KERNEL(float *p) { missing->w = p; }",
    "KERNEL(float *p) { asm volatile(\"st.global.u64 [%0], %1;\" :: \"l\"(kept), \"l\"(p)); }",
    "KERNEL(float *p) {\n#ifdef __CUDA_ARCH__\n kept = p;\n#endif\n}",
    "#define KEEP kept = p\nKERNEL(float *p) {\n#ifdef __CUDA_ARCH__\n KEEP;\n#endif\n}",
    "DEVICE void outside(const float *);\nKERNEL(float *p) { outside(p); }",
    "DEVICE void keep(float &x) { kept = &x; }\nKERNEL(float *p) { keep(p[0]); }",
    "DEVICE float *at(float *q) { return q + 1; }\nKERNEL(float *p) { kept = at(p); }",
    "DEVICE void again(float *q, int n) { if (n) again(q, n - 1); else kept = q; }\nKERNEL(float *p) { "
    "again(p, 3); }",
    "template <class T> KERNEL(T *p) { kept = p; }",
    "template <class T> DEVICE void keep(T *q) { kept = q; }\ntemplate <class T> KERNEL(T *p) { "
    "__syncthreads(); keep(p); }",
    "struct Keeper { float *data; DEVICE void set(float *q) { data = q; } };\nKERNEL(float *p) { ((Keeper "
    "*)kept)->set(p); }",
    "struct Pair { __attribute__((host)) Pair(float *); float *a; };\nKERNEL(Pair s) { kept = s.a; }",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

static bool first_is_transient(const char *kernel) {
    g_autofree char *source = g_strconcat(PRELUDE, kernel, "\nvoid f(float *x) { k<<<1, 1>>>(x); }\n", NULL);
    IrUnit *unit = lower_source("a.cu", source, NULL);
    const IrFunction *f = lowered_function(unit, "f");
    const IrInstruction *launch = f->instructions;
    while (launch < f->instructions + f->instruction_count && launch->kind != IR_LAUNCH) launch++;
    ck_assert_msg(launch < f->instructions + f->instruction_count, "no launch of %s", kernel);
    bool is_transient = f->arguments[launch->first_argument].is_transient;
    ir_unit_free(unit);
    return is_transient;
}

START_TEST(a_kernel_that_only_accesses_a_buffer_does_not_keep_it) {
    ck_assert_msg(first_is_transient(transient[_i]), "%s", transient[_i]);
}

START_TEST(a_kernel_may_keep_what_it_stores_or_hands_to_unknown_code) {
    ck_assert_msg(!first_is_transient(lasting[_i]), "%s", lasting[_i]);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_kernel_that_only_accesses_a_buffer_does_not_keep_it, 0,
                        G_N_ELEMENTS(transient));
    tcase_add_loop_test(tests, a_kernel_may_keep_what_it_stores_or_hands_to_unknown_code, 0,
                        G_N_ELEMENTS(lasting));
}
