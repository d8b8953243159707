// Templates that only compute with numbers, such as a `Vec3<float>` or a range of sizes.
#ifndef GPULINT_FRONTEND_ARITHMETIC_H
#define GPULINT_FRONTEND_ARITHMETIC_H

#include <clang-c/Index.h>
#include <stdbool.h>

// True if no method of this instance of a class template could acquire, own or release a buffer. So nothing
// is lost where one is not instantiated.
bool instance_is_arithmetic(CXType instance);

#endif
