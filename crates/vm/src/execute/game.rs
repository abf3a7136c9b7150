//! What follows from the rules without running any code.

use std::sync::Arc;

use zrf_rules::Dice;
use zrf_rules::code::Who;
use zrf_rules::code::{Condition, Instruction, Number, Part, Query, Starts, Test};
use zrf_rules::goal::{Award, Goal};
use zrf_rules::{Id, PassTurn, PieceType, Player, Pos, Rules, Zone};

use crate::board::PositionSet;
use crate::moves::MoveTypes;
use crate::moves::{Action, MoveList, Word};

/// An entry of the turn order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub actor: Player,
    pub side: Player,
    pub move_types: MoveTypes,
    pub next: u32,
    pub is_random: bool,
    pub chance: Option<Chance>,
    /// Whether this turn must not end with one of the actor's royal pieces attacked.
    pub guards_royals: bool,
}

/// A turn whose moves no block makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chance {
    Throw,
    Deal,
}

#[derive(Debug)]
pub(crate) struct PlayerInfo {
    pub is_neutral: bool,
    /// All other players who have turns.
    pub opponents: Vec<Player>,
    /// The next player who can win or lose, whom `opponent` means.
    pub rival: Player,
    pub partner: Player,
    /// A bit for each member of the player's team.
    pub team: u16,
    /// The types that must not be left open to capture.
    pub royals: Vec<PieceType>,
    zones: Vec<PositionSet>,
}

/// The end conditions, sorted by when they can be met. Each list holds indexes, in file order.
pub(crate) struct Endings {
    pub on_board: Vec<usize>,
    pub on_repetition: Vec<usize>,
    pub on_no_move: Vec<usize>,
    pub contestants: Vec<Player>,
    pub reads_captures: bool,
    pub watches_repetition: bool,
    pub bans_repetition: bool,
    pub watches_checks: bool,
    /// The passes in a row that bring about the count, where passing is free and so nobody is ever stalemated.
    pub passes_to_count: Option<usize>,
}

/// What any code of a game makes use of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub last_move: bool,
    pub passes: bool,
    pub attacks: bool,
    pub after: bool,
    /// Whether a move may begin with a piece other than the one whose code makes it.
    pub other_pieces: bool,
}

pub(crate) struct Game {
    pub rules: Arc<Rules>,
    pub pages: usize,
    pub turns: Vec<Turn>,
    players: Vec<PlayerInfo>,
    pub goal_positions: PositionSet,
    /// The types that have drops.
    pub droppable: Vec<PieceType>,
    /// The types that start where a right to castle needs a piece.
    pub castling_types: Vec<PieceType>,
    pub uses: Uses,
    /// Whether a captured piece may go to some reserve.
    pub keeps_captures: bool,
    pub counts_passes: bool,
    /// Whether a pass can be legal while there are other moves, and whether one ever can.
    pub has_free_passes: bool,
    pub has_passes: bool,
    /// Whether some moves belong to no piece: choices, throws or deals.
    pub has_loose_moves: bool,
    /// Whether something other than the turn order can say whose turn is next.
    pub steers_turns: bool,
    /// Whether a move has to be played to tell if the rules ban it: for repeating, or for wasting dice.
    pub bans_moves: bool,
    /// Each way in which the dice can fall.
    pub throws: MoveList,
    /// Of those that the file lists.
    pub last_player: Player,
    pub endings: Endings,
    /// By type, where maximal captures needs them.
    pub piece_values: Vec<u32>,
}

