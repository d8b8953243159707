# ggml. Tensors and graphs belong to their context, and ggml_free leaves the backend's buffer alive.
version: 1

families:
  ggml-context: {noun: ggml context, release: ggml_free(%)}
  ggml-buffer:
    noun: ggml backend buffer
    release: ggml_backend_buffer_free(%)
    released-by: ggml_backend_buffer_free
  ggml-allocator:
    noun: ggml graph allocator
    release: ggml_gallocr_free(%)
    acquired-by: ggml_gallocr_new{,_n}
    result: pointer
  ggml-scheduler:
    noun: ggml scheduler
    release: ggml_backend_sched_free(%)
    acquired-by: ggml_backend_sched_new
    result: pointer
  ggml-backend:
    noun: ggml backend
    release: ggml_backend_free(%)
    acquired-by:
      - ggml_backend_{dev,cpu,cuda,metal,vk,sycl,blas,cann,rpc,webgpu}_init
      - ggml_backend_init_{best,by_name,by_type}
    result: pointer
  ggml-event: {noun: ggml event, release: ggml_backend_event_free(%), acquired-by: ggml_backend_event_new, result: pointer}
  ggml-graph-copy: {noun: ggml graph copy, release: ggml_backend_graph_copy_free(%)}
  ggml-optimizer: {noun: ggml optimizer, release: ggml_opt_free(%), acquired-by: ggml_opt_init, result: pointer}
  ggml-dataset: {noun: ggml dataset, release: ggml_opt_dataset_free(%), acquired-by: ggml_opt_dataset_init, result: pointer}
  ggml-result: {noun: ggml result, release: ggml_opt_result_free(%), acquired-by: ggml_opt_result_init, result: pointer}
  gguf-context: {noun: gguf context, release: gguf_free(%), acquired-by: gguf_init_empty}

