# MLX-C. An array is a struct around one pointer, and is passed by value. An operator replaces the contents of its
# result, so it acquires only where that is empty. Other libraries share the prefix, so the functions are named in full.
version: 1
result: status

families:
  mlx-array: {noun: MLX array, release: mlx_array_free(%), pooled: true}
  mlx-vector-array: {noun: MLX array vector, release: mlx_vector_array_free(%), pooled: true}

functions:
  mlx_array_new: {result: other, clears: "ret.mlx_array_::ctx"}
  mlx_array_new_{bool,int,float,float32,float64,double,complex,data}:
    {result: other, acquires: "ret.mlx_array_::ctx", family: mlx-array}
  mlx_array_new_data_managed:
    result: other
    effects: [{takes: 0}, {acquires: "ret.mlx_array_::ctx", family: mlx-array}]
  mlx_array_new_data_managed_payload:
    result: other
    effects: [{takes: 0}, {takes: 4}, {acquires: "ret.mlx_array_::ctx", family: mlx-array}]
  mlx_array_free: {releases: "0.mlx_array_::ctx", family: mlx-array}
  mlx_vector_array_new{,_data,_value}: {result: other, acquires: "ret.mlx_vector_array_::ctx", family: mlx-vector-array}
  mlx_vector_array_free: {releases: "0.mlx_vector_array_::ctx", family: mlx-vector-array}

  mlx_abs:
    effects:
      - {acquires: "*0.mlx_array_::ctx", family: mlx-array, only-if-null: true}
    also:
      - mlx_{add,addmm,all,all_axes,all_axis,allclose,any,any_axes,any_axis,arange,arccos,arccosh,arcsin}
      - mlx_{arcsinh,arctan,arctan2,arctanh,argmax,argmax_axis,argmin,argmin_axis,argpartition}
      - mlx_{argpartition_axis,argsort,argsort_axis,array_equal,array_set,array_set_bool,array_set_complex}
      - mlx_{array_set_data,array_set_double,array_set_float,array_set_float32,array_set_float64,array_set_int}
      - mlx_{as_strided,astype,atleast_1d,atleast_2d,atleast_3d,bartlett,bitwise_and,bitwise_invert,bitwise_or}
      - mlx_{bitwise_xor,blackman,block_masked_mm,broadcast_to,ceil,clip,concatenate,concatenate_axis,conjugate}
      - mlx_{contiguous,conv1d,conv2d,conv3d,conv_general,conv_transpose1d,conv_transpose2d,conv_transpose3d}
      - mlx_{copy,cos,cosh,cummax,cummin,cumprod,cumsum,degrees,dequantize,diag,diagonal,distributed_all_gather}
      - mlx_{distributed_all_max,distributed_all_min,distributed_all_sum,distributed_recv,distributed_recv_like}
      - mlx_{distributed_send,distributed_sum_scatter,divide,einsum,equal,erf,erfinv,exp,expand_dims}
      - mlx_{expand_dims_axes,expm1,eye,fast_layer_norm,fast_rms_norm,fast_rope,fast_rope_dynamic}
      - mlx_{fast_scaled_dot_product_attention,fft_fft,fft_fft2,fft_fftfreq,fft_fftn,fft_fftshift,fft_ifft}
      - mlx_{fft_ifft2,fft_ifftn,fft_ifftshift,fft_irfft,fft_irfft2,fft_irfftn,fft_rfft,fft_rfft2,fft_rfftfreq}
      - mlx_{fft_rfftn,flatten,floor,floor_divide,from_fp8,full,full_like,gather,gather_mm,gather_qmm}
      - mlx_{gather_single,greater,greater_equal,hadamard_transform,hamming,hanning,identity,imag,inner}
      - mlx_{io_gguf_get_array,io_gguf_get_metadata_array,isclose,isfinite,isinf,isnan,isneginf,isposinf,kron}
      - mlx_{left_shift,less,less_equal,linalg_cholesky,linalg_cholesky_inv,linalg_cross,linalg_eigvals}
      - mlx_{linalg_eigvalsh,linalg_inv,linalg_norm,linalg_norm_l2,linalg_norm_matrix,linalg_pinv,linalg_solve}
      - mlx_{linalg_solve_triangular,linalg_tri_inv,linspace,load,load_reader,log,log10,log1p,log2,logaddexp}
      - mlx_{logcumsumexp,logical_and,logical_not,logical_or,logsumexp,logsumexp_axes,logsumexp_axis}
      - mlx_{map_string_to_array_get,masked_scatter,matmul,max,max_axes,max_axis,maximum,mean,mean_axes}
      - mlx_{mean_axis,median,min,min_axes,min_axis,minimum,moveaxis,multiply,nan_to_num,negative,not_equal}
      - mlx_{number_of_elements,ones,ones_like,outer,pad,pad_symmetric,partition,partition_axis,power,prod}
      - mlx_{prod_axes,prod_axis,put_along_axis,qqmm,quantized_matmul,radians,random_bernoulli,random_bits}
      - mlx_{random_categorical,random_categorical_num_samples,random_categorical_shape,random_gumbel}
      - mlx_{random_key,random_laplace,random_multivariate_normal,random_normal,random_normal_broadcast}
      - mlx_{random_permutation,random_permutation_arange,random_randint,random_split_num}
      - mlx_{random_truncated_normal,random_uniform,real,reciprocal,remainder,repeat,repeat_axis,reshape}
      - mlx_{right_shift,roll,roll_axes,roll_axis,round,rsqrt,scatter,scatter_add,scatter_add_axis}
      - mlx_{scatter_add_single,scatter_max,scatter_max_single,scatter_min,scatter_min_single,scatter_prod}
      - mlx_{scatter_prod_single,scatter_single,segmented_mm,sigmoid,sign,sin,sinh,slice,slice_dynamic}
      - mlx_{slice_update,slice_update_add,slice_update_dynamic,slice_update_max,slice_update_min}
      - mlx_{slice_update_prod,softmax,softmax_axes,softmax_axis,sort,sort_axis,sqrt,square,squeeze}
      - mlx_{squeeze_axes,squeeze_axis,stack,stack_axis,std,std_axes,std_axis,stop_gradient,subtract,sum}
      - mlx_{sum_axes,sum_axis,swapaxes,take,take_along_axis,take_axis,tan,tanh,tensordot,tensordot_axis,tile}
      - mlx_{to_fp8,topk,topk_axis,trace,transpose,transpose_axes,tri,tril,triu,unflatten,var,var_axes,var_axis}
      - mlx_{vector_array_get,view,where,zeros,zeros_like}
  mlx_broadcast_arrays:
    effects:
      - {acquires: "*0.mlx_vector_array_::ctx", family: mlx-vector-array, only-if-null: true}
    also:
      - mlx_{closure_apply,closure_custom_apply,closure_custom_jvp_apply,closure_custom_vmap_apply}
      - mlx_{closure_kwargs_apply,depends,detail_vmap_replace,divmod,fast_cuda_kernel_apply}
      - mlx_{fast_metal_kernel_apply,imported_function_apply,imported_function_apply_kwargs,linalg_lu}
      - mlx_{linalg_svd,meshgrid,quantize,split,split_sections,vector_array_set,vector_array_set_data}
      - mlx_{vector_array_set_value,vector_vector_array_get}
  mlx_closure_value_and_grad_apply:
    effects:
      - {acquires: "*0.mlx_vector_array_::ctx", family: mlx-vector-array, only-if-null: true}
      - {acquires: "*1.mlx_vector_array_::ctx", family: mlx-vector-array, only-if-null: true}
    also:
      - mlx_{detail_vmap_trace,jvp,vjp}
  mlx_linalg_eig:
    effects:
      - {acquires: "*0.mlx_array_::ctx", family: mlx-array, only-if-null: true}
      - {acquires: "*1.mlx_array_::ctx", family: mlx-array, only-if-null: true}
    also:
      - mlx_{linalg_eigh,linalg_lu_factor,linalg_qr,random_split}
  mlx_map_string_to_array_iterator_next:
    effects:
      - {acquires: "*1.mlx_array_::ctx", family: mlx-array, only-if-null: true}

  mlx_array_{data_*,shape,strides}: {result: other}
  mlx_array_item_*:
    result: other
    also:
      - mlx_{array_dim,array_dtype,array_eval,array_nbytes,array_ndim,array_size,array_tostring,async_eval,eval}
      - mlx_{export_function,export_function_kwargs,export_to_dot,function_exporter_apply}
      - mlx_{function_exporter_apply_kwargs,io_gguf_set_array,io_gguf_set_metadata_array}
      - mlx_{map_string_to_array_insert,node_namer_get_name,node_namer_set_name,print_graph,save,save_writer}
      - mlx_{vector_array_append_data,vector_array_append_value,vector_array_size}
      - mlx_{vector_vector_array_append_data,vector_vector_array_append_value,vector_vector_array_new_data}
      - mlx_{vector_vector_array_new_value,vector_vector_array_set_data,vector_vector_array_set_value}

uses-last: mlx_array_{data_*,shape,strides}
