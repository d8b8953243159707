// Nothing that an analysis allocates outlives its process, so the server does not grow, and a crash costs one
// analysis.
#include "server/analyst.h"

#include "server/view.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef cJSON *Answerer(const View *view, const cJSON *params);

static Answerer *answerer_for(const char *method) {
    if (g_strcmp0(method, "textDocument/hover") == 0) return view_hover;
    return g_strcmp0(method, "textDocument/codeAction") == 0 ? view_code_actions : NULL;
}

bool analyst_answers(const char *method) { return answerer_for(method) != NULL; }

// ---- In the child

// SIGTERM must end it, however the editor started the server, and nothing may reach the editor's pipes.
static void settle_in(pid_t parent) {
    sigset_t none;
    sigemptyset(&none);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int nothing = open("/dev/null", O_RDWR);
    if (getppid() != parent || nothing < 0) _exit(1);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
}

static cJSON *first_message(const View *view) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObject(message, "diagnostics", view_diagnostics(view));
    const GPtrArray *paths = view->results.paths;
    cJSON *list = cJSON_AddArrayToObject(message, "paths");
    for (guint i = 0; i < paths->len; i++) cJSON_AddItemToArray(list, cJSON_CreateString(paths->pdata[i]));
    return message;
}

static void answer_requests(const View *view, Channel *channel) {
    while (channel_fill(channel)) {
        for (cJSON *request; channel_take(channel, &request); cJSON_Delete(request)) {
            Answerer *answer = answerer_for(json_text_at(request, "method"));
            channel_answer(channel, json_at(request, "id"),
                           answer ? answer(view, json_at(request, "params")) : NULL);
        }
    }
}

static _Noreturn void become_analyst(Analyst *analyst, Backend backend, const Workspace *workspace) {
    // Relative paths among the server's options start at the workspace.
    if (workspace->folders->len && chdir(analyst->inputs[0]) != 0 && errno != ENOENT)
        perror(analyst->inputs[0]);
    const EmbeddedFile *unsaved = workspace_unsaved(workspace);
    View view = {
        .workspace = workspace, .sources = sources_with(unsaved), .fixes = g_hash_table_new(NULL, NULL)};
    GError *error = NULL;
    if (backend.analyse(analyst->inputs, unsaved, backend.context, &view.results, &error)) {
        channel_send(&analyst->channel, first_message(&view));
        answer_requests(&view, &analyst->channel);
    } else {
        cJSON *message = cJSON_CreateObject();
        cJSON_AddStringToObject(message, "mistake", report_printable(error->message));
        channel_send(&analyst->channel, message);
    }
    _exit(0);
}

// ---- In the server

bool analyst_start(Analyst *analyst, Backend backend, const Workspace *workspace, char **inputs) {
    int ends[2];
    *analyst = (Analyst){.inputs = inputs, .began = g_get_real_time()};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
    pid_t parent = getpid(), pid = fork();
    int cause = errno, own = ends[pid == 0];
    close(ends[pid != 0]);
    if (pid < 0) {
        close(own);
        errno = cause;
        return false;
    }
    analyst->pid = pid;
    analyst->channel = channel_open(own, own);
    if (pid > 0) return true;
    settle_in(parent);
    become_analyst(analyst, backend, workspace);
}

// SIGTERM lets it stop its workers and remove its temporary files.
void analyst_stop(Analyst *analyst) {
    if (analyst->pid) {
        kill(analyst->pid, SIGTERM);
        close(analyst->channel.in);
        while (waitpid(analyst->pid, NULL, 0) < 0 && errno == EINTR) continue;
    }
    channel_clear(&analyst->channel);
    g_strfreev(analyst->inputs);
    *analyst = (Analyst){0};
}
