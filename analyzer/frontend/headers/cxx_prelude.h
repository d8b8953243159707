// What every C++ file is given unasked.
#ifndef GPULINT_CXX_PRELUDE_H
#define GPULINT_CXX_PRELUDE_H
#pragma clang system_header

// Older libraries, GoogleTest among them, declared std::tr1::tuple and its kin for their users. What a real <tr1/...>
// header declares hides these.
namespace std { namespace tr1 { using namespace ::std; } }

#endif
