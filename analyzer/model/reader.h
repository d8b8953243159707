// Reads one model file (docs/models.md) into a set. Mistakes are left in the document.
#ifndef GPULINT_MODEL_READER_H
#define GPULINT_MODEL_READER_H

#include "model/document.h"
#include "model/registry.h"

typedef struct {
    ModelSet *set;
    Document *document;
    const char *origin; // the file's name; lasts as long as the set
    ResultKind result;  // of the functions that state none
    bool ends_at_reset; // of the new families that do not say
    GHashTable *stated; // the node of each name that this file has given so far
} Reader;

// Files may name each other's families, so each of them declares before any of them defines.
void read_declarations(ModelSet *set, Document *document);
void read_definitions(ModelSet *set, Document *document, const char *origin);

// The parts that read_family.c, read_function.c and reader.c share.
void declare_family(const Reader *reader, const Node *node);
void define_family(const Reader *reader, const Node *node);
void define_function(const Reader *reader, const Node *node);
void define_queueing(const Reader *reader, const Node *node);

// The names that one item of a list stands for.
GPtrArray *expand_names(const Reader *reader, const Node *item);
// Gives `model` to one name, which `node` states.
void state_name(const Reader *reader, const Node *node, const char *name, const Model *model);
// Gives `model` to each name in a text or a list.
void read_names(const Reader *reader, const Node *names, const Model *model);
FamilyEntry *read_family_id(const Reader *reader, const Node *node);
ModelPlace read_place(const Reader *reader, const Node *node);
// Reads `result` and `status` of a function's or a family's map, into a new model with these effects.
Model *read_model(const Reader *reader, const Node *map, const Effect *effects, uint32_t effect_count);
void read_size(const Reader *reader, const Node *factors, Effect *acquisition);
void check_acquisition(const Reader *reader, const Node *map, const Model *model, const Effect *acquisition);

#endif
