// The functors that Thrust 3 removed. It is included only after a parse has missed one.
#include <thrust/functional.h>

#if THRUST_MAJOR_VERSION >= 3
namespace thrust {
template <class A, class R> struct unary_function { typedef A argument_type; typedef R result_type; };
template <class A, class B, class R> struct binary_function { typedef A first_argument_type; typedef B second_argument_type; typedef R result_type; };
template <class T = void> struct identity { template <class U> __host__ __device__ U operator()(U) const; };
}
#endif
