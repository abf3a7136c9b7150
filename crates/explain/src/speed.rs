//! How fast each block runs, and what keeps it from running faster.

use zrf_game::Game;
use zrf_vm::{Treatment, Way};

use crate::quote::quote_within;
use crate::{Point, SourceLine};

/// Lists of blocks that one point names.
const MOST_LISTS: usize = 12;

/// A count of the blocks that run in each way, and then the blocks, from the fastest to the slowest. Those
/// that one line of the source holds back are named together.
pub fn speed(game: &Game) -> (String, Vec<Point>) {
    let mut treatments = game.machine().program().treatments();
    treatments.sort_by_key(|treatment| treatment.way);
    let tally = treatments
        .chunk_by(|a, b| a.way == b.way)
        .map(|alike| format!("{} {}", alike[0].way.word(), alike.len()));
    let summary = match tally.collect::<Vec<_>>().join(", ") {
        tally if tally.is_empty() => "This game has no blocks.".to_owned(),
        tally => format!("Blocks by how they run, the fastest first: {tally}."),
    };

    let mut groups: Vec<(Vec<SourceLine>, Vec<&Treatment>)> = Vec::new();
    let mut index = std::collections::HashMap::new();
    for treatment in &treatments {
        let source = treatment
            .reason
            .as_ref()
            .map_or(Vec::new(), |(_, span)| quote_within(game, *span, treatment.piece));
        let place = source.first().map(|line| (line.file.clone(), line.line));
        let key = (treatment.way.word(), treatment.reason.as_ref().map(|(reason, _)| reason), place);
        let group = *index.entry(key).or_insert_with(|| {
            groups.push((source, Vec::new()));
            groups.len() - 1
        });
        groups[group].1.push(treatment);
    }
    let point = |(source, alike): (Vec<SourceLine>, Vec<&Treatment>)| {
        let mut text = format!("[{}] {}", alike[0].way.word(), name_blocks(game, &alike));
        match &alike[0].reason {
            Some((reason, _)) => text += &format!("\n  Not faster, because {reason}."),
            None if alike[0].way == Way::Plain => text += "\n  --plain-vm asks for this.",
            None => {}
        }
        Point::new(text).quoting(source)
    };
    (summary, groups.into_iter().map(point).collect())
}

/// As in `Pawn moves 1-3, 6; Rook drop 1`.
fn name_blocks(game: &Game, blocks: &[&Treatment]) -> String {
    let name_list = |list: &[&Treatment]| {
        let stretches = list.chunk_by(|a, b| a.block + 1 == b.block).map(|stretch| match stretch.len() {
            1 => (stretch[0].block + 1).to_string(),
            length => format!("{}-{}", stretch[0].block + 1, stretch[0].block + length),
        });
        let (piece, noun) =
            (&game.rules().piece_types[list[0].piece], if list[0].is_drop { "drop" } else { "move" });
        format!(
            "{piece} {noun}{} {}",
            if list.len() == 1 { "" } else { "s" },
            stretches.collect::<Vec<_>>().join(", ")
        )
    };
    let lists: Vec<_> = blocks.chunk_by(|a, b| (a.piece, a.is_drop) == (b.piece, b.is_drop)).collect();
    let mut names: Vec<String> = lists.iter().take(MOST_LISTS).map(|list| name_list(list)).collect();
    let unnamed: usize = lists.iter().skip(MOST_LISTS).map(|list| list.len()).sum();
    if unnamed > 0 {
        names.push(format!("and {unnamed} more"));
    }
    names.join("; ")
}
