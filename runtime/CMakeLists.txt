# The libraries that run inside the user's program. They need only libc, and this folder also builds alone.
cmake_minimum_required(VERSION 3.19)
project(gpulint_runtime LANGUAGES C)
include(GNUInstallDirs)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})
set(install_folder lib/gpulint)

find_package(Threads REQUIRED)
find_package(CUDAToolkit 11.2 QUIET)
find_path(GPULINT_OPENCL_INCLUDE_DIR CL/cl.h HINTS ${CUDAToolkit_INCLUDE_DIRS})

file(GLOB library_sources CONFIGURE_DEPENDS wrappers/libraries/*.c)
set(sources tracker/sites.c tracker/stacks.c tracker/trace_file.c tracker/tracker.c wrappers/exits.c)
set(api_includes "")
if(CUDAToolkit_FOUND)
  list(APPEND sources tracker/outcome.c wrappers/cudart.c wrappers/cudart_launches.c wrappers/cudart_readings.c
       wrappers/driver.c wrappers/driver_contexts.c ${library_sources})
  list(APPEND api_includes ${CUDAToolkit_INCLUDE_DIRS})
  get_filename_component(toolkit ${CUDAToolkit_BIN_DIR} DIRECTORY)
  find_path(GPULINT_CUPTI_INCLUDE_DIR cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ${toolkit}/extras/CUPTI/include)
else()
  message(STATUS "gpulint: no CUDA toolkit, so `confirm` is built without CUDA tracking and the simulator "
                 "(set CUDAToolkit_ROOT to name one)")
endif()
if(GPULINT_OPENCL_INCLUDE_DIR)
  list(APPEND sources wrappers/opencl.c)
  list(APPEND api_includes ${GPULINT_OPENCL_INCLUDE_DIR})
else()
  message(STATUS "gpulint: no CL/cl.h, so `confirm` is built without OpenCL tracking (install ocl-icd-opencl-dev)")
endif()

# For LD_PRELOAD and for CUDA_INJECTION64_PATH. As one library, the two share one trace.
add_library(gpulint_tracker SHARED ${sources} wrappers/real_function.c)
set_target_properties(gpulint_tracker PROPERTIES OUTPUT_NAME gpulint-tracker)
target_include_directories(gpulint_tracker SYSTEM PRIVATE ${api_includes})
target_link_libraries(gpulint_tracker PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(gpulint_tracker PRIVATE -static-libgcc LINKER:-z,nodelete LINKER:-z,defs)
if(CUDAToolkit_FOUND AND GPULINT_CUPTI_INCLUDE_DIR)
  target_sources(gpulint_tracker PRIVATE cupti/calls.c cupti/captures.c cupti/injection.c)
  target_include_directories(gpulint_tracker SYSTEM PRIVATE ${GPULINT_CUPTI_INCLUDE_DIR})
  target_compile_definitions(gpulint_tracker PRIVATE GPULINT_TOOLKIT_DIR="${toolkit}")
  add_library(gpulint_callback_log MODULE check/callback_log.c)
  target_include_directories(gpulint_callback_log SYSTEM PRIVATE ${api_includes} ${GPULINT_CUPTI_INCLUDE_DIR})
  target_link_libraries(gpulint_callback_log PRIVATE ${CMAKE_DL_LIBS})
elseif(CUDAToolkit_FOUND)
  message(STATUS "gpulint: no cupti.h, so `confirm` cannot enter a program with the static CUDA runtime")
endif()

# For the linker's --wrap: target_link_libraries(train PRIVATE gpulint::wrap CUDA::cudart_static)
set(wrap_flags ${PROJECT_BINARY_DIR}/gpulint-wrap.flags)
add_library(gpulint_wrap STATIC ${sources})
add_library(gpulint::wrap ALIAS gpulint_wrap)
set_target_properties(gpulint_wrap PROPERTIES OUTPUT_NAME gpulint-wrap)
target_compile_definitions(gpulint_wrap PRIVATE GPULINT_LINK_WRAP)
target_include_directories(gpulint_wrap SYSTEM PRIVATE ${api_includes})
target_include_directories(gpulint_wrap INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gpulint_wrap PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(gpulint_wrap INTERFACE $<HOST_LINK:@${wrap_flags}>)
add_custom_command(
  TARGET gpulint_wrap POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DARCHIVE=$<TARGET_FILE:gpulint_wrap> -DOUTPUT=${wrap_flags}
          -P ${PROJECT_SOURCE_DIR}/cmake/WrapFlags.cmake
  BYPRODUCTS ${wrap_flags}
  VERBATIM)

add_executable(gpulint-trace check/print_trace.c)

install(TARGETS gpulint-trace gpulint_tracker gpulint_wrap DESTINATION ${install_folder})
install(FILES ${wrap_flags} DESTINATION ${install_folder})
install(FILES include/gpulint_marks.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

if(NOT CUDAToolkit_FOUND)
  return()
endif()

set(simulated_libraries "")
foreach(name cudart cuda cublas cublasLt cudnn curand cufft cusparse cusolver nccl)
  find_library(GPULINT_LIBRARY_${name} ${name} HINTS ${CUDAToolkit_LIBRARY_DIR} PATH_SUFFIXES stubs)
  mark_as_advanced(GPULINT_LIBRARY_${name})
  if(GPULINT_LIBRARY_${name})
    list(APPEND simulated_libraries ${GPULINT_LIBRARY_${name}})
  endif()
endforeach()
add_custom_command(
  OUTPUT other_calls.c
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DLIBRARIES=${simulated_libraries}" -DOUTPUT=other_calls.c
          -P ${PROJECT_SOURCE_DIR}/cmake/OtherCalls.cmake
  DEPENDS cmake/OtherCalls.cmake ${simulated_libraries}
  VERBATIM)
# Thousands of two-line functions: optimising them would take longer than the rest of this folder.
set_source_files_properties(${PROJECT_BINARY_DIR}/other_calls.c PROPERTIES COMPILE_OPTIONS "-O0;-g0")

# Its soname is the driver's, so that a program linked with -lcuda loads where there is no driver.
file(GLOB simulator_sources CONFIGURE_DEPENDS simulator/*.c)
add_library(gpulint_simulator SHARED ${simulator_sources} ${library_sources} ${PROJECT_BINARY_DIR}/other_calls.c)
set_target_properties(gpulint_simulator PROPERTIES OUTPUT_NAME gpulint-simulator NO_SONAME ON)
target_compile_definitions(gpulint_simulator PRIVATE GPULINT_SIMULATOR)
target_compile_options(gpulint_simulator PRIVATE -Wno-unused-parameter)
target_include_directories(gpulint_simulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gpulint_simulator PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its calls to itself must not go through the wrappers in front of it.
target_link_options(gpulint_simulator PRIVATE LINKER:-soname,libcuda.so.1 LINKER:-Bsymbolic-functions)
install(TARGETS gpulint_simulator DESTINATION ${install_folder})
