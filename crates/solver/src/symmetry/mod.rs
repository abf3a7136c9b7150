//! Positions that the rules cannot tell apart: mirrored and turned ones, and those in which like pieces have changed places.
//! A search counts them once. Its proofs rest on that, so a symmetry is read from the rules, and never guessed from play.

mod signature;

use rustc_hash::FxHashMap;
use zrf_rules::{Holder, Id, MaximalCaptures, PieceType, Pos, Rules};
use zrf_vm::Machine;

use self::signature::Signature;

/// By default there are none.
#[derive(Default)]
pub(crate) struct Symmetries {
    /// Each has the image of every position. The one that moves nothing is among them only if some types are alike.
    images: Vec<Vec<Pos>>,
    /// By type, the first that is like it.
    types: Vec<PieceType>,
    has_like_types: bool,
}

impl Symmetries {
    /// Only those that leave the machine's position as it is, since the others would seldom repay their cost.
    pub fn of(machine: &Machine) -> Symmetries {
        let rules = machine.rules();
        let unchanged: Vec<Pos> = rules.board.positions.ids().collect();
        // The key of an image moves nothing but the pieces on the board.
        if rules.options.stacks
            || rules.deal.is_some()
            || rules.counters.iter().any(|counter| counter.holder == Holder::Position)
        {
            return Symmetries::default();
        }
        let signature = Signature::new(rules, &unchanged);
        let types = like_types(rules, &signature);
        let key = machine.key_of_image(&unchanged, &types);
        let holds = |image: &Vec<Pos>| {
            key.is_some()
                && machine.key_of_image(image, &types) == key
                && Signature::new(rules, image) == signature
        };
        let mut images: Vec<Vec<Pos>> = rules.board.images_of_grid().skip(1).filter(holds).collect();
        let has_like_types = !types.iter().copied().eq(rules.piece_types.ids());
        if has_like_types {
            images.push(unchanged);
        }
        Symmetries { images, types, has_like_types }
    }

    /// A state key that is the same for positions that are alike.
    #[inline]
    pub fn key(&self, machine: &Machine) -> u64 {
        let keys = self.images.iter().map_while(|image| machine.key_of_image(image, &self.types));
        match keys.min() {
            Some(least) if self.has_like_types => least,
            least => machine.state_key().min(least.unwrap_or(u64::MAX)),
        }
    }
}

/// Types are alike if they have the same moves, and nothing in the rules names them. Scenery has none, and stays where it is.
fn like_types(rules: &Rules, signature: &Signature) -> Vec<PieceType> {
    // That option gives each type a worth of its own.
    if rules.options.maximal_captures == MaximalCaptures::LongestThenRichest {
        return rules.piece_types.ids().collect();
    }
    let mut firsts = FxHashMap::default();
    let first_like = |piece: PieceType| {
        let own = rules.piece(piece);
        if !own.appears || own.moves.is_empty() || !own.drops.is_empty() || signature.named[piece.index()] {
            return piece;
        }
        *firsts.entry((signature.pieces[piece.index()], own.is_dummy, own.captured_as)).or_insert(piece)
    };
    rules.piece_types.ids().map(first_like).collect()
}
