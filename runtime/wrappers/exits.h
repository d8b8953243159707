// Wrappers for the ways to end a process that run no exit handler.
#ifndef GPULINT_RUNTIME_WRAPPERS_EXITS_H
#define GPULINT_RUNTIME_WRAPPERS_EXITS_H

// Call at start-up. It looks up the real functions, which a signal handler or a child of vfork must not do.
// It also draws the wrappers out of the archive, for the libraries that are linked after it.
void exits_prepare(void);

#endif
