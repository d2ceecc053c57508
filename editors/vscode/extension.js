// Starts `chalkproof server` and connects it to the editor. The server does all the rest.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SETTING = "chalkproof.path";
const LANGUAGES = ["markdown", "latex", "tex", "quarto", "rmd", "mdx"];
const DOCUMENTS = [
  ...["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
  // For hovers and fixes. A cell's text goes to the server only with its notebook.
  { notebook: "jupyter-notebook", language: "markdown" },
];

let client;
let lastTurn = Promise.resolve();

function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

// Never relative to the open folder, where Windows would look first if it were given a bare name.
function findProgram(command) {
  const name = command.replace(/^~(?=[\\/])/, () => os.homedir());
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const places = name === path.basename(name) ? folders.map((x) => path.join(x, name)) : [name];
  const endings = process.platform === "win32" ? [".exe", ""] : [""];
  return places
    .filter((place) => path.isAbsolute(place))
    .flatMap((place) => endings.map((ending) => place + ending))
    .find(isProgram);
}

async function reportMissing(command) {
  const message =
    `Chalkproof cannot find the command "${command}". Install Chalkproof, then put the command ` +
    `on PATH or give its full path in the setting ${SETTING}.`;
  if (await vscode.window.showErrorMessage(message, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}

async function start() {
  const name = vscode.workspace.getConfiguration().get(SETTING) || "chalkproof";
  const command = findProgram(name);
  if (!command) {
    void reportMissing(name);
    return;
  }
  const server = { command, args: ["server"] };
  client = new LanguageClient("chalkproof", "Chalkproof", server, { documentSelector: DOCUMENTS });
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  await running?.dispose();
}

// One at a time, as a client cannot be stopped while it starts. It reports its own failures.
function inTurn(step) {
  lastTurn = lastTurn.then(step).catch(console.error);
  return lastTurn;
}

function restart() {
  void inTurn(stop);
  return inTurn(start);
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("chalkproof.restart", restart),
    vscode.workspace.onDidChangeConfiguration((x) => x.affectsConfiguration(SETTING) && restart()),
  );
  void inTurn(start);
};

exports.deactivate = () => inTurn(stop);
