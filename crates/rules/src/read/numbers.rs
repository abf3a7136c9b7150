//! Numbers in move code, and the sets and players that extensions name. A file's own names win over
//! the new words.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, expected_instead, head_of, unknown};
use super::{Reader, Result};
use crate::code::Layer;
use crate::code::{Number, Operator, Place, Set, Who};
use crate::keywords::{Keyword, NumberWord, SetWord, WhoWord};
use crate::{CounterId, Holder, Id};

const SET: &str = "a zone, a piece type, `neighbours`, `board` or a `chain`";

impl Reader<'_> {
    pub(super) fn next_number(&mut self, args: &mut Args) -> Result<Number> {
        self.number(args.next("a number")?)
    }

    pub(super) fn number(&mut self, form: &Form) -> Result<Number> {
        let name = head_of(form).atom().unwrap_or_default();
        let mut args = Args::of(form);
        let number = if let Ok(constant) = name.parse() {
            Number::Constant(constant)
        } else if let Some(variable) = self.rules.variables.find(name) {
            Number::Variable(variable)
        } else if let Some(counter) = self.rules.counter_names.find(name) {
            Number::Counter(counter, self.counter_place(counter, &mut args)?)
        } else if let Some(table) = self.rules.tables.find(name) {
            Number::Table(table, self.optional_place(&mut args)?)
        } else if self.rules.clock.as_ref().is_some_and(|clock| clock.name == name) {
            Number::Clock
        } else if let Some(operator) = Operator::parse(name) {
            if args.rest().len() < 2 {
                return Err(expected_instead(form, &format!("two or more numbers, as in ({name} 3 2)")));
            }
            Number::Arithmetic(
                operator,
                args.take_rest().iter().map(|form| self.number(form)).collect::<Result<_>>()?,
            )
        } else {
            match NumberWord::parse(name)
                .ok_or_else(|| unknown(head_of(form), "number", self.number_names()))?
            {
                NumberWord::Count => Number::Count(self.set(&mut args)?, self.optional_condition(&mut args)?),
                NumberWord::Sum => Number::Sum(self.set(&mut args)?, Box::new(self.next_number(&mut args)?)),
                NumberWord::Reserve => Number::Reserve(args.name(&self.rules.piece_types)?),
                NumberWord::Distance => {
                    let table = self.distance_table(args.next("a position or zone")?)?;
                    Number::Table(table, self.optional_place(&mut args)?)
                }
                NumberWord::Passes => Number::Passes,
                NumberWord::Height => Number::Layers(Layer::Any, u16::MAX, self.optional_place(&mut args)?),
                NumberWord::Layers => {
                    Number::Layers(self.next_layer(&mut args)?, u16::MAX, self.optional_place(&mut args)?)
                }
                NumberWord::Unspent => Number::Counter(self.next_face(&mut args)?, Place::Here),
                NumberWord::Pips => self.pips(form)?,
                NumberWord::As => Number::As(self.who(&mut args)?, Box::new(self.next_number(&mut args)?)),
            }
        };
        args.end().map(|()| number)
    }

    fn number_names(&self) -> impl Iterator<Item = &str> {
        let rules = &self.rules;
        let own = rules.variables.names().chain(rules.counter_names.names()).chain(rules.tables.names());
        own.chain(rules.clock.iter().map(|clock| clock.name.as_str()))
            .chain(NumberWord::WORDS.iter().copied())
    }

    /// Only a counter for each position takes a place.
    pub(super) fn counter_place(&mut self, counter: CounterId, args: &mut Args) -> Result<Place> {
        match self.rules.counters[counter.index()].holder {
            Holder::Position => self.optional_place(args),
            Holder::Game | Holder::Player => Ok(Place::Here),
        }
    }

    pub(super) fn set(&mut self, args: &mut Args) -> Result<Set> {
        let form = args.next(SET)?;
        if form.head() == Some(SetWord::Chain.word()) {
            self.extension(form, SetWord::Chain);
            let mut args = Args::of(form);
            let condition = self.condition_formula(args.next("the condition that its positions share")?)?;
            return args.end().map(|()| Set::Chain(condition));
        }
        let (zones, pieces) = (&self.rules.board.zones, &self.rules.piece_types);
        let name = form.word().unwrap_or_default();
        let built_in = || match SetWord::parse(name)? {
            SetWord::Board => Some(Set::Board),
            SetWord::Neighbours => Some(Set::Neighbours),
            SetWord::Chain => None,
        };
        let set =
            zones.find(name).map(Set::Zone).or_else(|| pieces.find(name).map(Set::Pieces)).or_else(built_in);
        set.ok_or_else(|| self.unknown_set(form, args))
    }

    fn unknown_set(&self, form: &Form, within: &Args) -> Diagnostic {
        let (board, name) = (&self.rules.board, head_of(form).word().unwrap_or_default());
        if name == SetWord::Chain.word() {
            return expected_instead(form, "a chain with its condition, such as (chain friend?)");
        }
        if self.is_condition(name) {
            let hint = "name the positions first, as in (count board friend?) or (any? neighbours empty?)";
            return expected_instead(form, SET).with_hint(hint.to_owned());
        }
        if board.directions.find(name).is_some() {
            // The list is blamed, so that a macro which is called with each direction is at fault once.
            return Diagnostic::error(within.span(), "a direction is not a set of positions")
                .with_hint("to count along a line, walk it: `zrf doc lines` shows how".to_owned());
        }
        if form.list().is_some() {
            return expected_instead(form, SET);
        }
        let known = board.zones.names().chain(self.rules.piece_types.names());
        unknown(form, "zone or piece type", known.chain(SetWord::WORDS.iter().copied()))
    }

    pub(super) fn next_counter(&self, args: &mut Args) -> Result<CounterId> {
        let name = args.rest().first().and_then(Form::word).unwrap_or_default();
        args.name(&self.rules.counter_names).map_err(|error| {
            let hint = |_| format!("`{name}` lasts only for the block: change it with `set-number`");
            error.with_hint(self.rules.variables.find(name).map(hint))
        })
    }

    pub(super) fn who(&self, args: &mut Args) -> Result<Who> {
        let (players, form) = (&self.rules.players, args.next("a player, `opponent` or `owner`")?);
        let name = form.word().unwrap_or_default();
        let built_in = || match WhoWord::parse(name)? {
            WhoWord::Opponent => Some(Who::Opponent),
            WhoWord::Partner => Some(Who::Partner),
            WhoWord::Owner => Some(Who::Owner),
        };
        let who = players.find(name).map(Who::Player).or_else(built_in);
        who.ok_or_else(|| unknown(form, "player", players.names().chain(WhoWord::WORDS.iter().copied())))
    }
}
