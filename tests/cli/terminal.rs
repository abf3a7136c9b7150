//! The prompt in a real pseudo-terminal.
#![cfg(unix)]

use rexpect::session::{PtySession, spawn_command};

use crate::games::RACE;
use crate::support::{Folder, assert_contains, edited};

/// Turns a hang into a failure. No test should come near it.
const PATIENCE_MS: u64 = 120_000;
/// The line editor turns bracketed paste on when it is ready for keys.
const READY: &str = "\x1b[?2004h";

struct Terminal(PtySession);

impl Terminal {
    /// Starts the prompt, and returns what it says before it waits for keys.
    fn open(folder: &Folder, game: &str, variables: &[(&str, &str)]) -> (Terminal, String) {
        let mut command = folder.command(&["repl", game]);
        for name in ["TERM_PROGRAM", "LC_TERMINAL", "TMUX", "STY", "ZELLIJ", "ZRF_PICTURES"] {
            command.env_remove(name);
        }
        command.env("TERM", "xterm").env("ZRF_HISTORY", "history").envs(variables.iter().copied());
        let mut terminal = Terminal(spawn_command(command, Some(PATIENCE_MS)).unwrap());
        let greeting = terminal.sees(READY);
        (terminal, greeting)
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Waits for a text, and returns all that came before it.
    #[track_caller]
    fn sees(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    /// Presses keys and Enter, and returns all that appears until the next prompt.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.sees(READY)
    }

    fn leave(mut self) {
        self.press("\x04");
        self.0.exp_eof().unwrap();
    }
}

#[test]
fn tab_completes_commands_moves_and_names() {
    let folder = Folder::with_game(RACE);
    let (mut terminal, _) = Terminal::open(&folder, "game.zrf", &[]);
    assert_contains(&terminal.enter("his\t"), &["No move has been played."]);
    assert_contains(&terminal.enter("Man b\t"), &["White: Man b1 - b2"]);
    assert_contains(&terminal.enter("c3\t"), &["Black: Man c3 - c2"]);
    terminal.enter("put bl\tm\tb3");
    assert_contains(&terminal.enter("moves b2"), &["There are no moves from or to b2."]);
    terminal.press("remove a\t\t");
    terminal.sees("a3");
}

#[test]
fn ctrl_c_stops_a_search_and_keeps_the_game() {
    let folder = Folder::empty();
    let (mut terminal, _) = Terminal::open(&folder, "chess", &[]);
    terminal.enter("e4");
    // The search has begun once the terminal is handed back, and Ctrl-C is a signal again.
    for (search, farewell) in [("perft 30", "Stopped."), ("solve --time 1h", "it was stopped")] {
        terminal.press(&format!("{search}\r"));
        terminal.sees("\x1b[?2004l");
        terminal.sees("\n");
        terminal.press("\x03");
        terminal.sees(farewell);
        terminal.sees(READY);
    }
    terminal.press("restart");
    terminal.sees("restart");
    terminal.press("\x03");
    terminal.sees(READY);
    assert_contains(&terminal.enter("history"), &["1. White: e4"]);
    terminal.leave();
}

#[test]
fn ctrl_c_makes_the_computer_move_now() {
    let folder = Folder::empty();
    let (mut terminal, _) = Terminal::open(&folder, "chess", &[]);
    terminal.enter("think 1h");
    terminal.enter("computer Black");
    terminal.press("e4\r");
    terminal.sees(", depth ");
    terminal.press("\x03");
    terminal.sees("Black: ");
    terminal.sees(READY);
    assert_contains(&terminal.enter("history"), &["1. White: e4", "1. Black: "]);
}

#[test]
fn lines_of_an_earlier_run_can_be_recalled() {
    let folder = Folder::with_game(RACE);
    let (mut terminal, _) = Terminal::open(&folder, "game.zrf", &[]);
    terminal.enter("b1-b2");
    terminal.leave();
    let (mut terminal, _) = Terminal::open(&folder, "game.zrf", &[]);
    assert_contains(&terminal.enter("\x1b[A"), &["White: Man b1 - b2"]);
}

#[test]
fn the_board_is_in_colour_unless_that_is_refused() {
    const CYAN: &str = "\x1b[36m";
    const MARKED: &str = "\x1b[7m";
    let folder = Folder::with_game(RACE);
    let (mut terminal, board) = Terminal::open(&folder, "game.zrf", &[]);
    assert!(board.contains(CYAN) && !board.contains(MARKED), "{board:?}");
    assert_eq!(terminal.enter("a2").matches(MARKED).count(), 2);
    let (_, board) = Terminal::open(&folder, "game.zrf", &[("NO_COLOR", "1")]);
    assert!(board.contains("White to move") && !board.contains('\x1b'), "{board:?}");
}

#[test]
fn reload_keeps_the_moves_that_are_still_legal() {
    let folder = Folder::with_game(RACE);
    let (mut terminal, _) = Terminal::open(&folder, "game.zrf", &[]);
    terminal.enter("a2");
    terminal.enter("c2");
    folder.write("game.zrf", edited(RACE, "(step n)", "(step up)"));
    assert_contains(&terminal.enter("reload"), &["`up`"]);
    folder.write("game.zrf", edited(RACE, "(Man c3)", "(Man b3)"));
    assert_contains(&terminal.enter("reload"), &["with 1 move.", "`Man c3 - c2` is no longer legal"]);
    folder.write("game.zrf", edited(RACE, "(step n)", "(step n) (step e)"));
    assert_contains(&terminal.enter("reload"), &["with 2 moves."]);
    assert_contains(&terminal.enter("moves a2"), &["Man a2 - b2"]);
}

#[test]
fn a_terminal_that_shows_pictures_gets_them_until_they_are_switched_off() {
    const KITTY: &str = "\x1b_Ga=T";
    let folder = Folder::with_game(RACE);
    let (mut terminal, board) = Terminal::open(&folder, "game.zrf", &[("TERM", "xterm-kitty")]);
    assert_contains(&board, &[KITTY, "White to move"]);
    assert_contains(&terminal.enter("pictures sixel 64"), &["\x1bPq\"1;1;64;64"]);
    let text = terminal.enter("pictures off");
    assert!(text.contains("a b c") && !text.contains(KITTY), "{text:?}");
    let (mut terminal, board) = Terminal::open(&folder, "game.zrf", &[]);
    assert!(!board.contains(KITTY), "{board:?}");
    assert_contains(&terminal.enter("pictures on"), &["not known to show pictures"]);
}

#[test]
fn a_long_trace_comes_a_page_at_a_time() {
    let steps = "n s ".repeat(30);
    let folder = Folder::with_game(edited(RACE, "(step n)", &format!("({steps} n add)")));
    let (mut terminal, _) = Terminal::open(&folder, "game.zrf", &[]);
    let first = terminal.enter("trace a1 1");
    assert!(first.contains("26 lines left") && !first.contains("makes"), "{first}");
    assert_contains(&terminal.enter("more"), &["It makes Man a1 - a2."]);
}

#[test]
fn a_long_list_of_moves_comes_in_columns() {
    let folder = Folder::empty();
    let (mut terminal, _) = Terminal::open(&folder, "go", &[]);
    let listed = terminal.enter("moves");
    assert!(listed.matches(" j").count() == 9 && listed.lines().count() < 25, "{listed}");
}

#[test]
fn against_the_computer_a_forced_pass_plays_itself() {
    let folder = Folder::empty();
    let (mut terminal, _) = Terminal::open(&folder, "reversi", &[]);
    terminal.enter("clear");
    // Black takes one disc, and then only White can move.
    for line in ["put White Disc a1 h1 c8", "put Black Disc b1 g1 d8", "think --depth 1", "computer White"] {
        terminal.enter(line);
    }
    assert_contains(&terminal.enter("b8"), &["Black: Pass   (no other move)"]);
    terminal.enter("undo");
    assert!(!terminal.enter("history").contains("b8"));
}
