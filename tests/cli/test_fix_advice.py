"""The help, the line to add and `--diff` agree. Each hazard has a twin without it, in which the advice is given."""

import json

from test_fixes import FixTest

HEAD = """#include <cuda_runtime.h>
#include <cusparse.h>
#include <stdlib.h>
#define MAKE(p) do { if (cudaMalloc((void **)&(p), 8)) abort(); } while (0)
"""
LAYER = """
typedef struct { float *weights, *bias; } Layer;
Layer layer_make(void) { Layer l = {0}; MAKE(l.weights); MAKE(l.bias); return l; }
"""
LAYER_FREE = "void layer_free(Layer *l) {\n cudaFree(l->weights);\n}\n"


class AdviceTest(FixTest):
    def findings(self, source, name):
        self.write(name, HEAD + source)
        done = self.gpulint("--cuda-path", "none", "--no-cache", "--format", "json", "--exit-zero", name)
        return [finding for finding in json.loads(done.stdout)["findings"] if finding["level"] != "note"]

    def assert_advises(self, source, call, name="a.c", is_fixed=True):
        with self.subTest(source):
            [finding] = self.findings(source, name)
            self.assertIn(f"`{call}`", finding["help"])
            if is_fixed:
                self.assertIn(call, "".join(edit["text"] for edit in finding["fix"]["edits"]))

    def assert_withholds(self, source, reason, name="a.c"):
        with self.subTest(source):
            [finding] = self.findings(source, name)
            self.assertIn(reason, finding["help"])
            self.assertNotRegex(finding["help"], r"call `|`\w+\([^)]")
            self.assertFalse(finding.get("fix"))
            self.assertNotIn("add to", self.lint(name, status=1).stdout)
            self.assertIn(reason, self.lint("--diff", name, status=1).stderr)


class WhatThePlaceHolds(AdviceTest):
    def test_a_handle_that_other_paths_leave_unset(self):
        timed = "void f(int n, int k) {\n cudaEvent_t e%s;\n %s\n if (n && cudaEventCreate(&e)) abort();\n}\n"
        self.assert_withholds(timed % ("", ""), "may be unset")
        self.assert_withholds(timed % ("", "if (k) e = NULL;"), "may be unset")
        self.assert_advises(timed % (" = NULL", ""), "cudaEventDestroy(e)")

    def test_a_failure_that_is_only_logged(self):
        logged = "#include <stdio.h>\nvoid f(void) {\n void *p;\n if (cudaMalloc(&p, 8)) puts(\"no\");\n %s\n}\n"
        self.assert_withholds(logged % 'else cudaMemset(p, 0, 8);', "may be unset")
        self.assert_advises(logged % "cudaMemset(p, 0, 8);", "cudaFree(p)")

    def test_a_field_that_one_path_of_a_constructor_leaves_unset(self):
        other = "Layer plain(int k) { Layer l; MAKE(l.weights); %s l.bias = NULL; return l; }\n"
        self.assert_withholds(LAYER + LAYER_FREE + other % "if (k)", "may be unset")
        self.assert_advises(LAYER + LAYER_FREE + other % "", "cudaFree(l->bias)")

    def test_a_member_that_one_constructor_leaves_unset(self):
        blob = ("class Blob {\n float *a, *b;\npublic:\n Blob() { MAKE(a); MAKE(b); }\n"
                " explicit Blob(int) %s { MAKE(a); }\n ~Blob() {\n  cudaFree(a);\n }\n};\n")
        self.assert_withholds(blob % "", "may be unset", "a.cpp")
        self.assert_advises(blob % ": b(nullptr)", "cudaFree(b)", "a.cpp")

    def test_a_struct_that_goes_to_its_destructor_half_set(self):
        caller = "void f(void) { Layer l%s; MAKE(l.weights); layer_free(&l); }\n"
        self.assert_withholds(LAYER + LAYER_FREE + caller % "", "may be unset")
        self.assert_advises(LAYER + LAYER_FREE + caller % " = {0}", "cudaFree(l->bias)")

    def test_a_buffer_that_other_paths_borrow(self):
        either = "void f(float *given, int k) {\n float *p = %s;\n if (k) MAKE(p);\n}\n"
        self.assert_withholds(either % "given", "may be borrowed")
        self.assert_advises(either % "NULL", "cudaFree(p)")

    def test_another_family_on_other_paths(self):
        either = "void f(int k) {\n float *p;\n if (k) MAKE(p); else p = %s;\n}\n"
        self.assert_withholds(either % "malloc(8)", "another kind of memory")
        self.assert_advises(either % "NULL", "cudaFree(p)")

    def test_another_family_from_another_constructor(self):
        host = "Layer on_host(void) { Layer l = {0}; l.bias = %s; return l; }\n"
        self.assert_withholds(LAYER + LAYER_FREE + host % "malloc(8)", "another kind of memory")
        self.assert_advises(LAYER + LAYER_FREE + host % "NULL", "cudaFree(l->bias)")

    def test_a_replacement_that_is_wrong_on_other_paths(self):
        either = "void f(int k) {\n float *p;\n if (k) MAKE(p); else p = %s;\n free(p);\n}\n"
        self.assert_withholds(either % "malloc(8)", "another kind of memory")
        self.assert_advises(either % "NULL", "cudaFree(p)")


