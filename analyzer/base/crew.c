// Each thread starts the next only while jobs are left, so a few short jobs cost few threads.
#include "base/crew.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>

// The C library reserves a large heap for each thread, and `ulimit -v` counts that.
enum { STACK_BYTES = 16 << 20, SPACE_PER_THREAD = 512 << 20 };

typedef struct {
    const CrewJobs *jobs;
    unsigned threads;
    atomic_size_t taken, finished;
} Crew;

typedef struct {
    Crew *crew;
    unsigned number;
} Hand;

static void *work(void *data);

static bool start(pthread_t *thread, Hand *hand) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool has_started = pthread_create(thread, &attributes, work, hand) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void *work(void *data) {
    const Hand *hand = data;
    Crew *crew = hand->crew;
    const CrewJobs *jobs = crew->jobs;
    Hand next = {crew, hand->number + 1};
    pthread_t thread;
    size_t job = crew->taken++;
    bool has_next = next.number < crew->threads && job + 1 < jobs->count && start(&thread, &next);
    for (; job < jobs->count; job = crew->taken++) {
        jobs->run(job, hand->number, jobs->context);
        size_t finished = ++crew->finished;
        if (!hand->number && jobs->tick) jobs->tick(finished, jobs->context);
    }
    if (has_next) pthread_join(thread, NULL);
    return NULL;
}

void crew_run(const CrewJobs *jobs, unsigned threads) {
    struct rlimit space;
    if (jobs->count > 1 && getrlimit(RLIMIT_AS, &space) == 0)
        threads = (unsigned)MIN(threads, space.rlim_cur / SPACE_PER_THREAD);
    work(&(Hand){&(Crew){.jobs = jobs, .threads = threads}, 0});
}
