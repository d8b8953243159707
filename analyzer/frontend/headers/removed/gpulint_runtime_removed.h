// What older CUDA runtimes had and the one in use does not.
#if defined(CUDART_VERSION) && !defined(GPULINT_RUNTIME_REMOVED_H)
#define GPULINT_RUNTIME_REMOVED_H

#if CUDART_VERSION >= 12000
struct textureReference {
    int normalized;
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureAddressMode addressMode[3];
    struct cudaChannelFormatDesc channelDesc;
};
#ifdef __cplusplus
extern "C++" {
#ifdef __CUDA__
template <class T, int Dimensions = 1, cudaTextureReadMode Mode = cudaReadModeElementType> struct texture : textureReference {};
template <class T, int Dimensions = 1> struct surface {};
#endif
template <class Texture, class... Rest> cudaError_t cudaBindTexture(size_t *, const Texture &, const void *, Rest...);
template <class Texture, class... Rest> cudaError_t cudaBindTexture2D(size_t *, const Texture &, const void *, Rest...);
template <class Texture, class... Rest> cudaError_t cudaBindTextureToArray(const Texture &, cudaArray_const_t, Rest...);
template <class Texture> cudaError_t cudaUnbindTexture(const Texture &);
}
#else
__attribute__((overloadable)) cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, cudaGraphNode_t *, char *, size_t);
#endif
#endif

#if CUDART_VERSION >= 13000
#ifdef __cplusplus
extern "C" cudaError_t cudaThreadSynchronize(void), cudaThreadExit(void), cudaThreadSetCacheConfig(enum cudaFuncCache),
    cudaThreadSetLimit(enum cudaLimit, size_t);
extern "C++" cudaError_t cudaMemAdvise(const void *, size_t, enum cudaMemoryAdvise, int);
extern "C++" cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
#else
cudaError_t cudaThreadSynchronize(void), cudaThreadExit(void);
__attribute__((overloadable)) cudaError_t cudaMemAdvise(const void *, size_t, enum cudaMemoryAdvise, int);
__attribute__((overloadable)) cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t);
#endif
#endif

#endif
