//! The protocol: takes each message to the code that answers it.

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::thread;

use lsp_server::{Connection, ErrorCode, Message, Response};
use lsp_types::notification::{self as notes, Notification};
use lsp_types::request::{self as requests, Request};
use lsp_types::{
    CompletionResponse, DocumentSymbolResponse, GotoDefinitionResponse, SemanticTokens,
    TextDocumentPositionParams, Uri,
};
use serde_json::{Value, json};
use zrf_package::Store;

use crate::diagnostics::{Checker, Job};
use crate::navigation::Copies;
use crate::project::{At, Project};
use crate::workspace::{Buffer, Workspace};
use crate::{completion, formatting, highlight, hover, navigation, outline, tree, uri};

/// As much as a main thread has, for which the limits on nesting were chosen.
const STACK_BYTES: usize = 8 << 20;

/// Serves one editor on standard input and output, until it says to exit.
pub fn serve(store: Store) -> Result<(), Box<dyn Error>> {
    let (connection, transport) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    connection.initialize_finish(id, introduction())?;

    // The checker is never waited for, so it must not keep the transport open.
    let editor = Arc::new(connection.sender.clone());
    let (outlet, (jobs, queue)) = (Arc::downgrade(&editor), mpsc::channel());
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        Checker::run(&queue, |found| {
            let note = lsp_server::Notification::new(notes::PublishDiagnostics::METHOD.to_owned(), found);
            outlet.upgrade().and_then(|editor| editor.send(note.into()).ok());
        });
    })?;

    let workspace = Workspace { store: Arc::new(store), buffers: HashMap::new() };
    let mut server = Server { workspace, projects: HashMap::new(), copies: Copies::default(), jobs };
    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Request(lsp_server::Request { id, method, params }) => {
                let answer = if is_shut_down {
                    Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned()))
                } else {
                    is_shut_down = method == requests::Shutdown::METHOD;
                    server.answer(&method, params)
                };
                editor.send(Message::Response(match answer {
                    Ok(value) => Response::new_ok(id, value),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                }))?;
            }
            // A notification cannot be answered, even to say that it is malformed.
            Message::Notification(note) => drop(server.notice(&note.method, note.params)),
            Message::Response(_) => {}
        }
    }
    drop((editor, connection));
    transport.join()?;
    if is_shut_down { Ok(()) } else { Err("the editor left without a shutdown request".into()) }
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

type Refusal = (ErrorCode, String);

struct Server {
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
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

impl Server {
    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let document = serde_json::from_value(params["textDocument"]["uri"].clone()).ok();
        // Formatting needs no project.
        if method != requests::Formatting::METHOD
            && document.and_then(|uri| self.project(&uri)).is_some_and(|(project, _)| project.is_too_large())
        {
            return Err((ErrorCode::RequestFailed, tree::too_large()));
        }
        match method {
            requests::Shutdown::METHOD => Ok(Value::Null),
            requests::HoverRequest::METHOD => typed::<requests::HoverRequest>(params, |params| {
                let (project, at) = self.word(&params.text_document_position_params)?;
                hover::hover(&project, at)
            }),
            requests::Completion::METHOD => typed::<requests::Completion>(params, |params| {
                let TextDocumentPositionParams { text_document, position } = params.text_document_position;
                let (project, file) = self.project(&text_document.uri)?;
                let offset = project.trees[file].offset(position);
                Some(CompletionResponse::Array(completion::complete(&project, file, offset)))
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
                    Some(DocumentSymbolResponse::Nested(outline::outline(&project.trees[file])))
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
                edits.map(|edits| json!(edits)).map_err(|why| (ErrorCode::RequestFailed, why))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("zrf does not answer {method}"))),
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
            Some((project.clone(), project.file(&path)?))
        })
    }

    fn word(&mut self, cursor: &TextDocumentPositionParams) -> Option<(Rc<Project>, At)> {
        let (project, file) = self.project(&cursor.text_document.uri)?;
        let tree = &project.trees[file];
        let node = tree.word_at(tree.offset(cursor.position))?;
        Some((project, At { file, node }))
    }
}
