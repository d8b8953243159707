// What GPU code looks like before it is parsed. This decides only which code to parse and which omissions to
// mention; what a call does is the models' business.
#ifndef GPULINT_FRONTEND_GPU_NAMES_H
#define GPULINT_FRONTEND_GPU_NAMES_H

#include <stdbool.h>

// Where a project has a back end for each, CUDA is the one analysed.
typedef enum { GPU_NONE, GPU_OTHER, GPU_CUDA } GpuApi;

// The API that a function, type or constant belongs to.
GpuApi gpu_api_of_name(const char *name);
// The same, but only for functions that seem to acquire or release something.
GpuApi gpu_api_of_lifetime_call(const char *name);
GpuApi gpu_api_of_header(const char *name);

// Whether a macro may be a build option, as opposed to an include guard or a fact about the compiler, the
// platform or a library's version.
bool macro_is_option(const char *name);
// Whether a macro is only defined where no host code is compiled: for the device, or by an editor's parser.
bool macro_is_never_for_host(const char *name);
// Whether a macro is only defined by a compiler or on a platform that the parser does not pose as.
bool macro_is_foreign(const char *name);

#endif
