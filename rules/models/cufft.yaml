# cuFFT. A plan is an int; cufftMakePlan* fills one that cufftCreate gave.
version: 1
result: status
ends-at-reset: true

families:
  cufft-plan:
    noun: cuFFT plan
    release: cufftDestroy(%)
    acquired-by: cufft{Create,Plan1d,Plan2d,Plan3d,PlanMany}
  cufft-xt: {noun: multi-GPU cuFFT buffer, release: cufftXtFree(%), acquired-by: cufftXtMalloc, at: "*1"}

functions:
  cufftSetStream: {lends: 1, to: 0, slot: stream}
  cufftSetWorkArea: {lends: 1, to: 0, slot: workspace}
  cufft{,Xt}{MakePlan,GetSize}*: {inspects: 0, also: [cufftSetAutoAllocation, cufft*PlanPropertyInt64]}
  cufft[A-Z]*:

unknown: cufft*{Free,Destroy}*

uses-end:
  - cufft{Exec,Plan,MakePlan,Estimate,Get}*
  - cufftSet{AutoAllocation,PlanPropertyInt64,Stream,WorkArea}
  - cufftXt{Exec*,GetSizeMany,MakePlanMany,Memcpy,QueryPlan}
uses-last: "*"

streams:
  cufft{Plan*,Create,MakePlan*,Set*,Get*,Estimate*}:
  cufft{XtExec,Exec*}: {queues: all, on-handle: 0}
