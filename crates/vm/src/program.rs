//! Compiled rules. They never change, and threads share them.

use std::sync::Arc;

use zrf_rules::code::{Effect, End, Query, Test, Then};
use zrf_rules::goal::{Area, Goal};
use zrf_rules::{Id, MaximalCaptures, PassTurn, PieceType, Player, Pos, Rules, Zone};

use crate::Action;
use crate::flow::{self, Endings, LoneDrop};
use crate::list::{Content, Handle, MoveList};
use crate::moves::MoveTypes;
use crate::plain::{Add, Bytecode, Extension, Op, Quantity};
use crate::sets::PositionSet;
use crate::specialised::Tables;

/// How moves are found. Every tier finds the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    /// Tables derived from the rules, with the best instructions that the processor has.
    #[default]
    Specialised,
    /// The same tables, as an older processor would run them.
    Portable,
    /// The bytecode alone.
    Plain,
}

/// An entry of the turn order, with what follows from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TurnInfo {
    pub actor: Player,
    pub side: Player,
    pub move_types: MoveTypes,
    pub next: u32,
    pub is_random: bool,
    /// Whether this turn must not end with one of the actor's royal pieces attacked.
    pub guards_royals: bool,
    pub lone_drop: Option<LoneDrop>,
    /// The type of a lone drop, if sweeps find all its moves sooner than positions can be tried.
    pub swept_drop: Option<PieceType>,
}

#[derive(Debug, Default)]
pub(crate) struct PlayerInfo {
    pub is_neutral: bool,
    pub is_random: bool,
    /// All other players who have turns.
    pub opponents: Vec<Player>,
    /// The next player who can win or lose, whom `opponent` means.
    pub rival: Player,
    /// The types that must not be left open to capture.
    pub royals: Vec<PieceType>,
    zones: Vec<PositionSet>,
}

pub struct Program {
    pub(crate) rules: Arc<Rules>,
    pub(crate) tier: Tier,
    pub(crate) pages: usize,
    pub(crate) code: Bytecode,
    pub(crate) turns: Vec<TurnInfo>,
    players: Vec<PlayerInfo>,
    pub(crate) goal_positions: PositionSet,
    /// The types that have drops.
    pub(crate) droppable: Vec<PieceType>,
    /// Whether a captured piece may go to some reserve.
    pub(crate) keeps_captures: bool,
    pub(crate) reads_last_move: bool,
    pub(crate) reads_passes: bool,
    pub(crate) counts_passes: bool,
    /// Whether a pass can be legal while there are other moves, and whether one ever can.
    pub(crate) has_free_passes: bool,
    pub(crate) has_passes: bool,
    pub(crate) endings: Endings,
    /// By type, where maximal captures needs them.
    pub(crate) piece_values: Vec<u32>,
    pub(crate) tables: Option<Tables>,
}

impl Program {
    pub fn new(rules: Arc<Rules>, tier: Tier) -> Program {
        let code = Bytecode::compile(&rules);
        let players: Vec<PlayerInfo> =
            rules.players.ids().map(|player| PlayerInfo::new(&rules, player)).collect();
        let reads_last = |op: &Op| {
            matches!(
                op,
                Op::GoLast { .. } | Op::Branch { test: Test::State(Query::Last(End::From | End::To)), .. }
            )
        };
        let has_free_passes = rules.options.pass_partial
            || rules.options.pass_turn == PassTurn::Always
            || rules.may_pass.is_some();
        let has_passes = has_free_passes || rules.options.pass_turn == PassTurn::Forced;
        let reads_passes = code.ops.contains(&Op::Extension(Extension::Read(Quantity::Passes)));
        let endings = Endings::new(&rules, reads_passes, tier != Tier::Plain);
        let mut program = Program {
            tier,
            pages: rules.board.positions.len().div_ceil(64).max(1),
            turns: (0..rules.turns.len()).map(|turn| TurnInfo::new(&rules, &code, &players, turn)).collect(),
            players,
            goal_positions: goal_positions(&rules),
            droppable: rules
                .piece_types
                .ids()
                .filter(|&piece| !rules.piece(piece).drops.is_empty())
                .collect(),
            keeps_captures: rules.options.recycle_captures
                || rules.piece_types.ids().any(|piece| rules.piece(piece).captured_as.is_some()),
            // A formula is asked where the last move ended, which a pass leaves as it was.
            reads_last_move: code.ops.iter().any(reads_last) || has_passes && !rules.formulas.is_empty(),
            reads_passes,
            counts_passes: reads_passes || endings.passes_to_count.is_some(),
            has_free_passes,
            has_passes,
            endings,
            piece_values: Vec::new(),
            tables: None,
            code,
            rules,
        };
        if program.rules.options.maximal_captures == MaximalCaptures::LongestThenRichest {
            program.piece_values = flow::piece_values(&program);
        }
        if tier != Tier::Plain {
            program.endings.watches_repetition &= !program.only_fills_up();
            let tables = Tables::build(&program);
            for turn in &mut program.turns {
                let outrun = turn.lone_drop.filter(|drop| drop.is_outrun(&tables, turn.side));
                turn.swept_drop = outrun.map(|drop| drop.piece);
            }
            program.tables = Some(tables);
        }
        program
    }

