// The Language Server Protocol's lifecycle and notifications, and the loop that waits for them.
#include "server/server.h"

#include "server/session.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

typedef enum { PHASE_NEW, PHASE_SERVING, PHASE_SHUT_DOWN } Phase;

typedef struct {
    Session session;
    Phase phase;
    bool has_ended;
} Server;

// Whole texts are sent, since every analysis needs them whole.
static const char CAPABILITIES[] =
    "{\"serverInfo\": {\"name\": \"gpulint\", \"version\": \"" GPULINT_VERSION "\"}, \"capabilities\": {"
    "\"textDocumentSync\": {\"openClose\": true, \"change\": 1, \"save\": true},"
    "\"hoverProvider\": true, \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
    "\"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}}}";

// ---- Notifications

static void add_folders(Session *session, const cJSON *list) {
    for (const cJSON *folder = list ? list->child : NULL; folder; folder = folder->next)
        resources_add(session->workspace.folders, json_text_at(folder, "uri"));
}

static void on_folders(Session *session, const cJSON *params) {
    const cJSON *removed = json_at(params, "event.removed");
    for (const cJSON *folder = removed ? removed->child : NULL; folder; folder = folder->next)
        resources_remove(session->workspace.folders, json_text_at(folder, "uri"));
    add_folders(session, json_at(params, "event.added"));
    session_note_change(session);
}

static void set_text(Resource *document, const char *text, const cJSON *params) {
    g_free(document->text);
    document->text = g_strdup(text);
    document->version = (int)json_count_at(params, "textDocument.version");
}

// A file that is opened as it is saved, under the URI that its findings have, needs no new analysis.
static void on_open(Session *session, const cJSON *params) {
    Workspace *workspace = &session->workspace;
    const char *uri = json_text_at(params, "textDocument.uri"),
               *text = json_text_at(params, "textDocument.text");
    g_autofree char *path = path_of_uri(uri);
    if (!path || !text) return;
    g_autofree char *known_as = workspace_uri(workspace, path);
    Resource *document = resources_add(workspace->documents, uri);
    set_text(document, text, params);
    if (!workspace->folders->len || !g_str_equal(uri, known_as) || !document_is_saved(document))
        session_note_change(session);
}

static void on_change(Session *session, const cJSON *params) {
    Resource *document =
        resources_find(session->workspace.documents, json_text_at(params, "textDocument.uri"));
    const cJSON *changes = json_at(params, "contentChanges");
    for (const cJSON *change = document && changes ? changes->child : NULL; change; change = change->next) {
        const char *text = json_text_at(change, "text");
        if (!text || cJSON_IsObject(json_at(change, "range"))) continue;
        set_text(document, text, params);
        session_note_change(session);
    }
}

static void on_close(Session *session, const cJSON *params) {
    const char *uri = json_text_at(params, "textDocument.uri");
    const Resource *document = resources_find(session->workspace.documents, uri);
    if (document && (!session->workspace.folders->len || !document_is_saved(document)))
        session_note_change(session);
    resources_remove(session->workspace.documents, uri);
}

static void on_other_change(Session *session, G_GNUC_UNUSED const cJSON *params) {
    session_note_change(session);
}

static void on_cancel(Session *session, const cJSON *params) {
    session_cancel(session, json_at(params, "id"));
}

static void take_notification(Server *server, const char *method, const cJSON *params) {
    static const struct {
        const char *method;
        void (*handle)(Session *session, const cJSON *params);
    } handlers[] = {
        {"initialized", on_other_change},
        {"textDocument/didOpen", on_open},
        {"textDocument/didChange", on_change},
        {"textDocument/didSave", on_other_change},
        {"textDocument/didClose", on_close},
        {"workspace/didChangeWatchedFiles", on_other_change},
        {"workspace/didChangeWorkspaceFolders", on_folders},
        {"$/cancelRequest", on_cancel},
    };
    server->has_ended |= g_str_equal(method, "exit");
    for (size_t i = 0; server->phase == PHASE_SERVING && i < G_N_ELEMENTS(handlers); i++)
        if (g_str_equal(method, handlers[i].method)) handlers[i].handle(&server->session, params);
}

// ---- Requests

static void initialize(Server *server, const cJSON *request) {
    Session *session = &server->session;
    add_folders(session, json_at(request, "params.workspaceFolders"));
    if (!session->workspace.folders->len)
        resources_add(session->workspace.folders, json_text_at(request, "params.rootUri"));
    server->phase = PHASE_SERVING;
    channel_answer(&session->editor, json_at(request, "id"), cJSON_Parse(CAPABILITIES));
}

static void shut_down(Server *server, const cJSON *request) {
    session_stop(&server->session);
    server->phase = PHASE_SHUT_DOWN;
    channel_answer(&server->session.editor, json_at(request, "id"), NULL);
}

static void take_request(Server *server, const char *method, const cJSON *request) {
    const Channel *editor = &server->session.editor;
    const cJSON *id = json_at(request, "id");
    bool is_first = g_str_equal(method, "initialize");
    if (server->phase == PHASE_NEW && is_first)
        initialize(server, request);
    else if (server->phase == PHASE_NEW)
        channel_refuse(editor, id, RPC_NOT_INITIALIZED, "`initialize` must come first");
    else if (server->phase == PHASE_SHUT_DOWN || is_first)
        channel_refuse(editor, id, RPC_INVALID_REQUEST, "it is too late for this request");
    else if (g_str_equal(method, "shutdown"))
        shut_down(server, request);
    else if (analyst_answers(method))
        session_ask(&server->session, cJSON_Duplicate(request, true));
    else
        channel_refuse(editor, id, RPC_NO_SUCH_METHOD, "gpulint has no such method");
}

static void take_message(Server *server, const cJSON *message) {
    const char *method = json_text_at(message, "method");
    const cJSON *id = json_at(message, "id");
    if (!message)
        channel_refuse(&server->session.editor, NULL, RPC_PARSE_ERROR,
                       "the message is not JSON with a length");
    else if (method && id)
        take_request(server, method, message);
    else if (method)
        take_notification(server, method, json_at(message, "params"));
    else if (!json_at(message, "result") && !json_at(message, "error"))
        channel_refuse(&server->session.editor, id, RPC_INVALID_REQUEST, "the message has no method");
}

// ---- The loop

static void hear_editor(Server *server) {
    Channel *editor = &server->session.editor;
    bool is_open = channel_fill(editor);
    for (cJSON *message; !server->has_ended && channel_take(editor, &message); cJSON_Delete(message))
        take_message(server, message);
    server->has_ended |= !is_open;
}

// The editor is heard first, since what it says may make the analyst's news obsolete.
static void wait_and_hear(Server *server) {
    Session *session = &server->session;
    int milliseconds = session_tick(session);
    struct pollfd sources[] = {{session->editor.in, POLLIN, 0},
                               {session->analyst.pid ? session->analyst.channel.in : -1, POLLIN, 0}};
    if (poll(sources, G_N_ELEMENTS(sources), milliseconds) <= 0) return;
    if (sources[0].revents)
        hear_editor(server);
    else
        session_hear_analyst(session);
}

ServerEnd server_run(Backend backend) {
    signal(SIGPIPE, SIG_IGN);
    Server server = {.session = session_new(backend, channel_open(STDIN_FILENO, STDOUT_FILENO))};
    while (!server.has_ended) wait_and_hear(&server);
    session_clear(&server.session);
    if (server.phase == PHASE_NEW) return SERVER_NO_CLIENT;
    return server.phase == PHASE_SHUT_DOWN ? SERVER_SHUT_DOWN : SERVER_ABANDONED;
}
