//! What to say of a line that is no command and no legal move.

use zrf_game::{Error, Game};
use zrf_notation::read_wishes;
use zrf_syntax::excerpt;

/// Adds to the notation's `error` what the line was more likely meant as.
pub fn explain(game: &Game, text: &str, mut error: Error, command: Option<String>) -> Error {
    let Some(report) = error.reports.first_mut().filter(|report| report.location.is_none()) else {
        return error;
    };
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_a_move = game.clone().view().is_ok_and(|view| !read_wishes(game.rules(), &view, text).is_empty());
    let is_illegal = report.message.contains("not a legal move");
    let is_numbered = first.split_once('.').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    if is_illegal && (is_numbered || text.contains(';')) {
        report.hint = Some("type one move to a line, without its number".to_owned());
    } else if is_a_move {
        if let Some(hint) = report.hint.as_mut()
            && is_illegal
        {
            *hint += &format!(". `why {}` says what stops it", excerpt(text));
        }
    // Position names are short enough to resemble any short command.
    } else if !first.contains(|letter: char| letter.is_ascii_digit()) {
        if is_illegal && (command.is_some() || first == text) {
            report.message = format!("`{}` is neither a command nor a legal move", excerpt(text));
            report.hint = command.or(Some("`help` lists the commands, and `moves` the moves".to_owned()));
        } else {
            let usual = report.hint.take().map(|hint| format!("{hint}. `help` lists the commands"));
            report.hint = command.or(usual);
        }
    }
    error
}
