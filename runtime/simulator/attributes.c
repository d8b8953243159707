// What the simulated device says of itself. Programs size their launches by these and divide by them, so they
// are an H100's, and one that is not listed is named in the report.
#include "simulator/memory.h"
#include "simulator/simulator.h"

#include <cuda.h>
#include <stdio.h>
#include <string.h>

// Each is an attribute, the same as a member of cudaDeviceProp, and its value.
#define PROPERTIES(X)                                                                                        \
    X(ComputeCapabilityMajor, major, 9)                                                                      \
    X(ComputeCapabilityMinor, minor, 0)                                                                      \
    X(MultiProcessorCount, multiProcessorCount, 132)                                                         \
    X(WarpSize, warpSize, 32)                                                                                \
    X(MaxThreadsPerBlock, maxThreadsPerBlock, 1024)                                                          \
    X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, 2048)                                        \
    X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, 32)                                            \
    X(MaxBlockDimX, maxThreadsDim[0], 1024)                                                                  \
    X(MaxBlockDimY, maxThreadsDim[1], 1024)                                                                  \
    X(MaxBlockDimZ, maxThreadsDim[2], 64)                                                                    \
    X(MaxGridDimX, maxGridSize[0], INT32_MAX)                                                                \
    X(MaxGridDimY, maxGridSize[1], UINT16_MAX)                                                               \
    X(MaxGridDimZ, maxGridSize[2], UINT16_MAX)                                                               \
    X(MaxSharedMemoryPerBlock, sharedMemPerBlock, 48 << 10)                                                  \
    X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, 227 << 10)                                       \
    X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, 228 << 10)                               \
    X(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, 1024)                                         \
    X(TotalConstantMemory, totalConstMem, 64 << 10)                                                          \
    X(MaxRegistersPerBlock, regsPerBlock, 64 << 10)                                                          \
    X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, 64 << 10)                                        \
    X(L2CacheSize, l2CacheSize, 50 << 20)                                                                    \
    X(GlobalMemoryBusWidth, memoryBusWidth, 5120)                                                            \
    X(MaxPitch, memPitch, INT32_MAX)                                                                         \
    X(TextureAlignment, textureAlignment, 512)                                                               \
    X(TexturePitchAlignment, texturePitchAlignment, 32)                                                      \
    X(AsyncEngineCount, asyncEngineCount, 3)                                                                 \
    X(ConcurrentKernels, concurrentKernels, 1)                                                               \
    X(ConcurrentManagedAccess, concurrentManagedAccess, 1)                                                   \
    X(CooperativeLaunch, cooperativeLaunch, 1)                                                               \
    X(UnifiedAddressing, unifiedAddressing, 1)                                                               \
    X(ManagedMemory, managedMemory, 1)                                                                       \
    X(CanMapHostMemory, canMapHostMemory, 1)                                                                 \
    X(EccEnabled, ECCEnabled, 1)                                                                             \
    X(Integrated, integrated, 0)

// The driver numbers its attributes as the runtime does.
static bool look_up(int attribute, int *value) {
#define ROW(name, member, figure) {cudaDevAttr##name, figure},
    static const struct {
        int attribute, value;
    } rows[] = {{cudaDevAttrClockRate, 1980000},
                {cudaDevAttrMemoryClockRate, 2619000},
                {cudaDevAttrComputeMode, cudaComputeModeDefault},
                {cudaDevAttrMemoryPoolsSupported, 1},
                {cudaDevAttrHostRegisterSupported, 1},
                {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
                PROPERTIES(ROW)};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (rows[i].attribute != attribute) continue;
        *value = rows[i].value;
        return true;
    }
    return false;
}

static cudaError_t get_attribute(int *result, int attribute, int device) {
    enum { MOST_ATTRIBUTES = 256 };
    static _Atomic bool was_named[MOST_ATTRIBUTES];
    if (!result || attribute <= 0 || attribute >= MOST_ATTRIBUTES) return cudaErrorInvalidValue;
    if (device < 0 || device >= device_count()) return cudaErrorInvalidDevice;
    if (look_up(attribute, result)) return cudaSuccess;
    char name[32];
    (void)snprintf(name, sizeof name, "device attribute %d", attribute);
    simulator_name_call(&was_named[attribute], NOTICE_NOT_SIMULATED, name);
    *result = 0;
    return cudaSuccess;
}

STAND_IN(cudaError_t, cudaDeviceGetAttribute, (int *result, enum cudaDeviceAttr attribute, int device)) {
    return runtime_result(get_attribute(result, attribute, device));
}

STAND_IN(CUresult, cuDeviceGetAttribute, (int *result, CUdevice_attribute attribute, CUdevice device)) {
    return (CUresult)get_attribute(result, attribute, device);
}

// Before CUDA 13 the header renames this call, and the stand-in with it.
STAND_IN(cudaError_t, cudaGetDeviceProperties, (struct cudaDeviceProp * result, int device)) {
    if (device < 0 || device >= device_count()) return runtime_result(cudaErrorInvalidDevice);
#define MEMBER(name, member, figure) .member = (figure),
    *result = (struct cudaDeviceProp){.name = "gpulint simulated device", PROPERTIES(MEMBER)};
#if CUDART_VERSION < 13000
    (void)look_up(cudaDevAttrClockRate, &result->clockRate);
    (void)look_up(cudaDevAttrMemoryClockRate, &result->memoryClockRate);
#endif
    device_memory(NULL, &result->totalGlobalMem);
    return cudaSuccess;
}
