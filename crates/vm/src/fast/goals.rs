//! The goals about the board, as tests of bit sets. A pattern that was absent before a turn is looked for only
//! where the turn changed something.

use zrf_rules::code::{Comparison, Condition, FormulaBody, Number, Place};
use zrf_rules::goal::{Goal, Occupant, PatternItem, Whose, trace_pattern};
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos};

use super::sets::SetCode;
use crate::board::{Bits, Shape, State, bit_of, page_of};
use crate::execute::{Claim, Game, holds_on_board};
use crate::ir::{self, Module, Registers, Routine, SetId};
use crate::moves::Slice;

/// The positions in all the placings of patterns. Those past it are looked for on the whole board after every turn.
const PLACINGS: usize = 1_000_000;
/// The patterns that the header has bits for.
const PATTERNS: usize = 32;
/// Testing so many masks takes no longer than a wrong guess at their number.
const EVEN_MASKS: usize = 16;

pub(super) type Hints = [u32; PATTERNS];

/// Some positions of one page, with what they should hold.
type Clause = (SetId, u16, u64);

pub(super) enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    /// Every position of the clauses holds what it should; or one does.
    Fills(Vec<Clause>),
    Meets(Vec<Clause>),
    Pattern(u32),
    Count {
        count: u32,
        owner: Option<Player>,
        piece: Option<PieceType>,
    },
    Clock(Comparison, i32),
    Passes(Comparison, i32),
    Captures,
    /// The position that the last move went to is a member.
    In(SetId),
    Formula(FormulaId),
    Other(Goal),
}

/// Every way to lay some `relative-config`s on the board.
struct Pattern {
    player: Player,
    clauses: Vec<Clause>,
    all_placings: Vec<Slice>,
    /// By position, the placings that take it in.
    placings: Vec<Vec<Slice>>,
    /// If all ask for the player's pieces of one type, on a narrow board: that type, and the same placings as masks.
    /// Some are repeated, so that the processor can guess their number.
    masks: Option<(PieceType, Vec<Vec<[u64; 2]>>)>,
}

/// A goal that ends the game by itself, for one player.
pub(super) struct Watched {
    /// A quick test that has to hold, and the rest.
    pub first: Test,
    pub rest: Option<Test>,
    pub claim: Claim,
    /// Whether it is only for the player who has moved.
    pub is_for_mover: bool,
}

#[derive(Default)]
pub(crate) struct Goals {
    pub(super) watched: Vec<Watched>,
    patterns: Vec<Pattern>,
    placed: usize,
    /// Whether no goal can be met while every pattern is absent.
    needs_pattern: bool,
    /// By formula, the sets that it asks about, if that is all that it does.
    memberships: Vec<Option<Vec<SetId>>>,
}

impl Goals {
    pub fn new(module: &mut Module, formulas: &[Routine]) -> Goals {
        let memberships = formulas.iter().map(|formula| memberships(module, formula)).collect();
        let (game, mut goals) = (module.game, Goals { memberships, ..Goals::default() });
        for &index in &game.endings.on_board {
            let condition = &game.rules.end_conditions[index];
            let movers = game.rules.players.ids().filter(|&player| !game.player(player).is_neutral);
            for player in condition.players.clone().unwrap_or_else(|| movers.collect()) {
                let (first, rest) = match goals.test(module, &condition.goal, player) {
                    Test::All(mut parts) if !parts.is_empty() => (parts.remove(0), Some(Test::All(parts))),
                    test => (test, None),
                };
                goals.watched.push(Watched {
                    first,
                    rest,
                    claim: (index, player),
                    is_for_mover: condition.players.is_none(),
                });
            }
        }
        goals.needs_pattern = goals.watched.iter().all(|watched| matches!(watched.first, Test::Pattern(_)));
        goals
    }

