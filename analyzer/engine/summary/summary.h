// A function's summary: what a call does to the caller's buffers and memory, each effect under its own guard.
//
// It is the function's final state, cut down to what a caller can see. Terms and guards are saved as indices
// into the summary's own tables, and are read anew at each call with the arguments put in.
#ifndef GPULINT_ENGINE_SUMMARY_SUMMARY_H
#define GPULINT_ENGINE_SUMMARY_SUMMARY_H

#include "engine/state/frame.h"
#include "engine/state/parties.h"
#include <stdio.h>

// Index 0 is "none". The `entity` of an object is its SavedObject.
typedef struct {
    uint8_t kind, flags, cause;
    uint32_t left, right, possible;
    int64_t number;
    const void *entity;
} SavedTerm;

typedef struct {
    Lineage lineage;
    const Step *acquired_at, *released_at;
    const Effect *release;
    Guard acquired, released, gone, kept, handed, shared;
    Cause cause; // of what is gone and not handed over
    uint32_t size, copy_of;
    bool is_gpu_copy;
} SavedObject;

typedef enum {
    SAVED_USE,
    SAVED_LASTING_USE,
    SAVED_COPY,
    SAVED_CLEAR,
    SAVED_RETAIN, // the caller gets a further reference
    SAVED_SHARE,  // something that the caller cannot see does; `source` is the object that has it, if that is
                  // known
    SAVED_RELEASE,
    SAVED_LEND,
    SAVED_KEEP
} SavedKind;

typedef struct {
    uint8_t kind;     // SavedKind
    bool is_gpu_copy; // of a copy
    bool is_work;     // of a use: a holder does its work, with the loans that it came with
    bool is_logged;   // of an escape: the function really passes it on, rather than losing track of it
    Cause cause;      // of an escape
    uint32_t subject, source;
    Guard guard;
    const Effect *effect;
    const Step *step;
    const Lineage *lineage; // of a retain
    const char *chain;      // of a share: the fields that lead from `source` to the subject
} SavedEffect;

typedef struct {
    Guard guard; // "always" after other choices means wherever none of those holds
    uint32_t term;
} SavedChoice;

typedef struct {
    uint32_t address;
    uint32_t first_choice, choice_count; // only those that change the cell
    const Step *step;                    // of a store into a field, a global or a new array
    const Field *named;

    bool is_scribble, is_computed;
    bool is_settled; // as a Store
    bool is_result;  // the whole of it
} SavedWrite;

typedef struct {
    uint8_t kind; // LatentKind
    bool is_relayed;
    LatentId id;
    Guard guard;
    uint32_t subject, size;
} SavedLatent;

// A move whose result lands only in a parameter, which makes each call a discarded move.
typedef struct {
    Buffer buffer;
    const char *name, *source;
    const Step *stored;
} DroppedMove;

// Two addresses that the function took to differ: it wrote one, and a buffer's fate hung on the other.
typedef struct {
    uint32_t written, read;
} SavedApart;

// A party to the stream operations. With no term it lives only inside the function.
typedef struct {
    uint32_t term;
    Traits traits;
    Buffer buffer;
} SavedParty;

// Parties count from 1.
typedef struct {
    uint8_t kind; // OpKind
    bool is_loose, is_source;
    Guard guard;
    uint32_t stream, subject, other;
    const Step *step;
} SavedOp;

struct Summary {
    const Function *function;
    const SavedTerm *terms;
    const GuardNode *guards; // the symbols are indices of terms
    const SavedEffect *effects;
    const SavedWrite *writes; // each after the writes to what lies around it
    const SavedChoice *choices;
    uint32_t term_count, guard_count, effect_count, write_count, choice_count;
    Guard returns, resets, trims;
    bool returns_status; // or any other integer
    const Step *trimmed;
    const Scratch *scratch;
    uint32_t scratch_size;
    const DroppedMove *dropped_move;
    const SavedLatent *latents;
    const SavedApart *aparts;
    uint32_t latent_count, apart_count;
    bool is_destructor;
    bool creates_struct;
    uint64_t kept_parameters;    // bit i: it releases or keeps something that parameter i leads to
    uint64_t lasting_parameters; // likewise for a lasting use
    bool begins_capture, ends_capture;
    const SavedParty *parties;
    const SavedOp *ops; // in order
    uint32_t party_count, op_count;
};

// Writes terms and guards into a summary's tables.
typedef struct Saver {
    Frame *frame;
    GArray *terms, *guards;
    GHashTable *saved_guards;
    GPtrArray *objects; // the tracks of the objects saved so far
} Saver;

void saver_init(Saver *saver, Frame *frame);
uint32_t saver_term(Saver *saver, Term *term);
Guard saver_guard(Saver *saver, Guard guard);
// Moves the tables into the summary.
void saver_finish(Saver *saver, Summary *summary);

// After holders_find at the function's end.
void summary_write(Saver *saver, Summary *summary);
void summary_print(const Summary *summary, FILE *out);
// Whether it releases what this field holds, under any condition.
bool summary_releases_field(const Summary *summary, const Field *field);
// The parameter or global that a saved term is reached from.
const SavedTerm *summary_anchor(const Summary *summary, uint32_t term);

#endif
