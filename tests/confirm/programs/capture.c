// Allocates on a stream that is being captured and on another, and releases neither. The argument names the
// call that begins the capture.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <string.h>

int main(int argc, char **argv) {
    cudaStream_t captured = NULL, other = NULL;
    cudaGraph_t graph = NULL;
    void *graphs_own = NULL, *lost = NULL;
    if (argc != 2 || cudaStreamCreate(&captured) || cudaStreamCreate(&other)) return 1;
    if (strcmp(argv[1], "driver") == 0) cuStreamBeginCapture(captured, CU_STREAM_CAPTURE_MODE_GLOBAL);
#if CUDART_VERSION >= 12030
    else if (strcmp(argv[1], "to_graph") == 0)
        cudaStreamBeginCaptureToGraph(captured, graph, NULL, NULL, 0, cudaStreamCaptureModeGlobal);
#endif
    else
        cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&graphs_own, 100, captured);
    cudaMallocAsync(&lost, 200, other); // line: lost
    return cudaStreamEndCapture(captured, &graph) || cudaStreamDestroy(captured) || cudaStreamDestroy(other);
}
