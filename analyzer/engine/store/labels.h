// Names instructions and their places in the source by what they do, as "the second call of `grab` that fills
// `l.weights`". A summary's steps then stay the same while the code around them is edited.
#ifndef GPULINT_ENGINE_STORE_LABELS_H
#define GPULINT_ENGINE_STORE_LABELS_H

#include "engine/store/directory.h"

typedef struct Labels Labels;

// Threads may share it.
Labels *labels_new(const Program *program, const Directory *directory);
void labels_free(Labels *labels);

// It changes with the kind of the instruction, with what it names, and with the label of its place.
uint64_t label_of_instruction(Labels *labels, const Function *function, IrId index);
// NULL if there is none.
const IrInstruction *label_find_instruction(Labels *labels, const Function *function, uint64_t label);

// 0 unless an instruction of the function, or an argument of one, has exactly this place in the function's
// file.
uint64_t label_of_place(Labels *labels, const Function *function, Location where);
// NULL if there is none.
const IrSpan *label_find_place(Labels *labels, const Function *function, uint64_t label);

#endif