class WhatOtherCodeDoes(AdviceTest):
    def test_other_paths_release_it_or_hand_it_on(self):
        step = "float *kept;\nvoid f(int k) {\n float *p;\n MAKE(p);\n if (k) { %s }\n}\n"
        self.assert_withholds(step % "cudaFree(p);", "may be released already")
        self.assert_withholds(step % "kept = p;", "is handed on")
        self.assert_advises(step % "cudaFree(p); p = NULL;", "cudaFree(p)")
        self.assert_advises(step % "kept = p; return;" + "void stop(void) { cudaFree(kept); }", "cudaFree(p)")

    def test_a_field_that_is_copied_to_a_global(self):
        for copy, check in (("static float *last; void note(Layer *l) { last = %s; }", "l->bias"),
                            ("static float *last;\nfloat *bias_of(Layer *l) { return l->bias; }\n"
                             "void note(Layer *l) { last = %s; }", "bias_of(l)")):
            self.assert_withholds(LAYER + LAYER_FREE + copy % check, "may be shared")
            self.assert_advises(LAYER + LAYER_FREE + copy % "NULL", "cudaFree(l->bias)")

    def test_a_use_in_a_function_that_nothing_calls(self):
        share = "void keep(const void *);\nstatic void pass(void *p) { %s }\nvoid share(Layer *l) { pass(l->bias); }\n"
        self.assert_withholds(LAYER + LAYER_FREE + share % "keep(p);", "in use after `keep`")
        self.assert_advises(LAYER + LAYER_FREE + share % "cudaMemset(p, 0, 8);", "cudaFree(l->bias)")

    def test_a_call_between_the_begin_and_the_end_of_a_capture(self):
        record = ("void f(cudaStream_t s) {\n float *p;\n MAKE(p);\n cudaMemsetAsync(p, 0, 8, s);\n}\n"
                  "void record(cudaStream_t s, cudaGraph_t *g) {\n"
                  " cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); %s cudaStreamEndCapture(s, g); %s\n}\n")
        self.assert_withholds(record % ("f(s);", ""), "while a graph is captured")
        self.assert_advises(record % ("", "f(s);"), "cudaFree(p)")

    def test_a_loan_within_the_lost_object(self):
        vec = """
            typedef struct { float *values; cusparseDnVecDescr_t view; } Vec;
            cusparseDnVecDescr_t last;
            static void describe(cusparseDnVecDescr_t *d, float *x) {
                if (cusparseCreateDnVec(d, 2, x, CUDA_R_32F)) abort();
            }
            Vec *vec_new(void) {
                Vec *v = calloc(1, sizeof *v);
                if (!v) abort();
                MAKE(v->values);
                describe(&v->view, v->values);
                return v;
            }
            void vec_free(Vec *v) { cusparseDestroyDnVec(v->view); cudaFree(v->values); free(v); }
            void f(int k) { Vec *v = vec_new(); %s if (k) return; vec_free(v); }
        """
        self.assert_withholds(vec % "describe(&last, v->values);", "may still be in use")
        self.assert_advises(vec % "", "vec_free(v)")

    def test_a_recursive_function(self):
        walk = ("void keep(const void *);\n"
                "static void walk(const float *x, int n) { %s if (n) walk(x + 1, n - 1); }\n"
                "void f(int n) {\n float *p;\n MAKE(p);\n walk(p, n);\n}\n")
        self.assert_withholds(walk % "keep(x);", "in use after `keep`")
        self.assert_advises(walk % "", "cudaFree(p)")

    def test_the_last_iterations_buffer_is_used_after_the_loop(self):
        loop = "void f(int n) {\n float *p%s;\n for (int i = 0; i < n; i++) {\n  MAKE(p);\n }\n cudaFree(p);\n}\n"
        self.assert_withholds(loop % "", "may be unset")
        [finding] = self.findings(loop % " = NULL", "a.c")
        self.assertIn("call `cudaFree(p)` before the store", finding["help"])

    def test_a_store_that_reads_the_old_buffer(self):
        grow = ("static float *like(const float *old) { float *p; MAKE(p); return p; }\n"
                "void f(void) {\n float *p = like(NULL);\n p = like(%s);\n cudaFree(p);\n}\n")
        self.assert_withholds(grow % "p", "is read by the statement")
        self.assert_advises(grow % "NULL", "cudaFree(p)")


