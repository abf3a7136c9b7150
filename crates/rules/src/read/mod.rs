//! Reads the sections of one variant into [`Rules`], going on after a fault so as to report them all.

mod args;
mod board;
mod chance;
mod choices;
mod conditions;
mod counters;
mod fen;
mod formulas;
mod goals;
mod grid;
mod hiding;
mod hints;
mod hooks;
mod instructions;
mod level;
mod looks;
mod notation;
mod numbers;
mod options;
mod pieces;
mod regions;
mod repetition;
mod setup;
mod shapes;
mod size;
mod stacks;
mod start;
mod teams;
mod turns;

use std::collections::HashMap;

use rustc_hash::FxHashSet;
use zrf_syntax::{Diagnostic, Form, Severity, SourceMap, Span, excerpt};

use self::args::Result;
pub(crate) use self::args::{keyword_of, text_of};

use crate::goal::Award;
use crate::keywords::{Keyword, Section};
use crate::{About, FormulaId, PieceType, Player, Rules, Written, Zone, limits};

impl Written {
    fn require(&self, wanted: Section) -> Result<&Form> {
        self.get(wanted).ok_or_else(|| {
            Diagnostic::error(self.span, format!("this game has no `{}` section", wanted.word()))
                .with_hint(example(wanted))
        })
    }
}

fn example(section: Section) -> Option<String> {
    let example = match section {
        Section::Players => "(players White Black)",
        Section::TurnOrder => "(turn-order White Black)",
        _ => return None,
    };
    Some(format!("add one, such as {example}"))
}

/// Errors, repeated ones included, after which no more are looked for.
const MOST_ERRORS: usize = 2000;

struct Reader<'a> {
    rules: Rules,
    sources: &'a SourceMap,
    killed: FxHashSet<Box<str>>,
    /// The parts of zones that wait for the finished board and the setup, with the players whose they are.
    regions: Vec<(Zone, Vec<Player>, Form)>,
    /// Whose code is being read.
    piece: Option<PieceType>,
    /// Inside `can?`, where no move can be added.
    is_in_condition: bool,
    /// What hooks have added to the blocks.
    hooked_parts: usize,
    /// The formula behind `partner?`, once it is needed.
    partner_test: Option<FormulaId>,
    /// Of the variant.
    span: Span,
    /// For suggestions.
    macros: Vec<&'a str>,
    diagnostics: Vec<Diagnostic>,
    /// A fault in a macro is reported once, however often the macro is called.
    reported: FxHashSet<(Span, String)>,
    errors: usize,
}

pub(crate) fn rules(
    sections: &Written,
    sources: &SourceMap,
    translations: HashMap<String, String>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Rules> {
    let mut macros: Vec<&str> = sections.macros.iter().map(String::as_str).collect();
    macros.sort_unstable();
    let mut reader = Reader {
        rules: Rules { about: About::new(translations), ..Rules::default() },
        sources,
        killed: FxHashSet::default(),
        regions: Vec::new(),
        piece: None,
        is_in_condition: false,
        hooked_parts: 0,
        partner_test: None,
        span: sections.span,
        macros,
        diagnostics: std::mem::take(diagnostics),
        reported: FxHashSet::default(),
        errors: 0,
    };
    let outcome = reader.read(sections);
    reader.note(outcome);
    *diagnostics = reader.diagnostics;
    // Errors first, so that the cap cannot leave a faulty variant with only warnings.
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
    diagnostics.truncate(limits::DIAGNOSTICS);
    diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error).then_some(reader.rules)
}

