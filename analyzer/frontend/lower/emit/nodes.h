// A function's view of the tree, which holds only what runs.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_NODES_H
#define GPULINT_FRONTEND_LOWER_EMIT_NODES_H

#include "frontend/lower/emit/body.h"

Node *new_node(Body *b, CXCursor cursor);
uint32_t child_count(Body *b, Node *node);
// NULL if there is no such child.
Node *child_at(Body *b, Node *node, uint32_t index);
Node *last_child(Body *b, Node *node);
Type *node_type(Body *b, Node *node);
Range node_range(Body *b, const Node *node);
IrSpan node_span(Body *b, const Node *node);
IrSpan closing_brace(Body *b, const Node *node);
// The operand of parentheses, an implicit conversion or a wrapper that clang adds; else NULL.
Node *wrapped_node(Body *b, Node *node);
Node *unwrap(Body *b, Node *node);
// Whether it is a default argument, which libclang shows as an empty node.
bool is_omitted(Body *b, Node *node);
char last_character(Range range);
// Whether it is `va_list`, or what that decays to.
bool is_argument_list(const Type *type);

#endif
