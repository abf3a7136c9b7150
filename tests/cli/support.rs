//! A folder to run `zrf` in, and checks on what it prints.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Turns a hang into a failure. No test should come near it.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// A folder that holds these rules as `game.zrf`.
    pub fn with_game(rules: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::empty();
        folder.write("game.zrf", rules);
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn write_zip(&self, name: &str, files: &[(&str, &str)]) {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for &(name, text) in files {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        self.write(name, zip.finish().unwrap().into_inner());
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Paths are given from this folder, so messages are the same on every machine.
    pub fn command(&self, args: &[&str]) -> Command {
        self.prepared(Command::new(env!("CARGO_BIN_EXE_zrf")), args)
    }

    /// As [`command`](Self::command), once a Unix shell has run `setting`, such as a `ulimit`.
    pub fn command_after(&self, setting: &str, args: &[&str]) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setting}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_zrf")]);
        self.prepared(shell, args)
    }

    fn prepared(&self, mut command: Command, args: &[&str]) -> Command {
        command.args(args).current_dir(self.0.path());
        for name in ["ZRF_LIBRARY", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command.env("ZRF_DATA", self.path("kept"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(self.command(args), "")
    }

    /// Runs a command with `--json`. It must succeed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--json"]].concat()).succeeds().json()
    }

    /// Pipes lines to the prompt.
    pub fn repl(&self, args: &[&str], lines: &str) -> Run {
        Run::of(self.command(&[&["repl"], args].concat()), lines)
    }

    /// What `show --json` says of a game, given with its options.
    #[track_caller]
    pub fn show(&self, game: &[&str]) -> Value {
        self.json(&[&["show"], game].concat())
    }

    /// The legal moves, sorted, since their order is not promised.
    #[track_caller]
    pub fn moves(&self, game: &[&str]) -> Vec<String> {
        sorted(serde_json::from_value(self.json(&[&["moves"], game].concat())).unwrap())
    }

    #[track_caller]
    pub fn position_text(&self, game: &[&str]) -> String {
        self.run(&[&["show", "--position-text"], game].concat()).succeeds().stdout.trim().to_owned()
    }

    #[track_caller]
    pub fn fen(&self, game: &[&str]) -> String {
        self.run(&[&["show", "--fen"], game].concat()).succeeds().stdout.trim().to_owned()
    }
}

#[derive(Debug)]
pub struct Run {
    status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: Command, input: &str) -> Run {
        let output =
            assert_cmd::Command::from_std(command).write_stdin(input).timeout(PATIENCE).output().unwrap();
        let run = Run {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(!run.stdout.contains('\x1b') && !run.stderr.contains('\x1b'), "colour in a pipe: {run:?}");
        run
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Run {
        self.exits(0)
    }

    /// The input was at fault.
    #[track_caller]
    pub fn fails(self) -> Run {
        self.exits(1)
    }

    /// Standard output has each of these.
    #[track_caller]
    pub fn prints(self, parts: &[&str]) -> Run {
        assert_contains(&self.stdout, parts);
        self
    }

    /// Standard error has each of these.
    #[track_caller]
    pub fn reports(self, parts: &[&str]) -> Run {
        assert_contains(&self.stderr, parts);
        self
    }

    /// All of standard output, as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.stdout))
    }

    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// Changes a rules text. It fails if there is nothing to change, lest a test pass for no reason.
#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert_contains(text, &[old]);
    text.replacen(old, new, 1)
}

pub fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

/// The pieces of `show --json`, each as in `a1 White Man`, sorted.
pub fn pieces(shown: &Value) -> Vec<String> {
    let text = |piece: &Value| ["at", "owner", "piece"].map(|key| piece[key].as_str().unwrap()).join(" ");
    sorted(shown["pieces"].as_array().unwrap().iter().map(text).collect())
}

/// The titles of `list --json`.
pub fn titles(listed: &Value) -> Vec<&str> {
    listed.as_array().unwrap().iter().map(|entry| entry["title"].as_str().unwrap()).collect()
}
