//! `teams`, and what move code makes of a partner's pieces.

use zrf_syntax::Diagnostic;

use super::args::{expected_instead, lookup, quoted};
use super::{Reader, Result};
use crate::code::{Condition, Formula, FormulaBody, Place, Query, Test, Who};
use crate::keywords::Section;
use crate::{FormulaId, Id, Written, limits};

impl Reader<'_> {
    pub(super) fn teams(&mut self, sections: &Written) -> Result<()> {
        let Some(form) = sections.get(Section::Teams) else { return Ok(()) };
        if sections.get(Section::EliminationCondition).is_some() {
            return Err(Diagnostic::error(
                form.span,
                "a game with `teams` cannot have an `elimination-condition`",
            ));
        }
        if self.rules.players.len() > limits::GROUPED_PLAYERS {
            let message = format!("a game with teams has a limit of {} players", limits::GROUPED_PLAYERS);
            return Err(Diagnostic::error(form.span, message));
        }
        for list in form.tail() {
            let names = list.list().filter(|names| !names.is_empty());
            let mut team = Vec::new();
            for name in names.ok_or_else(|| expected_instead(list, "a team, such as (North South)"))? {
                let player = lookup(&self.rules.players, name)?;
                if team.contains(&player) || !self.rules.team(player).is_empty() {
                    return Err(Diagnostic::error(
                        name.span,
                        format!("{} is already in a team", quoted(name)),
                    ));
                }
                team.push(player);
            }
            self.rules.teams.push(team);
        }
        Ok(())
    }

    /// Whether a piece belongs to another member of the side's team.
    pub(super) fn is_partner(&mut self, at: Place) -> Condition {
        let Some(largest) = self.rules.teams.iter().map(Vec::len).max() else {
            return Condition::Constant(false);
        };
        // It is a formula so that a direction is followed as the side sees it, and not as the partner does.
        let formula = *self.partner_test.get_or_insert_with(|| {
            let is_own = || Condition::Test(Test::State(Query::Friend), Place::Here);
            let as_partner = |inner| Condition::As(Who::Partner, Box::new(inner));
            let others = (1..largest).map(|steps| (0..steps).fold(is_own(), |inner, _| as_partner(inner)));
            let test =
                Condition::All(vec![Condition::Not(Box::new(is_own())), Condition::Any(others.collect())]);
            self.rules.formulas.push(Formula { body: FormulaBody::Condition(test), span: self.span });
            FormulaId::new(self.rules.formulas.len() - 1)
        });
        Condition::Named(formula, at)
    }

    pub(super) fn is_enemy(&mut self, at: Place) -> Condition {
        let is_others = Condition::Test(Test::State(Query::Enemy), at);
        if self.rules.teams.is_empty() {
            return is_others;
        }
        Condition::All(vec![is_others, Condition::Not(Box::new(self.is_partner(at)))])
    }
}
