// Helpers for the tests of models.
#ifndef GPULINT_TESTS_MODEL_SUPPORT_H
#define GPULINT_TESTS_MODEL_SUPPORT_H

#include "model/model.h"

// Adds `text` to the set as a file. Returns NULL, or the error with the file's path left out; free it.
char *add_model_text(ModelSet *set, const char *text);

// A model on one line, as in "status: acquire *0 cuda-device size 1". Free it.
char *describe_model(const Model *model);
void assert_model(const Model *model, const char *description);

// Whether `releaser`'s first effect releases what `acquirer`'s first effect gives.
bool model_releases(const Model *releaser, const Model *acquirer);

#endif
