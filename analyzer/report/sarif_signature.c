// Writes a finding's signature into a SARIF result, so that `confirm --findings` judges as an analysis would.
#include "report/sarif_parts.h"

static void add_acquisition(cJSON *object, const SarifPlaces *places, const Acquisition *acquisition) {
    sarif_add_string(object, "family", acquisition->family);
    cJSON_AddBoolToObject(object, "memory", acquisition->is_memory);
    cJSON *calls = cJSON_AddArrayToObject(object, "calls");
    for (size_t i = 0; i < acquisition->call_count; i++)
        cJSON_AddItemToArray(calls, sarif_location(places, acquisition->calls[i]));
}

const char *precondition_name(Precondition condition) {
    static const char *const names[] = {"none", "branch", "failed-call"};
    return names[condition];
}

void sarif_add_signature(cJSON *properties, const SarifPlaces *places, const Signature *signature) {
    if (!signature->acquisition_count) return;
    cJSON *object = cJSON_AddObjectToObject(properties, "signature");
    cJSON *acquisitions = cJSON_AddArrayToObject(object, "acquisitions");
    for (size_t i = 0; i < signature->acquisition_count; i++)
        add_acquisition(sarif_append_object(acquisitions), places, &signature->acquisitions[i]);
    sarif_add_string(object, "condition", precondition_name(signature->condition));
    if (signature->release.line)
        cJSON_AddItemToObject(object, "release", sarif_location(places, signature->release));
    sarif_add_string(object, "destructor", signature->destructor);
    sarif_add_string(object, "filler", signature->filler);
}
