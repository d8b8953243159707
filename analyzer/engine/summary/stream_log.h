// A summary's log of stream operations. Each call performs them again, with its own streams, events and
// buffers.
#ifndef GPULINT_ENGINE_SUMMARY_STREAM_LOG_H
#define GPULINT_ENGINE_SUMMARY_STREAM_LOG_H

#include "engine/summary/binding.h"

// Once the summary has its objects.
void stream_log_write(Saver *saver, Summary *summary);
// Before the callee's stores.
void stream_log_replay(Binding *call);

#endif
