// What the bundled models say.
#include "model/registry.h"
#include "support.h"
#include "unit.h"

static const char *const facts[][2] = {
    {"cudaMalloc", "status: acquire *0 cuda-device size 1"},
    {"cudaMallocPitch", "status: acquire *0 cuda-device size 2x3"},
    {"cudaMalloc3D", "status: acquire *0.ptr cuda-device"},
    {"cudaHostRegister", "status: acquire 0 cuda-registration"},
    {"cudaMemcpyAsync_ptsz", "status: copy 0 from 1"},
    {"cudaDeviceReset", "status: reset"},
    {"cudaMemPoolTrimTo", "status: trim"},
    {"cudaGetLastError", "status"},
    {"cudaLaunchHostFunc", "status: take 2"},
    {"cuMemcpyHtoDAsync_v2_ptsz", "status: copy 0 from 1"},
    {"cuCtxCreate_v4", "status: acquire *0 cu-context, lend from *0 as current on success"},
    {"cublasSetStream_v2", "status: lend 0 from 1 as stream, lend 0 as workspace"},
    {"cudnnGetStream", "status: recall *1 from 0 as stream"},
    {"clSetKernelArg", "status: lend 0 from *3 as argument[1]"},
    {"cudaStreamBeginCapture", "status: begin capture"},
    {"cudaStreamEndCapture", "status: acquire *1 cuda-graph as capture, lend 0 as capture, end capture *1"},
    {"cudaGraphExecUpdate", "status: lend 0 from 1 as graph contents"},
    {"cuMemsetD8_v2", "status"},
    {"cuLaunchKernel", "status"},
    {"cublasCreate_v2", "status: acquire *0 cublas-handle"},
    {"cublasAlloc", "status: acquire *2 cublas-device size 0x1"},
    {"cublasSgemm_v2_64", "status"},
    {"cudnnBackendCreateDescriptor", "status: acquire *1 cudnn-backend"},
    {"cufftMakePlan1d", "status: lend 0"},
    {"ncclCommInitAll", "status: acquire 0[] nccl-communicator count 1"},
    {"ncclCommDeregister", "status: release 1"},
    {"ncclCommFinalize", "status"},
    {"thrust::cuda_cub::sort", "other"},
    {"thrust::device_free", "unknown"},
    {"calloc", "pointer: acquire ret host size 0x1, fill ret on success"},
    {"realloc", "pointer: acquire ret host size 1, copy ret from 0 on success, release 0 on success"},
    {"operator new[]", "other: acquire ret host-array size 0"},
    {"__builtin___memset_chk", "other: fill 0 from 1, alias ret from 0"},
    {"__isoc99_sscanf", "other"},
    {"fprintf", "other prints"},
    {"__assert_fail", "never"},
    {"__builtin_strcmp", "pure"},
    {"pthread_create", "status: take 3 on success"},
    {"clCreateSubBuffer", "pointer with status *last: acquire ret cl-memory, hold ret from 0 on success"},
    {"clRetainMemObject", "status: retain 0"},
    {"clEnqueueNDRangeKernel", "status: acquire *last cl-event"},
    {"clEnqueueBarrier", "status"},
    {"ggml_mul_mat", "other: view ret from 0"},
    {"ggml_backend_buffer_free", "other: release 0"},
    {"TFE_TensorHandleCopyToDevice",
     "pointer with status *last: acquire ret tf-handle, copy ret from 0 on success"},
    {"TF_DeleteGraph", "unknown"},
    {"OrtApi.Run", "status: acquire 7[] ort-value count 6 if null"},
    {"OrtApi.AllocatorFree", "status: release 1"},
    {"OrtApi.ReleaseTypeInfo", "unknown"},
    {"aoti_torch_create_tensor_from_blob_v2", "status: acquire *8 torch-tensor, lend *8 from 0 on success"},
    {"aoti_torch_cuda_mm_out", "status"},
    {"THCudaTensor_newContiguous", "other: acquire ret thc-float-tensor"},
    {"THCudaHalfTensor_newSelect", "other: acquire ret thc-tensor"},
    {"THCudaDoubleTensor_newSizeOf", "other: acquire ret th-long-storage"},
    {"THCudaTensor_freeCopyTo", "other: release last-1"},
    {"THFloatTensor_freeCopyTo", "other: release last-1"},
    // Users' own functions.
    {"cuda_make_array", "unknown"},
    {"cudaSafeFree", "unknown"},
    {"cublas_handle", "unknown"},
    {"cudnn_convolutional_setup", "unknown"},
    {"curand_init", "unknown"},
    {"cuReleaseAll", "unknown"},
    {"cleanup", "unknown"},
    {"free_layer", "unknown"},
};

START_TEST(states_the_facts) {
    ModelSet *set = model_set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        g_autofree char *actual = describe_model(model_set_find(set, facts[i][0]));
        ck_assert_msg(strcmp(actual, facts[i][1]) == 0, "%s is `%s`", facts[i][0], actual);
    }
    model_set_free(set);
}

static void assert_uses_end(const char *names, bool do_end) {
    ModelSet *set = model_set_new();
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        ck_assert_msg(model_set_find(set, *name)->uses_end == do_end, "%s", *name);
    model_set_free(set);
}

START_TEST(copies_and_computations_finish_with_their_arguments) {
    assert_uses_end(
        "cudaMemcpy3DAsync cudaMemset cuMemsetD8_v2 cudaEventRecord cublasSgemm_v2 cublasSetVector "
        "cublasLtMatmul cudnnConvolutionForward cudnnSetTensor4dDescriptor cufftExecC2C "
        "curandGenerateUniform cusparseSpMV cusolverDnSgetrf hipMemset clEnqueueFillBuffer fwrite "
        "printf __builtin_strlen THCudaTensor_resize2d",
        true);
}

