// A reader looks for the next length wherever it is, so stray bytes or a broken header cost one message at
// most.
#include "server/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define LENGTH_HEADER "Content-Length:"
#define HEADERS_END "\r\n\r\n"

enum { READ_BYTES = 65536, MOST_HEADER_BYTES = 1024, MOST_MESSAGE_BYTES = 512 << 20 };

Channel channel_open(int in, int out) { return (Channel){in, out, g_string_new(NULL)}; }

void channel_clear(Channel *channel) {
    if (channel->unread) g_string_free(g_steal_pointer(&channel->unread), true);
}

// An editor may hand over descriptors that do not block. Returns whether to try again.
static bool wait_to_retry(int descriptor, short event) {
    if (errno == EAGAIN)
        poll(&(struct pollfd){descriptor, event, 0}, 1, -1);
    else if (errno != EINTR)
        return false;
    return true;
}

// ---- Reading

bool channel_fill(Channel *channel) {
    char bytes[READ_BYTES];
    ssize_t count = read(channel->in, bytes, sizeof bytes);
    if (count < 0) return wait_to_retry(channel->in, POLLIN);
    g_string_append_len(channel->unread, bytes, count);
    return count > 0;
}

// Drops what comes before the next length, less what may be the start of one. Returns whether there is one.
static bool find_length(GString *unread) {
    size_t at = 0, size = strlen(LENGTH_HEADER);
    while (at + size <= unread->len && g_ascii_strncasecmp(unread->str + at, LENGTH_HEADER, size) != 0) at++;
    g_string_erase(unread, 0, (gssize)at);
    return unread->len >= size;
}

static bool read_length(const char *header, guint64 *length) {
    const char *value = header + strlen(LENGTH_HEADER);
    g_autofree char *digits = g_strndup(value, strcspn(value, "\r"));
    return g_ascii_string_to_unsigned(g_strstrip(digits), 10, 0, MOST_MESSAGE_BYTES, length, NULL);
}

bool channel_take(Channel *channel, cJSON **message) {
    GString *unread = channel->unread;
    *message = NULL;
    if (!find_length(unread)) return false;
    const char *end =
        memmem(unread->str, MIN(unread->len, MOST_HEADER_BYTES), HEADERS_END, strlen(HEADERS_END));
    if (!end && unread->len < MOST_HEADER_BYTES) return false;
    guint64 length;
    if (!end || !read_length(unread->str, &length)) {
        g_string_erase(unread, 0, (gssize)strlen(LENGTH_HEADER));
        return true;
    }
    size_t start = (size_t)(end - unread->str) + strlen(HEADERS_END);
    if (unread->len < start + length) return false;
    *message = cJSON_ParseWithLength(unread->str + start, length);
    g_string_erase(unread, 0, (gssize)(start + length));
    return true;
}

// ---- Writing

void channel_send(const Channel *channel, cJSON *message) {
    if (!cJSON_HasObjectItem(message, "jsonrpc")) cJSON_AddStringToObject(message, "jsonrpc", "2.0");
    char *body = cJSON_PrintUnformatted(message);
    if (!body) g_error("out of memory while writing JSON");
    g_autofree char *text = g_strdup_printf(LENGTH_HEADER " %zu" HEADERS_END "%s", strlen(body), body);
    cJSON_free(body);
    cJSON_Delete(message);
    for (size_t done = 0, length = strlen(text); done < length;) {
        ssize_t count = write(channel->out, text + done, length - done);
        if (count < 0 && !wait_to_retry(channel->out, POLLOUT)) return;
        done += (size_t)MAX(count, 0);
    }
}

void channel_notify(const Channel *channel, const char *method, cJSON *params) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "method", method);
    cJSON_AddItemToObject(message, "params", params);
    channel_send(channel, message);
}

static void respond(const Channel *channel, const cJSON *id, const char *key, cJSON *value) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObject(message, "id", id ? cJSON_Duplicate(id, true) : cJSON_CreateNull());
    cJSON_AddItemToObject(message, key, value ? value : cJSON_CreateNull());
    channel_send(channel, message);
}

void channel_answer(const Channel *channel, const cJSON *id, cJSON *result) {
    respond(channel, id, "result", result);
}

void channel_refuse(const Channel *channel, const cJSON *id, RpcError code, const char *why) {
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    cJSON_AddStringToObject(error, "message", why);
    respond(channel, id, "error", error);
}

// ---- Members

const cJSON *json_at(const cJSON *object, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        object = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, *key) : NULL;
    return object;
}

const char *json_text_at(const cJSON *object, const char *path) {
    return cJSON_GetStringValue(json_at(object, path));
}

unsigned json_count_at(const cJSON *object, const char *path) {
    double number = cJSON_GetNumberValue(json_at(object, path));
    return number >= 0 && number <= G_MAXINT32 ? (unsigned)number : 0;
}
