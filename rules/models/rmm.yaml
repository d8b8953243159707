# The C interface of the RAPIDS Memory Manager's early versions. Without its header the macros are calls too.
version: 1

families:
  rmm-memory:
    noun: device buffer
    release: RMM_FREE(%, 0)
    memory: true
    pooled: true

functions:
  rmmAlloc: {result: status, acquires: "*0", family: rmm-memory, size: 1, also: [RMM_ALLOC, "rmm::alloc"]}
  rmmFree: {result: status, releases: 0, family: rmm-memory, also: [RMM_FREE, "rmm::free"]}

uses-last: "*"
