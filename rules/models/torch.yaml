# PyTorch's C shim (aoti_torch/c/shim.h and the generated operators). Each handle needs one delete, whether or
# not it shares its storage. The `_out` and in-place operators give no handle.
version: 1
result: status

families:
  torch-tensor:
    noun: PyTorch tensor handle
    release: aoti_torch_delete_tensor_object(%)
    pooled: true
    at: "*last"
    acquired-by:
      - aoti_torch_{empty_strided,empty_strided_pinned,as_strided,new_uninitialized_tensor,new_tensor_handle}
      - aoti_torch_{_reinterpret_tensor,_alloc_from_pool,assign_tensors_out,scalar_to_tensor_*}
      - aoti_torch_{cuda,cpu}_{_adaptive_avg_pool2d,_adaptive_avg_pool2d_backward,_adaptive_avg_pool3d}
      - aoti_torch_{cuda,cpu}_{_adaptive_avg_pool3d_backward,_addmm_activation,_cdist_backward,_cdist_forward}
      - aoti_torch_{cuda,cpu}_{_efficientzerotensor,_embedding_bag_dense_backward}
      - aoti_torch_{cuda,cpu}_{_embedding_bag_per_sample_weights_backward,_fft_c2c,_fft_r2c,_grouped_mm}
      - aoti_torch_{cuda,cpu}_{_pdist_backward,_pdist_forward,_scaled_mm,_segment_reduce_backward,_to_sparse}
      - aoti_torch_{cuda,cpu}_{_trilinear,_weight_int8pack_mm,abs,adaptive_max_pool2d_backward}
      - aoti_torch_{cuda,cpu}_{adaptive_max_pool3d_backward,add_Scalar,add_Tensor,addbmm,addmv,angle,avg_pool2d}
      - aoti_torch_{cuda,cpu}_{avg_pool2d_backward,avg_pool3d,avg_pool3d_backward,bucketize_Tensor,cat}
      - aoti_torch_{cuda,cpu}_{cholesky_inverse,cholesky_solve,convolution,cumprod,cumsum,exponential}
      - aoti_torch_{cuda,cpu}_{fractional_max_pool2d_backward,fractional_max_pool3d_backward,gcd,grid_sampler_3d}
      - aoti_torch_{cuda,cpu}_{hann_window,histc,index_Tensor,index_put,index_reduce,logcumsumexp,masked_scatter}
      - aoti_torch_{cuda,cpu}_{masked_scatter_backward,masked_select,max_pool2d_with_indices_backward}
      - aoti_torch_{cuda,cpu}_{max_pool3d_with_indices_backward,max_unpool2d,max_unpool3d,median,mul_Scalar}
      - aoti_torch_{cuda,cpu}_{mul_Tensor,nanmedian,narrow,nonzero,nonzero_static,normal_functional,ormqr,pad}
      - aoti_torch_{cuda,cpu}_{permute,polar,pow_Scalar,pow_Tensor_Scalar,pow_Tensor_Tensor,rand,rand_generator}
      - aoti_torch_{cuda,cpu}_{rand_like,rand_like_generator,randint,randint_generator,randint_low,randint_like}
      - aoti_torch_{cuda,cpu}_{randint_like_low_dtype,randn,randn_generator,randn_like,randn_like_generator}
      - aoti_torch_{cuda,cpu}_{randperm,repeat_interleave_Tensor,replication_pad1d_backward}
      - aoti_torch_{cuda,cpu}_{replication_pad2d_backward,reshape,searchsorted_Scalar,searchsorted_Tensor}
      - aoti_torch_{cuda,cpu}_{segment_reduce,slice_Tensor,soft_margin_loss_backward,squeeze_dim,to_sparse}
      - aoti_torch_{cuda,cpu}_{uniform,upsample_bicubic2d_backward,upsample_linear1d_backward}
      - aoti_torch_{cuda,cpu}_{upsample_trilinear3d_backward,view_dtype,view_as_complex,view_as_real}
      - aoti_torch_cuda_{_flash_attention_forward_no_dropout_inplace,_scaled_grouped_mm,_weight_int4pack_mm}
  torch-memory:
    noun: device buffer
    release: aoti_torch_cuda_caching_allocator_raw_delete(%)
    memory: true
    pooled: true
    acquired-by: aoti_torch_cuda_caching_allocator_raw_alloc
    at: "*1"
    size: 0
  torch-model-container:
    noun: compiled model
    release: AOTInductorModelContainerDelete(%)
    acquired-by: AOTInductorModelContainerCreate{,WithDevice}
  torch-model: {noun: compiled model, release: AOTInductorModelDelete(%), acquired-by: AOTInductorModelCreate}