impl Game {
    pub fn new(rules: Arc<Rules>) -> Game {
        let (options, types) = (&rules.options, || rules.piece_types.ids());
        let players: Vec<_> = rules.players.ids().map(|player| PlayerInfo::new(&rules, player)).collect();
        let has_free_passes =
            options.pass_partial || options.pass_turn == PassTurn::Always || rules.may_pass.is_some();
        let uses = Uses::of(&rules);
        let endings = Endings::new(&rules, uses);
        let may_castle = |piece: &PieceType| {
            let mut ends = rules.fen.castling.iter().flat_map(|right| right.ends());
            ends.any(|(_, wanted)| wanted.is_some_and(|(_, kind)| kind == *piece))
        };
        Game {
            pages: rules.board.positions.len().div_ceil(64).max(1),
            turns: (0..rules.turns.len()).map(|turn| Turn::new(&rules, &players, turn)).collect(),
            players,
            goal_positions: goal_positions(&rules),
            droppable: types().filter(|&piece| !rules.piece(piece).drops.is_empty()).collect(),
            castling_types: types().filter(may_castle).collect(),
            uses,
            keeps_captures: options.recycle_captures
                || types().any(|piece| rules.piece(piece).captured_as.is_some()),
            counts_passes: uses.passes || endings.passes_to_count.is_some(),
            has_free_passes,
            has_passes: has_free_passes || options.pass_turn == PassTurn::Forced,
            has_loose_moves: rules.chooser.is_some() || rules.dice.is_some() || rules.deal.is_some(),
            steers_turns: rules.next_turn.is_some() || rules.deal.is_some(),
            bans_moves: endings.bans_repetition || rules.dice.as_ref().is_some_and(|dice| dice.must_use_all),
            throws: rules.dice.as_ref().map(throws).unwrap_or_default(),
            last_player: Player::new(rules.players.len() - 1 - usize::from(rules.hiding.is_some())),
            endings,
            piece_values: Vec::new(),
            rules,
        }
    }

    /// The side that `as` takes, unless that is a piece's owner.
    pub fn seen_by(&self, who: Who, side: Player) -> Player {
        match who {
            Who::Player(player) => player,
            Who::Partner => self.player(side).partner,
            Who::Opponent | Who::Owner => self.player(side).rival,
        }
    }

    #[inline(always)]
    pub fn player(&self, player: Player) -> &PlayerInfo {
        &self.players[player.index()]
    }

    /// Whether anything in play asks who could take a piece.
    pub fn has_check(&self) -> bool {
        self.uses.attacks || self.turns.iter().any(|turn| !self.player(turn.actor).royals.is_empty())
    }

    /// Whether the last move may still be read after a pass or a choice, which leaves it as it was. A formula is asked there.
    pub fn last_move_outlasts_turn(&self) -> bool {
        (self.has_passes || self.has_loose_moves) && (self.uses.last_move || !self.rules.formulas.is_empty())
    }
}

fn throws(dice: &Dice) -> MoveList {
    let mut list = MoveList::default();
    for throw in &dice.throws {
        let is_double = dice.doubles && throw.len() > 1 && throw.iter().all(|&pips| pips == throw[0]);
        let name = throw.iter().flat_map(|&pips| [Word::Text(dice.dash), Word::Number(pips as i16)]).skip(1);
        let counts = dice.faces.iter().map(|face| {
            let alike = throw.iter().filter(|&&pips| pips == face.pips).count() as i32;
            Action::Count { slot: face.slot as u16, adds: false, value: alike << u8::from(is_double) }
        });
        list.push(name.map(Action::Name).chain(counts));
    }
    list
}

/// Where a drop block runs.
pub(crate) fn drop_starts(rules: &Rules, starts: Starts, side: Player) -> impl Iterator<Item = Pos> {
    let (range, zone) = match starts {
        Starts::Anywhere => (0..rules.board.positions.len(), &[][..]),
        Starts::At(pos) => (pos.index()..pos.index() + 1, &[][..]),
        Starts::In(zone) => (0..0, rules.board.zone(zone, side)),
    };
    range.map(Pos::new).chain(zone.iter().copied())
}

impl Uses {
    fn of(rules: &Rules) -> Uses {
        let mut uses = Uses::default();
        for piece in rules.piece_types.ids().map(|piece| rules.piece(piece)) {
            for block in piece.moves.iter().chain(&piece.drops) {
                let mut has_cascaded = false;
                for statement in &block.body {
                    Part::Instruction(&statement.instruction).walk(statement.span, &mut |part, _| {
                        uses.note(part);
                        uses.other_pieces |=
                            !has_cascaded && matches!(part, Part::Instruction(Instruction::From));
                    });
                    has_cascaded |= matches!(statement.instruction, Instruction::Cascade)
                        && !rules.options.discard_cascades;
                }
            }
        }
        for formula in &rules.formulas {
            formula.walk(&mut |part, _| uses.note(part));
        }
        uses
    }

