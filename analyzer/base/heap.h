// Sets the C library's allocator up for work that takes and frees much memory over and over.
#ifndef GPULINT_BASE_HEAP_H
#define GPULINT_BASE_HEAP_H

// Call it once, at the start. It only affects speed.
void heap_prepare(void);

#endif
