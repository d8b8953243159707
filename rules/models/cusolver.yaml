# cuSOLVER: dense, sparse, refactorization and multi-GPU.
version: 1
result: status
ends-at-reset: true

families:
  cusolver-dn: {noun: cuSOLVER handle, release: cusolverDnDestroy(%), acquired-by: cusolverDnCreate}
  cusolver-sp: {noun: cuSOLVER handle, release: cusolverSpDestroy(%), acquired-by: cusolverSpCreate}
  cusolver-rf: {noun: cuSOLVER handle, release: cusolverRfDestroy(%), acquired-by: cusolverRfCreate}
  cusolver-mg: {noun: cuSOLVER handle, release: cusolverMgDestroy(%), acquired-by: cusolverMgCreate}
  cusolver-params:
    noun: cuSOLVER parameter set
    release: cusolverDnDestroyParams(%)
    acquired-by: cusolverDnCreateParams
  cusolver-gesvdj:
    noun: cuSOLVER gesvdj info
    release: cusolverDnDestroyGesvdjInfo(%)
    acquired-by: cusolverDnCreateGesvdjInfo
  cusolver-syevj:
    noun: cuSOLVER syevj info
    release: cusolverDnDestroySyevjInfo(%)
    acquired-by: cusolverDnCreateSyevjInfo
  cusolver-irs-params:
    noun: cuSOLVER IRS parameter set
    release: cusolverDnIRSParamsDestroy(%)
    acquired-by: cusolverDnIRSParamsCreate
  cusolver-irs-infos:
    noun: cuSOLVER IRS info
    release: cusolverDnIRSInfosDestroy(%)
    acquired-by: cusolverDnIRSInfosCreate
  cusolver-grid:
    noun: cuSOLVER device grid
    release: cusolverMgDestroyGrid(%)
    acquired-by: cusolverMgCreateDeviceGrid
  cusolver-matrix:
    noun: cuSOLVER matrix descriptor
    release: cusolverMgDestroyMatrixDesc(%)
    acquired-by: cusolverMgCreateMatrixDesc
  cusolver-qr:
    noun: cuSOLVER QR info
    release: cusolverSpDestroyCsrqrInfo(%)
    acquired-by: cusolverSpCreateCsrqrInfo
  cusolver-qr-host:
    noun: cuSOLVER QR info
    release: cusolverSpDestroyCsrqrInfoHost(%)
    acquired-by: cusolverSpCreateCsrqrInfoHost
  cusolver-cholesky:
    noun: cuSOLVER Cholesky info
    release: cusolverSpDestroyCsrcholInfo(%)
    acquired-by: cusolverSpCreateCsrcholInfo
  cusolver-cholesky-host:
    noun: cuSOLVER Cholesky info
    release: cusolverSpDestroyCsrcholInfoHost(%)
    acquired-by: cusolverSpCreateCsrcholInfoHost
  cusolver-lu-host:
    noun: cuSOLVER LU info
    release: cusolverSpDestroyCsrluInfoHost(%)
    acquired-by: cusolverSpCreateCsrluInfoHost

functions:
  cusolver{Dn,Sp}SetStream: {lends: 1, to: 0, slot: stream}
  cusolver{Dn,Sp}GetStream: {recalls: "*1", from: 0, slot: stream}
  cusolverDn*_bufferSize: {inspects: 0, also: "cusolverDn{Get,Set}*Mode"}
  cusolver{Dn,Sp,Rf,Mg,Get}[A-Z]*:

unknown: cusolver{Dn,Sp,Rf,Mg}*Destroy*

# The sparse and refactorization interfaces work in phases, and may keep the arrays of one for the next.
uses-end:
  - cusolverDn[SDCZX]*
  - cusolverDn{Get*,IRSX*,IRSParams*,SetStream,SetMathMode,SetDeterministicMode}
  - cusolverSp[SDCZ]csr{lsv,lsq,eig}*
  - cusolverSpXcsr{issym,metisnd,perm,sym}*
  - cusolverSp{Get,Set}Stream
uses-last:
  - "*"
  - cusolverDnSet*
