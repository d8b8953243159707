// What each unit test program defines; main.c runs it.
#ifndef GPULINT_TESTS_UNIT_H
#define GPULINT_TESTS_UNIT_H

#include <check.h>

void add_tests(TCase *tests);

#endif
