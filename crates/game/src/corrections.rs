//! Version 0.1.0 misread some constructs of ZRF, and its saved games have no fingerprint to show their age.
//! Where the rules use one of those constructs, such a game may hold moves that are refused today.

use std::collections::HashSet;

use zrf_package::Store;
use zrf_rules::goal::{Award, Goal, PatternItem};
use zrf_syntax::Form;

use crate::{Error, Game};

impl Game {
    /// Whether a correction can end this game sooner than it used to end.
    pub(crate) fn may_end_sooner(&self) -> bool {
        let rules = self.rules();
        let is_corrected = |goal: &Goal| match goal {
            Goal::Checkmated(_) => true,
            Goal::RelativeConfig(items) => {
                items.iter().any(|item| matches!(item, PatternItem::Occupant(it) if it.negated))
                    || [items.first(), items.last()]
                        .iter()
                        .any(|end| !matches!(end, Some(PatternItem::Occupant(_))))
            }
            _ => false,
        };
        let uses_built_in =
            self.sources().included().chain([self.path()]).any(|it| Store::built_in_name(it).is_some());
        rules.end_conditions.iter().any(|it| it.result == Award::Count || it.goal.mentions(is_corrected))
            || rules.players.ids().any(|player| rules.is_random(player))
            || uses_built_in && rules.clock.is_some()
    }

    /// Whether a correction can change which of its moves are legal.
    pub(crate) fn may_have_other_moves(&self) -> Result<bool, Error> {
        let (Some((rules, written)), _) = self.rules_file()?.load_written(self.variant()) else {
            return Ok(false);
        };
        let mut words = HashSet::new();
        for (_, form) in written.forms.iter().filter(|(section, _)| section.decides_play()) {
            collect_words(form, &mut words);
        }
        let uses = |any: &[&str]| any.iter().any(|word| words.contains(word));
        let carries_off = uses(&["cascade"])
            && uses(&["change-owner", "flip", "change-type", "dummy"])
            && uses(&["checkmated", "attacked?", "not-attacked?", "defended?", "not-defended?"]);
        let goes_on_untyped = uses(&["add-partial", "add-copy-partial"])
            && rules.turns.iter().any(|turn| turn.move_type.is_some());
        let turns_over = rules.options.recycle_promotions && uses(&["change-type"]);
        let keeps_links = uses(&["unlink"]) && uses(&["links"]);
        Ok(carries_off || goes_on_untyped || turns_over || keeps_links)
    }
}

fn collect_words<'a>(form: &'a Form, words: &mut HashSet<&'a str>) {
    words.extend(form.atom());
    form.list().into_iter().flatten().for_each(|item| collect_words(item, words));
}
