//! The IR as text, which `zrf disasm` prints and the tests of the passes read.

use zrf_rules::code::{Effect, End, Place, Query, Starts, Then, Who};
use zrf_rules::code::{Layer, Onward, Tally};
use zrf_rules::keywords::Keyword;
use zrf_rules::{FormulaId, Holder, Id, MoveType, Rules};

use super::code::{Block, Condition, Domain, Idle, Number, Op, Routine, Selection, Statement};
use super::filter::{Filter, Types};
use super::module::Module;
use super::sets::{Routes, RoutesId, Set, SetId};

pub(crate) struct Printer<'a> {
    module: &'a Module<'a>,
    rules: &'a Rules,
}

fn joined<T>(items: &[T], separator: &str, text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(separator)
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module<'a>) -> Printer<'a> {
        Printer { module, rules: &module.game.rules }
    }

    /// What is said of a block after its name.
    pub fn heading(&self, block: &Block) -> String {
        let mut text = self.typed("", block.block_type.move_type()).replacen(' ', ", type ", 1);
        match block.starts {
            Starts::Anywhere => {}
            Starts::At(pos) => text += &format!(", on {}", &self.rules.board.positions[pos]),
            Starts::In(zone) => text += &format!(", in {}", &self.rules.board.zones[zone]),
        }
        text
    }

    pub fn block(&self, block: &Block) -> String {
        let mut lines =
            Vec::from_iter(block.all_starts.map(|set| format!("  all starts: {}", self.set(set))));
        self.lines(&block.body, 1, &mut lines);
        lines.into_iter().map(|line| line + "\n").collect()
    }

    pub fn routine(&self, routine: &Routine) -> String {
        match routine {
            Routine::Condition(condition) => self.condition(condition),
            Routine::Number(number) => self.number(number),
        }
    }

    pub fn invariants(&self) -> String {
        let numbered = self.module.invariants.keys().enumerate();
        numbered.map(|(index, it)| format!("invariant {}\n  {}\n", index + 1, self.condition(it))).collect()
    }

    pub fn formula_name(&self, formula: FormulaId) -> String {
        let name = self.rules.conditions.names().nth(formula.index());
        name.map_or_else(|| format!("formula {}", formula.index() + 1), str::to_owned)
    }

    fn lines(&self, body: &[Statement], depth: usize, lines: &mut Vec<String>) {
        for statement in body {
            for (text, inner) in self.clauses(&statement.op) {
                lines.push(format!("{}{text}", "  ".repeat(depth)));
                self.lines(inner, depth + 1, lines);
            }
        }
    }

    fn in_line(&self, body: &[Statement]) -> String {
        let clause = |(text, inner): &(String, &[Statement])| match inner {
            [] => text.clone(),
            _ => format!("{text} {}", self.in_line(inner)),
        };
        let statements = body.iter().map(|statement| joined(&self.clauses(&statement.op), " ", clause));
        format!("{{{}}}", statements.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("; "))
    }

    /// The lines of a statement, each with the statements that stand under it.
    fn clauses<'o>(&self, op: &'o Op) -> Vec<(String, &'o [Statement])> {
        let clause = match op {
            Op::If(arms, otherwise) => {
                let word = |index| if index == 0 { "if" } else { "else if" };
                let arms = arms.iter().enumerate();
                let arms = arms
                    .map(|(index, arm)| (format!("{} {}", word(index), self.condition(&arm.0)), &arm.1[..]));
                return arms
                    .chain((!otherwise.is_empty()).then(|| ("else".into(), &otherwise[..])))
                    .collect();
            }
            Op::While { condition, body, scan } => {
                let skipped = scan.map_or(String::new(), |scan| {
                    let idle = match scan.idle {
                        Idle::Cells(cells) => self.set(cells),
                        Idle::Unflagged(flag) => {
                            format!("not position-flag? {}", &self.rules.position_flags[flag])
                        }
                    };
                    format!(", skipping {idle}")
                });
                (format!("while {}{skipped}", self.condition(condition)), &body[..])
            }
            Op::ForEach { selection, body, is_aimed } => (
                format!("for-each {}{}", self.selection(selection), if *is_aimed { ", aimed" } else { "" }),
                &body[..],
            ),
            Op::After(body) => ("after".into(), &body[..]),
            Op::As(who, body) => (self.who(*who), &body[..]),
            Op::Deferred { body, .. } => ("deferred".into(), &body[..]),
            Op::Forget(_) => return Vec::new(),
            _ => (self.simple(op), &[][..]),
        };
        vec![clause]
    }

    fn simple(&self, op: &Op) -> String {
        let rules = self.rules;
        match op {
            Op::Go { place, .. } => format!("go {}", self.place(*place)),
            Op::GoLast(end) => format!("go {}", last(*end)),
            Op::Mark(place) => self.at("mark".into(), *place),
            Op::From => "from".into(),
            Op::To => "to".into(),
            Op::Cascade => "cascade".into(),
            Op::Queue(effect, place) => self.at(self.effect(*effect), *place),
            Op::Tally(tally, value, at) => {
                let (value, counter) =
                    (self.number(value), |counter| self.number(&Number::Counter(counter, *at)));
                match *tally {
                    Tally::SetCounter(it) => format!("set-counter {} {value}", counter(it)),
                    Tally::AddToCounter(it) => format!("add-to-counter {} {value}", counter(it)),
                    Tally::AddToReserve(piece) => {
                        format!("add-to-reserve {} {value}", &rules.piece_types[piece])
                    }
                    Tally::Lift => self.at(format!("lift {value}"), *at),
                    Tally::Put => self.at(format!("put {value}"), *at),
                    Tally::Name => format!("called {value}"),
                }
            }
            Op::SetFlag(flag, value) => format!("set-flag {} {value}", &rules.flags[*flag]),
            Op::SetPositionFlag(flag, value, place) => {
                self.at(format!("set-position-flag {} {value}", &rules.position_flags[*flag]), *place)
            }
            Op::SetPositionFlags { flag, within, value } => {
                let name = &rules.position_flags[*flag];
                format!("set-position-flag {name} {} throughout {}", self.set(*value), self.set(*within))
            }
            Op::SetNumber(variable, value) => {
                format!("set-number {} {}", &rules.variables[*variable], self.number(value))
            }
            Op::Add { promotions, copy, then } => {
                let mut text = String::from(if *copy { "add-copy" } else { "add" });
                text += match then {
                    Then::EndTurn => "",
                    Then::Continue(Onward { is_free: true, .. }) => "-step",
                    Then::Continue(_) => "-partial",
                };
                promotions.iter().for_each(|&piece| text.extend([" ", &rules.piece_types[piece]]));
                if let Then::Continue(Onward { move_type, .. }) = *then {
                    self.typed(&text, move_type)
                } else {
                    text
                }
            }
            Op::Verify(condition) => format!("verify {}", self.condition(condition)),
            _ => unreachable!("`clauses` takes the statements that hold others"),
        }
    }

    fn effect(&self, effect: Effect) -> String {
        let rules = self.rules;
        match effect {
            Effect::Capture => "capture".into(),
            Effect::NamePlace => "called by position".into(),
            Effect::Name(name) => format!("called \"{}\"", &rules.move_names[name]),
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

    pub fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Constant(value) => value.to_string(),
            Condition::Not(inner) => format!("not {}", self.condition(inner)),
            Condition::All(parts) => format!("({})", joined(parts, " and ", |part| self.condition(part))),
            Condition::Any(parts) => format!("({})", joined(parts, " or ", |part| self.condition(part))),
            Condition::Flag(flag) => format!("flag? {}", &self.rules.flags[*flag]),
            Condition::In(set, place) => self.at(self.set(*set), *place),
            Condition::Ask(Query::Attacked(move_type), place) => {
                self.at(self.typed("attacked?", *move_type), *place)
            }
            Condition::Ask(Query::Defended(move_type), place) => {
                self.at(self.typed("defended?", *move_type), *place)
            }
            Condition::Ask(Query::InCheck, _) => "in-check?".into(),
            Condition::Ask(..) => "can-move?".into(),
            Condition::Call(formula, place) => {
                self.at(format!("call {}", self.formula_name(*formula)), *place)
            }
            Condition::Can(body) => format!("can? {}", self.in_line(body)),
            Condition::Exists(selection, inner) => self.quantified("any?", selection, inner),
            Condition::As(who, inner) => format!("({}: {})", self.who(*who), self.condition(inner)),
            Condition::Compare(comparison, numbers) => {
                format!("{} {} {}", self.number(&numbers[0]), comparison.word(), self.number(&numbers[1]))
            }
            Condition::Invariant(index) => format!("invariant {}", index + 1),
        }
    }

    fn quantified(&self, word: &str, selection: &Selection, inner: &Condition) -> String {
        match inner {
            Condition::Constant(true) => format!("({word} {})", self.selection(selection)),
            _ => format!("({word} {}: {})", self.selection(selection), self.condition(inner)),
        }
    }

    fn selection(&self, selection: &Selection) -> String {
        let domain = match &selection.domain {
            Domain::Board if selection.filter != SetId::ALL => return self.set(selection.filter),
            Domain::Board => "board".into(),
            Domain::Neighbours => "neighbours".into(),
            Domain::Chain(through) => format!("chain of {}", self.set(*through)),
            Domain::ChainBy(condition) => format!("chain by {}", self.condition(condition)),
        };
        if selection.filter == SetId::ALL {
            domain
        } else {
            format!("{domain} & {}", self.set(selection.filter))
        }
    }

    fn number(&self, number: &Number) -> String {
        let rules = self.rules;
        match number {
            Number::Constant(value) => value.to_string(),
            Number::Variable(variable) => rules.variables[*variable].into(),
            Number::Arithmetic(operator, operands) => {
                format!("({} {})", operator.word(), joined(operands, " ", |operand| self.number(operand)))
            }
            Number::Count(selection, inner) => self.quantified("count", selection, inner),
            Number::Sum(selection, term) => {
                format!("(sum {}: {})", self.selection(selection), self.number(term))
            }
            Number::Table(table, place) => self.at(rules.tables[*table].into(), *place),
            Number::Counter(counter, Place::At(_))
                if rules.counters[counter.index()].holder != Holder::Position =>
            {
                rules.counter_names[*counter].into()
            }
            Number::Counter(counter, place) => self.at(rules.counter_names[*counter].into(), *place),
            Number::Reserve(piece) => format!("(reserve {})", &rules.piece_types[*piece]),
            Number::Layers(layer, top, place) => {
                let kind = match layer {
                    Layer::Any => "any",
                    Layer::Friend => "friend",
                    Layer::Enemy => "enemy",
                    Layer::Piece(piece) => &rules.piece_types[*piece],
                };
                let among = if *top == u16::MAX { String::new() } else { format!(" of top {top}") };
                self.at(format!("(layers {kind}{among})"), *place)
            }
            Number::Passes => "passes".into(),
            Number::Clock => "clock".into(),
            Number::As(who, inner) => format!("({}: {})", self.who(*who), self.number(inner)),
        }
    }

    pub fn set(&self, set: SetId) -> String {
        const BASIC: [&str; 8] = [
            "nowhere",
            "empty?",
            "friend?",
            "not-enemy?",
            "enemy?",
            "not-friend?",
            "not-empty?",
            "on-board?",
        ];
        let rules = self.rules;
        match &self.module.sets[set] {
            _ if set.is_basic() => BASIC[set.0 as usize].into(),
            Set::Cells(filter) => self.filter(filter),
            Set::Neutral => "neutral?".into(),
            Set::Attribute(attribute) => rules.attributes[*attribute].into(),
            Set::Last(end) => format!("{}?", last(*end)),
            Set::Position(pos) => format!("position? {}", &rules.board.positions[*pos]),
            Set::Zone(zone) => format!("in-zone? {}", &rules.board.zones[*zone]),
            Set::Goals => "goal-position?".into(),
            Set::Marked => "marked?".into(),
            Set::Flagged(flag) => format!("position-flag? {}", &rules.position_flags[*flag]),
            Set::Not(inner) => format!("!{}", self.set(*inner)),
            Set::And(parts) => format!("[{}]", joined(parts, " & ", |&part| self.set(part))),
            Set::Or(parts) => format!("[{}]", joined(parts, " | ", |&part| self.set(part))),
            Set::Via(routes, inner) => format!("[{} to {}]", self.routes(*routes), self.set(*inner)),
            Set::Reach { routes, through, target } => {
                format!("[{} through {} to {}]", self.routes(*routes), self.set(*through), self.set(*target))
            }
            Set::As(who, inner) => format!("[{}: {}]", self.who(*who), self.set(*inner)),
        }
    }

    fn filter(&self, filter: &Filter) -> String {
        let part = |word: &str, types: &Types| {
            let names = joined(&types.listed, " ", |&piece| self.rules.piece_types[piece].into());
            match (types.is_complement, names.is_empty()) {
                (false, true) => None,
                (true, true) => Some(word.to_owned()),
                (true, false) => Some(format!("{word} but {names}")),
                (false, false) => Some(format!("{word} {names}")),
            }
        };
        let pieces = match filter.friends == filter.enemies {
            true => [part("piece?", &filter.friends), None],
            false => [part("friend?", &filter.friends), part("enemy?", &filter.enemies)],
        };
        let parts: Vec<_> =
            filter.empty.then(|| "empty?".into()).into_iter().chain(pieces.into_iter().flatten()).collect();
        if parts.len() == 1 { parts.concat() } else { format!("[{}]", parts.join(" | ")) }
    }

    fn routes(&self, routes: RoutesId) -> String {
        match &self.module.sets.routes[routes.0 as usize] {
            Routes::Links => "a link".into(),
            Routes::Paths(paths) => joined(paths, ", ", |path| joined(path, " ", |&step| self.place(step))),
        }
    }

    fn at(&self, text: String, place: Place) -> String {
        if place == Place::Here { text } else { format!("{text} at {}", self.place(place)) }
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

    fn who(&self, who: Who) -> String {
        match who {
            Who::Player(player) => format!("as {}", &self.rules.players[player]),
            Who::Opponent => "as opponent".into(),
            Who::Partner => "as partner".into(),
            Who::Owner => "as owner".into(),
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
