// Published findings stay until a later analysis has finished, whatever becomes of those in between.
#include "server/session.h"

#include <errno.h>

enum { PAUSE_MICROSECONDS = 100000, WATCH_MICROSECONDS = 1000000, RETRY_MICROSECONDS = 2000000 };
// Watching a large project takes at most this share of the time.
enum { WATCH_SHARE = 50 };
enum { MESSAGE_TYPE_ERROR = 1 };

Session session_new(Backend backend, Channel editor) {
    return (Session){.backend = backend,
                     .editor = editor,
                     .workspace = workspace_new(),
                     .watcher = watcher_new(),
                     .published = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cJSON_free)};
}

void session_clear(Session *session) {
    analyst_stop(&session->analyst);
    g_queue_clear_full(&session->requests, (GDestroyNotify)cJSON_Delete);
    g_hash_table_unref(session->published);
    watcher_free(session->watcher);
    workspace_clear(&session->workspace);
    channel_clear(&session->editor);
    g_free(session->complaint);
}

// ---- Requests

static void pass_on_request(Session *session) {
    if (session->is_asking || !session->analyst.has_reported || !session->requests.length) return;
    channel_send(&session->analyst.channel, cJSON_Duplicate(g_queue_peek_head(&session->requests), true));
    session->is_asking = true;
}

// With no code, each gets an empty result.
static void end_requests(Session *session, RpcError code, const char *why) {
    for (cJSON *request; (request = g_queue_pop_head(&session->requests)); cJSON_Delete(request)) {
        if (code)
            channel_refuse(&session->editor, json_at(request, "id"), code, why);
        else
            channel_answer(&session->editor, json_at(request, "id"), NULL);
    }
    session->is_asking = false;
}

void session_ask(Session *session, cJSON *request) {
    g_queue_push_tail(&session->requests, request);
    if (session->analyst.pid || session->analyse_at)
        pass_on_request(session);
    else
        end_requests(session, 0, NULL);
}

void session_cancel(Session *session, const cJSON *id) {
    for (GList *link = g_queue_peek_nth_link(&session->requests, session->is_asking); link;
         link = link->next) {
        if (!cJSON_Compare(json_at(link->data, "id"), id, true)) continue;
        channel_refuse(&session->editor, id, RPC_CANCELLED, "the request was cancelled");
        cJSON_Delete(link->data);
        g_queue_delete_link(&session->requests, link);
        return;
    }
}

// ---- Publishing

static void publish(Session *session, const char *uri, const cJSON *diagnostics) {
    cJSON *params = cJSON_CreateObject();
    const Resource *document = resources_find(session->workspace.documents, uri);
    cJSON_AddStringToObject(params, "uri", uri);
    if (document) cJSON_AddNumberToObject(params, "version", document->version);
    cJSON_AddItemToObject(params, "diagnostics",
                          diagnostics ? cJSON_Duplicate(diagnostics, true) : cJSON_CreateArray());
    channel_notify(&session->editor, "textDocument/publishDiagnostics", params);
}

// An open document always gets its list, since the editor has moved its marks with the edits.
static void publish_changes(Session *session, const cJSON *by_uri) {
    g_autoptr(GHashTable) old = session->published;
    const GPtrArray *documents = session->workspace.documents;
    session->published = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cJSON_free);
    for (guint i = 0; i < documents->len; i++)
        g_hash_table_insert(old, g_strdup(((const Resource *)documents->pdata[i])->uri), NULL);
    for (const cJSON *list = by_uri->child; list; list = list->next) {
        char *text = cJSON_PrintUnformatted(list);
        if (g_strcmp0(text, g_hash_table_lookup(old, list->string)) != 0)
            publish(session, list->string, list);
        g_hash_table_remove(old, list->string);
        g_hash_table_insert(session->published, g_strdup(list->string), text);
    }
    g_autoptr(GList) emptied = g_hash_table_get_keys(old);
    for (const GList *uri = emptied; uri; uri = uri->next) publish(session, uri->data, NULL);
}

