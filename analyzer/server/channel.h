// JSON-RPC messages with the headers of the Language Server Protocol, over file descriptors.
#ifndef GPULINT_SERVER_CHANNEL_H
#define GPULINT_SERVER_CHANNEL_H

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_SUCH_METHOD = -32601,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
} RpcError;

typedef struct {
    int in, out;
    GString *unread;
} Channel;

Channel channel_open(int in, int out);
// Leaves the descriptors open.
void channel_clear(Channel *channel);

// Waits for more bytes. Returns false at the end of the input.
bool channel_fill(Channel *channel);
// Returns false if no whole message has come. `message` is NULL for a malformed one, which is passed over.
bool channel_take(Channel *channel, cJSON **message);

// These take what they send. A failure to write shows as the end of the input.
void channel_send(const Channel *channel, cJSON *message);
void channel_notify(const Channel *channel, const char *method, cJSON *params);
// A null result is sent as JSON's.
void channel_answer(const Channel *channel, const cJSON *id, cJSON *result);
void channel_refuse(const Channel *channel, const cJSON *id, RpcError code, const char *why);

// The member at a path such as "textDocument.uri", or NULL. The object may be NULL.
const cJSON *json_at(const cJSON *object, const char *path);
const char *json_text_at(const cJSON *object, const char *path);
// 0 unless it is a number in the protocol's range.
unsigned json_count_at(const cJSON *object, const char *path);

#endif
