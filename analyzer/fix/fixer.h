// Finds the edits that remove findings, and keeps only those that were seen to work.
//
//     remedies.c  the spots for the release that the engine's verdict advises
//     builds.c    the builds that would compile it; unseen.c reads what the others do with the buffer
//     wording.c   the call, as the project writes it
//     edits.c     the text, laid out as the file is
//     trial.c     parses and analyses the result
#ifndef GPULINT_FIX_FIXER_H
#define GPULINT_FIX_FIXER_H

#include "engine/engine.h"
#include "fix/patch.h"
#include "project/project.h"

typedef struct {
    const Project *project;
    const Analysis *analysis;
    ModelSet *models;
    WorkerLimits limits;
    Cache *cache; // may be NULL
    bool (*may_edit)(const char *path, const void *context);
    const void *context;
    unsigned max_trials;         // each is an analysis of the whole program
    const EmbeddedFile *unsaved; // an editor's texts, as the project was read with; may be NULL
    ProgressListener progress;
} FixRequest;

typedef struct Fixer Fixer;

// Sets `fix` in those of an array of Finding that have a safe one. The fixes live as long as the fixer, and
// work together. No file is changed.
Fixer *fixer_run(const FixRequest *request, GArray *findings);
void fixer_free(Fixer *fixer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixer, fixer_free)

// All the fixes.
Patch *fixer_patch(const Fixer *fixer);
// Why a finding of a kind that can be fixed was not; else NULL. It may be from a later analysis.
const char *fixer_obstacle(const Fixer *fixer, const Finding *finding);

#endif
