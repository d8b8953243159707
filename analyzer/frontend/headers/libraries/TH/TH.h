// What host code needs of this header is declared in the one below.
#include <TH.h>
