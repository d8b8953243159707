// Atomic loads, stores and sums, as the plain ones that they are to a single thread. Reference counts use
// them.
#include "frontend/lower/syntax/atomics.h"

#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/sources.h"

// The children are the address, the memory order (which an `init` lacks) and the value.
bool lower_atomic(Body *b, Node *node, Operand *result) {
    Reader reader = spelling_reader(b->unit, node->cursor);
    Token name = reader_next(&reader);
    bool loads = token_is_any(name, "__c11_atomic_load __atomic_load_n");
    bool stores = token_is_any(name, "__c11_atomic_init __c11_atomic_store __atomic_store_n");
    bool adds = token_is_any(name, "__c11_atomic_fetch_add __atomic_fetch_add __atomic_add_fetch");
    bool subtracts = token_is_any(name, "__c11_atomic_fetch_sub __atomic_fetch_sub __atomic_sub_fetch");
    if (!(loads || stores || adds || subtracts) || b->damage.is_suspect) return false;
    Range range = node_range(b, node);
    Operand place = pointee_of(b, lower_expression(b, node->children, NULL));
    *result = place;
    if (loads) return true;
    Operand value = lower_expression(b, last_child(b, node), NULL);
    if (!stores && !token_is_any(name, "__atomic_add_fetch __atomic_sub_fetch"))
        *result = value_operand(b, snapshot(b, value_of(b, place), place.type, &range), place.type);
    if (!stores) value = apply_operator(b, adds ? CXBinaryOperator_Add : CXBinaryOperator_Sub, place, value);
    store(b, value, &(Want){place.id, place.type, range.span});
    return true;
}
