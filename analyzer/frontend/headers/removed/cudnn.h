// cuDNN's header, and the way to choose an algorithm that cuDNN 8 removed.
#include_next <cudnn.h>

#if CUDNN_MAJOR >= 8 && !defined(GPULINT_CUDNN_REMOVED_H)
#define GPULINT_CUDNN_REMOVED_H

#define GPULINT_PREFERENCE(PASS, Pass) \
    typedef enum { \
        CUDNN_CONVOLUTION_##PASS##_NO_WORKSPACE, CUDNN_CONVOLUTION_##PASS##_PREFER_FASTEST, CUDNN_CONVOLUTION_##PASS##_SPECIFY_WORKSPACE_LIMIT \
    } cudnnConvolution##Pass##Preference_t;
GPULINT_PREFERENCE(FWD, Fwd)
GPULINT_PREFERENCE(BWD_DATA, BwdData)
GPULINT_PREFERENCE(BWD_FILTER, BwdFilter)
#undef GPULINT_PREFERENCE

#ifdef __cplusplus
extern "C" {
#endif
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm(cudnnHandle_t, ...);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm(cudnnHandle_t, ...);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm(cudnnHandle_t, ...);
#ifdef __cplusplus
}
#endif
#endif
