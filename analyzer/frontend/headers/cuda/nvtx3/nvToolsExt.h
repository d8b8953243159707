// Profiler ranges.
#ifndef GPULINT_NVTX_H
#define GPULINT_NVTX_H

#include <stdint.h>

struct CUstream_st;
struct CUevent_st;
typedef uint64_t nvtxRangeId_t;
typedef struct {
    uint16_t version, size;
    uint32_t category, color;
    int32_t colorType, messageType;
    union { const char *ascii; } message;
} nvtxEventAttributes_t;
enum { NVTX_COLOR_ARGB = 1, NVTX_MESSAGE_TYPE_ASCII = 1 };
#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE sizeof(nvtxEventAttributes_t)

#ifdef __cplusplus
extern "C" {
#endif
int nvtxRangePushA(const char *), nvtxRangePush(const char *), nvtxRangePushEx(const nvtxEventAttributes_t *), nvtxRangePop(void);
nvtxRangeId_t nvtxRangeStartA(const char *);
void nvtxRangeEnd(nvtxRangeId_t), nvtxMarkA(const char *), nvtxMark(const char *);
void nvtxNameCudaStreamA(const struct CUstream_st *, const char *), nvtxNameCudaEventA(const struct CUevent_st *, const char *);
#ifdef __cplusplus
}
#endif

#endif
