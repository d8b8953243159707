// Ranks words by edit distance, where swapping two neighbours is one edit and case does not count.
#include "model/nearest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

// Longer words are compared by their beginnings.
enum { MAX_LENGTH = 64 };

static bool same_letter(char a, char b) { return g_ascii_tolower(a) == g_ascii_tolower(b); }

static unsigned edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, MAX_LENGTH);
    size_t columns = strnlen(b, MAX_LENGTH);
    unsigned cost[MAX_LENGTH + 1][MAX_LENGTH + 1] = {{0}};
    for (unsigned i = 0; i <= MAX_LENGTH; i++) cost[i][0] = cost[0][i] = i;
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            unsigned best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = MIN(best, cost[i - 1][j] + 1);
            best = MIN(best, cost[i][j - 1] + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *nearest_word(const char *word, const char *const *choices) {
    const char *nearest = NULL;
    unsigned least = G_MAXUINT;
    for (; *choices; choices++) {
        unsigned distance = edit_distance(word, *choices);
        if (distance >= least) continue;
        least = distance;
        nearest = *choices;
    }
    return nearest;
}
