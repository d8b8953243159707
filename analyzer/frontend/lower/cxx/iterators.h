// A `for` whose iterator only visits each element of a vector, in either direction, is a counted loop.
#ifndef GPULINT_FRONTEND_LOWER_CXX_ITERATORS_H
#define GPULINT_FRONTEND_LOWER_CXX_ITERATORS_H

#include "frontend/lower/emit/body.h"

// For `for (auto it = v.begin(); it != v.end(); ++it)` whose body uses `it` only as `*it` and `it->`: the
// `v`. Else NULL.
Node *walked_vector(Body *b, Node *loop);
// Makes the iterator of that loop stand for the element, until the scope ends.
void bind_iterator(Body *b, Node *loop, Operand element);
// Returns false, having done nothing, unless the call is `*it` or `it->` of a bound iterator.
bool lower_iterator_access(Body *b, Node *call, Operand *result);
// Whether the expression, copies of an iterator aside, is a call of a function with one of the names.
bool is_call_named(Body *b, Node *node, const char *names);
// Looks through the copies and conversions of an iterator.
Node *bare_iterator(Body *b, Node *node);
// The `v` of `v.begin()` and `v.end()`, or NULL.
Node *spanned_container(Body *b, Node *first, Node *last);

#endif
