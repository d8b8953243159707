// Shows the bundled models to check_headers.py.
// `print_models FILE.yaml` lists the exact names that a bundled file states. With no argument, it prints the
// model of each name on standard input as a line of JSON.
#include "model/queueing.h"
#include "model/registry.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LINE = 1024 };

static void print_names(const ModelSet *set, const char *origin) {
    GHashTableIter names;
    void *value = NULL;
    g_hash_table_iter_init(&names, set->exact);
    while (g_hash_table_iter_next(&names, NULL, &value)) {
        const NameEntry *entry = value;
        if (entry->model && strcmp(entry->origin, origin) == 0) puts(entry->name);
    }
}

static void print_place(const char *key, ModelPlace place) {
    printf("\"%s\": [%d, %d, \"%s\"], ", key, place.argument, place.is_pointee || place.is_each,
           place.field ? place.field : "");
}

static void print_effect(const Effect *effect) {
    static const char *const kinds[] = {[EFFECT_ACQUIRE] = "acquire",
                                        [EFFECT_RELEASE] = "release",
                                        [EFFECT_RETAIN] = "retain",
                                        [EFFECT_TAKE] = "take",
                                        [EFFECT_COPY] = "copy",
                                        [EFFECT_VIEW] = "view",
                                        [EFFECT_ALIAS] = "alias",
                                        [EFFECT_HOLD] = "hold",
                                        [EFFECT_FILL] = "fill",
                                        [EFFECT_INCREMENT] = "increment",
                                        [EFFECT_DECREMENT] = "decrement",
                                        [EFFECT_IGNORE] = "ignore",
                                        [EFFECT_RESET] = "reset",
                                        [EFFECT_TRIM] = "trim",
                                        [EFFECT_LEND] = "lend",
                                        [EFFECT_RECALL] = "recall",
                                        [EFFECT_BEGIN_CAPTURE] = "begin-capture",
                                        [EFFECT_END_CAPTURE] = "end-capture",
                                        [EFFECT_SHOW] = "show",
                                        [EFFECT_RETAIN_CONTEXT] = "retain-context",
                                        [EFFECT_RELEASE_CONTEXT] = "release-context"};
    printf("{\"kind\": \"%s\", ", kinds[effect->kind]);
    print_place("place", effect->place);
    print_place("source", effect->source);
    printf("\"slot_argument\": %d, ", effect->slot_argument);
    printf("\"family\": \"%s\", \"size\": [", effect->family_count ? effect->families[0]->id : "");
    for (uint32_t i = 0; i < effect->size_factor_count; i++)
        printf("%s%d", i ? ", " : "", effect->size_factors[i]);
    printf("]}");
}

static void print_queueing(const Queueing *queueing) {
    QueueingKind kind = queueing->kind;
    print_place("stream", queueing->stream);
    print_place("handle", queueing->handle);
    if (kind == QUEUEING_RECORD || kind == QUEUEING_AWAIT || kind == QUEUEING_FINISH_EVENT)
        print_place("event", queueing->subject);
    printf("\"queues\": %d, ", kind >= QUEUEING_WORK && kind <= QUEUEING_FREE);
}

static void print_model(const Model *model) {
    if (!model) {
        puts("null");
        return;
    }
    printf("{\"name\": \"%s\", \"returns_status\": %d, ", model->name, model->result == RESULT_STATUS);
    printf("\"uses_end\": %d, ", model->uses_end);
    print_place("status", model->status);
    if (model->queueing) print_queueing(model->queueing);
    printf("\"effects\": [");
    for (uint32_t i = 0; i < model->effect_count; i++) {
        if (i) printf(", ");
        print_effect(&model->effects[i]);
    }
    puts("]}");
}

int main(int argc, char **argv) {
    ModelSet *set = model_set_new();
    char line[MAX_LINE];
    if (argc > 1)
        print_names(set, argv[1]);
    else
        while (fgets(line, sizeof line, stdin)) print_model(model_set_find(set, g_strchomp(line)));
    model_set_free(set);
    return 0;
}
