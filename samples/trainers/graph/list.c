// A growing array that holds one reference to each of its tensors.
#include "tensor.h"

void list_append(TensorList *list, Tensor *tensor) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        list->items = realloc(list->items, list->capacity * sizeof *list->items);
        REQUIRE(list->items);
    }
    list->items[list->count++] = tensor_retain(tensor);
}

Tensor *list_pop(TensorList *list) { return list->count > 0 ? list->items[--list->count] : NULL; }

void list_clear(TensorList *list) {
    for (int i = 0; i < list->count; i++) tensor_release(list->items[i]);
    list->count = 0;
}

void list_destroy(TensorList *list) {
    list_clear(list);
    free(list->items);
    *list = (TensorList){0};
}
