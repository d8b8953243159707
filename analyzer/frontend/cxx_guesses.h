// The guesses that only C++ needs: namespaces, classes, bases and templates.
#ifndef GPULINT_FRONTEND_CXX_GUESSES_H
#define GPULINT_FRONTEND_CXX_GUESSES_H

#include "frontend/learner.h"

// For an undeclared name. Returns false if it is used only as it could be in C.
bool learn_cxx_use(Learner *learner, Cursor use);
// For a name that its scope lacks. Returns false if that scope is a struct, as in C.
bool learn_scoped_member(Learner *learner, const char *message);
void learn_missing_type(Learner *learner, const char *message);
void learn_namespace(Learner *learner, const char *message);
// For any error: a type or a result that was taken for a number may be what does not fit.
void learn_misfit(Learner *learner, const char *message);
// Call it after a parse's last error.
void finish_cxx_guesses(Learner *learner);

#endif
