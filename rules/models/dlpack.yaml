# DLPack. A managed tensor is released by its own deleter, and importing it into a framework passes that duty on.
version: 1

families:
  dlpack-tensor: {noun: DLPack tensor, release: "%->deleter(%)", like: tf-dlpack}

functions:
  DLManagedTensor{,Versioned}.deleter: {releases: 0, family: dlpack-tensor, deleter: true}
  at::toDLPack{,Versioned}: {acquires: ret, family: dlpack-tensor}
  at::fromDLPack{,Versioned}: {takes: 0}
