// A pool of long-lived workers. Each takes a job's number from its socket, and answers with a length and that
// many bytes. The parent watches their time and memory, and replaces one that dies.
#include "project/workers.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Clang recurses once for each `else if`. Only the pages that are touched cost anything.
enum { STACK_BYTES = 512 << 20, WATCH_MILLISECONDS = 100 };

typedef struct {
    const Jobs *jobs;
    pid_t pid; // 0 if it is not running
    int socket;
    bool is_busy;
    size_t job;
    gint64 started;
} Worker;

typedef struct {
    const Jobs *jobs;
    WorkerLimits limits;
    Worker *workers;
    size_t next_job, finished;
} Pool;

static bool send_all(int socket, const void *data, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(socket, (const char *)data + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

static bool receive_all(int socket, void *data, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t got = recv(socket, (char *)data + done, length - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        done += (size_t)MAX(got, 0);
    }
    return true;
}

// ---- In the worker

static void *serve(void *data) {
    const Worker *worker = data;
    for (size_t job; receive_all(worker->socket, &job, sizeof job);) {
        g_autoptr(GByteArray) result = g_byte_array_new();
        worker->jobs->run(job, result, worker->jobs->context);
        if (!send_all(worker->socket, &result->len, sizeof result->len)) break;
        if (!send_all(worker->socket, result->data, result->len)) break;
    }
    return NULL;
}

static void settle_in(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    // Clearing huge pages costs a parser more than they save it.
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // Otherwise libclang parses on a small stack of its own, and carries on after a crash in an unknown
    // state.
    g_setenv("LIBCLANG_NOTHREADS", "1", true);
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);
#ifdef M_ARENA_MAX
    // The thread is to use the heap that heap_prepare set up.
    mallopt(M_ARENA_MAX, 1);
#endif
}

// Under `ulimit -v` even untouched pages count, and the parser needs most of them for its heap.
static size_t stack_bytes(void) {
    struct rlimit space;
    return getrlimit(RLIMIT_AS, &space) == 0 ? MIN(space.rlim_cur / 8, (rlim_t)STACK_BYTES) : STACK_BYTES;
}

static _Noreturn void become_worker(Worker *worker, pid_t parent) {
    settle_in(parent);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes());
    if (pthread_create(&thread, &attributes, serve, worker) == 0)
        pthread_join(thread, NULL);
    else
        serve(worker);
    _exit(0);
}

// ---- In the parent

static bool start_worker(Worker *worker) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
    pid_t parent = getpid(), pid = fork();
    int cause = errno;
    close(ends[pid == 0 ? 0 : 1]);
    worker->socket = ends[pid == 0 ? 1 : 0];
    if (pid == 0) become_worker(worker, parent);
    if (pid < 0) close(ends[0]);
    worker->pid = MAX(pid, 0);
    errno = cause;
    return pid > 0;
}

// Returns its wait status.
static int stop_worker(Worker *worker) {
    int status = 0;
    if (!worker->pid) return status;
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR) continue;
    close(worker->socket);
    worker->pid = 0;
    return status;
}

static void finish_job(Pool *pool, Worker *worker, const GByteArray *result, const JobFailure *failure) {
    worker->is_busy = false;
    pool->finished++;
    pool->jobs->finish(worker->job, result, failure, pool->jobs->context);
}

static bool is_any_busy(const Pool *pool) {
    for (unsigned i = 0; i < pool->limits.workers; i++)
        if (pool->workers[i].is_busy) return true;
    return false;
}

// If no more processes can be had, those that run do all the work. A failed send shows when the answer is
// read.
static void give_job(Pool *pool, Worker *worker) {
    bool is_running = worker->pid || start_worker(worker);
    if (!is_running && is_any_busy(pool)) return;
    worker->job = pool->next_job++;
    worker->is_busy = true;
    worker->started = g_get_monotonic_time();
    if (is_running) {
        send_all(worker->socket, &worker->job, sizeof worker->job);
        return;
    }
    g_autofree char *failure = g_strdup_printf("no process could be started: %s", g_strerror(errno));
    finish_job(pool, worker, NULL, &(JobFailure){failure, false});
}

