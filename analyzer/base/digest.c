// XXH3 with 128 bits: safe against accidents, and not meant to be against forgery.
#include "base/digest.h"

#include <string.h>

// Most of what is hashed is a pair of digests, for which the inline form is a few multiplications.
#define XXH_INLINE_ALL
#include <xxhash.h>

Digest digest_of(const void *bytes, size_t length) {
    XXH128_hash_t hash = XXH3_128bits(bytes, length);
    return (Digest){hash.low64, hash.high64};
}

void digest_add(Digest *digest, Digest item) {
    Digest pair[] = {*digest, item};
    *digest = digest_of(pair, sizeof pair);
}

void digest_add_number(Digest *digest, uint64_t number) { digest_add(digest, (Digest){number, 0}); }

void digest_add_text(Digest *digest, const char *text) {
    digest_add(digest, text ? digest_of(text, strlen(text)) : (Digest){0});
}

void digest_add_list(Digest *digest, const char *const *texts) {
    for (; *texts; texts++) digest_add_text(digest, *texts);
    digest_add_text(digest, NULL);
}

unsigned digest_hash(const void *digest) { return (unsigned)((const Digest *)digest)->low; }

int digests_match(const void *a, const void *b) {
    return digest_equal(*(const Digest *)a, *(const Digest *)b);
}
