//! Lints on things that are said twice.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;
use zrf_rules::keywords::{Keyword, Marker, PieceItem, Section, parts};
use zrf_syntax::{Diagnostic, Form, Location};

use crate::evidence::Evidence;
use crate::tree::visit_forms;
use crate::{Lint, Variant};

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    given_twice(variant, evidence);
    moves_lost(variant, evidence);
    if !variant.rules.options.stacks {
        set_up_twice(variant, evidence);
    }
    // A repeated block is how dice are weighted.
    if !variant.rules.players.ids().any(|player| variant.rules.is_random(player)) {
        for piece in variant.written.all(Section::Piece) {
            for list in parts(piece, PieceItem::Moves).chain(parts(piece, PieceItem::Drops)) {
                repeated_blocks(variant, list, evidence);
            }
        }
    }
}

fn given_twice(variant: Variant, evidence: &mut Evidence) {
    for &(section, earlier, later) in &variant.written.replaced {
        // A macro that gives a whole game's sections is meant to have some of them replaced.
        if earlier != earlier.as_written() || section.is_audio() || section == Section::Default {
            continue;
        }
        let places = [earlier, later].map(|span| variant.sources.locate(span));
        let [first, second] = places.each_ref().map(Location::text);
        if first != second && places[0].source.path == places[1].source.path {
            let (word, line) = (section.word(), variant.line_of(later));
            let (which, hint) = match section.is_named() {
                true => (" of the same name", "rename or remove one of them"),
                false => ("", "only the last counts: merge them, or remove one"),
            };
            let message = format!("this `{word}` is replaced by another{which} on line {line}");
            evidence.warn(Lint::GivenTwice, earlier, message, hint);
        }
    }
}

/// A variant's piece that seems meant to add to the inherited one: it brings something new, and leaves the moves out.
fn moves_lost(variant: Variant, evidence: &mut Evidence) {
    for (span, inherited) in &variant.written.overriding {
        let Some(piece) = variant.written.all(Section::Piece).find(|piece| piece.span == *span) else {
            continue;
        };
        let own: Vec<PieceItem> =
            piece.tail().iter().filter_map(|item| PieceItem::parse(item.head()?)).collect();
        let only_adds = own.iter().all(|part| *part == PieceItem::Name || !inherited.contains(part));
        for (lost, other) in [(PieceItem::Moves, PieceItem::Drops), (PieceItem::Drops, PieceItem::Moves)] {
            let gains_other = own.contains(&other) && !inherited.contains(&other);
            if inherited.contains(&lost) && !own.contains(&lost) && (only_adds || gains_other) {
                let word = lost.word();
                let message =
                    format!("this piece replaces the whole of the game's, and so loses its `{word}`");
                let hint = format!("give its `{word}` again, or write ({word}) if it should have none");
                evidence.warn(Lint::MovesLost, *span, message, hint);
            }
        }
    }
}

fn set_up_twice(variant: Variant, evidence: &mut Evidence) {
    let Some(setup) = variant.written.get(Section::BoardSetup) else { return };
    let mut placed = FxHashMap::default();
    for (side, pieces) in
        setup.tail().iter().flat_map(|side| side.tail().iter().map(move |list| (side, list)))
    {
        let (Some(owner), Some(piece)) = (side.head(), pieces.head()) else { continue };
        let mut items = pieces.tail().iter();
        while let Some(item) = items.next() {
            let Some(name) = item.word().filter(|name| variant.rules.board.positions.find(name).is_some())
            else {
                // The count after `off` may look like a position.
                if item.atom() == Some(Marker::Off.word()) {
                    items.next();
                }
                continue;
            };
            if let Some((first_owner, first_piece)) = placed.insert(name, (owner, piece)) {
                let message = format!("{name} is already set up with {first_owner}'s {first_piece}");
                let hint = "a position holds one piece, and the later one stays: was another position meant?";
                evidence.warn(Lint::SetUpTwice, item.span, message, hint);
            }
        }
    }
}

fn repeated_blocks(variant: Variant, list: &Form, evidence: &mut Evidence) {
    let mut seen: FxHashMap<(&str, u64), &Form> = FxHashMap::default();
    let (mut move_type, mut repeats) = ("", Vec::new());
    for block in list.tail() {
        if block.head() == Some(Marker::MoveType.word()) {
            move_type = block.tail().first().and_then(Form::word).unwrap_or_default();
        } else if let Some(earlier) = seen.insert((move_type, fingerprint(block)), block) {
            repeats.push((earlier, block));
        }
    }
    // Zillions values a piece by its number of moves, so authors pad the list on purpose.
    if let [(earlier, block)] = repeats[..] {
        evidence.judge(Lint::RepeatedBlock, block.span, true, || {
            let report = variant.sources.report(Diagnostic::warning(earlier.span, ""));
            let calls = report.trace.iter().map(|(_, call)| call);
            let line = calls.chain(&report.location).next().map_or(0, |at| at.line_and_column().0);
            (
                format!("this block is the same as an earlier one on line {line}, and adds no moves"),
                "was another direction or position meant? If not, remove it".to_owned(),
            )
        });
    }
}

fn fingerprint(block: &Form) -> u64 {
    let mut hasher = DefaultHasher::new();
    visit_forms(block, &mut |form| (form.word(), form.list().map(<[Form]>::len)).hash(&mut hasher));
    hasher.finish()
}
