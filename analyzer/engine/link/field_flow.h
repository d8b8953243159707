// Where the pointer in a field is copied to in the whole program, without regard to paths or objects.
#ifndef GPULINT_ENGINE_LINK_FIELD_FLOW_H
#define GPULINT_ENGINE_LINK_FIELD_FLOW_H

#include "engine/link/program.h"

typedef struct FieldFlow FieldFlow;

FieldFlow *field_flow_new(const Program *program);
void field_flow_free(FieldFlow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FieldFlow, field_flow_free)

// The fields that get what this one holds or leads to, through variables, arguments and results. A field of a
// variable counts only if that struct is stored in turn, or may be released.
GPtrArray *field_flow_receivers(const FieldFlow *flow, const Field *field);

#endif
