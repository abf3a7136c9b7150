//! The bytecode in readable form, with what the specialised tier made of each block.

use std::fmt::{self, Write};
use std::ops::Range;

use zrf_rules::MoveType;
use zrf_rules::code::{Effect, End, Place, Query, Set, Starts, Test, Then, Who};
use zrf_rules::keywords::Keyword;

use crate::Program;
use crate::plain::{Extension, Op, Quantity, Source};

impl Program {
    /// Every block of every piece, one instruction to a line.
    pub fn listing(&self) -> String {
        let mut text = String::new();
        self.write_listing(&mut text).expect("writing to a string cannot fail");
        text
    }

    fn write_listing(&self, out: &mut String) -> fmt::Result {
        let rules = &self.rules;
        for (index, ops) in self.code.formulas.iter().enumerate() {
            writeln!(out, "{}", self.formula_name(index))?;
            self.write_ops(ops, out)?;
        }
        for piece in rules.piece_types.ids() {
            for (source, noun) in [(Source::Moves, "move"), (Source::Drops, "drop")] {
                let treatments = self.treatments_of(piece, source);
                for (index, block) in self.code.list(piece, source).blocks.iter().enumerate() {
                    write!(out, "{}, {noun} block {}", &rules.piece_types[piece], index + 1)?;
                    if let Some(move_type) = block.kind.move_type() {
                        write!(out, ", type {}", &rules.move_types[move_type])?;
                    }
                    match block.starts {
                        Starts::Anywhere => {}
                        Starts::At(pos) => write!(out, ", on {}", &rules.board.positions[pos])?,
                        Starts::In(zone) => write!(out, ", in {}", &rules.board.zones[zone])?,
                    }
                    writeln!(out, "  [{}]", treatments[index].way.word())?;
                    self.write_ops(&block.ops, out)?;
                }
            }
        }
        write!(out, "{} instructions", self.code.ops.len())?;
        if let Some(tables) = &self.tables {
            write!(
                out,
                "; {} groups of moves in {} KB of tables",
                tables.groups.len(),
                tables.bytes().div_ceil(1024)
            )?;
        }
        writeln!(out)
    }

    fn write_ops(&self, ops: &Range<usize>, out: &mut String) -> fmt::Result {
        let mut numbered = self.code.ops[ops.clone()].iter().enumerate();
        numbered.try_for_each(|(address, op)| writeln!(out, "{address:>6}  {}", self.instruction(op, ops)))
    }

    fn formula_name(&self, index: usize) -> String {
        self.rules
            .conditions
            .names()
            .nth(index)
            .map_or_else(|| format!("formula {}", index + 1), |name| format!("condition {name}"))
    }

    fn instruction(&self, op: &Op, ops: &Range<usize>) -> String {
        let rules = &self.rules;
        let address = |to: u32| to as usize - ops.start;
        let otherwise = |or: u32| {
            if self.code.ops[or as usize] == Op::Stop {
                String::new()
            } else {
                format!(", else jump {}", address(or))
            }
        };
        match *op {
            Op::Stop => "stop".into(),
            Op::Jump(to) => format!("jump {}", address(to)),
            Op::Loop(to) => format!("loop {}", address(to)),
            Op::Branch { test, at, when, to } => {
                format!("jump {} {} {} {}", address(to), sense(when), self.test(test), self.place(at))
            }
            Op::BranchFlag { flag, when, to } => {
                format!("jump {} {} flag? {}", address(to), sense(when), &rules.flags[flag])
            }
            Op::Go { place, or } => format!("go {}{}", self.place(place), otherwise(or)),
            Op::GoLast { end, or } => format!("go {}{}", last(end), otherwise(or)),
            Op::Extension(extension) => self.extension(extension, address),
            Op::Mark(place) => format!("mark {}", self.place(place)),
            Op::From => "from".into(),
            Op::To => "to".into(),
            Op::Cascade => "cascade".into(),
            Op::Queue(effect, place) => format!("{} {}", self.effect(effect), self.place(place)),
            Op::SetFlag(flag, value) => format!("set-flag {} {value}", &rules.flags[flag]),
            Op::SetPositionFlag(flag, value, place) => {
                format!("set-position-flag {} {value} {}", &rules.position_flags[flag], self.place(place))
            }
            Op::Add(add) => {
                let mut text = String::from(if add.copy { "add-copy" } else { "add" });
                text += if add.then == Then::EndTurn { "" } else { "-partial" };
                for &piece in self.code.promotions[add.promotions as usize].iter().flatten() {
                    text.extend([" ", &rules.piece_types[piece]]);
                }
                if let Then::Continue(move_type) = add.then { self.typed(&text, move_type) } else { text }
            }
        }
    }

