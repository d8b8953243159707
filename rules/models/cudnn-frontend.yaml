# cuDNN's C++ front end. Its graphs and plans only borrow the handle, the tensors' memory and the workspace.
version: 1

functions:
  cudnn_frontend::*:

unknown: cudnn_frontend::detail::*

uses-last: "*"
