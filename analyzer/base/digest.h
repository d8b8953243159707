// Hashes that are wide enough to stand for what they were made from.
#ifndef GPULINT_BASE_DIGEST_H
#define GPULINT_BASE_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high;
} Digest;

Digest digest_of(const void *bytes, size_t length);

// These mix one more item into a digest. Both the order of the items and where each one ends count.
void digest_add(Digest *digest, Digest item);
void digest_add_number(Digest *digest, uint64_t number);
// NULL differs from every text.
void digest_add_text(Digest *digest, const char *text);
// The list ends in NULL.
void digest_add_list(Digest *digest, const char *const *texts);

static inline bool digest_equal(Digest a, Digest b) { return a.low == b.low && a.high == b.high; }

// For a GHashTable whose keys point to digests.
unsigned digest_hash(const void *digest);
int digests_match(const void *a, const void *b);

#endif
