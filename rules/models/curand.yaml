# cuRAND's host interface.
version: 1
result: status
ends-at-reset: true

families:
  curand-generator:
    noun: cuRAND generator
    release: curandDestroyGenerator(%)
    acquired-by: curandCreateGenerator{,Host}
  curand-distribution:
    noun: cuRAND distribution
    release: curandDestroyDistribution(%)
    acquired-by: curandCreatePoissonDistribution
    at: "*1"

functions:
  curandSetStream: {lends: 1, to: 0, slot: stream}
  curandSet{Generator,PseudoRandom,QuasiRandom}*: {inspects: 0}
  curand{Generate,Get,Set,Make}*:

uses-end:
  - curandGenerate*
  - curandSet{Generator,PseudoRandom,QuasiRandom}*
  - curandSetStream
uses-last: "*"

streams:
  curand{Create*,Set*,Get*}:
  curandGenerate*: {queues: all, on-handle: 0}
