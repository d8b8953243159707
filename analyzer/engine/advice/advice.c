// Every proposal is tried in one batch, so that a function is replayed once however many findings it has.
#include "engine/advice/advice.h"

#include "engine/advice/captures.h"
#include "engine/advice/census.h"
#include "engine/advice/places.h"
#include "engine/advice/probes.h"
#include "engine/advice/proposals.h"
#include "engine/advice/replay.h"
#include "engine/advice/stores.h"
#include "engine/ownership/owners.h"

// One proposal, and the evidence on it.
typedef struct {
    Probe probe;
    Question question;
} Trial;

static Inspection inspection_for(const Incident *incident, const Verdict *verdict) {
    const Owner *owner = incident->owner ? incident->owner->owner : NULL;
    return (Inspection){.family = incident->is_owner ? NULL : incident->buffers->family,
                        .destructor = owner ? owner->destructor : NULL,
                        .is_replacement = verdict->advice == ADVISE_INSTEAD,
                        .is_counted = !incident->is_owner && incident->buffers->family->is_counted,
                        .outlives_release = verdict->advice == ADVISE_BEFORE_STORE};
}

static void add_trials(const Program *program, const Incident *incident, GArray *trials) {
    Verdict proposals[MAX_PROPOSALS];
    unsigned count = proposals_for(program, incident, proposals);
    for (unsigned i = 0; i < count; i++) {
        Trial trial = {.probe = {.incident = incident,
                                 .verdict = proposals[i],
                                 .inspection = inspection_for(incident, &proposals[i])}};
        g_array_append_val(trials, trial);
    }
}

static bool is_open(const Probe *probe) {
    return !probe->verdict.obstacle.kind && !probe->inspection.obstacle.kind;
}

// Dropping the `&` from a release changes nothing about what is released.
static bool needs_probe(const Probe *probe) {
    bool drops_address = probe->verdict.advice == ADVISE_INSTEAD && probe->incident->wrong == WRONG_ADDRESS;
    return is_open(probe) && probe->verdict.place != IR_NONE && !drops_address;
}

static void run_probes(const Program *program, const GArray *trials) {
    g_autoptr(GPtrArray) probes = g_ptr_array_new();
    for (guint i = 0; i < trials->len; i++) {
        Probe *probe = &g_array_index(trials, Trial, i).probe;
        if (needs_probe(probe)) g_ptr_array_add(probes, probe);
    }
    probes_run(program, probes);
}

static Question question_for(const Probe *probe) {
    const Incident *incident = probe->incident;
    const Verdict *verdict = &probe->verdict;
    Question question = {.family =
                             incident->is_owner || incident->is_sub_object ? NULL : incident->buffers->family,
                         .reader = verdict->function,
                         .advice = verdict->advice};
    if (verdict->advice == ADVISE_IN_DESTRUCTOR) {
        question.field = incident->destructor.field;
    } else if (probe->inspection.has_callers_value) {
        const IrExpr *place = expr_at(verdict->function, verdict->place);
        if (place->kind == IR_GLOBAL) question.global = verdict->function->unit->symbols[place->left];
        question.field = place_field(verdict->function, verdict->place);
    }
    return question;
}

static void take_census(const Program *program, const GArray *trials) {
    g_autoptr(GPtrArray) questions = g_ptr_array_new();
    for (guint i = 0; i < trials->len; i++) {
        Trial *trial = &g_array_index(trials, Trial, i);
        if (is_open(&trial->probe)) trial->question = question_for(&trial->probe);
        if (trial->question.field || trial->question.global) g_ptr_array_add(questions, &trial->question);
    }
    census_answer(program, questions);
}

// What the first run saw of the buffer itself. A probe knows better when a loan ends.
static Obstacle lasting_use_of(const Probe *probe) {
    const Step *use = probe->incident->lasting_use;
    bool is_moot = probe->verdict.advice == ADVISE_INSTEAD ||
                   (probe->is_reached && !probe->incident->is_owner && !probe->inspection.has_callers_value);
    return use && !is_moot && probe->incident->kind != INCIDENT_WRONG_RELEASE &&
                   probe->incident->kind != INCIDENT_KEPT
               ? obstacle_at_step(OBSTACLE_IN_USE, step_innermost(use))
               : (Obstacle){0};
}

static Obstacle capture_of(const Verdict *verdict, const Location *captured) {
    Location call = verdict->function ? captured[verdict->function->index] : (Location){0};
    return (Obstacle){call.line ? OBSTACLE_CAPTURED : OBSTACLE_NONE, call, NULL};
}

static Verdict conclude(const Program *program, const Trial *trial, const Location *captured,
                        GHashTable *borrowers) {
    const Probe *probe = &trial->probe;
    const Incident *incident = probe->incident;
    Verdict verdict = probe->verdict;
    verdict.may_be_null |= probe->inspection.may_be_null;
    // A use that lasts matters more to the reader than a release that is hard to write.
    if (lasting_use_of(probe).kind && verdict.obstacle.kind != OBSTACLE_RELEASED_OTHERWISE)
        verdict.obstacle = lasting_use_of(probe);
    obstacle_note(&verdict.obstacle, probe->inspection.obstacle);
    obstacle_note(&verdict.obstacle, trial->question.obstacle);
    obstacle_note(&verdict.obstacle, capture_of(&verdict, captured));
    bool has_unseen_parts = incident->is_sub_object || probe->inspection.has_unknown_part ||
                            (incident->is_owner && probe->inspection.has_callers_value);
    if (!verdict.obstacle.kind && has_unseen_parts)
        verdict.obstacle = stores_borrowed_part(program, incident->buffers->acquired, borrowers);
    return verdict;
}

void advice_give(const Program *program, const GPtrArray *incidents) {
    g_autoptr(GArray) trials = g_array_new(false, false, sizeof(Trial));
    for (guint i = 0; i < incidents->len; i++) add_trials(program, incidents->pdata[i], trials);
    if (!trials->len) return;
    run_probes(program, trials);
    take_census(program, trials);
    g_autofree Location *captured = captures_find(program);
    g_autoptr(GHashTable) borrowers = g_hash_table_new(NULL, NULL);
    const Incident *previous = NULL;
    for (guint i = 0; i < trials->len; i++) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        Incident *incident = (Incident *)trial->probe.incident;
        if (incident != previous || incident->verdict.obstacle.kind)
            incident->verdict = conclude(program, trial, captured, borrowers);
        previous = incident;
    }
}
