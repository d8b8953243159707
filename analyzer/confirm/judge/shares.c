// Adds up the origins of each user's line.
#include "confirm/judge/shares.h"

static void index_origin(void *origin, GHashTable *blame, unsigned result) {
    g_hash_table_insert(blame, origin, GUINT_TO_POINTER(result + 1));
}

void confirmation_index_origins(Confirmation *confirmation) {
    for (unsigned i = 0; i < confirmation->results->len; i++) {
        const Result *result = &g_array_index(confirmation->results, Result, i);
        if (result->finding.level == LEVEL_NOTE) continue;
        for (size_t j = 0; j < result->growing->len; j++)
            index_origin(result->growing->pdata[j], confirmation->blame, i);
        for (size_t j = 0; j < result->origins->len; j++)
            if (((const Origin *)result->origins->pdata[j])->lost_count)
                index_origin(result->origins->pdata[j], confirmation->blame, i);
    }
}

int confirmation_blame(const Confirmation *confirmation, const Origin *origin) {
    return GPOINTER_TO_INT(g_hash_table_lookup(confirmation->blame, origin)) - 1;
}

static void add_blame(const Confirmation *confirmation, Share *share, const Holding *holding,
                      bool is_shortage) {
    int index = confirmation_blame(confirmation, holding->origin);
    if (index < 0) return;
    const Result *result = &g_array_index(confirmation->results, Result, index);
    bool is_confirmed = result->verdict == VERDICT_CONFIRMED;
    if (is_confirmed && share->result < 0) share->result = index;
    if (!is_shortage || result->growing->len) return;
    uint64_t lost = MIN(holding->origin->lost_before_shortage, holding->amount.bytes);
    *(is_confirmed ? &share->lost_bytes : &share->suspected_bytes) += lost;
}

static int compare_holdings(const void *left, const void *right) {
    const Holding *a = left, *b = right;
    return (a->amount.bytes < b->amount.bytes) - (a->amount.bytes > b->amount.bytes);
}

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static GArray *shares_of(const Confirmation *confirmation, GArray *holdings, bool is_shortage) {
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(Share));
    g_array_sort(holdings, compare_holdings);
    for (size_t i = 0; i < holdings->len; i++) {
        const Holding *holding = &g_array_index(holdings, Holding, i);
        const Origin *origin = holding->origin;
        const UserLine *line = origin->stack->user_line;
        if (!g_hash_table_contains(indices, line)) {
            g_hash_table_insert(indices, (void *)line, GUINT_TO_POINTER(shares->len));
            g_array_append_vals(shares, &(Share){line, origin->stack, origin->backs_pool, .result = -1}, 1);
        }
        Share *share = &g_array_index(shares, Share, GPOINTER_TO_UINT(g_hash_table_lookup(indices, line)));
        share->count += holding->amount.count;
        share->bytes += holding->amount.bytes;
        add_blame(confirmation, share, holding, is_shortage);
    }
    g_array_sort(shares, compare_shares);
    return shares;
}

GArray *shares_of_peak(const Confirmation *confirmation, const Peak *peak) {
    return shares_of(confirmation, peak->holdings, false);
}

GArray *shares_of_shortage(const Confirmation *confirmation, const Shortage *shortage) {
    return shares_of(confirmation, shortage->holdings, true);
}