class WhatCouldBeWritten(AdviceTest):
    def test_a_wrapper_that_may_release_another_family(self):
        pool = ("int on_host;\nfloat *get(void) { float *p; MAKE(p); return p; }\n"
                "void put(float *p) { %s cudaFree(p); }\nvoid f(void) {\n float *p = get();\n}\n")
        self.assert_advises(pool % "if (on_host) free(p); else" + "void set(int k) { on_host = k; }", "cudaFree(p)")
        self.assert_advises(pool % "", "put(p)")

    def test_a_wrapper_that_is_out_of_scope(self):
        get = "static float *get(void) { float *p; MAKE(p); return p; }\n"
        put, user = "static void put(float *p) { cudaFree(p); }\n", "void f(void) {\n float *p = get();\n}\n"
        other = "void g(void) { put(get()); }\n"
        self.assert_advises(get + user + put + other, "cudaFree(p)")
        self.assert_advises(get + put + user + other, "put(p)")

    def test_a_temporary_and_an_element(self):
        get = "static float *get(void) { float *p; MAKE(p); return p; }\n"
        self.assert_withholds(get + "void f(void) { cudaMemset(get(), 0, 8); }", "has no plain name")
        self.assert_withholds("void f(void) { float *p[4]; for (int i = 0; i < 4; i++) MAKE(p[i]); }", "has no plain")
        self.assert_advises(get + "void f(void) {\n float *p = get();\n cudaMemset(p, 0, 8);\n}\n", "cudaFree(p)")

    def test_a_name_that_an_inner_variable_hides(self):
        inner = ("int f(int k) {\n float *p;\n MAKE(p);\n"
                 " if (k) {\n  int %s = k;\n  return 1;\n }\n cudaFree(p);\n return 0;\n}\n")
        self.assert_withholds(inner % "p", "has no plain name")
        self.assert_advises(inner % "q", "cudaFree(p)")

    def test_a_macro_that_returns(self):
        step = ("#define TRY(call) do { if (call) return 1; } while (0)\n"
                "int f(void) {\n float *p;\n MAKE(p);\n %s\n cudaFree(p);\n return 0;\n}\n")
        self.assert_withholds(step % "TRY(cudaDeviceSynchronize());", "inside a macro")
        self.assert_advises(step % "if (cudaDeviceSynchronize()) return 1;", "cudaFree(p)")
        self.assert_advises(step % "if (rand()) return rand() && rand();", "cudaFree(p)")

    def test_a_release_that_needs_further_arguments(self):
        step = "void f(cudaStream_t %s) {\n void *p;\n if (cudaMallocAsync(&p, 8, %s)) abort();\n}\n"
        self.assert_withholds(step % ("side", "side"), "needs `cudaFreeAsync`")
        self.assert_withholds(step % ("stream", "0"), "needs `cudaFreeAsync`")
        self.assert_advises(step % ("stream", "stream"), "cudaFreeAsync(p, stream)", is_fixed=False)

    def test_a_member_that_may_be_private(self):
        blob = ("class Blob {\n%s float *b;\npublic:\n float *a;\n Blob() { MAKE(a); MAKE(b); }\n};\n"
                "void close(Blob *blob) {\n %s cudaFree(blob->a);\n}\n")
        self.assert_withholds(blob % ("", ""), "may be private", "a.cpp")
        self.assert_advises(blob % ("public:", " cudaMemset(blob->b, 0, 8);\n"), "cudaFree(blob->b)", "a.cpp")

    def test_a_destructor_that_the_compiler_writes(self):
        blob = "#include <vector>\nstruct Blob {\n std::vector<int> shape;\n float *a;\n Blob() { MAKE(a); }\n%s};\n"
        user = "void f() { Blob blob; }\n"
        self.assert_withholds(blob % "" + user, "the compiler writes", "a.cpp")
        self.assert_advises(blob % " ~Blob() {\n }\n" + user, "cudaFree(a)", "a.cpp")

    def test_a_destructor_that_would_free_a_variable(self):
        box = ("typedef struct { float *a, *b; } Box;\nvoid box_init(Box *x) { MAKE(x->a); MAKE(x->b); }\n"
               "void box_free(Box *x) { cudaFree(x->a); cudaFree(x->b); %s }\n"
               "void f(void) {\n Box box;\n box_init(&box);\n}\n")
        self.assert_withholds(box % "free(x);", "no function that can be called there")
        self.assert_advises(box % "", "box_free(&box)")


class Destructors(AdviceTest):
    def test_a_step_that_is_followed_by_more_use(self):
        train = ("void backward(Layer *l) {\n cudaFree(l->weights);\n l->weights = NULL;\n}\n"
                 "void train(void) { Layer l = layer_make(); backward(&l); %s }\n")
        self.assert_advises(LAYER + train % "", "cudaFree(l->bias)")
        for finding in self.findings(LAYER + train % "cudaMemset(l.bias, 0, 8);", "a.c"):
            self.assertNotIn("call `cudaFree(l->bias)`", finding["help"])

    def test_a_step_that_launches_work(self):
        step = "__global__ void k(float *x) { *x = 0; }\nvoid backward(Layer *l) {\n %s\n cudaFree(l->weights);\n}\n"
        self.assert_withholds(LAYER + step % "k<<<1, 1>>>(l->bias);", "may live on", "a.cu")
        self.assert_advises(LAYER + step % "", "cudaFree(l->bias)", "a.cu")
