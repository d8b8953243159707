// A file's directives and where its GPU code is, read from the text alone.
#ifndef GPULINT_FRONTEND_OUTLINE_H
#define GPULINT_FRONTEND_OUTLINE_H

#include "base/arena.h"
#include "frontend/gpu_names.h"

#include <glib.h>

typedef enum {
    OUTLINE_IF, // `text` is the condition; `#ifdef X` reads as `defined X`
    OUTLINE_ELIF,
    OUTLINE_ELSE,
    OUTLINE_ENDIF,
    OUTLINE_INCLUDE, // `text` is the header's name
    OUTLINE_DEFINE,  // `text` is the macro
    OUTLINE_UNDEFINE,
    OUTLINE_ERROR,
    OUTLINE_GPU_CODE, // a launch, a GPU header, or a call that acquires or releases
} OutlineKind;

typedef struct {
    OutlineKind kind;
    GpuApi api;     // OUTLINE_GPU_CODE
    bool is_angled; // OUTLINE_INCLUDE
    size_t offset;
    const char *text;
    const char *value; // OUTLINE_DEFINE: the macro's body if that is one number, else NULL
} OutlineItem;

typedef struct {
    const OutlineItem *items;
    size_t count;
    size_t word_count;                 // of its code
    size_t opening_start, opening_end; // the includes that come before all else, its guard apart
    const char *guard;                 // the macro of an include guard that is around all of it, or NULL
    bool is_read_once;                 // for that guard, or for `#pragma once`
    bool has_guard;                    // it opens with `#ifndef`
    bool has_gpu_code;
    bool has_cxx_syntax;  // outside any test of `__cplusplus`
    bool has_cuda_syntax; // outside any conditional but the include guard
} Outline;

// The result lives in `arena`.
Outline outline_read(Arena *arena, const char *text, size_t length);

// Appends the options (macro_is_option) that a condition wants defined, or with `negated` those that it wants
// undefined, as strings in `arena`.
void condition_options(Arena *arena, const char *condition, bool negated, GPtrArray *options);

#endif
