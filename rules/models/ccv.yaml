# ccv's nnc. A tensor made over the caller's memory only borrows it. Tensor variables may go with their graph,
# so they are not followed.
version: 1

families:
  ccv-tensor: {noun: ccv tensor, release: ccv_nnc_tensor_free(%), released-by: ccv_nnc_tensor_free}
  ccv-view: {noun: ccv tensor view, release: ccv_nnc_tensor_view_free(%), like: ccv-tensor, acquired-by: ccv_nnc_tensor_view_new}
  ccv-dynamic-graph:
    noun: ccv dynamic graph
    release: ccv_nnc_dynamic_graph_free(%)
    acquired-by: ccv_nnc_dynamic_graph_new
  ccv-stream: {noun: ccv stream, release: ccv_nnc_stream_context_free(%), acquired-by: ccv_nnc_stream_context_new}
  ccv-graph: {noun: ccv graph, release: ccv_nnc_graph_free(%), acquired-by: ccv_nnc_graph_new}
  ccv-tensor-arena: {noun: ccv tensor arena, release: ccv_nnc_tensor_arena_free(%), released-by: ccv_nnc_tensor_arena_free}
  ccv-exec-arena:
    noun: ccv execution arena
    release: ccv_nnc_graph_exec_arena_free(%)
    released-by: ccv_nnc_graph_exec_arena_free

functions:
  ccv_nnc_tensor_new:
    effects: [{acquires: ret, family: ccv-tensor}, {lends: 0, to: ret}]
  ccv_nnc_tensor_resize:
    effects:
      - {acquires: ret, family: ccv-tensor}
      - {copies: 0, to: ret}
      - {releases: 0, family: ccv-tensor}
  ccv_nnc_symbolic_graph_compile:
    effects:
      - {acquires: "*10", family: ccv-graph}
      - {acquires: "*11", family: ccv-tensor-arena}
      - {acquires: "*12", family: ccv-exec-arena}
  ccv_nnc_*: {also: ccv_cnnp_*}

unknown:
  - ccv_{nnc,cnnp}_*{free,hook,callback}*
  # A sub-graph goes with its parent.
  - ccv_nnc_graph_{while,case_of,set_case_of}*

uses-end:
  - ccv_nnc_{cmd_exec,tensor_zero,tensor_eq,stream_context_wait}
uses-last: "*"
