// Reads the file that TH_GENERIC_FILE names, for float. Other element types would only repeat its findings.
#define real float
#define accreal double
#define Real Float
#define TH_REAL_IS_FLOAT
#include TH_GENERIC_FILE
#undef real
#undef accreal
#undef Real
#undef TH_REAL_IS_FLOAT
#undef TH_GENERIC_FILE