    fn test(&mut self, module: &mut Module, goal: &Goal, player: Player) -> Test {
        let rules = &*module.game.rules;
        match *goal {
            Goal::All(ref parts) => {
                Test::All(parts.iter().map(|part| self.test(module, part, player)).collect())
            }
            Goal::Any(_) | Goal::RelativeConfig(_) => {
                let (mut patterns, mut others) = (Vec::new(), Vec::new());
                alternatives(goal, &mut patterns, &mut others);
                let mut parts: Vec<_> =
                    others.into_iter().map(|other| self.test(module, other, player)).collect();
                // Those that ask for the same are quicker to test together.
                patterns.sort_by_key(|pattern| sole_occupant(pattern).map(|it| it.piece));
                for alike in patterns.chunk_by(|a, b| sole_occupant(a) == sole_occupant(b)) {
                    match self.pattern(module, alike, player) {
                        Some(index) => parts.push(Test::Pattern(index)),
                        None => parts
                            .extend(alike.iter().map(|it| Test::Other(Goal::RelativeConfig(it.to_vec())))),
                    }
                }
                if parts.len() == 1 { parts.remove(0) } else { Test::Any(parts) }
            }
            Goal::Not(ref inner) => Test::Not(self.test(module, inner, player).into()),
            Goal::PiecesRemaining(count, piece) if !rules.options.include_off_pieces => {
                Test::Count { count, owner: Some(player), piece }
            }
            Goal::TotalPieceCount(count, piece) => Test::Count { count, owner: None, piece },
            Goal::AbsoluteConfig(ref occupants, ref areas) => {
                let wanted = occupants.iter().fold(SetId::NONE, |any, &it| {
                    let cells = cells_for(module, it);
                    module.sets.or(any, cells)
                });
                let areas: Vec<_> = areas.iter().map(|area| area.positions(&rules.board, player)).collect();
                let of = |positions: &[Pos]| clauses(positions.iter().map(|&at| (at, wanted)));
                let singles: Vec<Pos> =
                    areas.iter().filter(|area| area.len() == 1).map(|area| area[0]).collect();
                let mut parts = Vec::from_iter((!singles.is_empty()).then(|| Test::Fills(of(&singles))));
                parts.extend(areas.iter().filter(|area| area.len() != 1).map(|area| Test::Meets(of(area))));
                if parts.len() == 1 { parts.remove(0) } else { Test::All(parts) }
            }
            Goal::Captured(_) | Goal::Checkmated(_) => {
                Test::All(vec![Test::Captures, Test::Other(goal.clone())])
            }
            Goal::Formula(formula) if let Some(sets) = &self.memberships[formula.index()] => {
                Test::All(sets.iter().copied().map(Test::In).collect())
            }
            Goal::Formula(formula) => match &rules.formulas[formula.index()].body {
                FormulaBody::Condition(Condition::Compare(comparison, numbers)) => match **numbers {
                    [Number::Clock, Number::Constant(limit)] => Test::Clock(*comparison, limit),
                    [Number::Passes, Number::Constant(limit)] => Test::Passes(*comparison, limit),
                    _ => Test::Formula(formula),
                },
                _ => Test::Formula(formula),
            },
            _ => Test::Other(goal.clone()),
        }
    }

    fn pattern(&mut self, module: &mut Module, alike: &[&[PatternItem]], player: Player) -> Option<u32> {
        let board = &module.game.rules.board;
        self.placed += board.positions.len() * alike.iter().map(|items| items.len()).sum::<usize>() / 2;
        if self.patterns.len() == PATTERNS || self.placed > PLACINGS {
            return None;
        }
        let mut pattern = Pattern {
            player,
            clauses: Vec::new(),
            all_placings: Vec::new(),
            placings: vec![Vec::new(); board.positions.len()],
            masks: None,
        };
        let mut masks = vec![Vec::new(); board.positions.len()];
        for (items, start) in
            alike.iter().flat_map(|items| board.positions.ids().map(move |start| (items, start)))
        {
            let mut cells = Vec::new();
            let note = |at, occupant| {
                cells.push((at, cells_for(module, occupant)));
                true
            };
            if trace_pattern(board, items, player, start, note) {
                let placing = Slice::push(&mut pattern.clauses, clauses(cells.iter().copied()));
                pattern.all_placings.push(placing);
                let mask = u128::of(2, cells.iter().map(|cell| cell.0));
                for &(at, _) in &cells {
                    pattern.placings[at.index()].push(placing);
                    masks[at.index()].push([mask.page(0), mask.page(1)]);
                }
            }
        }
        let most = masks.iter().map(Vec::len).max().unwrap_or(0).min(EVEN_MASKS);
        masks
            .iter_mut()
            .filter(|masks| (1..most).contains(&masks.len()))
            .for_each(|masks| masks.resize(most, masks[0]));
        if let Some(Occupant { piece, whose: Whose::Own, negated: false }) = sole_occupant(alike[0])
            && module.game.pages <= 2
        {
            pattern.masks = Some((piece, masks));
        }
        self.patterns.push(pattern);
        Some(self.patterns.len() as u32 - 1)
    }

    /// Brings the header's bits for the patterns up to date. `hints` has, by pattern, where it was last found.
    /// Returns whether a goal may be met.
    #[inline(always)]
    pub fn find_patterns<S: Shape>(&self, sets: &SetCode, state: &mut State, hints: &mut Hints) -> bool {
        let (mut absent, mut may_be_met) = (0, !self.needs_pattern);
        for (index, pattern) in self.patterns.iter().enumerate() {
            let mut is_found = false;
            if state.header.absent_patterns >> index & 1 == 0 {
                is_found = pattern.is_anywhere::<S>(sets, state, &mut hints[index % PATTERNS]);
            } else {
                for &(at, _) in state.touched_this_turn() {
                    is_found |= pattern.is_at::<S>(sets, state, at);
                }
            }
            absent |= u32::from(!is_found) << index;
            may_be_met |= is_found;
        }
        state.header.absent_patterns = absent;
        may_be_met
    }
}

