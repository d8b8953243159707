// What every generated program starts with. allocator.c defines these functions for the real run.
typedef __SIZE_TYPE__ size_t;
#define NULL ((void *)0)

int cudaMalloc(void **buffer, size_t bytes);
int cudaMallocHost(void **buffer, size_t bytes);
int cudaMallocManaged(void **buffer, size_t bytes, unsigned flags);
int cudaMallocAsync(void **buffer, size_t bytes, void *stream);
int cudaFree(void *buffer);
int cudaFreeHost(void *buffer);
int cudaFreeAsync(void *buffer, void *stream);
int cudaMemset(void *buffer, int value, size_t bytes);
int cudaMemcpy(void *to, const void *from, size_t bytes, int kind);
void *calloc(size_t count, size_t bytes);
void *realloc(void *block, size_t bytes);
void free(void *block);
void exit(int status);

#define CHECK(call)                                                                                          \
    do {                                                                                                     \
        if ((call) != 0) exit(1);                                                                            \
    } while (0)
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        int try_status = (call);                                                                             \
        if (try_status) return try_status;                                                                   \
    } while (0)
#define OR_GOTO(call, label)                                                                                 \
    do {                                                                                                     \
        if ((call) != 0) goto label;                                                                         \
    } while (0)

static inline void check(int status) {
    if (status == 0) return;
    exit(1);
}