START_TEST(what_may_keep_an_argument_is_not_on_the_allow_list) {
    assert_uses_end(
        "cudaBindTexture cudaLaunchKernel cudaGraphAddKernelNode cudaIpcGetMemHandle "
        "cudaHostGetDevicePointer cudaStreamSetAttribute cuModuleGetFunction cuTensorMapEncodeTiled "
        "cublasSetSomethingNew cudnnBackendSetAttribute cudnnSetRNNDescriptor_v8 cufftXtSetCallback "
        "cusparseSpMV_preprocess cusparseScsrilu02_analysis cusolverRfSetupDevice ncclCommRegister "
        "clSetKernelExecInfo clEnqueueSVMMemFill thrust::device_pointer_cast memchr "
        "ggml_gallocr_alloc_graph OrtApi.BindInput THCudaTensor_data aoti_torch_get_data_ptr",
        false);
}

START_TEST(knows_which_releases_cross) {
    static const struct {
        const char *releaser, *acquirer;
        bool is_legal;
    } pairs[] = {
        {"cudaFree", "cudaMallocAsync", true},
        {"cudaFreeAsync", "cudaMallocManaged", true},
        {"cuMemFree_v2", "cudaMalloc", true},
        {"cudaFree", "cuMemAlloc_v2", true},
        {"cudaStreamDestroy", "cuStreamCreate", true},
        {"hipFree", "hipMallocAsync", true},
        {"cudaFree", "cudaMallocHost", false},
        {"cudaFreeHost", "cudaMalloc", false},
        {"free", "cudaMallocManaged", false},
        {"cudaFree", "malloc", false},
        {"hipFree", "hipHostMalloc", false},
        {"cudnnDestroyFilterDescriptor", "cudnnCreateTensorDescriptor", false},
    };
    ModelSet *set = model_set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        bool is_legal =
            model_releases(model_set_find(set, pairs[i].releaser), model_set_find(set, pairs[i].acquirer));
        ck_assert_msg(is_legal == pairs[i].is_legal, "%s after %s", pairs[i].releaser, pairs[i].acquirer);
    }
    model_set_free(set);
}

static bool releases_family(const Model *model, const Family *family) {
    for (uint32_t i = 0; model && i < model->effect_count; i++)
        for (uint32_t j = 0; model->effects[i].kind == EFFECT_RELEASE && j < model->effects[i].family_count;
             j++)
            if (model->effects[i].families[j] == family) return true;
    return false;
}

// The function that a family's suggested release calls, as a model names it.
static char *suggested_function(const Family *family) {
    GString *name = g_string_new(family->release);
    g_string_replace(name, "api->", "OrtApi.", 1);
    g_string_replace(name, "%->", "DLManagedTensor.", 1);
    g_string_replace(name, "_(free)", "_free", 1);
    g_string_replace(name, " %", "(", 1);
    if (g_str_has_prefix(name->str, "delete")) g_string_prepend(name, "operator ");
    return g_string_free(g_string_truncate(name, strcspn(name->str, "(")), FALSE);
}

START_TEST(every_suggested_release_releases_its_family) {
    ModelSet *set = model_set_new();
    ck_assert_uint_gt(set->families->len, 100);
    for (guint i = 0; i < set->families->len; i++) {
        const Family *family = g_ptr_array_index(set->families, i);
        g_autofree char *name = suggested_function(family);
        ck_assert_msg(releases_family(model_set_find(set, name), family), "%s does not release %s", name,
                      family->id);
    }
    model_set_free(set);
}

START_TEST(host_memory_is_quiet_until_asked_for) {
    ModelSet *set = model_set_new();
    const Family *host = model_set_find(set, "malloc")->effects[0].families[0];
    ck_assert(host->is_quiet);
    ck_assert(model_set_add(set, "host", NULL));
    ck_assert(!host->is_quiet && host->is_memory);
    ck_assert_str_eq(host->release, "free(%)");
    model_set_free(set);
}

START_TEST(pool_memory_survives_a_reset) {
    ModelSet *set = model_set_new();
    ck_assert(model_set_find(set, "cudaMalloc")->effects[0].families[0]->ends_at_reset);
    ck_assert(!model_set_find(set, "cudaMallocAsync")->effects[0].families[0]->ends_at_reset);
    ck_assert(!model_set_find(set, "malloc")->effects[0].families[0]->ends_at_reset);
    model_set_free(set);
}

START_TEST(a_model_is_named_as_people_write_the_call) {
    ModelSet *set = model_set_new();
    ck_assert_str_eq(model_set_find(set, "cuMemAlloc_v2")->name, "cuMemAlloc");
    ck_assert_str_eq(model_set_find(set, "THCudaTensor_new")->name, "THCudaTensor_new");
    model_set_free(set);
}

START_TEST(a_bundled_model_can_be_named_again) {
    ModelSet *set = model_set_new();
    ck_assert(model_set_add(set, "cuda", NULL));
    ck_assert(model_releases(model_set_find(set, "cuMemFree"), model_set_find(set, "cudaMalloc")));
    model_set_free(set);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, states_the_facts);
    tcase_add_test(tests, copies_and_computations_finish_with_their_arguments);
    tcase_add_test(tests, what_may_keep_an_argument_is_not_on_the_allow_list);
    tcase_add_test(tests, knows_which_releases_cross);
    tcase_add_test(tests, every_suggested_release_releases_its_family);
    tcase_add_test(tests, host_memory_is_quiet_until_asked_for);
    tcase_add_test(tests, pool_memory_survives_a_reset);
    tcase_add_test(tests, a_model_is_named_as_people_write_the_call);
    tcase_add_test(tests, a_bundled_model_can_be_named_again);
}
