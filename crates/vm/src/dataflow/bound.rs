//! The most moves that one run of some code can make.

use zrf_rules::code::{Effect, Place};
use zrf_rules::{PieceType, Player};

use crate::board::{General, State};
use crate::ir::{Domain, Filter, Module, Node, Op, Statement};

/// A larger bound is of no use.
const LARGEST: u32 = 2_000;

/// A number, times the pieces that each loop over pieces may visit.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    factor: u32,
    /// How many such loops lie within one another, and the pieces of each.
    degree: u32,
    pieces: Vec<Filter>,
    /// Whether the move itself may bring one of them onto the board.
    adds_one: bool,
}

impl Bound {
    /// `dropped` is the type that the code drops, if it does.
    pub fn of(module: &mut Module, body: &[Statement], dropped: Option<PieceType>) -> Option<Bound> {
        let mut pieces = Vec::new();
        let (factor, degree) = most_moves(module, body, &mut pieces)?;
        let is_counted =
            |piece| pieces.iter().any(|it: &Filter| it.friends.contains(piece) || it.enemies.contains(piece));
        // An `after` may show more of them, and an `as` may count those of other owners.
        let upsets_count = |op: &Op| match *op {
            Op::Queue(Effect::Create(_, piece) | Effect::ChangeType(piece), _) => is_counted(piece),
            Op::Queue(Effect::Flip | Effect::ChangeOwner, _) | Op::As(..) => true,
            Op::Cascade => dropped.is_some(),
            Op::After(_) => module.game.rules.options.stacks,
            _ => false,
        };
        let adds_one = dropped.is_some_and(is_counted);
        (degree == 0 || !Node::Body(body).any_op(upsets_count)).then_some(Bound {
            factor,
            degree,
            pieces,
            adds_one,
        })
    }

    pub fn constant(&self) -> Option<u32> {
        (self.degree == 0).then_some(self.factor)
    }

    #[inline]
    pub fn in_position(&self, state: &State, side: Player) -> u32 {
        let count = |filter: &Filter| -> u32 {
            (0..state.pages::<General>())
                .map(|page| filter.page::<General>(state, side, page).count_ones())
                .sum()
        };
        let most = self.pieces.iter().map(count).max().unwrap_or(0) + u32::from(self.adds_one);
        self.factor.saturating_mul(most.max(1).saturating_pow(self.degree))
    }
}

/// The step that a loop takes in every round, if it goes nowhere else.
pub(crate) fn walks(body: &[Statement]) -> Option<Place> {
    let step = body.iter().find_map(|statement| match statement.op {
        Op::Go { place: step @ (Place::Step(_) | Place::StepBack(_)), .. } => Some(step),
        _ => None,
    })?;
    (!goes_elsewhere(Node::Body(body), step)).then_some(step)
}

fn goes_elsewhere(node: Node, step: Place) -> bool {
    match node {
        Node::Op(Op::Go { place, .. }) => *place != step,
        Node::Op(Op::GoLast(_)) => true,
        Node::Body(_) | Node::Op(Op::If(..) | Op::While { .. } | Op::Deferred { .. }) => {
            let mut goes = false;
            node.for_each_child(|child| goes = goes || goes_elsewhere(child, step));
            goes
        }
        _ => false,
    }
}

/// The factor and the degree.
fn most_moves(module: &mut Module, body: &[Statement], pieces: &mut Vec<Filter>) -> Option<(u32, u32)> {
    let (mut factor, mut degree) = (0, 0);
    for statement in body {
        let more = match &statement.op {
            Op::Add { promotions, .. } => (promotions.len().max(1) as u32, 0),
            Op::If(arms, otherwise) => arms.iter().map(|arm| &arm.1).chain([otherwise]).try_fold(
                (0, 0),
                |(factor, degree), body| {
                    most_moves(module, body, pieces).map(|arm| (arm.0.max(factor), arm.1.max(degree)))
                },
            )?,
            Op::While { body, .. } => match most_moves(module, body, pieces)? {
                (0, _) => (0, 0),
                (each, degree) => (each * module.longest_line(walks(body)?)?, degree),
            },
            Op::ForEach { selection, body, .. } => {
                let (each, degree) = most_moves(module, body, pieces)?;
                let cells =
                    module.sets.filter(module.sets.cells_of(selection.filter)).filter(|cells| !cells.empty);
                let board = &module.game.rules.board;
                match (&selection.domain, cells) {
                    _ if each == 0 => (0, 0),
                    (Domain::Neighbours, _) => (each * board.directions.len() as u32, degree),
                    (_, Some(cells)) => {
                        pieces.push(cells.clone());
                        (each, degree + 1)
                    }
                    _ => (each * board.positions.len() as u32, degree),
                }
            }
            Op::After(body) | Op::As(_, body) => most_moves(module, body, pieces)?,
            _ => (0, 0),
        };
        (factor, degree) = (factor + more.0, more.1.max(degree));
        if factor > LARGEST || degree > 2 {
            return None;
        }
    }
    Some((factor, degree))
}
