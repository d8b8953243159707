// API models: what a function with no source does to buffers, stated as data.
#ifndef GPULINT_MODEL_MODEL_H
#define GPULINT_MODEL_MODEL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// A kind of buffer. A release of another family, that does not list this one, is mismatched.
typedef struct Family {
    const char *id;
    const char *noun;    // for messages: "device buffer", "cuBLAS handle"
    const char *release; // the call to suggest, with `%` for the buffer: "cudaFree(%)"
    bool is_memory;      // has an inside to point into, and a size; otherwise a handle
    bool is_quiet;       // followed, but reported only beside a GPU buffer: plain host memory
    bool is_counted;     // a release drops one reference, and the last one frees it
    bool ends_at_reset;  // a device reset releases it
    bool is_pooled;      // comes from a cache, so allocating it again and again is cheap
    bool is_duty;        // a registration or a mapping of memory that exists already, named by that memory
    bool is_shared;      // it comes with references that others took, so no release is known to be the last
    bool is_reused;      // its pool may hand a released block out again at once, for any stream
    bool is_inferred;    // no model states it: the engine found it in the project's own code
    bool stays_listed;   // of a project's pool: it keeps a record of the block, so only it may release that
    const struct Family *source; // of a project's pool: where its blocks come from
} Family;

enum { MODEL_RESULT = -1, MODEL_NOWHERE = -2, MODEL_LAST = -3, MODEL_NEXT_TO_LAST = -4 };

// A value that a call takes or gives: `ret`, `1`, `*0`, `*last`, `*0.ptr`, `ret.buffer`, `7[]`,
// `*(1.ctx)`.
typedef struct {
    int argument;     // from 0, or one of the MODEL_ constants
    bool is_pointee;  // what the argument points to. Where the argument is null, the effect is skipped.
    bool is_each;     // every element of the array that the argument points to
    bool is_indirect; // what the field points to
    const char
        *field; // this field of that struct, or NULL: `ptr`, `res.linear.devPtr` or `ggml_tensor::buffer`
} ModelPlace;

// In a call with `count` arguments; -1 if the place is none of them.
static inline int model_place_index(ModelPlace place, int count) {
    int index = place.argument <= MODEL_LAST ? count - 1 - (MODEL_LAST - place.argument) : place.argument;
    return index >= 0 && index < count ? index : -1;
}

typedef enum {
    // A new buffer of `families[0]` is stored at `place`. Where `place` is a plain argument, the memory that
    // it points to gains one more duty (registering, mapping).
    // If `source` is not null, views of the buffer live there instead, and outlast it.
    EFFECT_ACQUIRE,
    EFFECT_RELEASE, // `place` is released, if it is of one of `families`
    EFFECT_RETAIN,  // `place` gains a reference
    EFFECT_TAKE,    // the callee takes `place` over, or keeps it
    EFFECT_COPY,    // what `place` points to now has the contents of `source`
    EFFECT_VIEW,    // `place` is set to a pointer that owns nothing and dies with `source`
    EFFECT_ALIAS,   // `place` is set to `source` itself
    EFFECT_HOLD,    // `place` keeps a counted reference to `source` until it is released
    EFFECT_FILL,    // every byte that `place` points to is set to `source`, or to zero without one
    EFFECT_IGNORE,  // `place` is only printed or compared, which is no use
    EFFECT_RESET,   // releases every reachable buffer whose family ends at a reset
    EFFECT_TRIM,    // gives a pool's cached memory back
    // The holder `place` (a handle, descriptor, plan, graph, kernel or texture object) goes on using `source`
    // after the call. An earlier effect of the same call may have acquired the holder. Where `place` is
    // MODEL_NOWHERE, the library itself is the holder; where `source` is, the slot is emptied, and
    // with no slot either, the call only sets the holder up or queries it.
    // A field of `source` may be at any depth of its struct.
    EFFECT_LEND,
    EFFECT_RECALL,          // `place` is set to what the holder `source` was lent in that slot
    EFFECT_BEGIN_CAPTURE,   // from here on, work is recorded in a graph instead of being run
    EFFECT_END_CAPTURE,     // every buffer used since the capture began is lent to the graph at `place`
    EFFECT_SHOW,            // the field of `place` is set to `source` in each view of that argument
    EFFECT_RETAIN_CONTEXT,  // the device's own context gains a reference
    EFFECT_RELEASE_CONTEXT, // it loses one, and the last resets the device
    EFFECT_INCREMENT,       // `source`, or 1 without one, is added to the number at `place`
    EFFECT_DECREMENT,
} EffectKind;

