// The macros by which Torch's TH library builds its names, and its checks.
#ifndef TH_GENERAL_INC
#define TH_GENERAL_INC

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#define TH_EXTERNC extern "C"
#else
#define TH_EXTERNC extern
#endif
#define TH_API TH_EXTERNC
#define TH_INDEX_BASE 1

#define GPULINT_PASTE(a, b, c, d) a##b##c##d
#define GPULINT_QUOTE(a) #a
#define GPULINT_TEXT(a) GPULINT_QUOTE(a)
#define TH_CONCAT_4(a, b, c, d) GPULINT_PASTE(a, b, c, d)
#define TH_CONCAT_3(a, b, c) GPULINT_PASTE(a, b, c, )
#define TH_CONCAT_2(a, b) GPULINT_PASTE(a, b, , )
#define TH_CONCAT_STRING_4(a, b, c, d) GPULINT_TEXT(TH_CONCAT_4(a, b, c, d))
#define TH_CONCAT_STRING_3(a, b, c) GPULINT_TEXT(TH_CONCAT_3(a, b, c))
#define TH_CONCAT_STRING_2(a, b) GPULINT_TEXT(TH_CONCAT_2(a, b))
#define THMin(a, b) ((a) < (b) ? (a) : (b))
#define THMax(a, b) ((a) > (b) ? (a) : (b))

typedef struct { char str[64]; } THDescBuff;
typedef struct { unsigned short x; } THHalf;
typedef struct THAllocator {
    void *(*malloc)(void *, ptrdiff_t), *(*realloc)(void *, void *, ptrdiff_t), (*free)(void *, void *);
} THAllocator;

TH_API __attribute__((noreturn)) void THError(const char *, ...);
#define THAssert(holds) ((holds) ? (void)0 : THError(#holds))
#define THAssertMsg(holds, ...) ((holds) ? (void)0 : THError(__VA_ARGS__))
#define THArgCheck(holds, position, ...) ((holds) ? (void)0 : THError(__VA_ARGS__))
TH_API void *THAlloc(ptrdiff_t), *THRealloc(void *, ptrdiff_t), THFree(void *);

#endif
