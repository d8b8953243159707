#include "kernels.h"
#include "net.h"

int ur_snapshots_offer(ur_snapshot **list, int keep, const ur_net *net, float loss) {
    ur_snapshot **link = list;
    int rank = 0;
    for (; *link && (*link)->loss < loss; link = &(*link)->next) rank++;
    if (rank >= keep) return UR_OK;

    ur_snapshot *entry = malloc(sizeof *entry);
    if (!entry) return UR_ENOMEM;
    int err = ur_array_copy(&entry->saved, &net->weights);
    if (err != UR_OK) {
        free(entry);
        return err;
    }
    entry->loss = loss;
    entry->next = *link;
    *link = entry;

    for (; *link && rank < keep; link = &(*link)->next) rank++;
    ur_snapshots_free(*link);
    *link = NULL;
    return UR_OK;
}

int ur_snapshots_average(const ur_snapshot *list, ur_net *net) {
    ur_array sum = {0};
    int err, count = 0;
    if (!list) return UR_OK;
    UR_TRY(ur_array_zeros(&sum, 1, ur_size(&net->weights)));
    for (; list; list = list->next, count++) UR_TRY(ur_axpy(1.0f, &list->saved, &sum));
    k_fill(ur_ptr(&net->weights), 0.0f, ur_size(&sum), ur_dev.stream);
    err = ur_axpy(1.0f / count, &sum, &net->weights);
done:
    ur_array_clear(&sum);
    return err;
}

void ur_snapshots_free(ur_snapshot *list) {
    for (ur_snapshot *next; list; list = next) {
        next = list->next;
        ur_array_clear(&list->saved);
        free(list);
    }
}
