// Reads the file that THC_GENERIC_FILE names, for float. Other element types would only repeat its findings.
#define real float
#define accreal float
#define Real Float
#define CReal Cuda
#define THC_REAL_IS_FLOAT
#include THC_GENERIC_FILE
#undef real
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_FLOAT
#undef THC_GENERIC_FILE
