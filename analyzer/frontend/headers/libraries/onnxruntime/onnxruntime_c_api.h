// What host code needs of this header is declared in the one below.
#include <onnxruntime_c_api.h>
