//! What is wrong with a variant.

use std::sync::Arc;

use zrf_rules::Rules;
use zrf_syntax::{Diagnostic, Report, SourceMap, excerpt};
use zrf_vm::{Fault, Machine, Move, Program, Tier};

/// The first position of rules that have loaded, and the errors and warnings that show in it. With
/// `strict`, each use of an extension is an error.
pub fn check_rules(rules: Rules, sources: &SourceMap, strict: bool) -> (Machine, Vec<Report>) {
    let mut reports = Vec::new();
    for (span, word) in rules.extensions.iter().filter(|_| strict) {
        reports.push(sources.report(Diagnostic::error(
            *span,
            format!("this use of `{word}` is an extension, which Zillions does not have"),
        )));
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
/// does not say which, so the test is whether its own rules give a first move.
pub(crate) fn plug_in(start: &mut Machine) -> Result<Option<Diagnostic>, Fault> {
    let Some((dll, span)) = start.rules().about.engine.clone() else { return Ok(None) };
    let dll = excerpt(&dll);
    Ok(Some(if start.legal_moves()?.iter().all(Move::is_pass) && !start.rules().options.selection_screen {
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

pub(crate) fn report_fault(sources: &SourceMap, Fault { message, span }: Fault) -> Report {
    match span {
        Some(span) => sources.report(Diagnostic::error(span, message)),
        None => Report::error(message),
    }
}
