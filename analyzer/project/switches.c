// Most switches are replaced by their macros, since they would do more to the parse: `-fopenmp` wraps loops
// in nodes of its own, and `-O2` has the C library swap its functions for inline ones.
#include "project/switches.h"

#include "frontend/tokens.h"
#include "frontend/toolchain.h"

#define DEFINE(macro) IMPLIED_DEFINE macro " "
#define UNDEFINE(macro) IMPLIED_UNDEFINE macro " "
#define OPTIMIZE DEFINE("__OPTIMIZE__") UNDEFINE("_FORTIFY_SOURCE")

static const struct {
    const char *flags, *replacement;
} replacements[] = {
    {"-fopenmp -fopenmp=libomp -fopenmp=libgomp -fopenmp=libiomp5 -qopenmp -fiopenmp -mp",
     DEFINE("_OPENMP=201511")},
    {"-fno-openmp", UNDEFINE("_OPENMP")},
    {"-fopenacc -acc", DEFINE("_OPENACC=201711")},
    {"-pthread", DEFINE("_REENTRANT")},
    {"-O -O1 -O2 -O3 -Og", OPTIMIZE},
    {"-Os -Oz", OPTIMIZE DEFINE("__OPTIMIZE_SIZE__")},
    {"-Ofast", OPTIMIZE DEFINE("__FAST_MATH__")},
    {"-O0", UNDEFINE("__OPTIMIZE__")},
    {"-ffast-math", DEFINE("__FAST_MATH__")},
    {"-fno-fast-math", UNDEFINE("__FAST_MATH__")},
    {"-fsanitize=address -fsanitize=address,undefined -fsanitize=undefined,address",
     DEFINE("__SANITIZE_ADDRESS__")},
    {"-fsanitize=thread", DEFINE("__SANITIZE_THREAD__")},
    {"-G --device-debug", DEFINE("__CUDACC_DEBUG__")},
    {"-dc --device-c -rdc=true --relocatable-device-code=true", DEFINE("__CUDACC_RDC__")},
    {"--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda",
     DEFINE("__CUDACC_EXTENDED_LAMBDA__")},
    {"--expt-relaxed-constexpr -expt-relaxed-constexpr", DEFINE("__CUDACC_RELAXED_CONSTEXPR__")},
};

bool switch_is_passed_on(const char *flag) {
    return flag_names_processor(flag) ||
           is_listed(flag,
                     "-fms-extensions -funsigned-char -fsigned-char -fexceptions -fno-exceptions -frtti "
                     "-fno-rtti -fshort-enums -fgnu89-inline");
}

const char *switch_replacement(const char *flag) {
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++)
        if (is_listed(flag, replacements[i].flags)) return replacements[i].replacement;
    return NULL;
}
