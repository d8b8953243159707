// Keeps the live buffers in a tree by address, to find the one around each block.
#include "confirm/traces/pools.h"

#include "confirm/traces/holdings.h"
#include "confirm/traces/lives.h"

typedef struct {
    uint64_t start, bytes;
    Origin *origin;
    uint64_t lent_bytes, loans;
    bool has_served;
} Slab;

typedef struct {
    Slab *slab; // NULL once that is released
    Origin *borrower;
    uint64_t bytes;
} Loan;

struct Pools {
    GTree *slabs;
    GHashTable *loans; // by the block's key
};

// Live buffers never overlap, so a range that overlaps one can count as equal to it.
static int compare_ranges(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Slab *a = left, *b = right;
    if (a->start < b->start) return b->start - a->start < a->bytes ? 0 : -1;
    return a->start - b->start < b->bytes ? 0 : 1;
}

static Slab *slab_around(const Pools *pools, uint64_t address) {
    return g_tree_lookup(pools->slabs, &(Slab){address, .bytes = 1});
}

static Slab *slab_at(const Pools *pools, uint64_t key) {
    Slab *slab = slab_around(pools, key);
    return slab && slab->start == key ? slab : NULL;
}

static void add_slab(Pools *pools, Origin *origin, uint64_t address, uint64_t bytes) {
    Slab slab = {address, bytes, .origin = origin};
    if (origin->kind > KIND_PINNED || !bytes || g_tree_lookup(pools->slabs, &slab)) return;
    Slab *kept = g_memdup2(&slab, sizeof slab);
    g_tree_insert(pools->slabs, kept, kept);
}

static Pools *pools_new(const Replay *replay) {
    Pools *pools = g_new(Pools, 1);
    *pools = (Pools){g_tree_new_full(compare_ranges, NULL, g_free, NULL),
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (size_t i = 0; i < replay->live.count; i++) {
        const LiveBuffer *buffer = &replay->live.buffers[i];
        const Shape *shape = &g_array_index(replay->shapes, Shape, buffer->shape);
        add_slab(pools, shape->origin, buffer->key, shape->bytes);
    }
    return pools;
}

const Origin *pools_find_slab(Replay *replay, uint64_t address) {
    if (!replay->pools) replay->pools = pools_new(replay);
    const Slab *slab = slab_around(replay->pools, address);
    return slab ? slab->origin : NULL;
}

// ---- Loans

static void move_share(Replay *replay, const Loan *loan, int sign) {
    loan->slab->lent_bytes += sign * loan->bytes;
    loan->slab->loans += sign;
    holdings_change(replay, loan->slab->origin, -sign * (int64_t)loan->bytes, 0);
    holdings_change(replay, loan->borrower, sign * (int64_t)loan->bytes, sign);
    holdings_settle(replay, loan->borrower->peak);
}

// Blocks that overlap, as with a pool inside a pool, cannot take more than the slab has.
static void lend(Replay *replay, uint64_t key, Origin *borrower, Slab *slab, uint64_t bytes) {
    if (!borrower->peak) borrower->peak = slab->origin->peak;
    slab->has_served = slab->origin->backs_pool = true;
    if (borrower->peak != slab->origin->peak) return;
    Loan loan = {slab, borrower, MIN(bytes, slab->bytes - slab->lent_bytes)};
    g_hash_table_insert(replay->pools->loans, GSIZE_TO_POINTER(key), g_memdup2(&loan, sizeof loan));
    move_share(replay, &loan, 1);
}

static void call_in_loans(Replay *replay, const Slab *slab) {
    GHashTableIter loans;
    void *key = NULL;
    Loan *loan = NULL;
    g_hash_table_iter_init(&loans, replay->pools->loans);
    while (slab->loans && g_hash_table_iter_next(&loans, &key, (void **)&loan)) {
        if (loan->slab != slab) continue;
        move_share(replay, loan, -1);
        loan->slab = NULL;
        lives_end(replay, GPOINTER_TO_SIZE(key));
    }
}

void pools_add(Replay *replay, uint64_t key, Origin *origin, uint64_t address, uint64_t bytes) {
    Slab *slab = origin->kind == KIND_BLOCK ? slab_around(replay->pools, address) : NULL;
    if (slab)
        lend(replay, key, origin, slab, bytes);
    else
        add_slab(replay->pools, origin, address, bytes);
}

void pools_remove(Replay *replay, uint64_t key, Origin *origin) {
    Pools *pools = replay->pools;
    if (origin->kind == KIND_BLOCK) {
        const Loan *loan = g_hash_table_lookup(pools->loans, GSIZE_TO_POINTER(key));
        if (loan && loan->slab) move_share(replay, loan, -1);
        g_hash_table_remove(pools->loans, GSIZE_TO_POINTER(key));
        return;
    }
    const Slab *slab = slab_at(pools, key);
    if (!slab) return;
    call_in_loans(replay, slab);
    g_tree_remove(pools->slabs, slab);
}

// ---- Questions

bool pools_is_slab(const Replay *replay, uint64_t key) {
    const Slab *slab = replay->pools ? slab_at(replay->pools, key) : NULL;
    return slab && slab->has_served;
}

bool pools_is_lent(const Replay *replay, uint64_t key) {
    return g_hash_table_contains(replay->pools->loans, GSIZE_TO_POINTER(key));
}

bool pools_is_orphan(const Replay *replay, uint64_t key) {
    const Loan *loan =
        replay->pools ? g_hash_table_lookup(replay->pools->loans, GSIZE_TO_POINTER(key)) : NULL;
    return loan && !loan->slab;
}

static gboolean add_cached(void *key, G_GNUC_UNUSED void *value, void *process) {
    const Slab *slab = key;
    if (slab->has_served) ((Process *)process)->own_cached_bytes += slab->bytes - slab->lent_bytes;
    return FALSE;
}

void pools_close(Replay *replay) {
    if (!replay->pools) return;
    g_tree_foreach(replay->pools->slabs, add_cached, replay->process);
    g_tree_unref(replay->pools->slabs);
    g_hash_table_unref(replay->pools->loans);
    g_clear_pointer(&replay->pools, g_free);
}
