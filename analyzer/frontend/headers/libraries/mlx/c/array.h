// Everything is in one header.
#include <mlx/c/mlx.h>
