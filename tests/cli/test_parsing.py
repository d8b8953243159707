"""Languages, old and missing headers, and the precompiled header."""

from support import CLEAN, ProjectTest

LAUNCH = """
__global__ void scale(float *v) { v[threadIdx.x] = __expf(v[0]); }
void step(int n) { float *v; cudaMalloc(&v, n); scale<<<dim3(1), max(n, 32)>>>(v); cudaFree(v); }
"""

REMOVED = """
#include <cuda.h>
#include <cudnn.h>
void old(cudnnHandle_t dnn, cudnnConvolutionFwdAlgo_t *algo) {
    struct cudaDeviceProp properties;
    CUcontext context;
    void *p;
    cudaGetDeviceProperties(&properties, 0);
    cuCtxCreate(&context, 0, 0);
    cudaMallocManaged(&p, properties.clockRate, cudaMemAttachGlobal);
    cudaMemPrefetchAsync(p, 8, 0, 0);
    cudnnGetConvolutionForwardAlgorithm(dnn, 0, 0, 0, 0, CUDNN_CONVOLUTION_FWD_PREFER_FASTEST, 0, algo);
    cudaThreadSynchronize();
    cudaFree(p);
}
"""

TEXTURE = """
#include <cublas.h>
texture<float, 1, cudaReadModeElementType> weights;
void bind() { float *p; cublasAlloc(8, 4, (void **)&p); cudaBindTexture(0, weights, p, 32);
              cudaUnbindTexture(weights); }
"""

UNKNOWN = """
#include <cuda_runtime_api.h>
#include "vendor.h"
VENDOR_API vendor_status run(vendor_job *job, float *VENDOR_RESTRICT out) {
    vendor_status status = vendor_begin(job, VENDOR_FAST);
    float *weights = vendor_weights(job);
    float *scratch;
    for (vendor_index i = 0; i < job->steps; i++) {
        cudaMalloc((void **)&scratch, VENDOR_BLOCK * job->sizes[i]);
        cudaFree(scratch);
    }
    out = vendor_result(job, weights);
    return status == VENDOR_OK ? 0 : status;
}
"""

LIBRARIES = {
    "ggml.h": ("struct ggml_init_params p = {8}; ggml_free(ggml_init(p));", "ggml_init(p)"),
    "tensorflow/c/c_api.h": ("TF_Tensor *t = TF_AllocateTensor(TF_FLOAT, 0, 0, 4);", "TF_AllocateTensor(1,"),
    "onnxruntime_c_api.h": ("OrtValue *v = 0; OrtGetApiBase()->GetApi(1)->ReleaseValue(v);", "ReleaseValue"),
    "THC/THC.h": ("THCudaTensor *t = THCudaTensor_new(0); THCudaTensor_free(0, t);", "THCudaTensor_free(0, t)"),
    "hip/hip_runtime.h": ("void *p; hipMalloc(&p, 8); hipFree(p);", "hipFree(p)"),
    "CL/cl.h": ("cl_mem m = clCreateBuffer(0, CL_MEM_READ_ONLY, 8, 0, 0);", "clCreateBuffer(0, 4,"),
}

TOOLKITS = ([], ["--cuda-path", "none"])


class Languages(ProjectTest):
    def test_launches_in_every_kind_of_file(self):
        names = ["a.cu", "b.cuh", "c.hip", "d.cpp", "e.h", "f.c"]
        for name in names:
            self.write(name, LAUNCH)
        for toolkit in TOOLKITS:
            self.assertEqual(self.ir(*toolkit, *names).count("launch"), len(names))

    def test_a_header_may_be_c_or_cxx(self):
        self.write("plain.h", "static void f(void *class) { int *new = class; }\n")
        self.write("classy.h", "namespace net { struct Layer { void forward() {} }; }\n")
        self.assertIn("Layer::forward", self.ir("plain.h", "classy.h"))

    def test_x_overrides_the_suffix(self):
        self.write("a.c", "#ifdef __CUDACC__\n" + LAUNCH + "#endif\n")
        self.assertIn("launch", self.ir("a.c", "--", "-x", "cuda"))

    def test_a_project_s_own_cuda_h(self):
        self.write("src/cuda.h", "#include <cuda_runtime.h>\nfloat *make_array(int n);\n")
        for name in "abc":
            self.write(f"src/{name}.cu", '#include "cuda.h"\n' + LAUNCH + "void g() { make_array(1); }\n")
        self.assertEqual(self.ir("src", "--", "-Isrc").count("launch"), 3)

    def test_what_newer_toolkits_removed(self):
        self.write("old.c", REMOVED)
        self.write("old.cu", REMOVED + TEXTURE)
        for toolkit in TOOLKITS:
            ir = self.ir(*toolkit, "old.c", "old.cu")
            self.assertEqual(ir.count("cudaMemPrefetchAsync"), 2)
            self.assert_holds(ir, "cudaBindTexture(", "cublasAlloc(")