impl Pattern {
    #[cold]
    fn is_anywhere<S: Shape>(&self, sets: &SetCode, state: &State, hint: &mut u32) -> bool {
        let mut order = (*hint..self.all_placings.len() as u32).chain(0..*hint);
        let found = order.find(|&index| self.is_placed::<S>(sets, state, self.all_placings[index as usize]));
        *hint = found.unwrap_or(*hint);
        found.is_some()
    }

    #[inline(always)]
    fn is_placed<S: Shape>(&self, sets: &SetCode, state: &State, placing: Slice) -> bool {
        fills::<S>(&self.clauses[placing.range()], sets, state, self.player)
    }

    #[inline(always)]
    fn is_at<S: Shape>(&self, sets: &SetCode, state: &State, at: Pos) -> bool {
        let Some((piece, masks)) = &self.masks else {
            return self.placings[at.index()]
                .iter()
                .any(|&placing| self.is_placed::<S>(sets, state, placing));
        };
        let mut lacking = [!state.pieces::<S>(self.player, *piece, 0), 0];
        if state.pages::<S>() > 1 {
            lacking[1] = !state.pieces::<S>(self.player, *piece, 1);
        }
        lacking[S::page(page_of(at)) % 2] & bit_of(at) == 0
            && masks[at.index()]
                .iter()
                .fold(false, |is_found, mask| is_found | (mask[0] & lacking[0] | mask[1] & lacking[1] == 0))
    }
}

impl Test {
    /// `None` for a test that is made of others or runs code.
    #[inline(always)]
    pub fn at_a_glance<S: Shape>(
        &self,
        game: &Game,
        sets: &SetCode,
        state: &State,
        player: Player,
    ) -> Option<bool> {
        Some(match self {
            Test::Fills(clauses) => fills::<S>(clauses, sets, state, player),
            Test::Meets(clauses) => clauses
                .iter()
                .any(|&(cells, page, mask)| mask & sets.cells::<S>(state, player, cells, page.into()) != 0),
            Test::Pattern(index) => state.header.absent_patterns >> index & 1 == 0,
            Test::Count { count, owner, piece } => state.count::<S>(*owner, *piece) == *count,
            Test::Clock(comparison, limit) => comparison.holds(state.header.clock.into(), *limit),
            Test::Passes(comparison, limit) => comparison.holds(state.header.passes.into(), *limit),
            Test::Captures => !state.captured_this_turn().is_empty(),
            Test::Other(goal) => holds_on_board(&game.rules, state, goal, player),
            Test::All(_) | Test::Any(_) | Test::Not(_) | Test::In(_) | Test::Formula(_) => return None,
        })
    }
}

#[inline(always)]
fn fills<S: Shape>(clauses: &[Clause], sets: &SetCode, state: &State, player: Player) -> bool {
    clauses.iter().all(|&(cells, page, mask)| mask & !sets.cells::<S>(state, player, cells, page.into()) == 0)
}

fn memberships(module: &Module, formula: &Routine) -> Option<Vec<SetId>> {
    let Routine::Condition(condition) = formula else { return None };
    let of_position = Registers::BOARD | Registers::LAST_MOVE | Registers::MARK;
    let set = |part: &ir::Condition| match *part {
        ir::Condition::In(set, Place::Here) if (module.sets.reads(set) - of_position).is_empty() => Some(set),
        _ => None,
    };
    condition.parts().iter().map(set).collect()
}

fn clauses(cells: impl Iterator<Item = (Pos, SetId)>) -> Vec<Clause> {
    let mut cells: Vec<_> = cells.map(|(at, cells)| (cells, page_of(at) as u16, bit_of(at))).collect();
    cells.sort_unstable();
    let merged = |alike: &[Clause]| (alike[0].0, alike[0].1, alike.iter().fold(0, |mask, it| mask | it.2));
    cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(merged).collect()
}

fn cells_for(module: &mut Module, occupant: Occupant) -> SetId {
    let owners = match occupant.whose {
        Whose::Own => SetId::FRIEND,
        Whose::Opponent => SetId::ENEMY,
        Whose::Anyone => SetId::OCCUPIED,
    };
    let is_only_type = module.game.rules.piece_types.len() == 1;
    let pieces = if is_only_type { SetId::OCCUPIED } else { module.sets.pieces(occupant.piece) };
    let cells = module.sets.and(pieces, owners);
    if occupant.negated { module.sets.not(cells) } else { cells }
}

fn alternatives<'a>(goal: &'a Goal, patterns: &mut Vec<&'a [PatternItem]>, others: &mut Vec<&'a Goal>) {
    match goal {
        Goal::Any(parts) => parts.iter().for_each(|part| alternatives(part, patterns, others)),
        Goal::RelativeConfig(items) => patterns.push(items),
        other => others.push(other),
    }
}

fn sole_occupant(items: &[PatternItem]) -> Option<Occupant> {
    let mut occupants =
        items.iter().filter_map(|item| if let PatternItem::Occupant(it) = item { Some(*it) } else { None });
    occupants.next().filter(|&first| occupants.all(|other| other == first))
}
