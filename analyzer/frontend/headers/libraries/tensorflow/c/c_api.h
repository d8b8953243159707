// TensorFlow's C and eager interfaces: tensors, handles, sessions and statuses.
#ifndef TENSORFLOW_C_C_API_H_
#define TENSORFLOW_C_C_API_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum TF_Code { TF_OK, TF_CANCELLED, TF_UNKNOWN, TF_INVALID_ARGUMENT, TF_RESOURCE_EXHAUSTED = 8, TF_INTERNAL = 13 } TF_Code;
typedef enum TF_DataType {
    TF_FLOAT = 1, TF_DOUBLE, TF_INT32, TF_UINT8, TF_INT16, TF_INT8, TF_STRING, TF_COMPLEX64, TF_INT64, TF_BOOL, TF_BFLOAT16 = 14,
    TF_UINT16 = 17, TF_HALF = 19, TF_UINT32 = 22, TF_UINT64
} TF_DataType;
typedef struct TF_Status TF_Status;
typedef struct TF_Tensor TF_Tensor;
typedef struct TF_Graph TF_Graph;
typedef struct TF_Operation TF_Operation;
typedef struct TF_Session TF_Session;
typedef struct TF_SessionOptions TF_SessionOptions;
typedef struct TF_ImportGraphDefOptions TF_ImportGraphDefOptions;
typedef struct TFE_Context TFE_Context;
typedef struct TFE_ContextOptions TFE_ContextOptions;
typedef struct TFE_TensorHandle TFE_TensorHandle;
typedef struct TFE_Op TFE_Op;
typedef struct TF_Output { TF_Operation *oper; int index; } TF_Output;
typedef struct TF_Buffer { const void *data; size_t length; void (*data_deallocator)(void *, size_t); } TF_Buffer;

#ifdef __cplusplus
extern "C" {
#endif
TF_Status *TF_NewStatus(void);
void TF_DeleteStatus(TF_Status *);
TF_Code TF_GetCode(const TF_Status *);
const char *TF_Message(const TF_Status *);

TF_Tensor *TF_AllocateTensor(TF_DataType, const int64_t *, int, size_t), *TF_TensorMaybeMove(TF_Tensor *);
TF_Tensor *TF_NewTensor(TF_DataType, const int64_t *, int, void *, size_t, void (*)(void *, size_t, void *), void *);
void TF_DeleteTensor(TF_Tensor *), *TF_TensorData(const TF_Tensor *);
TF_DataType TF_TensorType(const TF_Tensor *);
size_t TF_TensorByteSize(const TF_Tensor *), TF_DataTypeSize(TF_DataType);
int TF_NumDims(const TF_Tensor *);
int64_t TF_Dim(const TF_Tensor *, int);

TF_Graph *TF_NewGraph(void);
TF_Buffer *TF_NewBuffer(void);
TF_SessionOptions *TF_NewSessionOptions(void);
TF_ImportGraphDefOptions *TF_NewImportGraphDefOptions(void);
TF_Operation *TF_GraphOperationByName(TF_Graph *, const char *);
void TF_DeleteGraph(TF_Graph *), TF_DeleteBuffer(TF_Buffer *), TF_DeleteSessionOptions(TF_SessionOptions *);
void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions *);
TF_Session *TF_NewSession(TF_Graph *, const TF_SessionOptions *, TF_Status *);
TF_Session *TF_LoadSessionFromSavedModel(const TF_SessionOptions *, const TF_Buffer *, const char *, const char *const *, int, TF_Graph *, TF_Buffer *, TF_Status *);
void TF_SessionRun(TF_Session *, const TF_Buffer *, const TF_Output *, TF_Tensor *const *, int, const TF_Output *, TF_Tensor **, int,
                   const TF_Operation *const *, int, TF_Buffer *, TF_Status *);
void TF_CloseSession(TF_Session *, TF_Status *), TF_DeleteSession(TF_Session *, TF_Status *);

TFE_ContextOptions *TFE_NewContextOptions(void);
TFE_Context *TFE_NewContext(const TFE_ContextOptions *, TF_Status *);
void TFE_DeleteContextOptions(TFE_ContextOptions *), TFE_DeleteContext(TFE_Context *);
TFE_TensorHandle *TFE_NewTensorHandle(const TF_Tensor *, TF_Status *), *TFE_TensorHandleCopySharingTensor(TFE_TensorHandle *, TF_Status *);
TFE_TensorHandle *TFE_TensorHandleCopyToDevice(TFE_TensorHandle *, TFE_Context *, const char *, TF_Status *);
TF_Tensor *TFE_TensorHandleResolve(TFE_TensorHandle *, TF_Status *);
void TFE_DeleteTensorHandle(TFE_TensorHandle *), *TFE_TensorHandleDevicePointer(TFE_TensorHandle *, TF_Status *);
TFE_Op *TFE_NewOp(TFE_Context *, const char *, TF_Status *);
void TFE_OpAddInput(TFE_Op *, TFE_TensorHandle *, TF_Status *), TFE_DeleteOp(TFE_Op *);
void TFE_Execute(TFE_Op *, TFE_TensorHandle **, int *, TF_Status *);
#ifdef __cplusplus
}
#endif

#endif
