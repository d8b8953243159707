// Turns libclang's syntax tree into the IR. Past this point nothing knows libclang.
#ifndef GPULINT_FRONTEND_LOWER_LOWER_H
#define GPULINT_FRONTEND_LOWER_LOWER_H

#include "ir/ir.h"

#include <clang-c/Index.h>

// Lowers the host code outside system headers, for the source at `path`. The parse must keep going past
// errors, with no limit on their number. Never fails: what cannot be lowered is an IR_LOST instruction and
// one of the unit's gaps. The unit keeps no reference to `tu`; release it with ir_unit_free.
IrUnit *lower_translation_unit(CXTranslationUnit tu, const char *path, bool has_stand_ins);

#endif
