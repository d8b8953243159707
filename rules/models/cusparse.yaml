# cuSPARSE. A descriptor only borrows its arrays.
version: 1
result: status
ends-at-reset: true

families:
  cusparse-handle: {noun: cuSPARSE handle, release: cusparseDestroy(%), acquired-by: cusparseCreate}
  cusparse-matrix:
    noun: cuSPARSE matrix descriptor
    release: cusparseDestroyMatDescr(%)
    acquired-by: cusparseCreateMatDescr
  cusparse-sparse-matrix:
    noun: cuSPARSE sparse matrix descriptor
    release: cusparseDestroySpMat(%)
    released-by: cusparseDestroySpMat
  cusparse-sparse-vector:
    noun: cuSPARSE sparse vector descriptor
    release: cusparseDestroySpVec(%)
    released-by: cusparseDestroySpVec
  cusparse-dense-matrix:
    noun: cuSPARSE dense matrix descriptor
    release: cusparseDestroyDnMat(%)
    released-by: cusparseDestroyDnMat
  cusparse-dense-vector:
    noun: cuSPARSE dense vector descriptor
    release: cusparseDestroyDnVec(%)
    released-by: cusparseDestroyDnVec
  cusparse-spsv:
    noun: cuSPARSE SpSV descriptor
    release: cusparseSpSV_destroyDescr(%)
    acquired-by: cusparseSpSV_createDescr
  cusparse-spsm:
    noun: cuSPARSE SpSM descriptor
    release: cusparseSpSM_destroyDescr(%)
    acquired-by: cusparseSpSM_createDescr
  cusparse-spgemm:
    noun: cuSPARSE SpGEMM descriptor
    release: cusparseSpGEMM_destroyDescr(%)
    acquired-by: cusparseSpGEMM_createDescr
  cusparse-spmm-plan:
    noun: cuSPARSE SpMM plan
    release: cusparseSpMMOp_destroyPlan(%)
    acquired-by: cusparseSpMMOp_createPlan
    at: "*1"
  cusparse-bsric02:
    noun: cuSPARSE bsric02 info
    release: cusparseDestroyBsric02Info(%)
    acquired-by: cusparseCreateBsric02Info
  cusparse-bsrilu02:
    noun: cuSPARSE bsrilu02 info
    release: cusparseDestroyBsrilu02Info(%)
    acquired-by: cusparseCreateBsrilu02Info
  cusparse-bsrsm2:
    noun: cuSPARSE bsrsm2 info
    release: cusparseDestroyBsrsm2Info(%)
    acquired-by: cusparseCreateBsrsm2Info
  cusparse-bsrsv2:
    noun: cuSPARSE bsrsv2 info
    release: cusparseDestroyBsrsv2Info(%)
    acquired-by: cusparseCreateBsrsv2Info
  cusparse-color:
    noun: cuSPARSE color info
    release: cusparseDestroyColorInfo(%)
    acquired-by: cusparseCreateColorInfo
  cusparse-csric02:
    noun: cuSPARSE csric02 info
    release: cusparseDestroyCsric02Info(%)
    acquired-by: cusparseCreateCsric02Info
  cusparse-csrilu02:
    noun: cuSPARSE csrilu02 info
    release: cusparseDestroyCsrilu02Info(%)
    acquired-by: cusparseCreateCsrilu02Info
  cusparse-csru2csr:
    noun: cuSPARSE csru2csr info
    release: cusparseDestroyCsru2csrInfo(%)
    acquired-by: cusparseCreateCsru2csrInfo
  cusparse-prune:
    noun: cuSPARSE prune info
    release: cusparseDestroyPruneInfo(%)
    acquired-by: cusparseCreatePruneInfo