static void complain(Session *session, const char *complaint) {
    if (g_strcmp0(complaint, session->complaint) == 0) return;
    g_free(session->complaint);
    session->complaint = g_strdup(complaint);
    g_autofree char *message = g_strconcat("gpulint: ", complaint, NULL);
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "type", MESSAGE_TYPE_ERROR);
    cJSON_AddStringToObject(params, "message", message);
    channel_notify(&session->editor, "window/showMessage", params);
}

// ---- Analysing

void session_note_change(Session *session) {
    analyst_stop(&session->analyst);
    end_requests(session, RPC_CONTENT_MODIFIED, "the files have changed");
    // While edits come in a burst, each would only end the work that the last one began.
    gint64 now = g_get_monotonic_time();
    session->analyse_at = now + (now - session->changed_at < PAUSE_MICROSECONDS ? PAUSE_MICROSECONDS : 0);
    session->changed_at = now;
}

void session_stop(Session *session) {
    session_note_change(session);
    session->analyse_at = 0;
    session->watch_at = G_MAXINT64;
}

static void give_up(Session *session, const char *complaint) {
    complain(session, complaint);
    analyst_stop(&session->analyst);
    end_requests(session, 0, NULL);
}

// It is not known which file holds a mistake, but they show before any parsing, so trying again is cheap.
static void retry_later(Session *session, const char *complaint) {
    give_up(session, complaint);
    session->analyse_at = g_get_monotonic_time() + RETRY_MICROSECONDS;
}

static void start_analysis(Session *session) {
    session->analyse_at = 0;
    watcher_has_news(session->watcher); // this analysis will see it
    if (!analyst_start(&session->analyst, session->backend, &session->workspace,
                       workspace_inputs(&session->workspace)))
        retry_later(session, g_strerror(errno));
}

static void take_report(Session *session, const cJSON *message) {
    Analyst *analyst = &session->analyst;
    const cJSON *diagnostics = json_at(message, "diagnostics");
    const char *mistake = json_text_at(message, "mistake");
    if (!diagnostics) {
        retry_later(session, mistake ? mistake : "the results of the analysis could not be read");
        return;
    }
    analyst->has_reported = true;
    g_clear_pointer(&session->complaint, g_free);
    publish_changes(session, diagnostics);
    watcher_follow(session->watcher, json_at(message, "paths"), analyst->inputs, analyst->began);
}

// Takes the response.
static void take_response(Session *session, cJSON *response) {
    g_autoptr(cJSON) request = g_queue_pop_head(&session->requests);
    session->is_asking = false;
    if (response)
        channel_send(&session->editor, response);
    else
        channel_refuse(&session->editor, json_at(request, "id"), RPC_INTERNAL_ERROR,
                       "the answer could not be read");
}

void session_hear_analyst(Session *session) {
    Analyst *analyst = &session->analyst;
    if (!channel_fill(&analyst->channel)) {
        give_up(session,
                "the analysis ended unexpectedly, so findings may be out of date until the next change");
        return;
    }
    for (cJSON *message; analyst->pid && channel_take(&analyst->channel, &message); cJSON_Delete(message)) {
        if (analyst->has_reported)
            take_response(session, g_steal_pointer(&message));
        else
            take_report(session, message);
        pass_on_request(session);
    }
}

// Requests that wait are still good: their document has not changed, or the editor would have said so.
static void watch(Session *session) {
    gint64 began = g_get_monotonic_time();
    if (!session->analyse_at && watcher_has_news(session->watcher)) {
        analyst_stop(&session->analyst);
        session->is_asking = false;
        session->analyse_at = g_get_monotonic_time() + PAUSE_MICROSECONDS;
    }
    session->watch_at = began + MAX(WATCH_MICROSECONDS, (g_get_monotonic_time() - began) * WATCH_SHARE);
}

int session_tick(Session *session) {
    if (g_get_monotonic_time() >= session->watch_at) watch(session);
    if (session->analyse_at && g_get_monotonic_time() >= session->analyse_at) start_analysis(session);
    gint64 next = session->analyse_at ? MIN(session->analyse_at, session->watch_at) : session->watch_at;
    gint64 milliseconds = ((next - g_get_monotonic_time()) / 1000) + 1;
    return (int)CLAMP(milliseconds, 0, G_MAXINT);
}
