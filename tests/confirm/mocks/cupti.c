// A stand-in for libcupti, compiled against its real header. MOCK_CUPTI_STATUS makes subscribing fail.
#include "mock_cupti.h"

#include <stdbool.h>
#include <stdlib.h>

enum { MOST_IDS = 2048 };

static CUpti_CallbackFunc subscribed;
static void *subscribed_data;
static CUcontext current_context = (CUcontext)&subscribed;
static bool is_enabled[CUPTI_CB_DOMAIN_SIZE][MOST_IDS];

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUptiResult CUPTIAPI cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                                    void *data) {
    const char *status = getenv("MOCK_CUPTI_STATUS");
    if (status) return (CUptiResult)strtol(status, NULL, 10);
    *subscriber = (CUpti_SubscriberHandle)&subscribed;
    subscribed = callback;
    subscribed_data = data;
    return CUPTI_SUCCESS;
}

CUptiResult CUPTIAPI cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                         CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    if (subscriber != (CUpti_SubscriberHandle)&subscribed || id >= MOST_IDS)
        return CUPTI_ERROR_INVALID_PARAMETER;
    is_enabled[domain][id] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult CUPTIAPI cuptiGetDeviceId(CUcontext context, uint32_t *device) {
    *device = 0;
    return context ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_CONTEXT;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void mock_cupti_set_context(CUcontext context) { current_context = context; }

void mock_cupti_raise(CUpti_CallbackDomain domain, CUpti_CallbackId id, CUpti_ApiCallbackSite site,
                      const void *parameters, int status) {
    CUpti_CallbackData data = {.callbackSite = site,
                               .functionParams = parameters,
                               .functionReturnValue = site == CUPTI_API_EXIT ? &status : NULL,
                               .context = current_context};
    if (subscribed && is_enabled[domain][id]) subscribed(subscribed_data, domain, id, &data);
}
