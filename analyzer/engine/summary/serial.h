// A summary as bytes that hold no pointers, so that it can be hashed and stored. Whatever belongs to the
// program or to the models is named by a key that is the same in every run.
#ifndef GPULINT_ENGINE_SUMMARY_SERIAL_H
#define GPULINT_ENGINE_SUMMARY_SERIAL_H

#include "engine/summary/keys.h"
#include "engine/summary/summary.h"

GBytes *summary_to_bytes(const Summary *summary);
// The bytes must come whole from summary_to_bytes. Returns NULL if they name something that this program
// lacks.
const Summary *summary_from_bytes(GBytes *bytes, const Directory *directory, Arena *arena);
Digest summary_digest(const Summary *summary);

#endif
