// Tells the names of GPU libraries, and of build options, by their naming conventions.
#include "frontend/gpu_names.h"

#include "frontend/tokens.h"

#include <glib.h>
#include <string.h>

// These libraries follow a lower-case prefix with a capital: `cudnnCreate`.
static bool has_camel_prefix(const char *name, const char *prefixes) {
    Word prefix = {.start = name, .length = strspn(name, "abcdefghijklmnopqrstuvwxyz")};
    return g_ascii_isupper(name[prefix.length]) && word_is_listed(prefix, prefixes);
}

GpuApi gpu_api_of_name(const char *name) {
    if (has_camel_prefix(name, "cu cuda cublas cudnn curand cufft cusparse cusolver nccl npp nppi npps") ||
        (g_str_has_prefix(name, "CU") && g_ascii_islower(name[2])) ||
        has_listed_prefix(name, "CU_ CUDA_ CUBLAS CUDNN_ CURAND_ CUFFT_ CUSPARSE_ CUSOLVER_ NCCL_"))
        return GPU_CUDA;
    return has_camel_prefix(name, "hip cl") || has_listed_prefix(name, "CL_ HIP_") ? GPU_OTHER : GPU_NONE;
}

GpuApi gpu_api_of_lifetime_call(const char *name) {
    GpuApi api = gpu_api_of_name(name);
    return api && has_listed_part(name, "Malloc Alloc Free Create Destroy Release CommInit") ? api : GPU_NONE;
}

GpuApi gpu_api_of_header(const char *name) {
    if (is_listed(name, "cuda.h cuda_runtime.h cuda_runtime_api.h cublas.h cublas_v2.h cublasLt.h cudnn.h "
                        "curand.h cufft.h cusparse.h cusparse_v2.h cusolverDn.h nccl.h"))
        return GPU_CUDA;
    return has_listed_prefix(name, "hip/hip_runtime CL/cl. CL/opencl.") ? GPU_OTHER : GPU_NONE;
}

bool macro_is_never_for_host(const char *name) {
    return has_listed_prefix(name, "__CUDA_ARCH __CUDACC_RTC __HIP_DEVICE_COMPILE __OPENCL __CDT_PARSER "
                                   "__INTELLISENSE __JETBRAINS_IDE __CLION_IDE __RESHARPER") &&
           !g_str_equal(name, "__CUDA_ARCH_LIST__");
}

bool macro_is_foreign(const char *name) {
    return macro_is_never_for_host(name) ||
           has_listed_prefix(name,
                             "_WIN _MSC_ __MINGW __CYGWIN __APPLE __MACH __ANDROID __FreeBSD __OpenBSD "
                             "__NetBSD __sun _AIX __QNX __EMSCRIPTEN __HIP __HCC __INTEL __SYCL _OPENMP") ||
           is_listed(name, "WIN32 WIN64 WINDOWS APPLE MACOS ANDROID");
}

bool macro_is_option(const char *name) {
    if (macro_is_foreign(name) || g_str_has_suffix(name, "_H") || g_str_has_suffix(name, "_H_")) return false;
    // Projects do spell options with underscores, but so does the compiler its own macros.
    Word core = {.start = name + strspn(name, "_")};
    core.length = strcspn(core.start, "_");
    bool is_gpu_word = word_is_listed(core, "GPU CUDA CUBLAS CUDNN NCCL OPENCL") &&
                       (!core.start[core.length + strspn(core.start + core.length, "_")] ||
                        has_listed_prefix(core.start + core.length, "_ENABLE _SUPPORT _BUILD _MODE _ON"));
    // Clang itself defines `__CUDA__` for CUDA sources.
    if (name[0] == '_' && !has_listed_part(name, "USE_ HAVE_ WITH_ ENABLE_") &&
        (!is_gpu_word || g_str_equal(name, "__CUDA__")))
        return false;
    return !has_listed_part(name, "VERSION _MAJOR _MINOR DEBUG DOXYGEN") &&
           !has_listed_prefix(name, "CU_ CL_") &&
           !is_listed(name, "defined true false CUBLASAPI CUSPARSEAPI CUDARTAPI CUDAAPI");
}
