// A list of the streams and events in each capture. It is empty, and costs no lock, while none is going on.
#include "cupti/captures.h"

#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Member {
    uint64_t key;   // of a stream or an event
    uint64_t first; // the stream that began its capture
    struct Member *next;
} Member;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Member *_Atomic members;

uint64_t captures_stream_key(uint64_t handle, const char *call) {
    static _Thread_local char own_stream;
    bool is_per_thread = handle == (uintptr_t)CU_STREAM_PER_THREAD || (!handle && strstr(call, "_ptsz"));
    return is_per_thread ? (uintptr_t)&own_stream : handle;
}

// 0 for a key that is in no capture.
static uint64_t first_of(uint64_t key) {
    for (const Member *member = members; member; member = member->next)
        if (member->key == key) return member->first;
    return 0;
}

static void add(uint64_t key, uint64_t first) {
    Member *member = first && !first_of(key) ? malloc(sizeof *member) : NULL;
    if (!member) return;
    *member = (Member){key, first, members};
    members = member;
}

// Removes a member, and with a first stream its whole capture.
static void drop(uint64_t key) {
    Member *kept = members;
    for (Member **link = &kept; *link;) {
        Member *member = *link;
        if (member->key != key && member->first != key) {
            link = &member->next;
            continue;
        }
        *link = member->next;
        free(member);
    }
    members = kept;
}

void captures_begin(uint64_t stream) {
    pthread_mutex_lock(&lock);
    add(stream, stream);
    pthread_mutex_unlock(&lock);
}

void captures_end(uint64_t stream) {
    pthread_mutex_lock(&lock);
    drop(stream);
    pthread_mutex_unlock(&lock);
}

void captures_record_event(uint64_t event, uint64_t stream) {
    if (!members) return;
    pthread_mutex_lock(&lock);
    drop(event);
    add(event, first_of(stream));
    pthread_mutex_unlock(&lock);
}

void captures_wait_for_event(uint64_t stream, uint64_t event) {
    if (!members) return;
    pthread_mutex_lock(&lock);
    add(stream, first_of(event));
    pthread_mutex_unlock(&lock);
}

bool captures_include(uint64_t stream) {
    if (!members) return false;
    pthread_mutex_lock(&lock);
    bool is_member = first_of(stream) != 0;
    pthread_mutex_unlock(&lock);
    return is_member;
}