functions:
  # A model that AOTInductor compiled takes its input handles, and its output handles are the caller's.
  AOTInductorModelContainerRun{,SingleThreaded}:
    effects: [{takes: "1[]"}, {acquires: "3[]", count: 4, family: torch-tensor}]
  AOTInductorModelRun:
    effects: [{takes: "1[]"}, {acquires: "2[]", family: torch-tensor}]
  AOTInductorModel{,Container}Get*:

  aoti_torch_clone{,_preserve_strides}:
    effects: [{acquires: "*last", family: torch-tensor}, {copies: 0, to: "*last", on-success: true}]
  aoti_torch_copy_: {copies: 1, to: 0}
  # The first has no deleter, so the data stays the caller's; the second has one.
  aoti_torch_create_tensor_from_blob:
    effects: [{acquires: "*8", family: torch-tensor}, {lends: 0, to: "*8", on-success: true}]
  torch_from_blob:
    effects: [{takes: 0}, {acquires: "*8", family: torch-tensor}]

  # Operators with several results.
  aoti_torch_{cuda,cpu}_geqrf:
    effects:
      - {acquires: "*1", family: torch-tensor}
      - {acquires: "*2", family: torch-tensor}
  aoti_torch_{cuda,cpu}_{cummax,cummin}:
    effects:
      - {acquires: "*2", family: torch-tensor}
      - {acquires: "*3", family: torch-tensor}
  aoti_torch_{cuda,cpu}_{adaptive_max_pool2d,adaptive_max_pool3d,mode,native_dropout,sort}:
    effects:
      - {acquires: "*3", family: torch-tensor}
      - {acquires: "*4", family: torch-tensor}
  aoti_torch_{cuda,cpu}_{kthvalue,sort_stable}:
    effects:
      - {acquires: "*4", family: torch-tensor}
      - {acquires: "*5", family: torch-tensor}
  aoti_torch_{cuda,cpu}_lu_unpack:
    effects:
      - {acquires: "*4", family: torch-tensor}
      - {acquires: "*5", family: torch-tensor}
      - {acquires: "*6", family: torch-tensor}
  aoti_torch_{cuda,cpu}_{topk,triangular_solve}:
    effects:
      - {acquires: "*5", family: torch-tensor}
      - {acquires: "*6", family: torch-tensor}
  aoti_torch_{cuda,cpu}_{fractional_max_pool2d,fractional_max_pool3d}:
    effects:
      - {acquires: "*6", family: torch-tensor}
      - {acquires: "*7", family: torch-tensor}
  aoti_torch_{cuda,cpu}_{grid_sampler_2d_backward,grid_sampler_3d_backward}:
    effects:
      - {acquires: "*8", family: torch-tensor}
      - {acquires: "*9", family: torch-tensor}
  aoti_torch_{cuda,cpu}_{max_pool2d_with_indices,max_pool3d_with_indices}:
    effects:
      - {acquires: "*10", family: torch-tensor}
      - {acquires: "*11", family: torch-tensor}
  aoti_torch_{cuda,cpu}_convolution_backward:
    effects:
      - {acquires: "*17", family: torch-tensor}
      - {acquires: "*18", family: torch-tensor}
      - {acquires: "*19", family: torch-tensor}

  aoti_torch_get_{dim,numel,size,stride,dtype,device_type,device_index}: {inspects: 0}
  aoti_torch_{device_type,dtype,layout,memory_format}_*: {result: pure}
  aoti_torch_{abi_version,grad_mode_is_enabled}: {result: other}
  aoti_torch_*:

unknown:
  - aoti_torch_*{delete,free}*
  # These consume the handles on their stack and leave new ones there.
  - aoti_torch_{call_dispatcher,proxy_executor_call_function}

# A handle that shares a storage keeps it alive; a plain pointer to the data, sizes or strides does not.
uses-end:
  - AOTInductorModel{,Container}{Run*,GetNum*}
  - aoti_torch_{cuda,cpu}_*
  - aoti_torch_{clone*,copy_,zero_,as_strided,new_tensor_handle,assign_tensors*,item_*}
  - aoti_torch_get_{dim,numel,size,stride,dtype,device_type,device_index,storage_offset,storage_size}
uses-last:
  - "*"
  - aoti_torch_cuda_*{stream,guard}*
