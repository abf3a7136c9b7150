//! Replaces each `betza` of a variant by the `moves` that it stands for.

mod blocks;
mod notation;

use zrf_syntax::{Diagnostic, Document, Form, FormKind, Span, Token, tokens};

use self::notation::Term;
use crate::keywords::{BoardItem, Keyword, PieceItem, Section, parts};
use crate::read::text_of;
use crate::{Written, limits};

pub(crate) fn lower(written: &mut Written, document: &mut Document, diagnostics: &mut Vec<Diagnostic>) {
    let mirrored = written.get(Section::Board).map(mirrored_players).unwrap_or_default();
    let players = written.get(Section::Players).map_or(&[][..], Form::tail);
    let players = players.iter().map(Form::to_string).collect::<Vec<_>>().join(" ");
    let (mut zones, mut bytes) = (Vec::new(), 0);
    for (_, piece) in written.forms.iter_mut().filter(|(section, _)| *section == Section::Piece) {
        let name = parts(piece, PieceItem::Name).next_back().map(text_of);
        let (name, FormKind::List(items)) = (name.unwrap_or_default(), &mut piece.kind) else { continue };
        for item in items.iter_mut().filter(|item| item.head() == Some(PieceItem::Betza.word())) {
            written.shorthand.push((item.span, PieceItem::Betza.word()));
            let terms = terms(item, document).unwrap_or_else(|error| {
                diagnostics.push(error);
                Vec::new()
            });
            let home = format!("\"{name}-start\"");
            if terms.iter().any(|term| term.is_initial) {
                let zone =
                    format!("(zone (name {home}) (players {players}) (positions (starts \"{name}\")))");
                zones.push(form(&zone, item.span));
            }
            let moves: String = terms.iter().map(|term| blocks_of(term, &home, &mirrored)).collect();
            bytes += moves.len();
            if bytes > limits::BETZA_BYTES {
                let message = format!(
                    "the moves in Betza's notation pass the limit of {} MB",
                    limits::BETZA_BYTES >> 20
                );
                return diagnostics.push(Diagnostic::error(item.span, message));
            }
            *item = form(&format!("(moves {moves})"), item.span);
        }
    }
    if let Some((_, Form { kind: FormKind::List(items), .. })) =
        written.forms.iter_mut().rfind(|(section, _)| *section == Section::Board && !zones.is_empty())
    {
        *items = items.iter().cloned().chain(zones).collect();
    }
}

fn terms(item: &Form, document: &mut Document) -> Result<Vec<Term>, Diagnostic> {
    let ([string], Some(text)) = (item.tail(), item.tail().first().and_then(Form::word)) else {
        return Err(Diagnostic::error(item.span, "`betza` takes one string, as in (betza \"mRcpR\")"));
    };
    if text.len() > limits::BETZA_LETTERS {
        let message = format!("this string passes the limit of {} letters", limits::BETZA_LETTERS);
        return Err(Diagnostic::error(string.span, message));
    }
    notation::parse(text).map_err(|mistake| {
        Diagnostic::error(document.part_of(string, mistake.bytes), mistake.message)
            .with_hint("`zrf doc betza` lists the letters".to_owned())
    })
}

/// `home` is the zone where the piece starts.
fn blocks_of(term: &Term, home: &str, mirrored: &[String]) -> String {
    let at_home = if term.is_initial { format!("(verify (in-zone? {home})) ") } else { String::new() };
    let block = |guard: &str, leap| -> String {
        blocks::blocks(term, leap).iter().map(|code| format!("({at_home}{guard}{code})")).collect()
    };
    let is_mirrored: String = mirrored.iter().map(|player| format!(" (as {player} friend?)")).collect();
    let of_leap = |&(right, forward): &(i8, i8)| {
        if mirrored.is_empty() || term.leaps.contains(&(-right, forward)) {
            return block("", (right, forward));
        }
        block(&format!("(verify (not (or{is_mirrored}))) "), (right, forward))
            + &block(&format!("(verify (or{is_mirrored})) "), (-right, forward))
    };
    term.leaps.iter().map(of_leap).collect()
}

/// The players whose `symmetry` is a reflection, so that `e` lies to their left.
fn mirrored_players(board: &Form) -> Vec<String> {
    const CLOCKWISE: [&str; 4] = ["n", "e", "s", "w"];
    let symmetries = parts(board, BoardItem::Symmetry);
    let reflects = |symmetry: &Form| {
        let (player, pairs) = symmetry.tail().split_first()?;
        let meaning = |written: &str| {
            let pair = pairs.iter().rfind(|pair| pair.head() == Some(written));
            let meant = pair.and_then(|pair| pair.tail().first()?.word()).unwrap_or(written);
            CLOCKWISE.iter().position(|&direction| direction == meant)
        };
        ((meaning("e")? + 1) % 4 == meaning("n")?).then(|| player.to_string())
    };
    symmetries.filter_map(reflects).collect()
}

/// The one list that is in a text, as if all of it were written at `span`.
fn form(text: &str, span: Span) -> Form {
    let mut open = vec![Vec::new()];
    for (token, bytes) in tokens(text) {
        let kind = match token {
            Token::Open => {
                open.push(Vec::new());
                continue;
            }
            Token::Close => FormKind::List(open.pop().expect("the brackets balance").into()),
            Token::Text => FormKind::Text(text[bytes].trim_matches('"').into()),
            _ => FormKind::Atom(text[bytes].into()),
        };
        open.last_mut().expect("the brackets balance").push(Form { kind, span });
    }
    open.swap_remove(0).swap_remove(0)
}
