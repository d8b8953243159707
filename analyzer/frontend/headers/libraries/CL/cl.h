// OpenCL's objects, and the calls that make, use and release them.
#ifndef __OPENCL_CL_H
#define __OPENCL_CL_H

#include <stddef.h>
#include <stdint.h>

#define CL_VERSION_1_0 1
#define CL_VERSION_1_1 1
#define CL_VERSION_1_2 1
#define CL_VERSION_2_0 1
#define CL_API_CALL
#define CL_API_ENTRY
#define CL_CALLBACK
#define CL_SUCCESS 0
#define CL_DEVICE_NOT_FOUND (-1)
#define CL_MEM_OBJECT_ALLOCATION_FAILURE (-4)
#define CL_OUT_OF_RESOURCES (-5)
#define CL_OUT_OF_HOST_MEMORY (-6)
#define CL_BUILD_PROGRAM_FAILURE (-11)
#define CL_INVALID_VALUE (-30)
#define CL_FALSE 0
#define CL_TRUE 1
#define CL_DEVICE_TYPE_DEFAULT 1
#define CL_DEVICE_TYPE_CPU 2
#define CL_DEVICE_TYPE_GPU 4
#define CL_DEVICE_TYPE_ALL 0xffffffff
#define CL_MEM_READ_WRITE 1
#define CL_MEM_WRITE_ONLY 2
#define CL_MEM_READ_ONLY 4
#define CL_MEM_USE_HOST_PTR 8
#define CL_MEM_ALLOC_HOST_PTR 16
#define CL_MEM_COPY_HOST_PTR 32
#define CL_MAP_READ 1
#define CL_MAP_WRITE 2
#define CL_QUEUE_PROFILING_ENABLE 2
#define CL_PROGRAM_BUILD_LOG 0x1183
#define CL_BUFFER_CREATE_TYPE_REGION 0x1220

typedef int32_t cl_int;
typedef uint32_t cl_uint, cl_bool;
typedef int64_t cl_long;
typedef uint64_t cl_ulong, cl_bitfield, cl_device_type, cl_mem_flags, cl_map_flags, cl_command_queue_properties, cl_queue_properties;
typedef float cl_float;
typedef intptr_t cl_context_properties;
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_buffer_region { size_t origin, size; } cl_buffer_region;

#ifdef __cplusplus
extern "C" {
#endif
#define GPULINT_OBJECT(name, Name) \
    typedef struct _cl_##name *cl_##name; \
    cl_int clRetain##Name(cl_##name), clRelease##Name(cl_##name);
GPULINT_OBJECT(context, Context)
GPULINT_OBJECT(command_queue, CommandQueue)
GPULINT_OBJECT(mem, MemObject)
GPULINT_OBJECT(program, Program)
GPULINT_OBJECT(kernel, Kernel)
GPULINT_OBJECT(event, Event)
GPULINT_OBJECT(sampler, Sampler)
#undef GPULINT_OBJECT

cl_int clGetPlatformIDs(cl_uint, cl_platform_id *, cl_uint *), clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *);
cl_context clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *, void (*)(const char *, const void *, size_t, void *), void *, cl_int *);
cl_context clCreateContextFromType(const cl_context_properties *, cl_device_type, void (*)(const char *, const void *, size_t, void *), void *, cl_int *);
cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties, cl_int *);
cl_command_queue clCreateCommandQueueWithProperties(cl_context, cl_device_id, const cl_queue_properties *, cl_int *);
cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t, void *, cl_int *), clCreateSubBuffer(cl_mem, cl_mem_flags, cl_uint, const void *, cl_int *);
void *clSVMAlloc(cl_context, cl_bitfield, size_t, cl_uint), clSVMFree(cl_context, void *);
cl_program clCreateProgramWithSource(cl_context, cl_uint, const char **, const size_t *, cl_int *);
cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *, void (*)(cl_program, void *), void *);
cl_int clGetProgramBuildInfo(cl_program, cl_device_id, cl_uint, size_t, void *, size_t *);
cl_kernel clCreateKernel(cl_program, const char *, cl_int *);
cl_event clCreateUserEvent(cl_context, cl_int *);
cl_int clSetKernelArg(cl_kernel, cl_uint, size_t, const void *);
cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *);
void *clEnqueueMapBuffer(cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, cl_uint, const cl_event *, cl_event *, cl_int *);
cl_int clEnqueueUnmapMemObject(cl_command_queue, cl_mem, void *, cl_uint, const cl_event *, cl_event *);
cl_int clWaitForEvents(cl_uint, const cl_event *), clFlush(cl_command_queue), clFinish(cl_command_queue);
#ifdef __cplusplus
}
#endif

#endif
