// ggml's contexts, tensors and back ends. Parameters that change between its versions are left open.
#ifndef GPULINT_GGML_H
#define GPULINT_GGML_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define GGML_API
#define GGML_MAX_DIMS 4
#define GGML_MAX_NAME 64
#define GGML_DEFAULT_GRAPH_SIZE 2048
#define GGML_UNUSED(x) (void)(x)
#define GGML_PAD(x, n) (((x) + (n) - 1) & ~((n) - 1))
#define GGML_ABORT(...) ggml_abort(__FILE__, __LINE__, __VA_ARGS__)
#define GGML_ASSERT(x) do { if (!(x)) ggml_abort(__FILE__, __LINE__, #x); } while (0)

enum ggml_type {
    GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_Q4_0, GGML_TYPE_Q4_1, GGML_TYPE_Q5_0 = 6, GGML_TYPE_Q5_1, GGML_TYPE_Q8_0,
    GGML_TYPE_I8 = 24, GGML_TYPE_I16, GGML_TYPE_I32, GGML_TYPE_I64, GGML_TYPE_F64, GGML_TYPE_BF16 = 30
};
enum ggml_status { GGML_STATUS_ALLOC_FAILED = -2, GGML_STATUS_FAILED, GGML_STATUS_SUCCESS, GGML_STATUS_ABORTED };
typedef uint16_t ggml_fp16_t;
struct ggml_context;
struct ggml_cgraph;
struct ggml_allocr;
typedef struct ggml_backend *ggml_backend_t;
typedef struct ggml_backend_buffer *ggml_backend_buffer_t;
typedef struct ggml_backend_buffer_type *ggml_backend_buffer_type_t;
typedef struct ggml_backend_device *ggml_backend_dev_t;
typedef struct ggml_backend_event *ggml_backend_event_t;
typedef struct ggml_backend_sched *ggml_backend_sched_t;
typedef struct ggml_gallocr *ggml_gallocr_t;
typedef struct ggml_opt_context *ggml_opt_context_t;
typedef struct ggml_opt_dataset *ggml_opt_dataset_t;
typedef struct ggml_opt_result *ggml_opt_result_t;
struct ggml_init_params { size_t mem_size; void *mem_buffer; bool no_alloc; };
struct ggml_tensor {
    enum ggml_type type;
    struct ggml_backend_buffer *buffer;
    int n_dims, op, flags, backend;
    int64_t ne[GGML_MAX_DIMS];
    size_t nb[GGML_MAX_DIMS];
    struct ggml_tensor *grad, *view_src, *src[10];
    void *data, *extra;
    char name[GGML_MAX_NAME];
};
struct ggml_backend_graph_copy {
    ggml_backend_buffer_t buffer;
    struct ggml_context *ctx_allocated, *ctx_unallocated;
    struct ggml_cgraph *graph;
};

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((noreturn)) void ggml_abort(const char *, int, const char *, ...);
struct ggml_context *ggml_init(struct ggml_init_params);
void ggml_free(struct ggml_context *);
size_t ggml_used_mem(const struct ggml_context *), ggml_tensor_overhead(void), ggml_graph_overhead(void);
size_t ggml_nbytes(const struct ggml_tensor *), ggml_element_size(const struct ggml_tensor *), ggml_type_size(enum ggml_type);
int64_t ggml_nelements(const struct ggml_tensor *), ggml_time_ms(void), ggml_time_us(void);
const char *ggml_type_name(enum ggml_type), *ggml_get_name(const struct ggml_tensor *);
struct ggml_tensor *ggml_set_name(struct ggml_tensor *, const char *);
struct ggml_cgraph *ggml_new_graph(struct ggml_context *), *ggml_new_graph_custom(struct ggml_context *, size_t, bool);
void ggml_build_forward_expand(struct ggml_cgraph *, struct ggml_tensor *);

