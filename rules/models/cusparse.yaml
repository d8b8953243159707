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
    acquired-by: cusparseCreate{,Const}{Csr,Csc,Coo,Bsr,BlockedEll,SlicedEll}
  cusparse-sparse-vector:
    noun: cuSPARSE sparse vector descriptor
    release: cusparseDestroySpVec(%)
    acquired-by: cusparseCreate{,Const}SpVec
  cusparse-dense-matrix:
    noun: cuSPARSE dense matrix descriptor
    release: cusparseDestroyDnMat(%)
    acquired-by: cusparseCreate{,Const}DnMat
  cusparse-dense-vector:
    noun: cuSPARSE dense vector descriptor
    release: cusparseDestroyDnVec(%)
    acquired-by: cusparseCreate{,Const}DnVec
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
  cusparseGetError{Name,String}: {result: pure}
  cusparse[A-Z]*:

unknown: cusparse*{Free,Destroy,destroy}*
