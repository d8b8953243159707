// Starts `gpulint server`, and starts it again when its settings change.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["c", "cpp", "cuda-cpp"];

let client;

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function restart() {
  await stop();
  const settings = vscode.workspace.getConfiguration("gpulint");
  const server = { command: settings.get("path"), args: ["server", ...settings.get("arguments")] };
  const documentSelector = LANGUAGES.map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("gpulint", "gpulint", server, { documentSelector });
  // The client itself tells the user if the program cannot be started.
  await client.start().catch(() => {});
}

exports.activate = (context) => {
  let latest = restart();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("gpulint")) latest = latest.then(restart, restart);
    }),
  );
  return latest;
};

exports.deactivate = stop;
