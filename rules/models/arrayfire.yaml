# ArrayFire's C interface. Each operation gives a new handle, which needs a release of its own even where it
# shares its data. Its prefix is too short for a pattern, so the functions are named in full.
version: 1
result: status

families:
  af-array:
    noun: ArrayFire array
    release: af_release_array(%)
    pooled: true
    acquired-by:
      - af_{abs,accum,acos,acosh,add,all_true,all_true_all_array,and,anisotropic_diffusion,any_true}
      - af_{any_true_all_array,approx1,approx1_uniform,approx2,approx2_uniform,arg,asin,asinh,atan,atan2,atanh}
      - af_{bilateral,bitand,bitnot,bitor,bitshiftl,bitshiftr,bitxor,canny,cast,cbrt,ceil,cholesky,clamp}
      - af_{color_space,confidence_cc,conjg,constant,constant_complex,constant_long,constant_ulong,convolve1}
      - af_{convolve2,convolve2_gradient_nn,convolve2_nn,convolve2_sep,convolve3,copy_array,cos,cosh,count}
      - af_{count_all_array,cov,cov_v2,cplx,cplx2,create_array,create_handle,create_sparse_array}
      - af_{create_sparse_array_from_dense,diag_create,diag_extract,diff1,diff2,dilate,dilate3,div,dog,dot,eq}
      - af_{erf,erfc,erode,erode3,exp,expm1,factorial,fft,fft2,fft2_c2r,fft2_r2c,fft3,fft3_c2r,fft3_r2c,fft_c2r}
      - af_{fft_convolve1,fft_convolve2,fft_convolve3,fft_r2c,fir,flat,flip,floor,gaussian_kernel,ge,gray2rgb}
      - af_{gt,hist_equal,histogram,homography,hsv2rgb,hypot,identity,ifft,ifft2,ifft3,iir,imag,index,index_gen}
      - af_{inverse,inverse_deconv,iota,isinf,isnan,iszero,iterative_deconv,join,join_many,le,lgamma,load_image}
      - af_{load_image_memory,load_image_native,log,log10,log1p,log2,lookup,lower,lt,lu_inplace,match_template}
      - af_{matmul,max,max_all_array,maxfilt,maxof,mean,mean_shift,mean_weighted,medfilt,medfilt1,medfilt2}
      - af_{median,min,min_all_array,minfilt,minof,mod,moddims,moments,mul,neq,not,or,pad,pinverse,pow,pow2}
      - af_{product,product_all_array,product_nan,product_nan_all_array,qr_inplace,randn,random_normal}
      - af_{random_uniform,randu,range,read_array_index,read_array_key,real,regions,rem,reorder,resize}
      - af_{retain_array,rgb2gray,rgb2hsv,rgb2ycbcr,root,rotate,round,rsqrt,sat,scale,scan,scan_by_key,select}
      - af_{select_scalar_l,select_scalar_l_long,select_scalar_l_ulong,select_scalar_r,select_scalar_r_long}
      - af_{select_scalar_r_ulong,set_intersect,set_union,set_unique,shift,sigmoid,sign,sin,sinh,skew,solve}
      - af_{solve_lu,sort,sparse_convert_to,sparse_get_col_idx,sparse_get_row_idx,sparse_get_values}
      - af_{sparse_to_dense,sqrt,stdev,stdev_v2,sub,sum,sum_all_array,sum_nan,sum_nan_all_array,tan,tanh,tgamma}
      - af_{tile,transform,transform_coordinates,transform_v2,translate,transpose,trunc,unwrap,upper,var,var_v2}
      - af_{var_weighted,where,wrap,ycbcr2rgb}
  af-features:
    noun: ArrayFire feature set
    release: af_release_features(%)
    pooled: true
    acquired-by: af_{create_features,retain_features,fast,harris,susan}
  af-random-engine:
    noun: ArrayFire random engine
    release: af_release_random_engine(%)
    acquired-by: af_{create,retain}_random_engine
  af-event: {noun: ArrayFire event, release: af_delete_event(%), acquired-by: af_create_event}
  af-device: {noun: device buffer, release: af_free_device(%), memory: true, pooled: true, acquired-by: af_alloc_device, size: 1}
  af-pinned: {noun: pinned buffer, release: af_free_pinned(%), memory: true, pooled: true, acquired-by: af_alloc_pinned, size: 1}

