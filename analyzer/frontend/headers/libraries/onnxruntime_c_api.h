// ONNX Runtime's table of calls. Their parameters are left open, since the models need only their names.
#ifndef GPULINT_ONNXRUNTIME_H
#define GPULINT_ONNXRUNTIME_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ORT_API_VERSION 16
#define ORT_API_CALL
#define ORTCHAR_T char
#define ORT_TSTR(text) text

typedef enum ONNXTensorElementDataType {
    ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8,
    ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT16, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16,
    ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING,
    ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE
} ONNXTensorElementDataType;
typedef enum OrtLoggingLevel { ORT_LOGGING_LEVEL_VERBOSE, ORT_LOGGING_LEVEL_INFO, ORT_LOGGING_LEVEL_WARNING, ORT_LOGGING_LEVEL_ERROR } OrtLoggingLevel;
typedef enum OrtAllocatorType { OrtDeviceAllocator, OrtArenaAllocator } OrtAllocatorType;
typedef enum OrtMemType { OrtMemTypeCPUInput = -2, OrtMemTypeCPUOutput, OrtMemTypeDefault } OrtMemType;
typedef enum GraphOptimizationLevel { ORT_DISABLE_ALL, ORT_ENABLE_BASIC, ORT_ENABLE_EXTENDED, ORT_ENABLE_ALL = 99 } GraphOptimizationLevel;

#define GPULINT_ORT_OBJECTS(X) \
    X(Status) X(Env) X(Session) X(SessionOptions) X(RunOptions) X(Value) X(MemoryInfo) X(IoBinding) X(TypeInfo) X(TensorTypeAndShapeInfo)
#define GPULINT_ORT_TYPE(Name) typedef struct Ort##Name Ort##Name;
#define GPULINT_ORT_RELEASE(Name) void (*Release##Name)(Ort##Name *);
GPULINT_ORT_OBJECTS(GPULINT_ORT_TYPE)
typedef OrtStatus *OrtStatusPtr;

typedef struct OrtAllocator {
    uint32_t version;
    void *(*Alloc)(struct OrtAllocator *, size_t);
    void (*Free)(struct OrtAllocator *, void *);
    const OrtMemoryInfo *(*Info)(const struct OrtAllocator *);
} OrtAllocator;

#ifdef __cplusplus
typedef OrtStatus *(*gpulint_ort_call)(...);
#else
typedef OrtStatus *(*gpulint_ort_call)();
#endif

// The members that an earlier parse missed.
#ifndef GPULINT_MORE_OrtApi
#define GPULINT_MORE_OrtApi
#endif

typedef struct OrtApi {
    GPULINT_ORT_OBJECTS(GPULINT_ORT_RELEASE)
    void (*ReleaseAllocator)(OrtAllocator *);
    const char *(*GetErrorMessage)(const OrtStatus *);
    int (*GetErrorCode)(const OrtStatus *);
    gpulint_ort_call CreateStatus, CreateEnv, CreateEnvWithCustomLogger, CreateEnvWithGlobalThreadPools, CreateSession,
        CreateSessionFromArray, CreateSessionOptions, CloneSessionOptions, CreateRunOptions, Run, RunWithBinding, CreateIoBinding,
        BindInput, BindOutput, BindOutputToDevice, GetBoundOutputValues, CreateTensorAsOrtValue, CreateTensorWithDataAsOrtValue,
        CreateTensorWithDataAndDeleterAsOrtValue, CreateValue, GetValue, GetValueCount, GetValueType, IsTensor, GetTensorMutableData,
        GetTensorTypeAndShape, GetTensorElementType, GetDimensionsCount, GetDimensions, GetTensorShapeElementCount, GetTypeInfo,
        CastTypeInfoToTensorInfo, FillStringTensor, GetStringTensorDataLength, GetStringTensorContent, CreateMemoryInfo,
        CreateCpuMemoryInfo, CreateAllocator, RegisterAllocator, CreateAndRegisterAllocator, GetAllocatorWithDefaultOptions,
        AllocatorAlloc, AllocatorFree, SessionGetInputCount, SessionGetOutputCount, SessionGetInputName, SessionGetOutputName,
        SessionGetInputTypeInfo, SessionGetOutputTypeInfo, SetIntraOpNumThreads, SetInterOpNumThreads,
        SetSessionGraphOptimizationLevel, AddSessionConfigEntry, AddInitializer, DisableCpuMemArena, RunOptionsSetTerminate,
        SessionOptionsAppendExecutionProvider_CUDA GPULINT_MORE_OrtApi;
} OrtApi;

typedef struct OrtApiBase {
    const OrtApi *(*GetApi)(uint32_t);
    const char *(*GetVersionString)(void);
} OrtApiBase;

#ifdef __cplusplus
extern "C" {
#endif
const OrtApiBase *OrtGetApiBase(void);
OrtStatus *OrtSessionOptionsAppendExecutionProvider_CUDA(OrtSessionOptions *, int);
#ifdef __cplusplus
}
#endif

#endif
