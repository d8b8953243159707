// The constants that host code borrows from the device's mathematics.
#ifndef __MATH_CONSTANTS_H__
#define __MATH_CONSTANTS_H__

#define CUDART_PI 3.14159265358979323846
#define CUDART_PI_F 3.14159265f
#define CUDART_INF __builtin_inf()
#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN_F __builtin_nanf("")

#endif
