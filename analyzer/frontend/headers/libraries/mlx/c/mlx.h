// MLX-C's handles, which are structs, and the calls that return one.
#ifndef MLX_ALL_H
#define MLX_ALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct mlx_array_ { void *ctx; } mlx_array;
typedef struct mlx_vector_array_ { void *ctx; } mlx_vector_array;
typedef struct mlx_stream_ { void *ctx; } mlx_stream;
typedef struct mlx_string_ { void *ctx; } mlx_string;
typedef enum mlx_dtype_ {
    MLX_BOOL, MLX_UINT8, MLX_UINT16, MLX_UINT32, MLX_UINT64, MLX_INT8, MLX_INT16, MLX_INT32, MLX_INT64, MLX_FLOAT16,
    MLX_FLOAT32, MLX_FLOAT64, MLX_BFLOAT16, MLX_COMPLEX64
} mlx_dtype;
static mlx_array mlx_array_empty;

#ifdef __cplusplus
extern "C" {
#endif
mlx_array mlx_array_new(void), mlx_array_new_bool(bool), mlx_array_new_int(int), mlx_array_new_complex(float, float);
mlx_array mlx_array_new_float(float), mlx_array_new_float32(float), mlx_array_new_float64(double), mlx_array_new_double(double);
mlx_array mlx_array_new_data(const void *, const int *, int, mlx_dtype);
mlx_array mlx_array_new_data_managed(void *, const int *, int, mlx_dtype, void (*)(void *));
mlx_array mlx_array_new_data_managed_payload(void *, const int *, int, mlx_dtype, void *, void (*)(void *));
mlx_vector_array mlx_vector_array_new(void), mlx_vector_array_new_data(const mlx_array *, size_t), mlx_vector_array_new_value(mlx_array);
mlx_stream mlx_stream_new(void), mlx_default_cpu_stream_new(void), mlx_default_gpu_stream_new(void);
mlx_string mlx_string_new(void);
int mlx_array_free(mlx_array), mlx_vector_array_free(mlx_vector_array), mlx_stream_free(mlx_stream), mlx_string_free(mlx_string);
#ifdef __cplusplus
}
#endif

#endif
