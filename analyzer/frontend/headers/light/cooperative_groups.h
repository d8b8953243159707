// The names of cooperative groups that can appear outside a kernel's body.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#ifdef __cplusplus
#include <stdint.h>

namespace cooperative_groups {
struct thread_group {};
struct thread_block : thread_group {};
struct grid_group : thread_group {};
struct cluster_group : thread_group {};
struct coalesced_group : thread_group {};
template <unsigned Size, class Parent = void> struct thread_block_tile : thread_group {};
}
#endif

#endif
