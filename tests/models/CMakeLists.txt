# Checks the bundled models against the libraries' real headers. A library that is not installed is skipped.
set(GPULINT_MODEL_HEADERS "" CACHE STRING "More include folders to look for the modelled libraries in")

add_executable(print_models print_models.c)
set_target_properties(print_models PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(print_models PRIVATE gpulint_model)

foreach(library cuda cuda-driver cublas cudnn curand cufft cusparse cusolver nccl npp hip opencl ggml onnxruntime torch
                arrayfire mlx magma)
  add_test(NAME models.${library}
           COMMAND ${GPULINT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_headers.py $<TARGET_FILE:print_models>
                   ${library} ${GPULINT_MODEL_HEADERS})
  set_tests_properties(models.${library} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