functions:
  # Loading a file also makes a context for its tensors, if the parameters ask for one. gguf_free leaves it alive.
  gguf_init_from_{file,file_ptr,buffer,callback}:
    result: pointer
    effects: [{acquires: "*(last.gguf_init_params::ctx)", family: ggml-context}, {acquires: ret, family: gguf-context}]
  gguf_*:

  ggml_init: {result: pointer, acquires: ret, family: ggml-context, lives-in: 0.mem_buffer}
  ggml_free: {releases: 0, family: ggml-context}
  ggml_backend{,_buft}_alloc_buffer: {result: pointer, acquires: ret, family: ggml-buffer, size: 1}
  # The context's tensors now live in the buffer. The context is no holder, since it can be given another.
  ggml_backend_alloc_ctx_tensors{,_from_buft}:
    result: pointer
    effects:
      - {acquires: ret, family: ggml-buffer}
      - {lends: ret, on-success: true}
      - {shows: ret, in-views: "0.ggml_tensor::buffer", on-success: true}
  ggml_backend_cpu_buffer_from_ptr:
    result: pointer
    effects: [{acquires: ret, family: ggml-buffer}, {lends: 0, to: ret, on-success: true}]
  ggml_backend_dev_buffer_from_host_ptr:
    result: pointer
    effects: [{acquires: ret, family: ggml-buffer}, {lends: 1, to: ret, on-success: true}]
  ggml_backend_graph_copy:
    effects:
      - {acquires: ret.buffer, family: ggml-graph-copy}
      - {copies: 1, to: ret.buffer}
  ggml_backend_graph_copy_free: {releases: 0.buffer, family: ggml-graph-copy}

  ggml_backend_buffer_{name,get_size,is_host,set_usage}: {inspects: 0}
  ggml_backend_tensor_set: {copies: 1, to: 0}
  ggml_backend_tensor_{get,copy}: {copies: 0, to: 1}

  ggml_new_tensor:
    view: ret
    of: 0
    also:
      - ggml_{add_cast,add_id,arange,argmax,argsort,argsort_top_k,cast,clamp,concat,cont,cont_1d}
      - ggml_{cont_2d,cont_3d,cont_4d,conv_1d,conv_1d_dw,conv_1d_dw_ph,conv_1d_ph,conv_2d,conv_2d_direct}
      - ggml_{conv_2d_dw,conv_2d_dw_direct,conv_2d_s1_ph,conv_2d_sk_p0,conv_3d,conv_3d_direct}
      - ggml_{conv_transpose_1d,conv_transpose_2d_p0,count_equal,cpy,cross_entropy_loss}
      - ggml_{cross_entropy_loss_back,cumsum,custom_4d,custom_inplace,diag,dup_tensor,flash_attn_back}
      - ggml_{flash_attn_ext,gated_delta_net,gated_linear_attn,geglu,geglu_erf,geglu_erf_split}
      - ggml_{geglu_erf_swapped,geglu_quick,geglu_quick_split,geglu_quick_swapped,geglu_split,geglu_swapped}
      - ggml_{get_rel_pos,get_rows,get_rows_back,glu,glu_split,graph_dup,hardsigmoid,hardswish,im2col}
      - ggml_{im2col_3d,im2col_back,interpolate,leaky_relu,mean,mul_mat,mul_mat_id,new_graph}
      - ggml_{new_graph_custom,new_tensor_1d,new_tensor_2d,new_tensor_3d,new_tensor_4d,opt_step_adamw}
      - ggml_{opt_step_sgd,out_prod,pad,pad_circular,pad_ext,pad_ext_circular,pad_reflect_1d,permute}
      - ggml_{pool_1d,pool_2d,pool_2d_back,reglu,reglu_split,reglu_swapped,repeat,repeat_4d,repeat_back}
      - ggml_{reshape,reshape_1d,reshape_2d,reshape_3d,reshape_4d,rms_norm_back,roll,rope_ext_back}
      - ggml_{rope_multi_back,rwkv_wkv6,rwkv_wkv7,set_rows,silu_back,solve_tri,ssm_conv,ssm_scan,sum}
      - ggml_{sum_rows,swiglu,swiglu_oai,swiglu_split,swiglu_swapped,timestep_embedding,top_k,transpose}
      - ggml_{tri,upscale,upscale_ext,view_1d,view_2d,view_3d,view_4d,view_tensor,win_part,win_unpart}
      - ggml_{xielu}
      - ggml_{abs,acc,add,add1,add_rel_pos,ceil,cos,diag_mask_inf,diag_mask_zero,div,dup}{,_inplace}
      - ggml_{elu,exp,expm1,fill,floor,gelu,gelu_erf,gelu_quick,group_norm,l2_norm,log}{,_inplace}
      - ggml_{map_custom1,map_custom2,map_custom3,mul,neg,norm,relu,rms_norm,rope,rope_custom}{,_inplace}
      - ggml_{rope_ext,rope_multi,round,scale,scale_bias,set,set_1d,set_2d,sgn,sigmoid,silu}{,_inplace}
      - ggml_{sin,soft_max,soft_max_ext,soft_max_ext_back,softplus,sqr,sqrt,step,sub,tanh}{,_inplace}
      - ggml_{trunc,unary}{,_inplace}

  ggml_abort: {result: never}
  ggml_*:

unknown:
  - ggml_*free*
  - ggml_backend_{buffer_init,multi_buffer_alloc_buffer}

# An operator's result refers to its operands, and a graph's tensors to the allocator that placed them.
uses-end:
  - gguf_{find_*,get_n_*,get_val_[uifb]*,get_version,get_alignment,get_*_offset,write_to_file}
  - ggml_{new_tensor*,new_graph*,nbytes,nelements,used_mem,set_name,set_input,set_output,set_zero}
  - ggml_{get,set}_{f32,i32}{,_1d,_nd}
  - ggml_{graph_compute_with_ctx,graph_print,print_objects}
  - ggml_backend_{name,is_*,synchronize,graph_compute,cpu_set_n_threads,tensor_set,tensor_get,tensor_copy}
  - ggml_backend_buffer_{name,get_size,clear,is_host,set_usage}
  - ggml_gallocr_get_buffer_size
uses-last: "*"
