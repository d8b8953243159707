# cuBLAS, its legacy interface, cuBLASXt and cuBLASLt. A workspace stays its caller's.
version: 1
result: status
ends-at-reset: true

families:
  cublas-handle: {noun: cuBLAS handle, release: cublasDestroy(%), acquired-by: cublasCreate}
  cublas-xt-handle: {noun: cuBLASXt handle, release: cublasXtDestroy(%), acquired-by: cublasXtCreate}
  cublas-lt-handle: {noun: cuBLASLt handle, release: cublasLtDestroy(%), acquired-by: cublasLtCreate}
  cublas-lt-matmul:
    noun: cuBLASLt matmul descriptor
    release: cublasLtMatmulDescDestroy(%)
    acquired-by: cublasLtMatmulDescCreate
  cublas-lt-layout:
    noun: cuBLASLt matrix layout
    release: cublasLtMatrixLayoutDestroy(%)
    acquired-by: cublasLtMatrixLayoutCreate
  cublas-lt-preference:
    noun: cuBLASLt matmul preference
    release: cublasLtMatmulPreferenceDestroy(%)
    acquired-by: cublasLtMatmulPreferenceCreate
  cublas-lt-transform:
    noun: cuBLASLt transform descriptor
    release: cublasLtMatrixTransformDescDestroy(%)
    acquired-by: cublasLtMatrixTransformDescCreate
  cublas-lt-emulation:
    noun: cuBLASLt emulation descriptor
    release: cublasLtEmulationDescDestroy(%)
    acquired-by: cublasLtEmulationDescCreate
  cublas-device:
    noun: device buffer
    release: cublasFree(%)
    like: cuda-device
    memory: true
    acquired-by: cublasAlloc
    at: "*2"
    size: [0, 1]

functions:
  cublas{Set,Get}Vector{,Async}: {copies: 2, to: 4}
  cublas{Set,Get}Matrix{,Async}: {copies: 3, to: 5}
  # Setting the stream also goes back to the library's own workspace.
  cublasSetStream:
    effects: [{lends: 1, to: 0, slot: stream}, {empties: 0, slot: workspace}]
  cublasGetStream: {recalls: "*1", from: 0, slot: stream}
  cublasSetWorkspace: {lends: 1, to: 0, slot: workspace}
  cublasSetKernelStream: {lends: 0}
  # The bias, the scales and the auxiliary buffer are attributes, whose pointers are passed by address.
  cublasLtMatmulDescSetAttribute: {lends: "*2", to: 0, slot: attribute, slot-argument: 1}
  cublasLtMatmulDescGetAttribute: {recalls: "*2", from: 0, slot: attribute, slot-argument: 1}
  cublas{Get,Set}{AtomicsMode,MathMode,PointerMode,SmCountTarget}: {inspects: 0}
  cublasLtMatmulAlgo{GetHeuristic,Check}: {inspects: 1}
  cublas{,Lt}GetStatus{Name,String}: {result: pure}
  cublasLtGet{,Cudart}Version: {result: pure}
  cublas[A-Z]*:

unknown: cublas*{Free,Destroy}*

uses-end:
  - cublas{,Xt}[SDCZHI][a-z]*
  - cublas{HS,TS,Gemm,Asum,Axpy,Nrm2,Rot,Uint8gemm,Free,Get}*
  - cublasSet{Vector,Matrix}{,Async}
  - cublasSet{AtomicsMode,MathMode,PointerMode,SmCountTarget,Stream,Workspace}
  - cublasLt{Matmul,MatrixTransform,*Create,*Destroy,MatmulAlgo*}
  - cublasLt{MatmulPreference,MatrixLayout,MatrixTransformDesc}{Get,Set}Attribute
  - cublasLtMatmulDesc{Get,Set}Attribute
uses-last:
  - "*"
  - cublasSet*
  - cublasXtSet*
  - cublasGet*Pointer

streams:
  "*":
  cublas{[SDCZH][a-z]*,Gemm*,Axpy*}: {queues: all, on-handle: 0}
  cublas{Create,Set*,Get*,Lt*}:
  cublasLt{Matmul,MatrixTransform}: {queues: all, on: last}
  cublas{Set,Get}VectorAsync: {queues: 4, and: 2, on: last}
  cublas{Set,Get}MatrixAsync: {queues: 5, and: 3, on: last}
  # A call that may give its result on the host waits for it.
  cublas{[SDCZ]dot*,*nrm2*,*asum*,I[a-z]amax,I[a-z]amin,DotEx,DotcEx,Nrm2Ex,AsumEx}: {queues: all, on-handle: 0, waits: true}
  cublas{Destroy,Shutdown,Free,Xt*,SetVector,SetMatrix,GetVector,GetMatrix}: {finishes-all: true}