    fn note(&mut self, part: Part) {
        match part {
            Part::Instruction(Instruction::GoLast(_)) => self.last_move = true,
            Part::Instruction(Instruction::After(_)) => self.after = true,
            Part::Number(Number::Passes) => self.passes = true,
            Part::Condition(Condition::Test(Test::State(query), _)) => match query {
                Query::Last(_) => self.last_move = true,
                Query::Attacked(_) | Query::Defended(_) | Query::InCheck => self.attacks = true,
                _ => {}
            },
            _ => {}
        }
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
            partner: rules.partner(player),
            team: rules.team(player).iter().map(|member| 1 << member.index()).sum(),
            is_neutral: rules.is_neutral(player),
            opponents: rules
                .players
                .ids()
                .filter(|&other| {
                    other != player && !rules.is_neutral(other) && !rules.team(player).contains(&other)
                })
                .collect(),
            royals,
            zones: rules.board.zones.ids().map(zone).collect(),
        }
    }

    #[inline(always)]
    pub fn zone(&self, zone: Zone) -> &PositionSet {
        &self.zones[zone.index()]
    }
}

impl Turn {
    fn new(rules: &Rules, players: &[PlayerInfo], index: usize) -> Turn {
        let turn = rules.turns[index];
        let later = std::iter::successors(Some(index), |&turn| Some(rules.turn_after(turn))).skip(1);
        let mut later_actors = later.take(rules.turns.len()).map(|turn| rules.turns[turn].actor);
        // With two turns in a row, the first may leave a royal piece attacked.
        let guards_royals = !players[turn.actor.index()].royals.is_empty()
            && later_actors.find(|&actor| !rules.is_random(actor)) != Some(turn.actor);
        Turn {
            actor: turn.actor,
            side: turn.side,
            move_types: MoveTypes::only(turn.move_type),
            next: rules.turn_after(index) as u32,
            is_random: rules.is_random(turn.actor),
            chance: match (&rules.dice, &rules.deal) {
                _ if turn.move_type.is_some() => None,
                (Some(dice), _) if dice.player == turn.actor => Some(Chance::Throw),
                (_, Some(deal)) if deal.dealer == turn.actor => Some(Chance::Deal),
                _ => None,
            },
            guards_royals,
        }
    }
}

impl Endings {
    fn new(rules: &Rules, uses: Uses) -> Endings {
        let mentioning = |wanted: fn(&Goal) -> bool| -> Vec<usize> {
            (0..rules.end_conditions.len())
                .filter(|&index| rules.end_conditions[index].goal.mentions(wanted))
                .collect()
        };
        let counts_when_stuck = mentioning(|goal| matches!(goal, Goal::Stalemated))
            .iter()
            .any(|&index| rules.end_conditions[index].result == Award::Count);
        let is_passing_free = rules.options.pass_turn == PassTurn::Always && rules.may_pass.is_none();
        let (on_repetition, contestants) = (mentioning(Goal::reads_history), rules.contestants());
        let bans_repetition = rules.repetition.count > 0 && rules.repetition.is_banned;
        Endings {
            bans_repetition,
            passes_to_count: (counts_when_stuck && is_passing_free && !uses.passes)
                .then_some(rules.turns.len() - rules.repeat_from),
            reads_captures: !mentioning(|goal| matches!(goal, Goal::Captured(_) | Goal::Checkmated(_)))
                .is_empty(),
            watches_repetition: rules.repetition.count > 0
                && !bans_repetition
                && (contestants.len() != 1 || !on_repetition.is_empty()),
            watches_checks: !mentioning(Goal::is_perpetual).is_empty(),
            on_no_move: mentioning(|goal| matches!(goal, Goal::Stalemated | Goal::Checkmated(_))),
            on_board: mentioning(|goal| !goal.reads_history() && !matches!(goal, Goal::Stalemated)),
            on_repetition,
            contestants,
        }
    }
}

/// The positions that any `absolute-config` names.
fn goal_positions(rules: &Rules) -> PositionSet {
    let mut positions = Vec::new();
    for condition in &rules.end_conditions {
        for player in rules.players.ids().filter(|&player| condition.applies_to(player)) {
            condition.goal.leaves(&mut |goal| {
                if let Goal::AbsoluteConfig(_, areas) = goal {
                    positions.extend(areas.iter().flat_map(|area| area.positions(&rules.board, player)));
                }
            });
        }
    }
    positions.into_iter().copied().collect()
}
