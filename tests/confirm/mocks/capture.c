// Stream capture for one stream, to stand in front of the simulator. A pool's reading spoils it, as on a
// device.
#include <stddef.h>

enum { CAPTURE_INVALIDATED = 901 };

static void *captured;
static int status;

#define BEGIN(name)                                                                                          \
    int name(void *stream);                                                                                  \
    int name(void *stream) {                                                                                 \
        captured = stream;                                                                                   \
        return 0;                                                                                            \
    }
BEGIN(cudaStreamBeginCapture)
BEGIN(cudaStreamBeginCaptureToGraph)
BEGIN(cuStreamBeginCapture_v2)

int cudaStreamIsCapturing(void *stream, int *result);
int cudaStreamIsCapturing(void *stream, int *result) {
    *result = stream == captured;
    return 0;
}

int cudaMemPoolGetAttribute(void);
int cudaMemPoolGetAttribute(void) { return captured ? (status = CAPTURE_INVALIDATED) : 0; }

int cudaStreamEndCapture(void);
int cudaStreamEndCapture(void) {
    captured = NULL;
    return status;
}
