//! The prompt on a terminal: line editing, and a history that lasts.

use std::fmt::Display;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};
use zrf_game::Error;

use super::complete::Completion;
use super::prompt::Prompt;
use super::table;
use crate::interrupt;
use crate::output::{Outcome, print};
use zrf_package::folders;

const HISTORY_LINES: usize = 1000;

pub fn converse(prompt: &mut Prompt) -> Outcome {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LINES);
    let mut editor: Editor<Completion, FileHistory> =
        Editor::with_config(config.map_err(broken)?.build()).map_err(broken)?;
    // The prompt works as well with a history that cannot be read or kept.
    let history = folders::history();
    if let Some(file) = &history {
        let _ = file.parent().map(std::fs::create_dir_all);
        let _ = editor.load_history(file);
    }
    print(match prompt.session {
        Some(_) => "Type a move, or `help`.",
        None => "Type `load chess` to begin, or `help`.",
    })?;
    let built_in = prompt.common.loader()?.store.built_in_games();
    while !prompt.is_done {
        interrupt::lower();
        editor.set_helper(Some(Completion::new(prompt.game().ok().cloned(), built_in.clone())));
        let lines =
            match editor.readline(&format!("{}> ", prompt.game().map_or("zrf", |game| game.to_move()))) {
                Ok(lines) => lines,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => {
                    table::obey(prompt, "quit")?;
                    continue;
                }
                Err(error) => return Err(broken(error).into()),
            };
        if let Some((columns, _)) = editor.dimensions() {
            prompt.width = columns.into();
        }
        // Pasted text may be several lines.
        for line in lines.lines() {
            editor.add_history_entry(line).map_err(broken)?;
            let _ = history.as_ref().map(|file| editor.append_history(file));
            table::obey(prompt, line)?;
            if prompt.is_done || interrupt::is_raised() {
                break;
            }
        }
    }
    Ok(())
}

fn broken(error: impl Display) -> Error {
    Error::new(format!("cannot read from the terminal: {error}"), None)
}
