# NPP. Its allocators give plain device memory, and its primitives only borrow.
version: 1
result: status
ends-at-reset: true

families:
  npp-image:
    noun: NPP image
    release: nppiFree(%)
    like: cuda-device
    memory: true
    acquired-by: nppiMalloc_*
    result: pointer
  npp-signal:
    noun: NPP signal
    release: nppsFree(%)
    like: cuda-device
    memory: true
    acquired-by: nppsMalloc_*
    result: pointer

functions:
  nppGet{LibVersion,GpuName,Stream}: {result: other}
  nppSetStream: {lends: 0}
  npp{,i,s}[A-Z]*:

uses-end: npp{i,s}[A-Z]*
uses-last: ["*", "nppi*{Init,Batch}*"]
