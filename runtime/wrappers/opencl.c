// Wrappers for OpenCL's memory objects, which are counted: each retain needs one more release.
// OpenCL has no query for free memory. Where the device is the CPU, the process's resident memory stands in.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS

#include "wrappers/launches.h"

#include <CL/cl.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_DEVICES = 16 };

static atomic_bool uses_host_memory;

static void read_resident_memory(void) {
    int saved_errno = errno;
    char text[128] = "", *resident = NULL;
    int descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && read(descriptor, text, sizeof text - 1) > 0) {
        (void)strtoull(text, &resident, 10);
        uint64_t bytes = strtoull(resident, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
        tracker_reading(SOURCE_HOST, 0, bytes, TRACE_UNKNOWN);
    }
    if (descriptor >= 0) close(descriptor);
    errno = saved_errno;
}

// Readings come before calls, since a buffer's pages arrive only when it is used.
static void read_before(const Call *call) {
    if (!call->is_tracked || !uses_host_memory || !tracker_reading_is_due(OCCASION_CALL)) return;
    read_resident_memory();
    tracker_set_reader(read_resident_memory);
}

static bool is_on_cpu(cl_context context) {
    cl_device_id devices[MAX_DEVICES];
    cl_device_type type = 0;
    return UNWRAPPED(clGetContextInfo)(context, CL_CONTEXT_DEVICES, sizeof devices, (void *)devices, NULL) ==
               CL_SUCCESS &&
           UNWRAPPED(clGetDeviceInfo)(devices[0], CL_DEVICE_TYPE, sizeof type, &type, NULL) == CL_SUCCESS &&
           (type & CL_DEVICE_TYPE_CPU);
}

// Returns whether to go ahead.
static bool before_creation(Call *call, cl_context context) {
    if (call->is_tracked && !uses_host_memory && is_on_cpu(context)) uses_host_memory = true;
    read_before(call);
    return !tracker_must_fail(call);
}

static cl_mem created(Call *call, cl_mem object, cl_int status, cl_int *status_out) {
    if (status_out) *status_out = status;
    if (!call->is_tracked) return object;
    size_t bytes = 0;
    if (object) {
        (void)UNWRAPPED(clGetMemObjectInfo)(object, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
        tracker_acquired(call, KIND_OPENCL, 0, (uintptr_t)object, bytes);
    } else {
        uint8_t flags = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ? EVENT_OUT_OF_MEMORY : 0;
        tracker_record(call, (TraceRecord){RECORD_FAILED, .flags = flags, .address = (uint64_t)status});
    }
    return object;
}

static cl_int copied(Call *call, cl_int status) {
    call->flags = 0; // the record of its use has counted the call
    if (status != CL_SUCCESS) tracker_record(call, (TraceRecord){RECORD_FAILED, .address = (uint64_t)status});
    return status;
}

// The arguments pass `&status` for the caller's `status_out`.
#define CREATION(name, parameters, arguments)                                                                \
    WRAPPER(cl_mem, name, parameters) {                                                                      \
        TRACK(call, name);                                                                                   \
        cl_int status = CL_MEM_OBJECT_ALLOCATION_FAILURE;                                                    \
        cl_mem object = before_creation(&call, context) ? REAL(name) arguments : NULL;                       \
        return created(&call, object, status, status_out);                                                   \
    }
#define COPY(name, to, from, parameters, arguments)                                                          \
    WRAPPER(cl_int, name, parameters) {                                                                      \
        TRACK(call, name);                                                                                   \
        bool must_fail = tracker_must_fail(&call);                                                           \
        TraceRecord use = {RECORD_USE, KIND_OPENCL, .address = (uintptr_t)(to), .bytes = (uintptr_t)(from)}; \
        tracker_record(&call, use);                                                                          \
        return copied(&call, must_fail ? CL_OUT_OF_RESOURCES : REAL(name) arguments);                        \
    }

// clang-format off
CREATION(clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status_out),
         (context, flags, size, host, &status))
CREATION(clCreateBufferWithProperties,
         (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size, void *host,
          cl_int *status_out),
         (context, properties, flags, size, host, &status))
CREATION(clCreateImage,
         (cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape,
          void *host, cl_int *status_out),
         (context, flags, format, shape, host, &status))
CREATION(clCreateImage2D,
         (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
          size_t pitch, void *host, cl_int *status_out),
         (context, flags, format, width, height, pitch, host, &status))
CREATION(clCreateImage3D,
         (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
          size_t depth, size_t pitch, size_t slice_pitch, void *host, cl_int *status_out),
         (context, flags, format, width, height, depth, pitch, slice_pitch, host, &status))

COPY(clEnqueueReadBuffer, NULL, buffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host,
      cl_uint wait_count, const cl_event *waits, cl_event *event),
     (queue, buffer, blocks, offset, size, host, wait_count, waits, event))
COPY(clEnqueueWriteBuffer, buffer, NULL,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void *host,
      cl_uint wait_count, const cl_event *waits, cl_event *event),
     (queue, buffer, blocks, offset, size, host, wait_count, waits, event))
COPY(clEnqueueCopyBuffer, to, from,
     (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size,
      cl_uint wait_count, const cl_event *waits, cl_event *event),
     (queue, from, to, from_offset, to_offset, size, wait_count, waits, event))
LAUNCH(cl_int, clEnqueueNDRangeKernel,
       (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
        const size_t *local, cl_uint wait_count, const cl_event *waits, cl_event *event),
       (queue, kernel, dimensions, offset, global, local, wait_count, waits, event))
// clang-format on

// A sub-buffer has no memory of its own, and keeps its parent's alive.
WRAPPER(cl_mem, clCreateSubBuffer,
        (cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region, cl_int *status)) {
    TRACK(call, clCreateSubBuffer);
    cl_mem view = REAL(clCreateSubBuffer)(parent, flags, type, region, status);
    if (!view) return NULL;
    tracker_acquired(&call, KIND_OPENCL, 0, (uintptr_t)view, 0);
    TraceRecord hold = {RECORD_HOLD, KIND_OPENCL, .address = (uintptr_t)view, .bytes = (uintptr_t)parent};
    tracker_record(&call, hold);
    return view;
}

WRAPPER(cl_int, clRetainMemObject, (cl_mem object)) {
    TRACK(call, clRetainMemObject);
    tracker_record(&call, (TraceRecord){RECORD_RETAIN, KIND_OPENCL, .address = (uintptr_t)object});
    return REAL(clRetainMemObject)(object);
}

WRAPPER(cl_int, clReleaseMemObject, (cl_mem object)) {
    TRACK(call, clReleaseMemObject);
    read_before(&call);
    if (call.is_tracked) tracker_releasing(&call, KIND_OPENCL, (uintptr_t)object);
    return REAL(clReleaseMemObject)(object);
}

// The last chance to see the pages of the buffers that are never released.
WRAPPER(cl_int, clReleaseCommandQueue, (cl_command_queue queue)) {
    TRACK(call, clReleaseCommandQueue);
    read_before(&call);
    return REAL(clReleaseCommandQueue)(queue);
}
