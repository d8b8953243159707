// How the mock runtime raises the mock CUPTI's callbacks.
#ifndef GPULINT_TESTS_MOCK_CUPTI_H
#define GPULINT_TESTS_MOCK_CUPTI_H

#include <cupti.h>

void mock_cupti_raise(CUpti_CallbackDomain domain, CUpti_CallbackId id, CUpti_ApiCallbackSite site,
                      const void *parameters, int status);
// The context that later callbacks name.
void mock_cupti_set_context(CUcontext context);

#endif
