// OpenCL's counted references: one buffer is retained once too often, and a sub-buffer keeps its parent
// alive.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int main(void) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const cl_buffer_region region = {0, 1024};
    cl_mem shared = clCreateBuffer(context, CL_MEM_READ_WRITE, 1000, NULL, NULL);
    cl_mem retained = clCreateBuffer(context, CL_MEM_READ_WRITE, 64 << 20, NULL, NULL); // line: retained
    cl_mem parent = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);       // line: parent
    cl_mem whole = clCreateBuffer(context, CL_MEM_READ_WRITE, 8192, NULL, NULL);
    clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL); // line: view
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    clRetainMemObject(shared);
    clRetainMemObject(retained);
    cl_mem releases[] = {shared, shared, retained, parent, whole, part};
    for (size_t i = 0; i < sizeof releases / sizeof *releases; i++) clReleaseMemObject(releases[i]);
    clReleaseContext(context);
    return 0;
}
