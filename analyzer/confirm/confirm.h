// `gpulint confirm`: runs a program under the tracker, or reads the traces of an earlier run, and says of
// each finding whether it happened. The ledger of buffers by call site decides; memory readings corroborate.
//
// Each folder includes only those above it:
//
//     traces/   execution_read       a folder of traces, as one Execution
//     launch/   launch_program       runs the program, and reads the traces that it leaves; fit_search does
//     so for several sizes judge/    confirm_findings     an Execution and findings, as a Confirmation; it
//     needs no launch/ output/   confirmation_render  a Confirmation, as text, JSON, SARIF, HTML or a
//     snapshot
#ifndef GPULINT_CONFIRM_CONFIRM_H
#define GPULINT_CONFIRM_CONFIRM_H

#include "confirm/judge/judge.h"
#include "confirm/launch/fit.h"
#include "confirm/launch/launch.h"
#include "confirm/output/output.h"
#include "confirm/traces/traces.h"

#endif