functions:
  # These write into the array that they are given, if there is one.
  af_{gemm,wrap_v2,approx1_v2,approx2_v2,approx1_uniform_v2,approx2_uniform_v2}:
    {acquires: "*0", family: af-array, only-if-null: true}
  af_assign_{seq,gen}: {acquires: "*0", family: af-array, unless-is: 1}
  # Device memory that an array is made over becomes ArrayFire's.
  af_{device_array,create_strided_array}:
    effects: [{takes: 1}, {acquires: "*0", family: af-array}]
  af_create_sparse_array_from_ptr:
    effects: [{takes: 4}, {takes: 5}, {takes: 6}, {acquires: "*0", family: af-array}]
  af_get_features_{xpos,ypos,score,orientation,size}: {view: "*0", of: 1, on-success: true}

  af_all_true_by_key:
    effects:
      - {acquires: "*0", family: af-array}
      - {acquires: "*1", family: af-array}
    also:
      - af_{any_true_by_key,count_by_key,gradient,hamming_matcher,imax,imin,max_by_key,max_ragged,meanvar}
      - af_{min_by_key,nearest_neighbour,product_by_key,product_by_key_nan,sobel_operator,sort_by_key}
      - af_{sort_index,sum_by_key,sum_by_key_nan,topk}
  af_lu:
    effects:
      - {acquires: "*0", family: af-array}
      - {acquires: "*1", family: af-array}
      - {acquires: "*2", family: af-array}
    also:
      - af_{qr,sparse_get_info,svd,svd_inplace}
  af_{orb,sift,gloh}:
    effects: [{acquires: "*0", family: af-features}, {acquires: "*1", family: af-array}]

  af_set_array_indexer: {lends: 1}
  af_err_to_string: {result: pure}
  af_get_features_num:
    also:
      - af_{mark_event,block_event,enqueue_wait_event,random_engine_get_seed,random_engine_set_seed}
      - af_{all_true_all,any_true_all,array_to_string,cholesky_inplace,corrcoef,count_all,det,dot_all,draw_hist}
      - af_{draw_image,draw_plot,draw_plot3,draw_plot_2d,draw_plot_3d,draw_plot_nd,draw_scatter,draw_scatter3}
      - af_{draw_scatter_2d,draw_scatter_3d,draw_scatter_nd,draw_surface,draw_vector_field_2d}
      - af_{draw_vector_field_3d,draw_vector_field_nd,eval,eval_multiple,fft2_inplace,fft3_inplace,fft_inplace}
      - af_{get_allocated_bytes,get_backend_id,get_data_ptr,get_data_ref_count,get_device_id,get_device_ptr}
      - af_{get_dims,get_elements,get_numdims,get_offset,get_raw_ptr,get_scalar,get_strides,get_type}
      - af_{ifft2_inplace,ifft3_inplace,ifft_inplace,imax_all,imin_all,is_bool,is_column,is_complex,is_double}
      - af_{is_empty,is_floating,is_half,is_integer,is_linear,is_locked_array,is_owner,is_real,is_realfloating}
      - af_{is_row,is_scalar,is_single,is_sparse,is_vector,lock_array,lock_device_ptr,max_all,mean_all}
      - af_{mean_all_weighted,median_all,min_all,moments_all,norm,print_array,print_array_gen,product_all}
      - af_{product_nan_all,rank,replace,replace_scalar,replace_scalar_long,replace_scalar_ulong,save_array}
      - af_{save_image,save_image_memory,save_image_native,set_axes_limits_compute,sparse_get_nnz}
      - af_{sparse_get_storage,stdev_all,stdev_all_v2,sum_all,sum_nan_all,transpose_inplace,unlock_array}
      - af_{unlock_device_ptr,var_all,var_all_v2,var_all_weighted,write_array}
