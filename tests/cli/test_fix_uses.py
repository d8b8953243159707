"""No edit, and no advice, releases a buffer that something may go on using."""

import json

from test_fixes import FixTest

HEAD = """#include <cuda_runtime.h>
#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
"""


def program(parameters, use, before=""):
    return (f"{HEAD}{before}\nvoid f({parameters}) {{\n float *p;\n"
            f" if (cudaMalloc((void **)&p, 8)) abort();\n {use}\n}}\n")


class Uses(FixTest):
    def assert_lasts(self, source, user, name="a.c", options=()):
        with self.subTest(source):
            self.write(name, source)
            done = self.lint("--diff", *options, name, status=1)
            self.assertEqual(done.stdout, "")
            self.assertIn(f"may still be in use after `{user}`", done.stderr)
            [finding] = json.loads(self.lint("--format", "json", *options, name, status=1).stdout)["findings"]
            self.assertIn(f"`{user}`", finding["help"])
            self.assertNotIn("cudaFree", finding["help"])

    def assert_ends(self, source, name="a.c", options=()):
        with self.subTest(source):
            self.write(name, source)
            self.assertRegex(self.lint("--diff", *options, name, status=1).stdout, r"\n\+ *cudaFree\(p\);")

    def test_a_loan_to_the_callers_holder(self):
        self.assert_lasts(program("cufftHandle plan", "cufftSetWorkArea(plan, p);"), "cufftSetWorkArea")
        self.assert_lasts(program("cudnnDropoutDescriptor_t d, cudnnHandle_t h",
                                  "cudnnSetDropoutDescriptor(d, h, 0.5f, p, 8, 1);"), "cudnnSetDropoutDescriptor")

    def test_a_loan_in_a_callee(self):
        attach = "static void attach(cufftHandle plan, void *room) { cufftSetWorkArea(plan, room); }"
        self.assert_lasts(program("cufftHandle plan", "attach(plan, p);", attach), "cufftSetWorkArea")

    def test_a_loan_that_ended_with_its_holder(self):
        self.assert_ends(program("void", "cufftHandle plan;\n if (cufftCreate(&plan)) abort();\n"
                                 " cufftSetWorkArea(plan, p);\n cufftDestroy(plan);"))

    def test_computations_and_copies_end(self):
        self.assert_ends(program("cublasHandle_t h, float *out",
                                 "cublasSscal(h, 2, out, p, 1);\n cudaMemcpy(out, p, 8, cudaMemcpyDefault);"))

    def test_a_library_call_that_is_not_on_the_list(self):
        self.assert_lasts(program("cudaIpcMemHandle_t *out", "cudaIpcGetMemHandle(out, p);"), "cudaIpcGetMemHandle")

    def test_work_that_is_captured(self):
        work = "cudaMemsetAsync(p, 0, 8, s);"
        captured = f"cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed);\n {work}\n cudaStreamEndCapture(s, g);"
        self.assert_lasts(program("cudaStream_t s, cudaGraph_t *g", captured), "cudaMemsetAsync")
        self.assert_ends(program("cudaStream_t s", work))

    def test_a_function_that_is_called_during_a_capture(self):
        step = program("cudaStream_t s", "cudaMemsetAsync(p, 0, 8, s);")
        step += "static void begin(cudaStream_t s) { cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); }\n"
        record = "void record(cudaStream_t s, cudaGraph_t *g) { begin(s); %s cudaStreamEndCapture(s, g); %s }\n"
        self.assert_ends(step + record % ("", "f(s);"))
        self.assert_ends(step + "static void replay(cudaStream_t s, cudaGraph_t *g) {\n if (g) begin(s);\n"
                         " if (g) cudaStreamEndCapture(s, g);\n}\n"
                         "void run(cudaStream_t s, cudaGraph_t *g) { replay(s, g); f(s); }\n")
        self.write("a.c", step + record % ("f(s);", ""))
        self.assertIn("may be used while a graph is captured", self.lint("--diff", "a.c", status=1).stderr)

    def test_a_kernel_that_stores_its_argument_or_is_out_of_sight(self):
        for kernel in ("__global__ void k(float **rows, float *row) { rows[threadIdx.x] = row + threadIdx.x; }",
                       "__global__ void k(float **rows, float *row);"):
            self.assert_lasts(program("float **rows", "k<<<1, 2>>>(rows, p);", kernel), "k", "a.cu")

    def test_a_kernel_that_only_computes(self):
        kernel = "template <class T> __global__ void k(T *x) { x[threadIdx.x] = __expf(__ldg(x)); }"
        for launch in ("k<<<1, 2>>>(p);", "k<float> << <1, 2>> >(p);"):
            self.assert_ends(program("void", launch, kernel), "a.cu")

    def test_a_setter_with_a_const_parameter(self):
        self.assert_lasts(program("int id", "set_table(id, p);", "void set_table(int, const float *);"), "set_table")

    def test_a_pointer_that_is_sent_away(self):
        self.assert_lasts(program("int peer", "send(peer, &p, sizeof p, 0);"), "send")
        self.assert_lasts(program("FILE *out", "struct { float *data; } job = {p};\n fwrite(&job, 8, 1, out);"),
                          "fwrite")

    def test_a_users_model_says_which_uses_end(self):
        source = program("void", "lib_scale(p);", "void lib_scale(float *);")
        for text in ("functions: {lib_scale: }", "functions: {lib_*: }\nuses-end: lib_s*"):
            self.write("lib.yaml", f"version: 1\n{text}\n")
            self.assert_ends(source, options=("--model", "lib.yaml"))
        for text in ("functions: {lib_*: }", "functions: {lib_scale: {lends: 0}}"):
            self.write("lib.yaml", f"version: 1\n{text}\n")
            self.assert_lasts(source, "lib_scale", options=("--model", "lib.yaml"))

    def test_a_field_in_use_gets_no_line_to_add(self):
        source = HEAD + """
            typedef struct { void *input, *room; } Fft;
            Fft fft_make(void) { Fft f; if (cudaMalloc(&f.input, 8) || cudaMalloc(&f.room, 8)) abort(); return f; }
            void fft_free(Fft f) { cudaFree(f.input); }
        """
        self.write("a.c", source)
        self.assertIn("cudaFree(f.room);", self.lint("a.c", status=1).stdout)
        source += "void keep(const void *);\nvoid fft_share(Fft *f) { keep(f->room); }\n"
        self.write("a.c", source)
        self.assertIn("may still be in use after `keep`", self.lint("--diff", "a.c", status=1).stderr)
        source += "void run(void) { Fft f = fft_make(); fft_share(&f); fft_free(f); }\n"
        self.assert_lasts(source, "keep")
        self.assertNotIn("cudaFree(f.room)", self.lint("a.c", status=1).stdout)
