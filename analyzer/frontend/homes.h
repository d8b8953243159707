// Where the C++ library and Thrust declare the names that code often uses without including their header.
#ifndef GPULINT_FRONTEND_HOMES_H
#define GPULINT_FRONTEND_HOMES_H

// `space` is "std" or "thrust". Returns NULL for a name that is not listed.
const char *header_of_name(const char *space, const char *name);

#endif