    /// Whether every turn leaves one more piece on the board, so that no position can come twice.
    fn only_fills_up(&self) -> bool {
        // A piece that moves on, or stops over in an `after`, takes what it lands on.
        let may_take = |op: &Op| {
            matches!(
                op,
                Op::Queue(Effect::Capture, _)
                    | Op::Add(Add { then: Then::Continue(_), .. })
                    | Op::Extension(Extension::Enter { .. })
            )
        };
        self.turns.iter().all(|turn| turn.lone_drop.is_some())
            && !self.code.ops.iter().any(may_take)
            && !self.has_passes
            && self.rules.eliminated.is_none()
            && self.rules.repetition.count > 1
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The types that the player must not leave open to capture.
    pub fn royals(&self, player: Player) -> &[PieceType] {
        &self.player(player).royals
    }

    #[inline]
    pub fn tier(&self) -> Tier {
        self.tier
    }

    #[inline(always)]
    pub(crate) fn actions<'a>(&'a self, list: &'a MoveList, handle: Handle) -> &'a [Action] {
        match handle.content() {
            Content::Template(index) => self.tables().actions_of(index),
            Content::Listed(range) => &list.actions[range],
        }
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &Tables {
        self.tables.as_ref().expect("only the specialised tier makes templates")
    }

    #[inline(always)]
    pub(crate) fn player(&self, player: Player) -> &PlayerInfo {
        &self.players[player.index()]
    }
}

impl PlayerInfo {
    fn new(rules: &Rules, player: Player) -> PlayerInfo {
        let (mut royals, mut unprotected) = (Vec::new(), Vec::new());
        for condition in rules.end_conditions.iter().filter(|condition| condition.applies_to(player)) {
            condition.goal.leaves(&mut |goal| match goal {
                Goal::Checkmated(pieces) => royals.extend(pieces),
                Goal::Captured(pieces) => unprotected.extend(pieces),
                _ => {}
            });
        }
        royals.retain(|piece| !unprotected.contains(piece));
        royals.sort_unstable();
        royals.dedup();
        let zone = |zone| rules.board.zone(zone, player).iter().copied().collect();
        PlayerInfo {
            rival: rules.rival(player),
            is_neutral: rules.is_neutral(player),
            is_random: rules.is_random(player),
            opponents: rules
                .players
                .ids()
                .filter(|&other| other != player && !rules.is_neutral(other))
                .collect(),
            royals,
            zones: rules.board.zones.ids().map(zone).collect(),
        }
    }

    #[inline(always)]
    pub fn in_zone(&self, zone: Zone, pos: Pos) -> bool {
        self.zones[zone.index()].contains(pos)
    }
}

impl TurnInfo {
    fn new(rules: &Rules, code: &Bytecode, players: &[PlayerInfo], index: usize) -> TurnInfo {
        let turn = rules.turns[index];
        let later = std::iter::successors(Some(index), |&turn| Some(rules.turn_after(turn))).skip(1);
        let mut later_actors = later.take(rules.turns.len()).map(|turn| rules.turns[turn].actor);
        // With two turns in a row, the first may leave a royal piece attacked.
        let guards_royals = !players[turn.actor.index()].royals.is_empty()
            && later_actors.find(|actor| !players[actor.index()].is_random) != Some(turn.actor);
        TurnInfo {
            actor: turn.actor,
            side: turn.side,
            move_types: MoveTypes::only(turn.move_type),
            next: rules.turn_after(index) as u32,
            is_random: players[turn.actor.index()].is_random,
            guards_royals,
            lone_drop: LoneDrop::of(rules, code, turn),
            swept_drop: None,
        }
    }
}

/// The positions that any `absolute-config` names.
fn goal_positions(rules: &Rules) -> PositionSet {
    let mut positions = Vec::new();
    for condition in &rules.end_conditions {
        let players = condition.players.clone().unwrap_or_else(|| rules.players.ids().collect());
        condition.goal.leaves(&mut |goal| {
            if let Goal::AbsoluteConfig(_, areas) = goal {
                let in_area = |area: &Area| {
                    players
                        .iter()
                        .flat_map(|&player| area.positions(&rules.board, player))
                        .copied()
                        .collect::<Vec<_>>()
                };
                positions.extend(areas.iter().flat_map(in_area));
            }
        });
    }
    positions.into_iter().collect()
}
