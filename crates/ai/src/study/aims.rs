//! What the goals ask for, restated as things that a position can have more or less of.

use zrf_rules::code::{Comparison, Condition, FormulaBody, Number, Operator, Set, Who};
use zrf_rules::goal::{Area, Award, Goal, Occupant, PatternItem, Whose, trace_pattern};
use zrf_rules::{Holder, Id, PieceType, Player, Pos, Rules};
use zrf_vm::Setup;

use crate::kinds::{PieceKind, PieceKinds};

/// Patterns past this many are not followed.
const PATTERNS: usize = 20_000;
const LONGEST_PATTERN: usize = 64;

/// Whose goal it is, and whether they want it met (1) or not (-1).
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Interest {
    pub player: Player,
    pub sense: f32,
}

/// Pieces of some kinds are to stand in each of the areas.
pub(crate) struct Destination {
    pub interest: Interest,
    pub kinds: Vec<PieceKind>,
    pub areas: Vec<Vec<Pos>>,
    /// How many areas must be filled at once, with those of the goals that it is joined to.
    pub parts: usize,
}

/// Each of the positions is to hold its occupant.
pub(crate) struct Pattern {
    pub interest: Interest,
    pub cells: Vec<(Pos, Occupant)>,
}

/// A number of which a goal wants more.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    OnBoard(PieceKind),
    InReserve(PieceKind),
    Counter(usize),
}

#[derive(Default)]
pub(crate) struct Aims {
    /// By kind: whether losing one loses the game.
    pub is_royal: Vec<bool>,
    pub has_check: bool,
    /// Whether the aim is to be rid of one's pieces or moves.
    pub is_misere: bool,
    /// Whether whoever has most pieces wins.
    pub counts_pieces: bool,
    /// Whether having no move loses (1), wins (-1) or neither (0).
    pub needs_moves: f32,
    pub destinations: Vec<Destination>,
    pub patterns: Vec<Pattern>,
    pub quantities: Vec<(Interest, Quantity)>,
}

struct Reading<'a> {
    rules: &'a Rules,
    start: &'a Setup,
    kinds: PieceKinds,
    aims: Aims,
}

impl Interest {
    fn reversed(self) -> Interest {
        Interest { sense: -self.sense, ..self }
    }
}

impl Aims {
    pub fn has_royal(&self) -> bool {
        self.is_royal.contains(&true)
    }

    pub fn new(rules: &Rules, start: &Setup) -> Aims {
        let kinds = PieceKinds::new(rules);
        let aims = Aims { is_royal: kinds.table(false), ..Aims::default() };
        let mut reading = Reading { rules, start, kinds, aims };
        for condition in &rules.end_conditions {
            let sense = match condition.result {
                Award::Win => 1.0,
                Award::Loss | Award::Elimination => -1.0,
                Award::Draw => continue,
                Award::Count => {
                    reading.aims.counts_pieces = rules.score.is_none();
                    continue;
                }
            };
            for player in rules.contestants().into_iter().filter(|&player| condition.applies_to(player)) {
                reading.goal(&condition.goal, Interest { player, sense }, 1);
            }
        }
        if let Some(FormulaBody::Number(score)) = rules.score.map(|score| &rules.formulas[score.index()].body)
        {
            for player in rules.contestants() {
                reading.number(score, Interest { player, sense: 1.0 }, player);
            }
        }
        let mut aims = reading.aims;
        // Where stalemate wins but there is a king to mate, pieces are still worth having.
        aims.is_misere &= !aims.has_royal();
        aims
    }
}