functions:
  cusparseSetStream: {lends: 1, to: 0, slot: stream}
  cusparseGetStream: {recalls: "*1", from: 0, slot: stream}

  cusparseCreate{,Const}{Csr,Csc,Coo}:
    effects:
      - {acquires: "*0", family: cusparse-sparse-matrix}
      - {lends: 4, to: "*0", slot: offsets, on-success: true}
      - {lends: 5, to: "*0", slot: indices, on-success: true}
      - {lends: 6, to: "*0", slot: values, on-success: true}
  cusparseCreate{,Const}{Bsr,SlicedEll}:
    effects:
      - {acquires: "*0", family: cusparse-sparse-matrix}
      - {lends: 6, to: "*0", slot: offsets, on-success: true}
      - {lends: 7, to: "*0", slot: indices, on-success: true}
      - {lends: 8, to: "*0", slot: values, on-success: true}
  cusparseCreate{,Const}BlockedEll:
    effects:
      - {acquires: "*0", family: cusparse-sparse-matrix}
      - {lends: 5, to: "*0", slot: indices, on-success: true}
      - {lends: 6, to: "*0", slot: values, on-success: true}
  cusparseCreate{,Const}SpVec:
    effects:
      - {acquires: "*0", family: cusparse-sparse-vector}
      - {lends: 3, to: "*0", slot: indices, on-success: true}
      - {lends: 4, to: "*0", slot: values, on-success: true}
  cusparseCreate{,Const}DnMat:
    effects:
      - {acquires: "*0", family: cusparse-dense-matrix}
      - {lends: 4, to: "*0", slot: values, on-success: true}
  cusparseCreate{,Const}DnVec:
    effects:
      - {acquires: "*0", family: cusparse-dense-vector}
      - {lends: 2, to: "*0", slot: values, on-success: true}
  cusparse{Csr,Csc,Coo}SetPointers:
    effects:
      - {lends: 1, to: 0, slot: offsets}
      - {lends: 2, to: 0, slot: indices}
      - {lends: 3, to: 0, slot: values}
  cusparse{SpMat,SpVec,DnMat,DnVec}SetValues: {lends: 1, to: 0, slot: values}

  cusparse{,Const}{Csr,Csc,Coo}Get:
    effects:
      - {recalls: "*4", from: 0, slot: offsets}
      - {recalls: "*5", from: 0, slot: indices}
      - {recalls: "*6", from: 0, slot: values}
  cusparse{,Const}BlockedEllGet:
    effects:
      - {recalls: "*5", from: 0, slot: indices}
      - {recalls: "*6", from: 0, slot: values}
  cusparse{,Const}SpVecGet:
    effects:
      - {recalls: "*3", from: 0, slot: indices}
      - {recalls: "*4", from: 0, slot: values}
  cusparse{,Const}DnMatGet: {recalls: "*4", from: 0, slot: values}
  cusparse{,Const}DnVecGet: {recalls: "*2", from: 0, slot: values}
  cusparse{,Const}{SpMat,SpVec,DnMat,DnVec}GetValues: {recalls: "*1", from: 0, slot: values}

  # The solve goes on using the buffer of its analysis.
  cusparseSpSV_analysis: {lends: 9, to: 8, slot: workspace}
  cusparseSpSM_analysis: {lends: 10, to: 9, slot: workspace}

  cusparse*_bufferSize*:
    inspects: 0
    also: ["cusparse*{Get,Set}{StridedBatch,PointerMode}", "cusparseSp{Mat,Vec}Get{Attribute,Format,IndexBase,Size}*"]
  cusparseGetError{Name,String}: {result: pure}
  cusparse[A-Z]*:

unknown: cusparse*{Free,Destroy,destroy}*

uses-end:
  - cusparse[SDCZHX]{bsr,csr,csc,coo,gebsr,gemvi,gpsv,gtsv,nnz,prune}*
  - cusparse{Axpby,Gather,Scatter,Rot,SpVV,SpMV,SpMM,SDDMM,SparseToDense,Csr2cscEx2}
  - cusparse{SpSV_solve,SpSM_solve,DenseToSparse_convert,SpGEMM_copy,CreateIdentityPermutation}
  - cusparse*{_bufferSize,Get,SetMat,SetStridedBatch,SetPointers,SetValues}*
  - cusparseSet{PointerMode,Stream}
uses-last:
  - "*"
  - cusparse[SDCZ]*{_analysis,_numericBoost}

streams:
  cusparse{Create*,Destroy[A-Z]*,Set*,Get*,*_bufferSize}:
  cusparse{SpMV,SpMM,SDDMM,Axpby,Gather,Scatter,SparseToDense}: {queues: all, on-handle: 0}
