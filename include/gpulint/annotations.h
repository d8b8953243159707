/* Optional ownership annotations for functions whose source gpulint cannot see. They expand to nothing for
 * every compiler; only gpulint defines __GPULINT__.
 *
 *     GPULINT_RETURNS_OWNED(pool_put) void *pool_get(size_t bytes);
 *     int pool_open(GPULINT_RETURNS_OWNED(pool_close) Pool **pool);
 *     void pool_put(GPULINT_RELEASES void *block);
 *     void queue_push(Queue *queue, GPULINT_TAKES void *block);
 *     void checksum(GPULINT_BORROWS void *block);
 *
 * Once a function has one annotation, its other parameters are borrowed. */
#ifndef GPULINT_ANNOTATIONS_H
#define GPULINT_ANNOTATIONS_H

#ifdef __GPULINT__
#define GPULINT_ANNOTATE(text) __attribute__((annotate("gpulint." text)))
#else
#define GPULINT_ANNOTATE(text)
#endif

/* The caller must release the buffer, and `release` is the function to suggest. On a function, the buffer is
 * its result, and null means failure. On a parameter, the buffer is stored through it, and a result other
 * than zero means failure. */
#define GPULINT_RETURNS_OWNED(release) GPULINT_ANNOTATE("returns_owned:" #release)

/* The call releases this argument. */
#define GPULINT_RELEASES GPULINT_ANNOTATE("releases")

/* The callee keeps this argument, and the caller need not release it. */
#define GPULINT_TAKES GPULINT_ANNOTATE("takes")

/* The callee uses this argument only during the call. On a function, it says so of every argument. */
#define GPULINT_BORROWS GPULINT_ANNOTATE("borrows")

#endif
