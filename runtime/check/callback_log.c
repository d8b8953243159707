// For scripts/gpu-check: an injection library that prints CUPTI's callbacks for memory calls as they come, to
// show what the tracker's own front end takes on trust: their order, their nesting and their statuses.
#include "tracker/tracker.h"

#include <cupti.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void CUPTIAPI print_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                    const void *argument) {
    (void)unused, (void)domain, (void)id;
    const CUpti_CallbackData *data = argument;
    const char *name = data->functionName;
    if (!strstr(name, "alloc") && !strstr(name, "Alloc") && !strstr(name, "Free") &&
        !strstr(name, "MemCreate"))
        return;
    if (data->callbackSite == CUPTI_API_ENTER)
        fprintf(stderr, "callback: enter %s\n", name);
    else
        fprintf(stderr, "callback: exit %s, status %d\n", name, *(const int *)data->functionReturnValue);
}

EXPORTED int InitializeInjection(void);
int InitializeInjection(void) {
    const char *path = getenv("GPULINT_CUPTI");
    void *library = dlopen(path ? path : "libcupti.so", RTLD_LAZY);
    __typeof__(&cuptiSubscribe) subscribe = library ? dlsym(library, "cuptiSubscribe") : NULL;
    __typeof__(&cuptiEnableDomain) enable = subscribe ? dlsym(library, "cuptiEnableDomain") : NULL;
    if (!enable) {
        fprintf(stderr, "callback: no CUPTI: %s\n", dlerror());
        return 1;
    }
    CUpti_SubscriberHandle subscriber = NULL;
    CUptiResult status = subscribe(&subscriber, print_callback, NULL);
    if (status == CUPTI_SUCCESS) status = enable(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
    if (status == CUPTI_SUCCESS) status = enable(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
    fprintf(stderr, "callback: injected, status %d\n", status);
    return 1;
}
