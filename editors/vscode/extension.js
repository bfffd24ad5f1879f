const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// By name and not by language, since VS Code knows TableGen only through another extension.
const pattern = "**/{*.td,*.cpp,*.cc,*.cxx,*.h,*.hpp,*.def,*.inc,*.cmake,CMakeLists.txt,LLVMBuild.txt}";

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("backendlint").get("path");
  client = new LanguageClient("backendlint", { command, args: ["lsp"] }, { documentSelector: [{ scheme: "file", pattern }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