// The result of an increment or a decrement. A postfix operator gives the old number in any case.
typedef enum { GIVES_NEW, GIVES_OLD, GIVES_IS_ZERO } Gives;

enum { MODEL_MAX_SIZE_FACTORS = 3 };

typedef struct {
    EffectKind kind;
    ModelPlace place, source;
    const Family *const *families;
    uint32_t family_count;
    int size_factors[MODEL_MAX_SIZE_FACTORS]; // of an acquisition: arguments whose product is its bytes
    uint32_t size_factor_count;
    const ModelPlace *count; // of an acquisition into an array: how many elements; NULL if not stated
    const ModelPlace
        *or_retains; // of an acquisition: it may give this object instead, with one more reference
    Gives gives;
    bool only_on_success; // acquisitions always are; other effects happen either way unless this is set
    bool only_into_null;  // of an acquisition: places that already hold something are left as they are
    // Of an acquisition, or NULL. There is none where `place` holds the first already, or where the second
    // was lent something in `slot`, which is then given instead.
    const ModelPlace *unless_is, *unless_lent;
    bool is_deleter; // of a release: the buffer's own function, which may be null and takes any other family
    // Of a lend or a recall. A later lend to the same holder and slot replaces this one; with no slot, a lend
    // only adds. Equal names are equal pointers.
    const char *slot;
    int slot_argument;  // an argument whose value picks the slot too, or MODEL_NOWHERE
    bool only_contents; // of a lend: the holder takes over what `source` was lent, and does not need `source`
} Effect;

// How a call shows that it failed.
typedef enum {
    RESULT_OTHER,   // it cannot fail, or does not say
    RESULT_STATUS,  // it returns zero or null on success. A failed call writes nothing; a release succeeds.
    RESULT_POINTER, // it returns null on failure
    RESULT_PURE,    // the same arguments give the same result
    RESULT_NEVER,   // it does not return
} ResultKind;

typedef struct Queueing Queueing;

// Whatever no effect mentions is borrowed: the callee uses it, and does not own it.
typedef struct {
    const char *name;
    const char *library; // the file that it comes from; the same pointer for all of that file's models
    ResultKind result;
    ModelPlace status; // with RESULT_POINTER: where a status is written too, or MODEL_NOWHERE
    bool compares;     // a pure function of two strings, which is zero if they are the same
    bool only_prints;  // none of its arguments is used
    // The call is known to have finished with every argument that no effect mentions, by the time that a
    // synchronising release would run. Otherwise something may go on using them, and no fix releases them.
    bool uses_end;
    const Effect *effects; // in the order in which they happen
    uint32_t effect_count;
    const Queueing *queueing; // NULL where the file does not say, so the call may wait for anything
    bool is_per_thread;       // called by the name that it has where each thread has its own default stream
} Model;

// False for no model.
static inline bool model_has_effect(const Model *model, EffectKind kind) {
    for (uint32_t i = 0; model && i < model->effect_count; i++)
        if (model->effects[i].kind == kind) return true;
    return false;
}

typedef struct ModelSet ModelSet;

// Starts with every bundled model that is on by default.
ModelSet *model_set_new(void);
void model_set_free(ModelSet *set);

// Adds a bundled model by name, or a YAML file. What it states replaces what earlier models did.
bool model_set_add(ModelSet *set, const char *name_or_path, GError **error);

// Looks up a function, or a member of a table of functions as `Struct.member`. Knows the suffixes that
// headers add to names (`_v2`, `_ptsz`) and the models' patterns. Returns NULL if no model covers the name.
const Model *model_set_find(ModelSet *set, const char *name);

// Whether a function with no model is known not to wait for the device.
bool model_set_never_waits(const ModelSet *set, const char *name);

// What the annotations on one function amount to. `parameters[i]` is the parameter that `texts[i]` is on,
// or MODEL_RESULT. Returns NULL if none of them is gpulint's.
const Model *model_set_annotated(ModelSet *set, const char *name, const char *const *texts,
                                 const int *parameters, uint32_t count);

#endif