static char *describe_death(int status) {
    if (!WIFSIGNALED(status))
        return g_strdup_printf("the parser crashed (exit status %d)", WEXITSTATUS(status));
    int ending = WTERMSIG(status);
    if (ending == SIGXCPU) return g_strdup("the parser passed the limit on processor time (`ulimit -t`)");
    struct rlimit space;
    bool is_capped = getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY;
    const char *hint = ending == SIGKILL ? ", perhaps because the system ran out of memory"
                       : is_capped       ? ", perhaps at the limit on memory (`ulimit -v`)"
                                         : "";
    return g_strdup_printf("the parser crashed (%s)%s", g_strsignal(ending), hint);
}

static void take_answer(Pool *pool, Worker *worker) {
    g_autoptr(GByteArray) result = g_byte_array_new();
    guint length;
    if (receive_all(worker->socket, &length, sizeof length) &&
        receive_all(worker->socket, g_byte_array_set_size(result, length)->data, length)) {
        finish_job(pool, worker, result, NULL);
        return;
    }
    int status = stop_worker(worker), ending = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    g_autofree char *failure = describe_death(status);
    finish_job(pool, worker, NULL, &(JobFailure){failure, ending != SIGXCPU && ending != SIGKILL});
}

// A limit on address space would count the big stack, and stop a sanitizer from starting.
static size_t resident_mebibytes(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid);
    g_autofree char *text = NULL;
    const char *second = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second ? strtoull(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) >> 20 : 0;
}

static void enforce_limits(Pool *pool, Worker *worker) {
    gint64 elapsed = g_get_monotonic_time() - worker->started;
    g_autofree char *failure = NULL;
    if (elapsed > (gint64)pool->limits.seconds * G_USEC_PER_SEC)
        failure =
            g_strdup_printf("parsing took more than %u s; --time-limit allows more", pool->limits.seconds);
    else if (elapsed > WATCH_MILLISECONDS * 1000 && resident_mebibytes(worker->pid) > pool->limits.mebibytes)
        failure = g_strdup_printf("parsing took more than %u MiB; --memory-limit allows more",
                                  pool->limits.mebibytes);
    if (!failure) return;
    stop_worker(worker);
    finish_job(pool, worker, NULL, &(JobFailure){failure, false});
}

// Returns false if `stop` can be read.
static bool watch(Pool *pool, int stop) {
    unsigned count = pool->limits.workers;
    g_autofree struct pollfd *watched = g_new0(struct pollfd, count + 1);
    for (unsigned i = 0; i < count; i++)
        watched[i] = (struct pollfd){pool->workers[i].is_busy ? pool->workers[i].socket : -1, POLLIN, 0};
    watched[count] = (struct pollfd){stop, POLLIN, 0};
    const Jobs *jobs = pool->jobs;
    bool is_idle = is_any_busy(pool) && !(jobs->meanwhile && jobs->meanwhile(jobs->context));
    poll(watched, count + 1, is_idle ? WATCH_MILLISECONDS : 0);
    if (watched[count].revents) return false;
    for (unsigned i = 0; i < count; i++) {
        if (watched[i].revents)
            take_answer(pool, &pool->workers[i]);
        else if (pool->workers[i].is_busy)
            enforce_limits(pool, &pool->workers[i]);
    }
    return true;
}

bool workers_run(const Jobs *jobs, WorkerLimits limits, int stop) {
    limits.workers = (unsigned)CLAMP(jobs->count, 1, MAX(limits.workers, 1));
    g_autofree Worker *workers = g_new0(Worker, limits.workers);
    Pool pool = {.jobs = jobs, .limits = limits, .workers = workers};
    for (unsigned i = 0; i < limits.workers; i++) workers[i].jobs = jobs;
    bool goes_on = true;
    while (goes_on && pool.finished < jobs->count) {
        for (unsigned i = 0; i < limits.workers && pool.next_job < jobs->count; i++)
            if (!workers[i].is_busy) give_job(&pool, &workers[i]);
        goes_on = watch(&pool, stop);
        if (jobs->tick) jobs->tick(pool.finished, jobs->context);
    }
    for (unsigned i = 0; i < limits.workers; i++) stop_worker(&workers[i]);
    return goes_on;
}
