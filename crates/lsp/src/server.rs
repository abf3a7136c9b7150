//! The protocol: takes each message to the code that answers it.

use std::collections::HashMap;
use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::thread;

use lsp_types::error_codes::{REQUEST_FAILED, SERVER_NOT_INITIALIZED};
use lsp_types::notification::{self as notes, Notification};
use lsp_types::request::{self as requests, Request};
use lsp_types::{
    CompletionResponse, GotoDefinitionResponse, SemanticTokens, TextDocumentPositionParams, Uri,
};
use serde_json::{Value, json};
use zrf_package::Store;

use crate::client::Client;
use crate::diagnostics::{Checker, Job};
use crate::navigation::Copies;
use crate::project::Project;
use crate::sources::At;
use crate::workspace::{Buffer, Workspace};
use crate::{completion, formatting, highlight, hover, navigation, outline, parsed, transport, uri};

/// As much as a main thread has, for which the limits on nesting were chosen.
const STACK_BYTES: usize = 8 << 20;

/// The errors of JSON-RPC.
const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;

/// Serves one editor on standard input and output, until it says to exit.
pub fn serve(store: Store) -> Result<(), Box<dyn Error>> {
    let (store, mut input) = (Arc::new(store), io::stdin().lock());
    let (mut server, mut is_shut_down) = (None::<Server>, false);
    while let Some(message) = transport::receive(&mut input)? {
        let message = match message {
            Ok(message) => message,
            Err(error) => {
                respond(&Value::Null, Err((PARSE_ERROR, error.to_string())))?;
                continue;
            }
        };
        let (id, params) = (&message["id"], message["params"].clone());
        let Some(method) = message["method"].as_str() else {
            if message.get("result").or(message.get("error")).is_none() {
                respond(
                    id,
                    Err((INVALID_REQUEST, "this is no request, notification or response".to_owned())),
                )?;
            }
            continue;
        };
        match &mut server {
            _ if method == notes::Exit::METHOD => break,
            // A notification cannot be answered, even to say that it is malformed.
            Some(server) if id.is_null() => drop(server.notice(method, params)),
            None if id.is_null() => {}
            None if method == requests::Initialize::METHOD => {
                server = Some(Server::start(store.clone(), Client::new(&params))?);
                respond(id, Ok(introduction()))?;
            }
            None => respond(id, Err((SERVER_NOT_INITIALIZED, "`initialize` must come first".to_owned())))?,
            Some(_) if is_shut_down => {
                respond(id, Err((INVALID_REQUEST, "the server has been shut down".to_owned())))?
            }
            Some(server) => {
                is_shut_down = method == requests::Shutdown::METHOD;
                respond(id, server.answer(method, params))?;
            }
        }
    }
    if is_shut_down { Ok(()) } else { Err("the editor left without a shutdown request".into()) }
}

fn respond(id: &Value, answer: Result<Value, Refusal>) -> io::Result<()> {
    transport::send(match answer {
        Ok(result) => json!({"id": id, "result": result}),
        Err((code, message)) => json!({"id": id, "error": {"code": code, "message": message}}),
    })
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "zrf", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["(", "\""] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "semanticTokensProvider": { "legend": highlight::legend(), "full": true },
        },
    })
}

type Refusal = (i64, String);

struct Server {
    client: Client,
    workspace: Workspace,
    /// By main file, since the last change.
    projects: HashMap<PathBuf, Rc<Project>>,
    copies: Copies,
    jobs: mpsc::Sender<Job>,
}

/// Gives a request's parameters their type, and takes it from the answer.
fn typed<R: Request>(params: Value, answer: impl FnOnce(R::Params) -> R::Result) -> Result<Value, Refusal> {
    Ok(json!(answer(parameters::<R>(params)?)))
}

fn parameters<R: Request>(params: Value) -> Result<R::Params, Refusal> {
    serde_json::from_value(params).map_err(|error| (INVALID_PARAMS, error.to_string()))
}

