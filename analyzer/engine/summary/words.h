// A function's contract in words, for people: whose its result is, and what becomes of each argument.
#ifndef GPULINT_ENGINE_SUMMARY_WORDS_H
#define GPULINT_ENGINE_SUMMARY_WORDS_H

#include "engine/link/program.h"

// One clause in each string.
GPtrArray *contract_clauses(const Function *function);

#endif
