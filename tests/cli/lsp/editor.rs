//! Plays the editor's part in the protocol.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Folder;

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub folder: Folder,
    pub capabilities: Value,
    server: Child,
    messages: Receiver<Value>,
    published: VecDeque<Value>,
    /// The text and version of each open file.
    buffers: HashMap<String, (String, u64)>,
}

impl Editor {
    /// One that can show all that the server sends.
    pub fn new() -> Editor {
        let kinds = json!({ "valueSet": Vec::from_iter(1..=26) });
        let mut editor = Editor::uninitialised();
        editor.initialise(json!({ "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "documentationFormat": ["markdown"] }, "completionItemKind": kinds },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "publishDiagnostics": { "relatedInformation": true },
        }}));
        editor
    }

    pub fn uninitialised() -> Editor {
        let folder = Folder::empty();
        let mut server =
            folder.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|message| sender.send(message))
        });
        let (published, buffers) = Default::default();
        Editor { folder, capabilities: Value::Null, server, messages, published, buffers }
    }

    pub fn initialise(&mut self, capabilities: Value) {
        let mut response = self.request("initialize", json!({ "capabilities": capabilities }));
        self.capabilities = response["result"]["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20").replace('ö', "%C3%B6"))
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_raw(&message.to_string());
    }

    pub fn send_raw(&mut self, body: &str) {
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        loop {
            let message = self.messages.recv_timeout(PATIENCE).unwrap();
            if message["id"] == 1 {
                return message;
            }
            self.published.push_back(message);
        }
    }

    /// Opens a buffer, or changes it if it is open. Nothing is saved.
    pub fn edit(&mut self, name: &str, text: &str) {
        let (uri, version) = (self.uri(name), self.buffers.get(name).map_or(1, |(_, version)| version + 1));
        self.buffers.insert(name.to_owned(), (text.to_owned(), version));
        if version == 1 {
            let document = json!({ "uri": uri, "languageId": "zrf", "version": 1, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        } else {
            let document = json!({ "uri": uri, "version": version });
            self.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
            );
        }
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// The next diagnostics for a file that are not for an older version of it.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(name), json!(self.buffers.get(name).map(|(_, version)| version)));
        let is_wanted = |note: &Value| note["params"]["uri"] == uri && note["params"]["version"] == version;
        loop {
            if let Some(index) = self.published.iter().position(is_wanted) {
                return self.published.remove(index).unwrap()["params"]["diagnostics"]
                    .as_array()
                    .unwrap()
                    .clone();
            }
            self.published.push_back(self.messages.recv_timeout(PATIENCE).unwrap());
        }
    }

    /// Waits for this many diagnostics. On a slow machine, previews with fewer may come first.
    pub fn settled(&mut self, name: &str, count: usize) -> Vec<Value> {
        std::iter::repeat_with(|| self.diagnostics(name)).find(|found| found.len() == count).unwrap()
    }

    /// How many sets of diagnostics have come that nobody asked for.
    pub fn passed_over(&self) -> usize {
        self.published.len()
    }

    /// The response to a request about a document.
    pub fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The result of a request at the place in a buffer that matches `cursor`, in which `|` is the cursor.
    #[track_caller]
    pub fn at(&mut self, method: &str, name: &str, cursor: &str) -> Value {
        let position = position(&self.buffers[name].0, cursor);
        self.ask(
            method,
            name,
            json!({ "position": position, "context": { "includeDeclaration": true, "triggerKind": 1 } }),
        )["result"]
            .take()
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let Ok(None) = self.server.try_wait() {
            self.send(json!({ "id": 1, "method": "shutdown" }));
        }
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).and_then(|_| output.read_line(&mut header)).ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length:")?.trim().parse().unwrap()];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

#[track_caller]
pub fn position(text: &str, cursor: &str) -> Value {
    let start = text.find(&cursor.replace('|', "")).unwrap_or_else(|| panic!("no `{cursor}` in:\n{text}"));
    let before = &text[..start + cursor.find('|').unwrap()];
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({ "line": before.matches('\n').count(), "character": column })
}

/// The bytes of a text that a range stands for.
pub fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start
            + String::from_utf16(&text[start..].encode_utf16().take(column).collect::<Vec<_>>())
                .unwrap()
                .len()
    };
    offset(&range["start"])..offset(&range["end"])
}
