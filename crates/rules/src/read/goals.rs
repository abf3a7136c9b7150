//! `win-condition` and its relatives.

use zrf_syntax::{Diagnostic, Form, did_you_mean};

use super::args::{Args, count, expected_instead, head_of, keyword_of, lookup, one_or_many, unknown};
use super::{Reader, Result};
use crate::PieceType;
use crate::goal::{Area, Award, Chase, EndCondition, Goal, Occupant, PatternItem, Whose};
use crate::keywords::home_of;
use crate::keywords::{GoalWord, InstructionWord, Keyword, OccupantWord};

impl Reader<'_> {
    pub(super) fn end_condition(&mut self, result: Award, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let listed = if args.rest().len() > 1 { args.optional() } else { None };
        let players = listed
            .map(|list| self.each(one_or_many(list), |reader, name| lookup(&reader.rules.players, name)));
        let (mut goal, mut name) = (args.next("the goal")?, None);
        if goal.head() == Some(GoalWord::Called.word()) && !self.is_condition(GoalWord::Called.word()) {
            self.extension(goal, GoalWord::Called);
            let mut called = Args::of(goal);
            name = Some(called.new_name(&mut self.rules.ending_names)?);
            goal = called.next("the goal")?;
            called.end()?;
        }
        let goal = self.goal(goal)?;
        self.rules.end_conditions.push(EndCondition { result, players, goal, name, span: form.span });
        args.end()
    }

    fn goal(&mut self, form: &Form) -> Result<Goal> {
        let mut args = Args::of(form);
        let name = head_of(form).word().unwrap_or_default();
        // A file's own name wins over a later keyword.
        if matches!(GoalWord::parse(name), None | Some(GoalWord::PerpetualChase | GoalWord::Called))
            && self.is_condition(name)
        {
            self.extension_called(form, name);
            return self.condition_formula(form).map(Goal::Formula);
        }
        let goal = match keyword_of(form).map_err(|error| self.unknown_goal(name, error))? {
            GoalWord::And => return Ok(Goal::All(self.each(args.rest(), Self::goal))),
            GoalWord::Or => return Ok(Goal::Any(self.each(args.rest(), Self::goal))),
            GoalWord::Captured => return Ok(Goal::Captured(self.piece_list(args)?)),
            GoalWord::Checkmated => return Ok(Goal::Checkmated(self.piece_list(args)?)),
            GoalWord::AbsoluteConfig => return self.absolute_config(form),
            GoalWord::RelativeConfig => return self.relative_config(form),
            GoalWord::Not => Goal::Not(Box::new(self.goal(args.next("a goal")?)?)),
            GoalWord::PiecesRemaining => {
                Goal::PiecesRemaining(count(args.next("a count")?)?, self.optional_piece(&mut args)?)
            }
            GoalWord::TotalPieceCount => {
                Goal::TotalPieceCount(count(args.next("a count")?)?, self.optional_piece(&mut args)?)
            }
            GoalWord::Called => {
                return Err(Diagnostic::error(form.span, "`called` must enclose the whole goal"));
            }
            GoalWord::Stalemated => Goal::Stalemated,
            GoalWord::Repetition => Goal::Repetition,
            GoalWord::PerpetualCheck => {
                self.extension(form, GoalWord::PerpetualCheck);
                Goal::PerpetualCheck
            }
            GoalWord::PerpetualChase => {
                self.extension(form, GoalWord::PerpetualChase);
                let chaser = self.condition_formula(args.next("the condition for a chaser")?)?;
                Goal::PerpetualChase(Chase {
                    chaser,
                    worth: self.number_formula(args.next("a piece's worth")?)?,
                })
            }
        };
        args.end()?;
        Ok(goal)
    }

    /// Any condition is a goal too, so a list of the goals' own words would mislead.
    fn unknown_goal(&self, name: &str, error: Diagnostic) -> Diagnostic {
        if name.contains('$') || home_of(name).is_some() {
            return error;
        }
        let known = GoalWord::WORDS.iter().chain(&self.macros).copied().chain(self.rules.conditions.names());
        let hint = match self.macros.contains(&name) {
            true => Some(format!("to call the macro, write ({name})")),
            false => did_you_mean(name, known),
        };
        error.with_hint(hint.unwrap_or_else(|| {
            "a goal may also be any condition: `zrf doc recipes` has the usual ways to win".to_owned()
        }))
    }

    fn optional_piece(&self, args: &mut Args) -> Result<Option<PieceType>> {
        args.optional().map(|name| lookup(&self.rules.piece_types, name)).transpose()
    }

    fn piece_list(&self, mut args: Args) -> Result<Vec<PieceType>> {
        let mut pieces = vec![args.name(&self.rules.piece_types)?];
        while let Some(piece) = self.optional_piece(&mut args)? {
            pieces.push(piece);
        }
        Ok(pieces)
    }

    fn absolute_config(&mut self, form: &Form) -> Result<Goal> {
        let [occupants @ .., _, _] = form.list().unwrap_or_default() else {
            return Err(expected_instead(form, "pieces and places, as in (absolute-config King (a1 b1))"));
        };
        let (occupants, places) = form.tail().split_at(occupants.len());
        Ok(Goal::AbsoluteConfig(
            self.each(occupants, |reader, form| reader.occupant(form)),
            self.each(one_or_many(&places[0]), |reader, form| reader.area(form)),
        ))
    }

    fn area(&self, form: &Form) -> Result<Area> {
        let board = &self.rules.board;
        match (self.position(form), lookup(&board.zones, form)) {
            (Ok(Some(pos)), _) => Ok(Area::Position(pos)),
            (_, Ok(zone)) => Ok(Area::Zone(zone)),
            (Ok(None), _) => Ok(Area::Nowhere),
            _ => Err(unknown(form, "position or zone", board.zones.names().chain(board.positions.names()))),
        }
    }

    fn relative_config(&mut self, form: &Form) -> Result<Goal> {
        Args::of(form).next("a piece")?;
        let mut after_occupant = false;
        let items = self.each(form.tail(), |reader, item| {
            let item = reader.pattern_item(item, after_occupant)?;
            after_occupant = matches!(item, PatternItem::Occupant(_));
            Ok(item)
        });
        Ok(Goal::RelativeConfig(items))
    }

    /// A name that is both a piece and a direction is taken so that the two alternate.
    fn pattern_item(&self, form: &Form, after_occupant: bool) -> Result<PatternItem> {
        let (directions, pieces) = (&self.rules.board.directions, &self.rules.piece_types);
        if form.head() == Some(InstructionWord::Opposite.word()) {
            return Ok(PatternItem::StepBack(Args::of(form).name(directions)?));
        }
        match form.word().map(|name| (directions.find(name), pieces.find(name))) {
            Some((None, None)) => {
                Err(unknown(form, "piece type or direction", pieces.names().chain(directions.names())))
            }
            Some((Some(direction), piece)) if after_occupant || piece.is_none() => {
                Ok(PatternItem::Step(direction))
            }
            _ => self.occupant(form).map(PatternItem::Occupant),
        }
    }

    fn occupant(&self, form: &Form) -> Result<Occupant> {
        if form.list().is_none() {
            return Ok(Occupant {
                piece: lookup(&self.rules.piece_types, form)?,
                whose: Whose::Own,
                negated: false,
            });
        }
        let word = keyword_of(form)?;
        let mut args = Args::of(form);
        let inner = self.occupant(args.next("a piece")?)?;
        args.end()?;
        Ok(match word {
            OccupantWord::Not => Occupant { negated: !inner.negated, ..inner },
            OccupantWord::Opponent => Occupant { whose: Whose::Opponent, ..inner },
            OccupantWord::AnyOwner => Occupant { whose: Whose::Anyone, ..inner },
        })
    }
}