impl Reader<'_> {
    /// Sections may come in any order, so they are read in the order in which they need each other.
    fn read(&mut self, sections: &Written) -> Result<()> {
        self.about(sections);
        self.rules.extensions.extend(sections.shorthand.iter().map(|&(span, word)| (span, word.to_owned())));
        self.players(sections.require(Section::Players)?)?;
        let hide = sections
            .get(Section::Hide)
            .map(|form| Ok::<_, Diagnostic>((form, self.declare_nobody(form)?)))
            .transpose()?;
        self.teams(sections)?;
        self.board(sections)?;
        if let Some(priorities) = sections.get(Section::MovePriorities) {
            self.priorities(priorities)?;
        }
        let pieces: Vec<&Form> = sections.all(Section::Piece).collect();
        self.declare_pieces(&pieces)?;
        sections.all(Section::Choice).try_for_each(|form| self.declare_mentioned(form))?;
        self.check_size(sections.require(Section::Board)?)?;
        self.turn_order(sections.require(Section::TurnOrder)?)?;
        sections.all(Section::Fen).for_each(|form| self.fen_letters(form));
        sections.all(Section::Start).try_for_each(|form| self.start(form))?;
        self.set_up_level(sections)?;
        sections.all(Section::BoardSetup).for_each(|form| self.setup(form));
        self.fill_regions();
        self.declare_numbers(sections)?;
        sections.get(Section::Dice).into_iter().try_for_each(|form| self.dice(form))?;
        sections.get(Section::Deal).into_iter().try_for_each(|form| self.deal(form))?;
        self.rules.options.stacks =
            sections.all(Section::Option).filter_map(options::stacks).next_back().unwrap_or(false);
        self.declare_hooks(sections)?;
        self.named_conditions(sections)?;
        let on_capture = self.on_capture(sections);
        let choices = self.choices(sections);
        self.note(choices);
        self.pieces(&pieces, on_capture);
        if let Some((form, nobody)) = hide {
            let outcome = self.hide(form, nobody);
            self.note(outcome);
        }
        self.lattice_looks();
        self.board_looks(sections.require(Section::Board)?);
        for (section, form) in &sections.forms {
            if section.is_extension() {
                self.extension(form, *section);
            }
            let outcome = match (Award::of(*section), section) {
                (Some(award), _) => self.end_condition(award, form),
                (_, Section::Fen) => self.fen(form),
                (_, Section::Notation) => self.notation(form),
                (_, Section::Repetition) => self.repetition(form),
                (_, Section::Score) => self.score(form),
                (_, Section::Stake) => self.stake(form),
                (_, Section::MayPass) => self.may_pass(form),
                (_, Section::CannotWin) => self.cannot_win(form),
                (_, Section::Hints) => self.hints(form),
                (_, Section::Looks) => self.game_looks(form),
                _ => self.option(*section, form),
            };
            self.note(outcome);
        }
        sections.all(Section::Start).try_for_each(|form| self.check_start(form))
    }

    fn check_size(&self, board: &Form) -> Result<()> {
        let Rules { players, piece_types, board: layout, .. } = &self.rules;
        let (players, types, positions) = (players.len(), piece_types.len(), layout.positions.len());
        if (players * types).saturating_mul(positions) > limits::PLACEMENTS {
            let message = format!(
                "{players} players times {types} piece types times {positions} positions pass the limit of {}",
                limits::PLACEMENTS
            );
            return Err(Diagnostic::error(board.span, message));
        }
        Ok(())
    }

    fn about(&mut self, sections: &Written) {
        for (section, form) in &sections.forms {
            let about = &mut self.rules.about;
            let file = || Some(text_of(form)).filter(|name| !name.trim().is_empty());
            match section {
                Section::Title => about.title = text_of(form),
                Section::Description => about.description = text_of(form),
                Section::History => about.history = text_of(form),
                Section::Strategy => about.strategy = text_of(form),
                Section::Solution => about.solution = file(),
                Section::Engine => about.engine = file().map(|name| (name, form.span)),
                _ if section.is_audio() => {
                    about.audio.push((*section, text_of(form)));
                }
                _ => {}
            }
        }
        if sections.get(Section::Title).is_none() {
            self.report(Diagnostic::warning(sections.span, "this game has no `title`"));
        }
    }

    /// Notes a use of something that Zillions does not have.
    fn extension(&mut self, form: &Form, word: impl Keyword) {
        self.extension_called(form, word.word());
    }

    fn extension_called(&mut self, form: &Form, name: &str) {
        if self.reported.insert((form.span.as_written(), name.to_owned())) {
            self.rules.extensions.push((form.span, name.to_owned()));
        }
    }

    /// A zone's name in brackets calls a macro of that name, whose body then makes no sense where it lands.
    fn zone_taken_for_macro(&self, fault: &Diagnostic) -> Option<Diagnostic> {
        // On the board, such a macro is often what declares the zone.
        let is_past_board = !self.rules.turns.is_empty();
        if !is_past_board || fault.severity != Severity::Error || !fault.message.starts_with("expected") {
            return None;
        }
        let (name, call) =
            self.sources.call_of(fault.span, |name| self.rules.board.zones.find(name).is_some())?;
        let message =
            format!("`{}` is both a zone and a macro, and after a bracket it calls the macro", excerpt(name));
        Some(Diagnostic::error(call, message).with_hint("rename one of them".to_owned()))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let diagnostic = self.zone_taken_for_macro(&diagnostic).unwrap_or(diagnostic);
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        if self.reported.insert((diagnostic.span.as_written(), diagnostic.message.clone())) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports a fault and carries on.
    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|diagnostic| self.report(diagnostic)).ok()
    }

    /// Reports a fault that does not stop the game from being played.
    fn tolerate<T>(&mut self, outcome: Result<T>) -> Option<T> {
        self.note(outcome.map_err(|error| Diagnostic { severity: Severity::Warning, ..error }))
    }

    /// Reads each form, reporting the faulty ones and leaving them out.
    fn each<'f, T>(
        &mut self,
        forms: &'f [Form],
        mut read: impl FnMut(&mut Self, &'f Form) -> Result<T>,
    ) -> Vec<T> {
        let mut all = Vec::with_capacity(forms.len());
        for form in forms {
            if self.errors > MOST_ERRORS {
                break;
            }
            let outcome = read(self, form);
            all.extend(self.note(outcome));
        }
        all
    }
}
