//! What is wrong with a variant.

use std::sync::Arc;

use zrf_rules::{EnPassant, Rules};
use zrf_syntax::{Diagnostic, Report, SourceMap, excerpt};
use zrf_vm::{Action, Fault, Machine, Move, Program, Tier};

/// The first position of rules that have loaded, and the errors and warnings that show in it. With
/// `strict`, each use of an extension is an error.
pub fn check_rules(rules: Rules, sources: &SourceMap, strict: bool) -> (Machine, Vec<Report>) {
    let mut reports = Vec::new();
    if strict {
        for (span, word) in rules.extensions.iter() {
            reports.push(sources.report(Diagnostic::error(
                *span,
                format!("this use of `{word}` is an extension, which Zillions does not have"),
            )));
        }
    }
    // For one position, tables would only cost time.
    let mut machine = Machine::new(Arc::new(Program::new(Arc::new(rules), Tier::Plain)));
    match machine.legal_moves().and_then(|_| plug_in(&mut machine)) {
        Ok(diagnostic) => reports.extend(diagnostic.map(|diagnostic| sources.report(diagnostic))),
        Err(fault) => reports.push(report_fault(sources, fault)),
    }
    (machine, reports)
}

/// For a game that names an engine: an error if the moves are in it, and otherwise a warning. A file
/// does not say which, so the test is whether its own rules give a first move that does something.
pub(crate) fn plug_in(start: &mut Machine) -> Result<Option<Diagnostic>, Fault> {
    let Some((dll, span)) = start.rules().about.engine.clone() else { return Ok(None) };
    let dll = excerpt(&dll);
    Ok(Some(if start.legal_moves()?.iter().all(is_placeholder) && !start.rules().options.selection_screen {
        let message = format!("this game's moves are in the Windows plug-in \"{dll}\", which zrf cannot run");
        let hint = "the game can be listed and shown, and its saved games replayed with --literal".to_owned();
        Diagnostic::error(span, message).with_hint(hint)
    } else {
        Diagnostic::warning(
            span,
            format!("the Windows plug-in \"{dll}\" is not loaded: only this file's rules apply"),
        )
    }))
}

/// Zillions loads no game without moves, so the shell of a plug-in has some that leave a piece where it is.
fn is_placeholder(chosen: &Move) -> bool {
    chosen.actions().iter().all(|action| matches!(action, Action::Shift { from, to } if from == to))
}

/// Why no game could reach this position, if that is plain.
pub(crate) fn impossibility(machine: &mut Machine) -> Result<Option<String>, Fault> {
    if machine.was_left_in_check()? {
        return Ok(Some("the player who has just moved is in check".to_owned()));
    }
    let (rules, setup) = (machine.rules(), machine.setup());
    let name = |piece| &rules.piece_types[piece];
    for player in rules.contestants() {
        let royals = machine.program().royals(player);
        let is_royal = |owner, piece| owner == player && royals.contains(&piece);
        let has_one = setup.pieces().any(|(_, it)| is_royal(it.owner, it.piece))
            || setup.reserves.keys().any(|&(owner, piece)| is_royal(owner, piece));
        if let Some(first) = rules.setup.iter().find(|it| is_royal(it.owner, it.piece) && !has_one) {
            return Ok(Some(format!("{} has no {}", &rules.players[player], name(first.piece))));
        }
    }
    let Some(EnPassant { piece, forward, .. }) = rules.fen.en_passant else { return Ok(None) };
    let is_first_rank = |owner, at| rules.board.step_back(owner, at, forward).is_none();
    let starts_there = rules.setup.iter().any(|it| it.piece == piece && is_first_rank(it.owner, it.at));
    let stranded = setup.pieces().find(|&(at, it)| {
        it.piece == piece
            && (is_first_rank(it.owner, at) && !starts_there
                || rules.board.step(it.owner, at, forward).is_none())
    });
    Ok(stranded.map(|(at, _)| format!("no {} can stand on {}", name(piece), &rules.board.positions[at])))
}

pub(crate) fn report_fault(sources: &SourceMap, Fault { message, span }: Fault) -> Report {
    match span {
        Some(span) => sources.report(Diagnostic::error(span, message)),
        None => Report::error(message),
    }
}
