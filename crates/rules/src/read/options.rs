//! `option`, and the older keywords that set the same things.

use zrf_syntax::{Diagnostic, Form, did_you_mean, excerpt};

use super::args::{Args, expected_instead, word};
use super::{Reader, Result};
use crate::keywords::{Keyword, OptionName, Section};
use crate::{Flipping, MaximalCaptures, PassTurn, Piece};

impl Reader<'_> {
    /// Applies a section if it sets an option.
    pub(super) fn option(&mut self, section: Section, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let option = match section {
            Section::PassTurn => OptionName::PassTurn,
            Section::PassPartial => OptionName::PassPartial,
            Section::MaximalCaptures => OptionName::MaximalCaptures,
            Section::RecycleCaptures => OptionName::RecycleCaptures,
            Section::RecyclePromotions => OptionName::RecyclePromotions,
            Section::IncludeOffPieces => OptionName::IncludeOffPieces,
            Section::AnimateCaptures => OptionName::AnimateCaptures,
            Section::AnimateDrops => OptionName::AnimateDrops,
            Section::AllowFlipping => OptionName::PreventFlipping,
            Section::Option => {
                let name = word(args.next("the option's name")?)?;
                OptionName::parse(&name.to_ascii_lowercase()).ok_or_else(|| unknown_option(form, name))?
            }
            _ => return Ok(()),
        };
        let mut value = value(args.next("the option's value")?)?;
        if section == Section::AllowFlipping {
            value = value.map(|allowed| u8::from(allowed == 0));
        }
        if matches!(option, OptionName::DirectAttacks | OptionName::Stacks) {
            self.extension(form, option);
        }
        self.set_option(option, value);
        args.end()
    }

    fn set_option(&mut self, option: OptionName, value: Option<u8>) {
        let opens_rules = self.rules.pieces.iter().any(Piece::opens_rules);
        let (options, interface) = (&mut self.rules.options, &mut self.rules.interface);
        let level = value.unwrap_or(0);
        let (is_on, choice) = (level > 0, value.map(|level| level > 0));
        match option {
            OptionName::PassTurn => {
                options.pass_turn =
                    [PassTurn::Never, PassTurn::Always, PassTurn::Forced][level.min(2) as usize];
            }
            OptionName::MaximalCaptures => {
                use MaximalCaptures::{LongestChain, LongestThenRichest, Off};
                options.maximal_captures = [Off, LongestChain, LongestThenRichest][level.min(2) as usize];
            }
            OptionName::PassPartial => options.pass_partial = is_on,
            OptionName::RecycleCaptures => options.recycle_captures = is_on,
            OptionName::RecyclePromotions => options.recycle_promotions = is_on,
            OptionName::IncludeOffPieces => options.include_off_pieces = is_on,
            OptionName::DirectAttacks => options.direct_attacks = is_on,
            OptionName::Stacks => options.stacks = is_on,
            OptionName::DiscardCascades => options.discard_cascades = is_on,
            OptionName::SelectionScreen => options.selection_screen = choice.unwrap_or(opens_rules),
            OptionName::AnimateCaptures => interface.animate_captures = choice,
            OptionName::AnimateDrops => interface.animate_drops = choice,
            OptionName::SmartMoves => interface.smart_moves = choice,
            OptionName::ShowMovesList => interface.show_moves_list = choice,
            OptionName::HighlightGoals => interface.highlight_goals = is_on,
            OptionName::PreventFlipping => {
                interface.flipping = match level {
                    0 => Flipping::Whole,
                    1 => Flipping::Never,
                    3 => Flipping::WithinPositions,
                    _ => Flipping::WithinPicture,
                }
            }
            OptionName::ProgressiveLevels => interface.progressive_levels = is_on,
            OptionName::SilentRandomMoves | OptionName::SilentRandomPlayer => {
                interface.silent_random_moves = is_on
            }
        }
    }
}

/// What an option says of stacks, which code needs to know before the other options are read.
pub(super) fn stacks(form: &Form) -> Option<bool> {
    let [name, setting] = form.tail() else { return None };
    name.word()?
        .eq_ignore_ascii_case(OptionName::Stacks.word())
        .then(|| matches!(value(setting), Ok(Some(1..))))
}

/// `false`, `true` and `forced` are the numbers 0 to 2. `default` is `None`.
fn value(form: &Form) -> Result<Option<u8>> {
    match form.word().unwrap_or_default() {
        "default" => Ok(None),
        "false" => Ok(Some(0)),
        "true" => Ok(Some(1)),
        "forced" => Ok(Some(2)),
        other => other
            .parse()
            .map(Some)
            .map_err(|_| expected_instead(form, "`true`, `false`, `forced`, `default` or a number")),
    }
}

fn unknown_option(form: &Form, name: &str) -> Diagnostic {
    let hint = did_you_mean(name, OptionName::WORDS.iter().copied()).unwrap_or_else(|| {
        "if another program gives it a meaning, the game may play differently here".to_owned()
    });
    Diagnostic::warning(form.span, format!("unknown option \"{}\" is ignored", excerpt(name))).with_hint(hint)
}
