// Zeroes cost nothing, since untouched pages read as such. Other contents are stored until the allowance is
// spent. After that a large write clears its range, unless it fills a whole buffer with one byte.
#include "simulator/contents.h"

#include "simulator/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { DEFAULT_ALLOWANCE_MIB = 256, ALWAYS_STORED = 4096, WORTH_DROPPING = 256 << 10 };

static size_t stored_in_all;

static size_t allowance(void) {
    const char *text = getenv("GPULINT_SIMULATED_CONTENTS_MIB");
    size_t mebibytes = text && *text ? strtoull(text, NULL, 10) : DEFAULT_ALLOWANCE_MIB;
    return mebibytes > SIZE_MAX >> 20 ? SIZE_MAX : mebibytes << 20;
}

void contents_forget(Contents *contents) {
    stored_in_all -= contents->stored;
    contents->stored = 0;
    contents->background = 0;
}

// Which bytes were written before is not known, so each write may add to them.
static bool make_room(Contents *target, size_t bytes) {
    if (!target) return true;
    size_t unwritten = target->bytes - target->stored, more = bytes < unwritten ? bytes : unwritten;
    if (more > ALWAYS_STORED && stored_in_all + more > allowance()) return false;
    target->stored += more;
    stored_in_all += more;
    return true;
}

// Whole pages are dropped and not written.
static void clear(char *start, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), head = -(uintptr_t)start % page;
    size_t middle = bytes > head ? (bytes - head) / page * page : 0;
    if (middle < WORTH_DROPPING || !pages_contain(start) ||
        madvise(start + head, middle, MADV_DONTNEED) != 0) {
        memset(start, 0, bytes);
        return;
    }
    memset(start, 0, head);
    memset(start + head + middle, 0, bytes - head - middle);
}

static void erase(char *to, Contents *target, size_t bytes) {
    if (!target || target->stored) clear(to, bytes);
    if (target && bytes == target->bytes) contents_forget(target);
}

static bool leave_out(char *to, Contents *target, size_t bytes) {
    erase(to, target, bytes);
    return false;
}

static unsigned char background_of(const Contents *contents) { return contents ? contents->background : 0; }

static void flip(char *start, size_t bytes, unsigned char bits) {
    for (size_t i = 0; bits && i < bytes; i++) ((unsigned char *)start)[i] ^= bits;
}

static bool fill_with_byte(char *to, Contents *target, unsigned char value, size_t bytes) {
    bool is_whole = target && bytes == target->bytes;
    if (is_whole) erase(to, target, bytes);
    if (value == background_of(target))
        erase(to, target, bytes);
    else if (make_room(target, bytes))
        memset(to, value ^ background_of(target), bytes);
    else if (is_whole)
        target->background = value;
    else
        return leave_out(to, target, bytes);
    return true;
}

bool contents_fill(char *to, Contents *target, const unsigned char *element, size_t element_bytes,
                   size_t count) {
    size_t bytes = count * element_bytes;
    if (memcmp(element, element + 1, element_bytes - 1) == 0)
        return fill_with_byte(to, target, *element, bytes);
    if (!make_room(target, bytes)) return leave_out(to, target, bytes);
    for (size_t i = 0; i < count; i++) memcpy(to + i * element_bytes, element, element_bytes);
    flip(to, bytes, background_of(target));
    return true;
}

bool contents_copy(char *to, Contents *target, const char *from, const Contents *source, size_t bytes) {
    if (source && !source->stored && bytes >= WORTH_DROPPING)
        return fill_with_byte(to, target, source->background, bytes);
    if (!make_room(target, bytes)) return leave_out(to, target, bytes);
    memmove(to, from, bytes);
    flip(to, bytes, background_of(source) ^ background_of(target));
    return true;
}
