// The keys of the things that a summary refers to.
#ifndef GPULINT_ENGINE_SUMMARY_KEYS_H
#define GPULINT_ENGINE_SUMMARY_KEYS_H

#include "base/digest.h"
#include "engine/link/program.h"

typedef enum { KEY_FUNCTION, KEY_SYMBOL, KEY_RECORD, KEY_FIELD, KEY_FAMILY, KEY_EFFECT, KEY_MODEL } KeyKind;

// All zero for NULL.
Digest key_of(KeyKind kind, const void *entity);

// What the keys stand for in one linked program.
typedef struct Directory Directory;
Directory *directory_new(const Program *program);
void directory_free(Directory *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Directory, directory_free)
// NULL if the program has no such thing.
const void *directory_find(const Directory *directory, Digest key);

#endif
