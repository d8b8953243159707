// Finds the word that a misspelt one most likely stands for.
#ifndef GPULINT_MODEL_NEAREST_H
#define GPULINT_MODEL_NEAREST_H

// `choices` ends with NULL. Returns the first of the closest, or NULL if there are none.
const char *nearest_word(const char *word, const char *const *choices);

#endif
