// What a run asks of the project's loader, from its options, its settings and its models.
#ifndef GPULINT_CLI_PROJECT_REQUEST_H
#define GPULINT_CLI_PROJECT_REQUEST_H

#include "cli/pipeline.h"
#include "cli/terminal.h"

// It borrows from all three.
ProjectRequest project_request(const Run *run, const Options *options, Progress *progress);
// Says where the compile database's paths were taken to lead, if not where they say.
void print_relocation(const Project *project);

#endif