    fn extension(&self, extension: Extension, address: impl Fn(u32) -> usize) -> String {
        let rules = &self.rules;
        match extension {
            Extension::Save => "save".into(),
            Extension::Restore { with_draft } => {
                if with_draft { "restore all" } else { "restore place" }.into()
            }
            Extension::Enter { took } => if took { "enter after, taking" } else { "enter after" }.into(),
            Extension::Leave => "leave after".into(),
            Extension::Call(to) => format!(
                "call {}",
                self.formula_name(self.code.formulas.partition_point(|ops| ops.start < to as usize))
            ),
            Extension::Return(answer) => format!("return {answer}"),
            Extension::Begin(Set::Board) => "begin board".into(),
            Extension::Begin(Set::Neighbours) => "begin neighbours".into(),
            Extension::Begin(Set::Zone(zone)) => format!("begin {}", &rules.board.zones[zone]),
            Extension::Begin(Set::Pieces(piece)) => format!("begin {}", &rules.piece_types[piece]),
            Extension::Begin(Set::Chain(_)) => "begin the chain found".into(),
            Extension::BeginFlood => "begin to find a chain".into(),
            Extension::Join => "join the chain".into(),
            Extension::BranchSurvey { survey, when, to } => {
                format!("jump {} {} bit-set survey {survey}", address(to), sense(when))
            }
            Extension::CountSurvey(survey) => format!("push count of bit-set survey {survey}"),
            Extension::BeginSurvey(survey) => format!("begin bit-set survey {survey}"),
            Extension::AddToReserve(piece) => format!("add-to-reserve {}", &rules.piece_types[piece]),
            Extension::Next { end } => format!("next, else jump {}", address(end)),
            Extension::Abandon => "abandon".into(),
            Extension::Become { who: Who::Player(player), .. } => format!("as {}", &rules.players[player]),
            Extension::Become { who: Who::Opponent, .. } => "as opponent".into(),
            Extension::Become { who: Who::Owner, or } => format!("as owner, else jump {}", address(or)),
            Extension::Push(number) => format!("push {number}"),
            Extension::Load(variable) => format!("push {}", &rules.variables[variable]),
            Extension::Store(variable) => format!("set-number {}", &rules.variables[variable]),
            Extension::Table(table, place) => format!("push {} {}", &rules.tables[table], self.place(place)),
            Extension::Read(Quantity::Pieces { piece, are_own }) => {
                format!(
                    "push count {}{}",
                    piece.map_or("board", |piece| &rules.piece_types[piece]),
                    if are_own { " friend?" } else { "" }
                )
            }
            Extension::Read(Quantity::Reserve(piece)) => {
                format!("push reserve {}", &rules.piece_types[piece])
            }
            Extension::Read(Quantity::Counter(slot)) => format!("push counter {slot}"),
            Extension::Read(Quantity::Passes) => "push passes".into(),
            Extension::Read(Quantity::Clock) => "push clock".into(),
            Extension::ReadCounter(counter, place) => {
                format!("push {} {}", &rules.counter_names[counter], self.place(place))
            }
            Extension::ChangeCounter { counter, adds, at } => {
                format!(
                    "{} {} {}",
                    if adds { "add-to-counter" } else { "set-counter" },
                    &rules.counter_names[counter],
                    self.place(at)
                )
            }
            Extension::Apply(operator) => operator.word().into(),
            Extension::Compare { comparison, when, to } => {
                format!("jump {} {} {}", address(to), sense(when), comparison.word())
            }
        }
    }

    fn place(&self, place: Place) -> String {
        let board = &self.rules.board;
        match place {
            Place::Here => "here".into(),
            Place::At(pos) => board.positions[pos].into(),
            Place::Step(direction) => board.directions[direction].into(),
            Place::StepBack(direction) => format!("(opposite {})", &board.directions[direction]),
            Place::OffBoard => "off the board".into(),
            Place::Mark => "mark".into(),
            Place::From => "from".into(),
            Place::To => "to".into(),
        }
    }

    fn effect(&self, effect: Effect) -> String {
        let rules = &self.rules;
        match effect {
            Effect::Capture => "capture".into(),
            Effect::Flip => "flip".into(),
            Effect::ChangeOwner => "change-owner".into(),
            Effect::ChangeType(piece) => format!("change-type {}", &rules.piece_types[piece]),
            Effect::Create(None, piece) => format!("create {}", &rules.piece_types[piece]),
            Effect::Create(Some(owner), piece) => {
                format!("create {} {}", &rules.players[owner], &rules.piece_types[piece])
            }
            Effect::SetAttribute(attribute, value) => {
                format!("set-attribute {} {value}", &rules.attributes[attribute])
            }
        }
    }

    pub(crate) fn test(&self, test: Test) -> String {
        let rules = &self.rules;
        match test {
            Test::OnBoard => "on-board?".into(),
            Test::Position(pos) => format!("position? {}", &rules.board.positions[pos]),
            Test::InZone(zone) => format!("in-zone? {}", &rules.board.zones[zone]),
            Test::Marked => "marked?".into(),
            Test::PositionFlag(flag) => format!("position-flag? {}", &rules.position_flags[flag]),
            Test::GoalPosition => "goal-position?".into(),
            Test::State(Query::Empty) => "empty?".into(),
            Test::State(Query::Friend) => "friend?".into(),
            Test::State(Query::Enemy) => "enemy?".into(),
            Test::State(Query::Neutral) => "neutral?".into(),
            Test::State(Query::Piece(piece)) => format!("piece? {}", &rules.piece_types[piece]),
            Test::State(Query::Attribute(attribute)) => rules.attributes[attribute].into(),
            Test::State(Query::Last(end)) => format!("{}?", last(end)),
            Test::State(Query::AdjacentToEnemy) => "adjacent-to-enemy?".into(),
            Test::State(Query::InCheck) => "in-check?".into(),
            Test::State(Query::CanMove) => "can-move?".into(),
            Test::State(Query::Attacked(move_type)) => self.typed("attacked?", move_type),
            Test::State(Query::Defended(move_type)) => self.typed("defended?", move_type),
        }
    }

    fn typed(&self, word: &str, move_type: Option<MoveType>) -> String {
        move_type.map_or(word.into(), |move_type| format!("{word} {}", &self.rules.move_types[move_type]))
    }
}

fn last(end: End) -> &'static str {
    match end {
        End::From => "last-from",
        End::To => "last-to",
    }
}

fn sense(when: bool) -> &'static str {
    if when { "if" } else { "unless" }
}
