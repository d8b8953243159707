// Everything is in one header.
#include <npp.h>