typedef struct ggml_tensor *gpulint_ggml_operator(struct ggml_context *, ...);
gpulint_ggml_operator ggml_new_tensor, ggml_new_tensor_1d, ggml_new_tensor_2d, ggml_new_tensor_3d, ggml_new_tensor_4d, ggml_dup_tensor,
    ggml_view_tensor, ggml_get_tensor, ggml_get_first_tensor, ggml_get_next_tensor, ggml_add, ggml_add_inplace, ggml_sub, ggml_mul,
    ggml_mul_inplace, ggml_div, ggml_sqr, ggml_sqrt, ggml_sum, ggml_mean, ggml_repeat, ggml_concat, ggml_relu, ggml_gelu,
    ggml_gelu_inplace, ggml_silu, ggml_silu_inplace, ggml_tanh, ggml_sigmoid, ggml_norm, ggml_rms_norm, ggml_group_norm, ggml_mul_mat,
    ggml_scale, ggml_scale_inplace, ggml_cpy, ggml_cast, ggml_dup, ggml_cont, ggml_reshape, ggml_reshape_1d, ggml_reshape_2d,
    ggml_reshape_3d, ggml_reshape_4d, ggml_view_1d, ggml_view_2d, ggml_view_3d, ggml_view_4d, ggml_permute, ggml_transpose,
    ggml_get_rows, ggml_diag_mask_inf, ggml_diag_mask_inf_inplace, ggml_soft_max, ggml_soft_max_inplace, ggml_soft_max_ext, ggml_rope,
    ggml_conv_1d, ggml_conv_2d, ggml_pool_2d, ggml_upscale, ggml_pad, ggml_cross_entropy_loss;

ggml_backend_t ggml_backend_cpu_init(void), ggml_backend_init_best(void), ggml_backend_init_by_name(const char *, const char *);
ggml_backend_t ggml_backend_dev_init(ggml_backend_dev_t, const char *), ggml_backend_metal_init(void);
#ifdef __cplusplus
ggml_backend_t ggml_backend_cuda_init(...);
#else
ggml_backend_t ggml_backend_cuda_init();
#endif
void ggml_backend_free(ggml_backend_t);
bool ggml_backend_is_cpu(ggml_backend_t);
enum ggml_status ggml_backend_graph_compute(ggml_backend_t, struct ggml_cgraph *);
ggml_backend_buffer_type_t ggml_backend_get_default_buffer_type(ggml_backend_t), ggml_backend_cpu_buffer_type(void);
ggml_backend_buffer_t ggml_backend_alloc_buffer(ggml_backend_t, size_t), ggml_backend_buft_alloc_buffer(ggml_backend_buffer_type_t, size_t);
ggml_backend_buffer_t ggml_backend_alloc_ctx_tensors(struct ggml_context *, ggml_backend_t);
ggml_backend_buffer_t ggml_backend_alloc_ctx_tensors_from_buft(struct ggml_context *, ggml_backend_buffer_type_t);
void ggml_backend_buffer_free(ggml_backend_buffer_t);
void ggml_backend_tensor_set(struct ggml_tensor *, const void *, size_t, size_t), ggml_backend_tensor_get(const struct ggml_tensor *, void *, size_t, size_t);
void ggml_backend_tensor_copy(struct ggml_tensor *, struct ggml_tensor *);
struct ggml_backend_graph_copy ggml_backend_graph_copy(ggml_backend_t, struct ggml_cgraph *);
void ggml_backend_graph_copy_free(struct ggml_backend_graph_copy);
ggml_gallocr_t ggml_gallocr_new(ggml_backend_buffer_type_t);
bool ggml_gallocr_reserve(ggml_gallocr_t, struct ggml_cgraph *), ggml_gallocr_alloc_graph(ggml_gallocr_t, struct ggml_cgraph *);
void ggml_gallocr_free(ggml_gallocr_t);
ggml_backend_sched_t ggml_backend_sched_new(ggml_backend_t *, ...);
void ggml_backend_sched_free(ggml_backend_sched_t);
ggml_opt_result_t ggml_opt_result_init(void);
void ggml_opt_free(ggml_opt_context_t), ggml_opt_dataset_free(ggml_opt_dataset_t), ggml_opt_result_free(ggml_opt_result_t);
#ifdef __cplusplus
}
#endif

#endif