class MissingHeaders(ProjectTest):
    def test_unknown_names_get_stand_ins(self):
        for name in ("a.c", "a.cpp"):
            with self.subTest(name):
                self.write(name, UNKNOWN)
                done = self.gpulint("--dump-ir", name)
                self.assert_holds(done.stdout, "cudaFree(scratch)", "@VENDOR_BLOCK", "weights = ", "vendor_result(")
                self.assertEqual(done.stderr.count("notice"), 1)
                self.assertIn("`vendor.h`", done.stderr)

    def test_a_function_that_is_also_tested(self):
        self.write("a.c", '#include "vendor.h"\nvoid f(void) { if (hook) hook(7); }\n')
        ir = self.gpulint("--dump-ir", "a.c").stdout
        self.assertIn("hook(7)", ir)
        self.assertNotIn("lost(", ir)

    def test_a_misspelt_name_is_reported_although_it_has_a_stand_in(self):
        self.write("a.c", "enum { BATCH = 8 };\nint f(void) { return BACTH + 1; }\n")
        self.assertIn("`BACTH` is not declared", self.gpulint("--strict", "a.c", status=2).stderr)

    def test_a_cuda_call_that_is_not_bundled_keeps_its_status(self):
        body = "cublasStatus_t f(float *v) { return cublasSrare(v, CUBLAS_RARE); }\n"
        self.write("a.cpp", "#include <cublas_v2.h>\n" + body)
        self.assertIn("cublasSrare(v", self.ir("--cuda-path", "none", "a.cpp"))

    def test_what_other_headers_used_to_include(self):
        self.write("a.cu", "int f(int a, int b) { std::swap(a, b); return std::numeric_limits<int>::max(); }\n")
        self.assertIn("f(a, b)", self.ir("a.cu"))

    def test_names_from_tr1(self):
        for include in "<tuple>", "<tr1/tuple>":
            self.write("a.cpp", f"#include {include}\n"
                       "int first(std::tr1::tuple<int> t) { return std::tr1::get<0>(t); }\n")
            self.assertIn("function first", self.ir("a.cpp"))

    def test_a_file_that_is_written_for_a_missing_library(self):
        """It gets stand-ins if it has few errors, or any sign of GPU code. Else its functions are named as lost."""
        for count, sign, is_repaired in [(9, "", True), (600, "", False), (600, "#include <cuda_runtime.h>", True),
                                         (600, "void end(ggml_context *c) { ggml_free(c); }", True)]:
            self.write("a.cpp", f"#include <absent/graph.hpp>\n#include <ggml.h>\n{sign}\n" +
                       "".join(f"void f{i}() {{ absent::run({i}); }}\n" for i in range(count)))
            self.assertEqual("absent::run(7)" in self.gpulint("--dump-ir", "a.cpp").stdout, is_repaired)
            report = self.gpulint("--format", "json", "a.cpp").stdout
            self.assertIn("absent/graph.hpp", report)
            self.assertEqual("`f7`" in report, not is_repaired)

    def test_libraries_parse_without_their_headers(self):
        for suffix in ("c", "cpp"):
            for n, (header, (body, _)) in enumerate(LIBRARIES.items()):
                self.write(f"{suffix}/f{n}.{suffix}", f"#include <{header}>\nvoid f{n}(void) {{ {body} }}\n")
            self.assert_holds(self.ir("--cuda-path", "none", suffix), *(call for _, call in LIBRARIES.values()))

    def test_a_call_that_the_bundled_table_lacks(self):
        self.write("a.c", "#include <onnxruntime_c_api.h>\nvoid f(const OrtApi *api) { api->Rare(7); }\n")
        done = self.gpulint("--dump-ir", "a.c")
        self.assertIn("api->Rare(7)", done.stdout)
        self.assertIn("`onnxruntime_c_api.h` was not found", done.stderr)

    def test_code_that_th_generates_for_each_type(self):
        body = "void f(THCState *s) { THCTensor_(free)(s, THCTensor_(new)(s)); cudaFree(0); }"
        guard = '#ifndef THC_GENERIC_FILE\n#define THC_GENERIC_FILE "generic/a.c"\n'
        self.write("generic/a.c", f"{guard}#else\n{body}\n#endif\n")
        self.write("a.c", '#include <THC/THC.h>\n#include "generic/a.c"\n#include <THC/THCGenerateFloatTypes.h>\n')
        self.assertIn("THCudaTensor_free(s", self.ir("a.c"))

    def test_a_project_s_copy_of_a_library_s_header_wins(self):
        self.write("third_party/ggml/include/ggml.h", "enum { OWN = 77 };\n")
        self.write("a.c", '#include "ggml.h"\nvoid picked(int);\nvoid f(void) { picked(OWN); }\n')
        self.assertIn("picked(77)", self.ir("a.c"))


class SharedHeader(ProjectTest):
    def test_files_parse_together_as_they_do_alone(self):
        texts = ["#include <math.h>\n#include <string.h>\n#include <stdio.h>\n" + CLEAN] * 3 + [
            "static int y1;\nvoid f(void) { y1 = 3; }\n",
            "enum { EOF = 5 };\nint f(void) { return EOF; }\n",
            "#define _GNU_SOURCE\n#include <string.h>\nchar *(*f(void))(const char *, int) { return strchrnul; }\n",
        ]
        names = [f"f{n}.c" for n in range(len(texts))]
        for name, text in zip(names, texts):
            self.write(name, text)
        alone = "".join(self.ir(name) for name in names)
        self.assertEqual(self.ir(*names), alone)
        self.environment["TMPDIR"] = str(self.root / "absent")
        self.assertEqual(self.ir(*names), alone)
