// Whether a file that was parsed with no bodies in the system's headers has lost any of its own code by that.
#ifndef GPULINT_FRONTEND_INSTANCES_H
#define GPULINT_FRONTEND_INSTANCES_H

#include <clang-c/Index.h>
#include <stdbool.h>

// True if it hands one of its own templates to one of the system's, whose body would have instantiated it: as
// `std::make_unique<Buffer<float>>` does with the constructor. So too if a container's elements have no
// fields yet.
bool instances_need_system_bodies(CXTranslationUnit tu);

#endif
