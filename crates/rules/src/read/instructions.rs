//! The instructions of move code.

use zrf_syntax::FormKind;
use zrf_syntax::{Diagnostic, Form, excerpt};

use super::args::{
    Args, declare_named, expected_instead, head_of, keyword_of, lookup, out_of_place, unknown,
};
use super::{Reader, Result};
use crate::MoveName;
use crate::code::{Condition, Number, Onward, Tally};
use crate::code::{Effect, End, Instruction, Place, Statement, Then};
use crate::keywords::{InstructionWord as Word, Keyword, Marker, NewInstruction, RegisterWord};

impl Reader<'_> {
    pub(super) fn statements(&mut self, forms: &[Form]) -> Vec<Statement> {
        self.each(forms, |reader, form| {
            Ok(Statement { instruction: reader.instruction(form)?, span: form.span })
        })
    }

    fn instruction(&mut self, form: &Form) -> Result<Instruction> {
        let head = head_of(form);
        let named_place = head.word().and_then(|name| self.named_place(name));
        let word = head.atom().and_then(Word::parse);
        // A direction or position may bear a keyword's name; alone, it means the file's own.
        if let Some(place) = named_place
            && (form.list().is_none() || word.is_none() && form.tail().is_empty())
        {
            return Ok(Instruction::Go(place));
        }
        let Some(word) = word else {
            let new =
                form.head().and_then(NewInstruction::parse).ok_or_else(|| self.unknown_instruction(form))?;
            return self.new_instruction(new, form);
        };
        let mut args = Args::of(form);
        let instruction = match word {
            Word::If | Word::While => return self.control(word, args),
            Word::Add | Word::AddCopy | Word::AddPartial | Word::AddCopyPartial => {
                let copy = matches!(word, Word::AddCopy | Word::AddCopyPartial);
                let onward = Onward { move_type: None, is_free: false };
                return self.add(
                    form,
                    copy,
                    matches!(word, Word::AddPartial | Word::AddCopyPartial).then_some(onward),
                );
            }
            Word::Opposite => Instruction::Go(Place::StepBack(args.name(&self.rules.board.directions)?)),
            Word::Verify => Instruction::Verify(self.next_condition(&mut args)?),
            Word::Mark => Instruction::Mark(self.optional_place(&mut args)?),
            Word::Back => Instruction::Go(Place::Mark),
            Word::From => Instruction::From,
            Word::To => Instruction::To,
            Word::Go => self.go(args.next("the place to go to")?)?,
            Word::Cascade => Instruction::Cascade,
            Word::Capture => self.queue(Effect::Capture, &mut args)?,
            Word::Flip => self.queue(Effect::Flip, &mut args)?,
            Word::ChangeOwner => self.queue(Effect::ChangeOwner, &mut args)?,
            Word::ChangeType => {
                self.queue(Effect::ChangeType(args.name(&self.rules.piece_types)?), &mut args)?
            }
            Word::Create => self.create(form, &mut args)?,
            Word::SetAttribute => {
                Instruction::SetAttribute(args.name(&self.rules.attributes)?, self.next_condition(&mut args)?)
            }
            Word::SetFlag => {
                Instruction::SetFlag(args.new_name(&mut self.rules.flags)?, self.next_condition(&mut args)?)
            }
            Word::SetPositionFlag => Instruction::SetPositionFlag(
                args.new_name(&mut self.rules.position_flags)?,
                self.next_condition(&mut args)?,
                self.optional_place(&mut args)?,
            ),
        };
        args.end()?;
        Ok(instruction)
    }

    fn new_instruction(&mut self, word: NewInstruction, form: &Form) -> Result<Instruction> {
        self.extension(form, word);
        let mut args = Args::of(form);
        let instruction = match word {
            NewInstruction::After => return Ok(Instruction::After(self.statements(args.rest()))),
            NewInstruction::ForEach => {
                return Ok(Instruction::ForEach(self.set(&mut args)?, self.statements(args.rest())));
            }
            NewInstruction::As => {
                return Ok(Instruction::As(self.who(&mut args)?, self.statements(args.rest())));
            }
            NewInstruction::Called => return self.called(form),
            NewInstruction::AddStep => {
                return self.add(form, false, Some(Onward { move_type: None, is_free: true }));
            }
            NewInstruction::NextTurn => self.next_turn(&mut args)?,
            NewInstruction::Spend => Instruction::Tally(
                Tally::AddToCounter(self.next_face(&mut args)?),
                Number::Constant(-1).into(),
                Place::Here,
            ),
            NewInstruction::Lift | NewInstruction::Put => {
                self.require_stacks(form)?;
                let tally = if word == NewInstruction::Lift { Tally::Lift } else { Tally::Put };
                let count = self.next_number(&mut args)?.into();
                let is_off = args.next_if(|name| {
                    (name == Marker::Off.word() && self.named_place(name).is_none()).then_some(())
                });
                Instruction::Tally(
                    tally,
                    count,
                    if is_off.is_some() { Place::OffBoard } else { self.optional_place(&mut args)? },
                )
            }
            NewInstruction::SetNumber => {
                let variable = args.new_name(&mut self.rules.variables)?;
                self.check_is_free(&self.rules.variables[variable], form.span)?;
                Instruction::SetNumber(variable, self.next_number(&mut args)?.into())
            }
            NewInstruction::AddToReserve => Instruction::Tally(
                Tally::AddToReserve(args.name(&self.rules.piece_types)?),
                self.next_number(&mut args)?.into(),
                Place::Here,
            ),
            NewInstruction::SetCounter | NewInstruction::AddToCounter => {
                let counter = self.next_counter(&mut args)?;
                let value = self.next_number(&mut args)?.into();
                let at = self.counter_place(counter, &mut args)?;
                let tally =
                    if word == NewInstruction::SetCounter { Tally::SetCounter } else { Tally::AddToCounter };
                Instruction::Tally(tally(counter), value, at)
            }
        };
        args.end().map(|()| instruction)
    }

    /// Each part of a name is a text, a position or a number.
    fn called(&mut self, form: &Form) -> Result<Instruction> {
        Args::of(form).next("the move's name")?;
        let part = |reader: &mut Self, part: &Form| {
            let instruction = if matches!(part.kind, FormKind::Text(_)) {
                Instruction::Queue(Effect::Name(reader.move_name(part)?), Place::Here)
            } else if let Ok(place) = reader.place(part) {
                Instruction::Queue(Effect::NamePlace, place)
            } else {
                Instruction::Tally(Tally::Name, reader.number(part)?.into(), Place::Here)
            };
            Ok(Statement { instruction, span: form.span })
        };
        Ok(Instruction::If {
            condition: Condition::Constant(true),
            then: self.each(form.tail(), part),
            otherwise: Vec::new(),
        })
    }

    pub(super) fn move_name(&mut self, form: &Form) -> Result<MoveName> {
        // A saved game has one move to a line, and `;` begins a comment there.
        let words = form.word().map(|name| name.split_whitespace().collect::<Vec<_>>().join(" "));
        let words =
            words.filter(|it| !it.is_empty() && !it.contains(';') && !it.eq_ignore_ascii_case("pass"));
        let words = words.ok_or_else(|| expected_instead(form, "a name other than `pass`, without `;`"))?;
        declare_named(&mut self.rules.move_names, &words, form.span)
    }

    fn unknown_instruction(&self, form: &Form) -> Diagnostic {
        let head = head_of(form);
        let keywords = Word::WORDS.iter().copied();
        if head.list().is_some() {
            let hint =
                "inside a block, instructions stand one after another, with no brackets round them all";
            return Diagnostic::error(form.span, "these brackets are one pair too many")
                .with_hint(hint.to_owned());
        }
        let name = head.atom().filter(|name| self.named_place(name).is_none() && !self.macros.contains(name));
        if name == Some(Marker::Else.word()) {
            let hint = "`else` stands bare inside the brackets of its `if`: (if empty? add else capture)";
            return Diagnostic::error(head.span, "this `else` belongs to no `if`").with_hint(hint.to_owned());
        }
        if name == Some(Marker::MoveType.word()) {
            let hint = "(move-type …) stands between the blocks, and holds for those that follow it";
            return Diagnostic::error(head.span, "`move-type` cannot stand inside a block")
                .with_hint(hint.to_owned());
        }
        if let Some(name) = name.filter(|name| self.is_condition(name)) {
            let hint = format!("to stop unless it holds, write (verify {})", excerpt(&form.to_string()));
            return Diagnostic::error(form.span, format!("`{name}` is a condition, not an instruction"))
                .with_hint(hint);
        }
        if let Some(error) =
            name.filter(|name| NewInstruction::parse(name).is_none()).and_then(|_| out_of_place(head))
        {
            return error;
        }
        if form.list().is_some() {
            if head.word().is_some_and(|name| self.named_place(name).is_some()) {
                let hint =
                    "remove them; a macro that is used inside a block must not have brackets round its body";
                return Diagnostic::error(
                    form.span,
                    "these brackets make a block, which cannot stand inside another",
                )
                .with_hint(hint.to_owned());
            }
            let known = keywords.chain(NewInstruction::WORDS.iter().chain(&self.macros).copied());
            let hint = matches!(name, Some("repeat" | "loop" | "for" | "times" | "until")).then(|| {
                "`while` repeats, and `zrf doc set-number` shows how to count the rounds".to_owned()
            });
            return unknown(head, "instruction or macro", known).with_hint(hint);
        }
        let call = head.word().filter(|name| self.macros.contains(name));
        unknown(head, "direction, position or instruction", self.place_names().chain(keywords))
            .with_hint(call.map(|name| format!("to call the macro, write ({name})")))
    }

    fn control(&mut self, word: Word, mut args: Args) -> Result<Instruction> {
        let condition = self.next_condition(&mut args)?;
        if word == Word::While {
            return Ok(Instruction::While { condition, body: self.statements(args.rest()) });
        }
        let mut branches = args.rest().splitn(2, |form| form.atom() == Some(Marker::Else.word()));
        let mut branch = || self.statements(branches.next().unwrap_or_default());
        Ok(Instruction::If { condition, then: branch(), otherwise: branch() })
    }

    fn add(&mut self, form: &Form, copy: bool, onward: Option<Onward>) -> Result<Instruction> {
        if self.is_in_condition {
            return Err(Diagnostic::error(
                form.span,
                "a move cannot be added inside `can?`, which only asks",
            ));
        }
        let mut types = form.tail();
        let mut then = Then::EndTurn;
        if let Some(onward) = onward {
            let is_move_type = types
                .last()
                .and_then(Form::word)
                .is_some_and(|name| self.rules.piece_types.find(name).is_none());
            let name = if is_move_type { types.split_off_last() } else { None };
            let move_type = name.map(|name| lookup(&self.rules.move_types, name)).transpose()?;
            then = Then::Continue(Onward { move_type, ..onward });
        }
        let promotions =
            types.iter().map(|name| lookup(&self.rules.piece_types, name)).collect::<Result<_>>()?;
        Ok(Instruction::Add { promotions, copy, then })
    }

    fn go(&mut self, target: &Form) -> Result<Instruction> {
        Ok(match keyword_of(target) {
            Ok(RegisterWord::Mark) => Instruction::Go(Place::Mark),
            Ok(RegisterWord::From) => Instruction::Go(Place::From),
            Ok(RegisterWord::To) => Instruction::Go(Place::To),
            Ok(RegisterWord::LastFrom) => Instruction::GoLast(End::From),
            Ok(RegisterWord::LastTo) => Instruction::GoLast(End::To),
            Err(error) => Instruction::Go(self.place(target).map_err(|_| error)?),
        })
    }

    /// The arguments are all optional, and are told apart by name space from left to right.
    fn create(&mut self, form: &Form, args: &mut Args) -> Result<Instruction> {
        let rules = &self.rules;
        let owner = args.next_if(|name| rules.players.find(name));
        let piece = args.next_if(|name| rules.piece_types.find(name)).or(self.piece);
        let piece = piece
            .ok_or_else(|| Diagnostic::error(form.span, "outside a piece, `create` needs a piece type"))?;
        let next = args.rest().first();
        self.queue(Effect::Create(owner, piece), args).map_err(|error| match next {
            Some(form) if form.list().is_none() => {
                let rules = &self.rules;
                let known = rules.players.names().chain(rules.piece_types.names()).chain(self.place_names());
                unknown(form, "player, piece type or position", known)
            }
            _ => error,
        })
    }

    fn queue(&mut self, effect: Effect, args: &mut Args) -> Result<Instruction> {
        Ok(Instruction::Queue(effect, self.optional_place(args)?))
    }

    pub(super) fn optional_place(&mut self, args: &mut Args) -> Result<Place> {
        args.optional().map_or(Ok(Place::Here), |form| self.place(form))
    }

    fn place(&mut self, form: &Form) -> Result<Place> {
        if form.head() == Some(Word::Opposite.word()) {
            return Ok(Place::StepBack(Args::of(form).name(&self.rules.board.directions)?));
        }
        if let Some(place) = form.word().and_then(|name| self.named_place(name)) {
            return Ok(place);
        }
        let (word, place) = match form.atom().and_then(RegisterWord::parse) {
            Some(word @ RegisterWord::Mark) => (word, Place::Mark),
            Some(word @ RegisterWord::From) => (word, Place::From),
            Some(word @ RegisterWord::To) => (word, Place::To),
            _ => {
                let hint = (form.atom() == Some(Word::Opposite.word()))
                    .then(|| "it needs brackets of its own, as in (opposite n)".to_owned());
                return Err(unknown(form, "direction or position", self.place_names()).with_hint(hint));
            }
        };
        self.extension(form, word);
        Ok(place)
    }

    /// A name that is both a direction and a position means the direction.
    pub(super) fn named_place(&self, name: &str) -> Option<Place> {
        let board = &self.rules.board;
        (board.directions.find(name).map(Place::Step))
            .or_else(|| board.positions.find(name).map(Place::At))
            .or_else(|| self.killed.contains(name).then_some(Place::OffBoard))
    }

    fn place_names(&self) -> impl Iterator<Item = &str> {
        self.rules.board.directions.names().chain(self.rules.board.positions.names())
    }
}
