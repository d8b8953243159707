// What one function's replay says to the census's questions. That does not depend on what other functions
// said, so it can come from the cache.
#ifndef GPULINT_ENGINE_ADVICE_ANSWERS_H
#define GPULINT_ENGINE_ADVICE_ANSWERS_H

#include "engine/state/events.h"

typedef struct {
    const Field *field; // one of these two is set
    const Symbol *global;
    const Family *family;   // NULL where it holds an object
    const Function *reader; // that would have the release
    Advice advice;

    Obstacle obstacle;
    bool is_made;         // its struct is made somewhere in sight
    Obstacle unless_made; // a function that fills the struct and may leave the field as it was
} Question;

typedef struct Poll Poll;

// `questions` is an array of Question pointers, which `watcher` answers.
Poll *poll_new(const Program *program, const GPtrArray *questions, const Subscriber *watcher);
void poll_free(Poll *poll);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Poll, poll_free)

// Adds the function's answers to the questions. Returns false if it is too large to follow to its end.
bool poll_ask(const Poll *poll, const Function *function);

#endif