impl Reading<'_> {
    fn goal(&mut self, goal: &Goal, interest: Interest, parts: usize) {
        match goal {
            Goal::All(goals) => {
                let places = goals.iter().filter(|goal| matches!(goal, Goal::AbsoluteConfig(..))).count();
                goals.iter().for_each(|goal| self.goal(goal, interest, parts * places.max(1)));
            }
            Goal::Any(goals) => goals.iter().for_each(|goal| self.goal(goal, interest, parts)),
            Goal::Not(goal) => self.goal(goal, interest.reversed(), parts.max(2)),
            Goal::Checkmated(pieces) | Goal::Captured(pieces) => {
                self.aims.has_check |= matches!(goal, Goal::Checkmated(_));
                pieces.iter().for_each(|&piece| self.vital(piece, interest));
            }
            Goal::PiecesRemaining(count, piece) => self.remaining(*count, *piece, interest),
            Goal::TotalPieceCount(count, piece) => self.total(*count, *piece, interest),
            Goal::Stalemated => {
                self.aims.needs_moves = -interest.sense;
                self.aims.is_misere |= interest.sense > 0.0;
            }
            Goal::AbsoluteConfig(occupants, areas) => self.places(occupants, areas, interest, parts),
            Goal::RelativeConfig(pattern) => self.pattern(pattern, interest),
            Goal::Formula(formula) => {
                if let FormulaBody::Condition(condition) = &self.rules.formulas[formula.index()].body {
                    self.condition(condition, interest, interest.player);
                }
            }
            Goal::Repetition | Goal::PerpetualCheck | Goal::PerpetualChase(_) => {}
        }
    }

    fn vital(&mut self, piece: PieceType, interest: Interest) {
        if interest.sense < 0.0 {
            self.aims.is_royal[self.kinds.of(interest.player, piece)] = true;
        }
    }

    fn wants(&mut self, interest: Interest, quantity: Quantity) {
        if !self.aims.quantities.contains(&(interest, quantity)) {
            self.aims.quantities.push((interest, quantity));
        }
    }

    /// The pieces at the start, on the board and in reserve.
    fn supply(&self, owner: Option<Player>, piece: Option<PieceType>) -> (u32, u32) {
        let fits = |own: Player, typed: PieceType| {
            owner.is_none_or(|it| it == own) && piece.is_none_or(|it| it == typed)
        };
        let placed = self.start.pieces().filter(|(_, found)| fits(found.owner, found.piece)).count();
        let held = self.start.reserves.iter().filter(|((own, typed), _)| fits(*own, *typed));
        (placed as u32, held.fold(0, |sum: u32, (_, &count)| sum.saturating_add(count)))
    }

    fn remaining(&mut self, count: u32, piece: Option<PieceType>, interest: Interest) {
        let (placed, held) = self.supply(Some(interest.player), piece);
        let held = if self.rules.options.include_off_pieces { held } else { 0 };
        let is_falling = placed.saturating_add(held) > count || count == 0;
        let more = if is_falling { interest.reversed() } else { interest };
        match piece {
            Some(piece) if is_falling && placed + held.min(2) == 1 && more.sense > 0.0 => {
                self.vital(piece, interest)
            }
            Some(piece) => {
                let kind = self.kinds.of(interest.player, piece);
                self.wants(more, Quantity::OnBoard(kind));
                if held > 0 {
                    self.wants(more, Quantity::InReserve(kind));
                }
            }
            None => self.aims.is_misere |= more.sense < 0.0,
        }
    }

    fn total(&mut self, count: u32, piece: Option<PieceType>, interest: Interest) {
        let more = if self.supply(None, piece).0 > count { interest.reversed() } else { interest };
        let kinds = self.kinds;
        // With no type, it is mostly the end of a full board, which both sides reach anyway.
        for kind in kinds.all().filter(|&kind| Some(kinds.piece(kind)) == piece) {
            self.wants(more, Quantity::OnBoard(kind));
        }
    }

    fn places(&mut self, occupants: &[Occupant], areas: &[Area], interest: Interest, parts: usize) {
        let (rules, kinds) = (self.rules, self.kinds);
        let areas: Vec<Vec<Pos>> =
            areas.iter().map(|area| area.positions(&rules.board, interest.player).to_vec()).collect();
        let is_placed = |wanted: &Occupant| rules.piece(wanted.piece).moves.is_empty();
        if let [wanted] = *occupants
            && is_placed(&wanted)
            && (2..=LONGEST_PATTERN).contains(&areas.len())
            && areas.iter().all(|area| area.len() == 1)
        {
            let cells = areas.iter().map(|area| (area[0], wanted)).collect();
            return self.aims.patterns.push(Pattern { interest, cells });
        }
        for (negated, interest) in [(false, interest), (true, interest.reversed())] {
            let is_meant = |&kind: &PieceKind| {
                let is_named = |wanted: &Occupant| names(*wanted, kinds, kind, interest.player);
                occupants.iter().any(|wanted| wanted.negated == negated && is_named(wanted))
            };
            let meant: Vec<PieceKind> = kinds.all().filter(is_meant).collect();
            let parts = parts * areas.len() + usize::from(negated);
            if !meant.is_empty() && self.aims.destinations.len() < PATTERNS {
                self.aims.destinations.push(Destination {
                    interest,
                    kinds: meant,
                    areas: areas.clone(),
                    parts,
                });
            }
        }
    }

    fn pattern(&mut self, pattern: &[PatternItem], interest: Interest) {
        for start in self.rules.board.positions.ids() {
            let mut cells = Vec::new();
            let note = |at, wanted| {
                cells.push((at, wanted));
                true
            };
            if trace_pattern(&self.rules.board, pattern, interest.player, start, note)
                && cells.len() <= LONGEST_PATTERN
                && self.aims.patterns.len() < PATTERNS
            {
                self.aims.patterns.push(Pattern { interest, cells });
            }
        }
    }

    /// Finds the comparisons of a condition. `side` is whose point of view it takes.
    fn condition(&mut self, condition: &Condition, interest: Interest, side: Player) {
        match condition {
            Condition::Not(inner) => self.condition(inner, interest.reversed(), side),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().for_each(|part| self.condition(part, interest, side))
            }
            Condition::As(who, inner) => self.condition(inner, interest, self.whose(*who, side)),
            Condition::Compare(comparison, numbers) => {
                let left = match (comparison, &numbers[1]) {
                    (Comparison::Less | Comparison::AtMost, _) | (Comparison::Equal, Number::Constant(0)) => {
                        interest.reversed()
                    }
                    _ => interest,
                };
                self.number(&numbers[0], left, side);
                self.number(&numbers[1], left.reversed(), side);
            }
            _ => {}
        }
    }

    fn number(&mut self, number: &Number, more: Interest, side: Player) {
        match number {
            Number::As(who, inner) => self.number(inner, more, self.whose(*who, side)),
            Number::Arithmetic(operator, operands) => {
                let rest = if *operator == Operator::Subtract { more.reversed() } else { more };
                self.number(&operands[0], more, side);
                operands[1..].iter().for_each(|operand| self.number(operand, rest, side));
            }
            Number::Counter(counter, _) => {
                let counter = &self.rules.counters[counter.index()];
                if counter.holder == Holder::Player {
                    self.wants(more, Quantity::Counter(counter.slots.start + side.index()));
                }
            }
            Number::Reserve(piece) => self.wants(more, Quantity::InReserve(self.kinds.of(side, *piece))),
            Number::Count(Set::Pieces(piece), condition) if condition.is_friend_here() => {
                self.wants(more, Quantity::OnBoard(self.kinds.of(side, *piece)))
            }
            _ => {}
        }
    }

    fn whose(&self, who: Who, side: Player) -> Player {
        match who {
            Who::Player(player) => player,
            Who::Opponent => self.rules.rival(side),
            Who::Partner => self.rules.partner(side),
            Who::Owner => side,
        }
    }
}

