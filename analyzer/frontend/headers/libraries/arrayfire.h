// The types of ArrayFire's C interface. Its calls all return a status, and need no declaration.
#ifndef GPULINT_ARRAYFIRE_H
#define GPULINT_ARRAYFIRE_H

#include <stdbool.h>
#include <stddef.h>

typedef void *af_array, *af_features, *af_random_engine, *af_event;
typedef long long dim_t;
typedef long af_err;
enum { AF_SUCCESS };
typedef enum { f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16 } af_dtype;

#endif
