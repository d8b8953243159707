// The calls that load and release a GGUF file.
#ifndef GPULINT_GGUF_H
#define GPULINT_GGUF_H

#include <ggml.h>

struct gguf_context;
struct gguf_init_params { bool no_alloc; struct ggml_context **ctx; };

#ifdef __cplusplus
extern "C" {
#endif
struct gguf_context *gguf_init_empty(void), *gguf_init_from_file(const char *, struct gguf_init_params);
void gguf_free(struct gguf_context *);
#ifdef __cplusplus
}
#endif

#endif
