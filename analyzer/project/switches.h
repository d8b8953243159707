// Compiler flags that take no value of their own, and the macros that they stand for.
#ifndef GPULINT_PROJECT_SWITCHES_H
#define GPULINT_PROJECT_SWITCHES_H

#include <stdbool.h>

// A macro that a switch or a compiler implies is spelled with these. `-D` and `-U` stay the mark of an option
// that somebody chose.
#define IMPLIED_DEFINE "--define-macro="
#define IMPLIED_UNDEFINE "--undefine-macro="

// Whether the parser takes the flag as it is.
bool switch_is_passed_on(const char *flag);
// The parser's flags that stand for it, separated by spaces; or NULL.
const char *switch_replacement(const char *flag);

#endif
