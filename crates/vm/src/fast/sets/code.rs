//! The sets of a game, each in the form in which it is quickest to work out.

use std::sync::OnceLock;

use zrf_rules::{Id, Player};

use super::circuit::Circuit;
use super::relation::{Relation, Relations};
use crate::board::{Bits, Shape, State, Wide};
use crate::execute::Game;
use crate::ir::{Filter, RoutesId, SetId, Sets, Stencil};

/// What is made on first use, for each side.
type BySide<T> = Box<[OnceLock<T>]>;

enum Form {
    /// Cells that name one type.
    Stencil(Stencil),
    /// Any other that has no parts.
    Leaf,
    /// The pages of a set that is the same in every position.
    Static(BySide<Vec<u64>>),
    Compound(BySide<Option<Circuit>>),
}

pub(crate) struct SetCode {
    pub ir: Sets,
    /// The pages of the set of all positions.
    pub board: Vec<u64>,
    forms: Vec<Form>,
    relations: Relations,
}

/// The members of a basic set on one page. It may have bits past the end of the board.
#[inline(always)]
pub(crate) fn basic_members<S: Shape>(state: &State, side: Player, set: SetId, page: usize) -> u64 {
    let (occupied, friends) = (state.occupied::<S>(page), state.owned::<S>(side, page));
    let only_if = |part: SetId, members: u64| u64::from(set.0 & part.0 != 0).wrapping_neg() & members;
    only_if(SetId::EMPTY, !occupied)
        | only_if(SetId::FRIEND, friends)
        | only_if(SetId::ENEMY, occupied & !friends)
}

impl SetCode {
    pub fn new(game: &Game, ir: Sets) -> SetCode {
        fn by_side<T>(game: &Game) -> BySide<T> {
            game.rules.players.ids().map(|_| OnceLock::new()).collect()
        }
        let form = |set: SetId| match ir.filter(set).and_then(Filter::stencil) {
            Some(stencil) => Form::Stencil(stencil),
            None if ir.size(set) == 1 => Form::Leaf,
            None if ir.is_static(set) => Form::Static(by_side(game)),
            None => Form::Compound(by_side(game)),
        };
        let board = <Wide>::of(game.pages, game.rules.board.positions.ids());
        SetCode {
            board: (0..game.pages).map(|page| board.page(page)).collect(),
            forms: ir.ids().map(form).collect(),
            relations: Relations::new(game, &ir),
            ir,
        }
    }

    #[inline(always)]
    pub(super) fn relation(&self, game: &Game, routes: RoutesId, side: Player) -> &Relation {
        self.relations.get(game, &self.ir, routes, side)
    }

    /// `None` for a simple set, or one that is too large.
    #[inline(always)]
    pub(super) fn circuit(&self, game: &Game, set: SetId, side: Player) -> Option<&Circuit> {
        let Form::Compound(by_side) = &self.forms[set.0 as usize] else { return None };
        by_side[side.index()]
            .get_or_init(|| Circuit::new(game, &self.ir, &self.relations, set, side))
            .as_ref()
    }

    /// The pages of a set, if it is static and has parts.
    #[inline(always)]
    pub(super) fn fixed(&self, game: &Game, set: SetId, side: Player) -> Option<&[u64]> {
        let Form::Static(by_side) = &self.forms[set.0 as usize] else { return None };
        Some(by_side[side.index()].get_or_init(|| {
            let members =
                game.rules.board.positions.ids().filter(|&at| self.ir.contains(game, set, side, at));
            let members = <Wide>::of(game.pages, members);
            (0..game.pages).map(|page| members.page(page)).collect()
        }))
    }

    /// Whether it is read off the position, or is the same in all.
    #[inline(always)]
    pub(super) fn is_simple(&self, set: SetId) -> bool {
        !matches!(self.forms[set.0 as usize], Form::Compound(_))
    }

    /// For a set of cells.
    #[inline(always)]
    pub fn filter(&self, set: SetId) -> &Filter {
        self.ir.filter(set).expect("tables and goals ask only for cells")
    }

    /// Whether [`cells`](Self::cells) takes it, and is quick.
    #[inline(always)]
    pub fn is_quick(&self, set: SetId) -> bool {
        set.is_basic() || matches!(self.forms[set.0 as usize], Form::Stencil(_))
    }

    /// The members of a set of cells on one page. It may have bits past the end of the board.
    #[inline(always)]
    pub fn cells<S: Shape>(&self, state: &State, side: Player, set: SetId, page: usize) -> u64 {
        if set.is_basic() {
            return basic_members::<S>(state, side, set, page);
        }
        match &self.forms[set.0 as usize] {
            Form::Stencil(stencil) => stencil.page::<S>(state, side, page),
            _ => self.filter(set).page::<S>(state, side, page),
        }
    }
}