/// Whether a goal's occupant, less any `not`, stands for the kind.
pub(crate) fn names(wanted: Occupant, kinds: PieceKinds, kind: PieceKind, player: Player) -> bool {
    kind != kinds.nothing()
        && kinds.piece(kind) == wanted.piece
        && (wanted.whose == Whose::Anyone || (kinds.owner(kind) == player) == (wanted.whose == Whose::Own))
}

/// The least number that the rules compare their clock with. If they use it in some other way, that is 0.
pub(crate) fn clock_limit(rules: &Rules) -> i32 {
    fn least(condition: &Condition) -> Option<i32> {
        match condition {
            Condition::Not(inner) | Condition::As(_, inner) => least(inner),
            Condition::All(parts) | Condition::Any(parts) => parts.iter().filter_map(least).min(),
            Condition::Compare(_, numbers) => match **numbers {
                [Number::Clock, Number::Constant(limit)] | [Number::Constant(limit), Number::Clock] => {
                    Some(limit)
                }
                _ => None,
            },
            _ => None,
        }
    }
    let limits = rules.formulas.iter().filter_map(|formula| match &formula.body {
        FormulaBody::Condition(condition) => least(condition),
        FormulaBody::Number(_) => None,
    });
    limits.min().unwrap_or(0)
}
