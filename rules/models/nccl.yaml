# NCCL. ncclCommFinalize is no release.
version: 1
result: status
ends-at-reset: true

families:
  nccl-communicator:
    noun: NCCL communicator
    release: ncclCommDestroy(%)
    acquired-by: ncclCommInitRank{,Config,Scalable}
    released-by: [ncclCommDestroy, ncclCommAbort]
  nccl-memory: {noun: NCCL buffer, release: ncclMemFree(%), memory: true, acquired-by: ncclMemAlloc, size: 1}
  nccl-registration:
    noun: NCCL buffer registration
    release: ncclCommDeregister(comm, %)
    acquired-by: ncclCommRegister
    at: "*3"
  nccl-window:
    noun: NCCL window
    release: ncclCommWindowDeregister(comm, %)
    acquired-by: ncclCommWindowRegister
    at: "*3"

functions:
  ncclCommInitAll: {acquires: "0[]", count: 1, family: nccl-communicator}
  ncclComm{Split,Shrink}: {acquires: "*3", family: nccl-communicator}
  ncclGetErrorString: {result: pure}
  ncclGetLastError: {result: other}
  nccl[A-Z]*:

unknown: nccl*{Free,Destroy}*

# A call inside a group is put off until the group ends, so a buffer that is communicated may outlast its call.
uses-end:
  - ncclComm{Count,CuDevice,UserRank,GetAsyncError,Finalize,Destroy,Abort}
  - ncclMem{Alloc,Free}
uses-last: "*"

streams:
  nccl{Get*,CommCount,CommCuDevice,CommUserRank,CommGetAsyncError,CommInit*,MemAlloc}:
  nccl{AllReduce,AllGather,AlltoAll,Reduce,ReduceScatter,Broadcast,Bcast,Gather,Scatter,Send,Recv}: {queues: all, on: last}
  ncclGroupStart: {begins-group: true}
  ncclGroupEnd: {ends-group: true}