impl Server {
    fn start(store: Arc<Store>, client: Client) -> io::Result<Server> {
        let ((jobs, queue), editor) = (mpsc::channel(), client.clone());
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            Checker::run(&queue, |found| {
                // If the editor has gone, the main thread will find that out.
                _ = transport::send(
                    json!({"method": notes::PublishDiagnostics::METHOD, "params": editor.diagnostics(found)}),
                );
            });
        })?;
        let workspace = Workspace { store, buffers: HashMap::new() };
        Ok(Server { client, workspace, projects: HashMap::new(), copies: Copies::default(), jobs })
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let document = serde_json::from_value(params["textDocument"]["uri"].clone()).ok();
        // Formatting needs no project.
        if method != requests::Formatting::METHOD
            && document
                .and_then(|uri| self.project(&uri))
                .is_some_and(|(project, _)| project.sources.is_too_large())
        {
            return Err((REQUEST_FAILED, parsed::too_large()));
        }
        match method {
            requests::Shutdown::METHOD => Ok(Value::Null),
            requests::HoverRequest::METHOD => typed::<requests::HoverRequest>(params, |params| {
                let (project, at) = self.word(&params.text_document_position_params)?;
                Some(self.client.hover(hover::hover(&project, at)?))
            }),
            requests::Completion::METHOD => typed::<requests::Completion>(params, |params| {
                let TextDocumentPositionParams { text_document, position } = params.text_document_position;
                let (project, file) = self.project(&text_document.uri)?;
                let offset = project.sources.files[file].offset(position);
                let items = completion::complete(&project, file, offset).into_iter();
                Some(CompletionResponse::Array(items.map(|item| self.client.completion(item)).collect()))
            }),
            requests::GotoDefinition::METHOD => typed::<requests::GotoDefinition>(params, |params| {
                let (project, at) = self.word(&params.text_document_position_params)?;
                let targets = navigation::definitions(&project, at);
                Some(GotoDefinitionResponse::Array(self.copies.locate(&self.workspace, &project, targets)))
            }),
            requests::References::METHOD => typed::<requests::References>(params, |params| {
                let (project, at) = self.word(&params.text_document_position)?;
                let targets = navigation::references(&project, at, params.context.include_declaration);
                Some(self.copies.locate(&self.workspace, &project, targets))
            }),
            requests::DocumentSymbolRequest::METHOD => {
                typed::<requests::DocumentSymbolRequest>(params, |params| {
                    let (project, file) = self.project(&params.text_document.uri)?;
                    Some(
                        self.client.outline(
                            &params.text_document.uri,
                            outline::outline(&project.sources.files[file]),
                        ),
                    )
                })
            }
            requests::SemanticTokensFullRequest::METHOD => {
                typed::<requests::SemanticTokensFullRequest>(params, |params| {
                    let (project, file) = self.project(&params.text_document.uri)?;
                    Some(
                        SemanticTokens { result_id: None, data: highlight::highlight(&project, file) }.into(),
                    )
                })
            }
            requests::Formatting::METHOD => {
                let path = uri::to_path(&parameters::<requests::Formatting>(params)?.text_document.uri);
                let edits = formatting::format(&self.workspace, &path);
                edits.map(|edits| json!(edits)).map_err(|why| (REQUEST_FAILED, why))
            }
            _ => Err((METHOD_NOT_FOUND, format!("zrf does not answer {method}"))),
        }
    }

    fn notice(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let buffers = &mut self.workspace.buffers;
        let changed = match method {
            notes::DidOpenTextDocument::METHOD => {
                let opened =
                    serde_json::from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                let path = uri::to_path(&opened.uri);
                buffers.insert(path.clone(), Buffer::new(opened));
                Some(path)
            }
            notes::DidChangeTextDocument::METHOD => {
                let mut params: lsp_types::DidChangeTextDocumentParams = serde_json::from_value(params)?;
                let path = uri::to_path(&params.text_document.uri);
                if let (Some(buffer), Some(whole)) = (buffers.get_mut(&path), params.content_changes.pop()) {
                    buffer.change(params.text_document.version, whole.text);
                }
                Some(path)
            }
            notes::DidCloseTextDocument::METHOD => {
                let params: lsp_types::DidCloseTextDocumentParams = serde_json::from_value(params)?;
                let path = uri::to_path(&params.text_document.uri);
                buffers.remove(&path);
                Some(path)
            }
            notes::DidSaveTextDocument::METHOD | notes::DidChangeWatchedFiles::METHOD => None,
            _ => return Ok(()),
        };
        // This looks through folders, which is too much for each keystroke.
        if method != notes::DidChangeTextDocument::METHOD {
            self.workspace.find_main_files();
        }
        self.projects.clear();
        // Should the checker have died, the other answers are still worth giving.
        let _ = self.jobs.send(Job { workspace: self.workspace.clone(), changed });
        Ok(())
    }

    /// The project that a document is part of, and which of its files it is.
    fn project(&mut self, uri: &Uri) -> Option<(Rc<Project>, usize)> {
        let (workspace, path) = (&self.workspace, uri::to_path(uri));
        // Its main file may have dropped the include since the last save.
        let main = workspace.buffers.get(&path).map(|buffer| &buffer.main);
        main.into_iter().chain([&path]).find_map(|main| {
            if !self.projects.contains_key(main) {
                let project = Project::read(workspace.read(main)?, &workspace.files_for(main));
                self.projects.insert(main.clone(), Rc::new(project));
            }
            let project = &self.projects[main];
            Some((project.clone(), project.sources.file(&path)?))
        })
    }

    fn word(&mut self, cursor: &TextDocumentPositionParams) -> Option<(Rc<Project>, At)> {
        let (project, file) = self.project(&cursor.text_document.uri)?;
        let parsed = &project.sources.files[file];
        let node = parsed.word_at(parsed.offset(cursor.position))?;
        Some((project, At { file, node }))
    }
}
