//! Lints on grids and symmetry.

use rustc_hash::{FxHashMap, FxHashSet};
use zrf_rules::keywords::{BoardItem, GridItem, PieceItem, Section, parts};
use zrf_syntax::{Form, excerpt};

use crate::evidence::Evidence;
use crate::tree::visit_forms;
use crate::{Lint, Variant};

/// Two names for one direction are common, but not two of these.
const COMPASS: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    let Some(board) = variant.written.get(Section::Board) else { return };
    for grid in parts(board, BoardItem::Grid) {
        let dimensions = parts(grid, GridItem::Dimensions).next_back().map_or(&[][..], Form::tail);
        dimensions.iter().for_each(|dimension| repeated_label(dimension, evidence));
        parts(grid, GridItem::StartRectangle).for_each(|form| inside_out(form, evidence));
        let directions: Vec<&Form> = parts(grid, GridItem::Directions).flat_map(Form::tail).collect();
        directions.iter().for_each(|direction| offsets(direction, dimensions.len(), evidence));
        same_directions(&directions, evidence);
    }
    one_way_symmetry(variant, board, evidence);
}

fn numbers(form: &Form) -> Vec<i32> {
    form.tail().iter().filter_map(|number| number.atom()?.parse().ok()).collect()
}

fn repeated_label(dimension: &Form, evidence: &mut Evidence) {
    let Some(labels) = dimension.list().and_then(<[Form]>::first) else { return };
    let mut seen = FxHashSet::default();
    if let Some(label) = labels.word().unwrap_or_default().split('/').find(|&label| !seen.insert(label)) {
        let message =
            format!("the label `{}` comes twice, so two rows are the same positions", excerpt(label));
        evidence.warn(Lint::RepeatedLabel, labels.span, message, "give each row a label of its own");
    }
}

fn inside_out(rectangle: &Form, evidence: &mut Evidence) {
    if let [left, top, right, bottom] = numbers(rectangle)[..]
        && (right < left || bottom < top)
    {
        let (right, bottom) = (left.saturating_add(right), top.saturating_add(bottom));
        let hint = format!(
            "the numbers are left, top, right and bottom; if the last two are a size, write {left} {top} {right} {bottom}"
        );
        evidence.warn(Lint::InsideOutRectangle, rectangle.span, "this rectangle ends before it begins", hint);
    }
}

fn offsets(direction: &Form, dimensions: usize, evidence: &mut Evidence) {
    let offsets = numbers(direction);
    // Zeros that are left over, or left out after the first two, can mean nothing else.
    let is_suspect =
        offsets.len() < dimensions.min(2) || offsets.iter().skip(dimensions).any(|&step| step != 0);
    evidence.judge(Lint::DirectionOffsets, direction.span, is_suspect, || {
        (
            format!(
                "this direction needs one offset for each dimension: {dimensions}, not {}",
                offsets.len()
            ),
            "offsets count labels, in the order of `dimensions`, as in (n 0 -1)".to_owned(),
        )
    });
}

fn same_directions(directions: &[&Form], evidence: &mut Evidence) {
    let mut seen = FxHashMap::default();
    for direction in directions {
        let Some(name) = direction.head().filter(|name| COMPASS.contains(name)) else { continue };
        if let Some(other) = seen.insert(numbers(direction), name).filter(|&other| other != name) {
            let message = format!("`{name}` leads the same way as `{other}`");
            evidence.warn(Lint::SameDirection, direction.span, message, "check the signs of their offsets");
        }
    }
}

/// A pair matters only if some piece uses both of the directions that it makes alike.
fn one_way_symmetry(variant: Variant, board: &Form, evidence: &mut Evidence) {
    let mut meanings = FxHashMap::default();
    let mut pairs = Vec::new();
    for symmetry in parts(board, BoardItem::Symmetry) {
        let [player, rest @ ..] = symmetry.tail() else { continue };
        for pair in rest {
            if let (Some(player), Some(written), Some(meant)) =
                (player.word(), pair.head(), pair.tail().first().and_then(Form::word))
            {
                meanings.insert((player, written), meant);
                pairs.push((pair.span, player, written, meant));
            }
        }
    }
    pairs.retain(|&(_, player, _, meant)| !meanings.contains_key(&(player, meant)));
    if !pairs.is_empty() {
        for piece in variant.written.all(Section::Piece) {
            let mut used = FxHashSet::default();
            for code in parts(piece, PieceItem::Moves) {
                visit_forms(code, &mut |form| used.extend(form.atom()));
            }
            for &(span, player, written, meant) in &pairs {
                if used.contains(written) && used.contains(meant) {
                    let message = format!("for {player}, both `{written}` and `{meant}` now mean `{meant}`");
                    let hint = format!("each pair works one way: to swap the two, add ({meant} {written})");
                    evidence.warn(Lint::OneWaySymmetry, span, message, hint);
                }
            }
        }
    }
}
