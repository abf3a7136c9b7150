//! What the generators promise.

use std::collections::BTreeSet;
use std::path::Path;

use zrf_generate::maze::{Maze, Shape};
use zrf_generate::{Difficulty, a_to_z, built_in, maze};

/// A search that shares no code with the generator's. `route` holds the letters so far.
fn solve(rows: &[String], (x, y): (usize, usize), route: &mut Vec<u8>, lengths: &mut Vec<usize>) {
    let letter = rows.get(y).and_then(|row| row.as_bytes().get(x)).filter(|letter| !route.contains(letter));
    let Some(&letter) = letter else { return };
    route.push(letter);
    if letter == b'Z' {
        lengths.push(route.len());
    } else {
        for next in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
            solve(rows, next, route, lengths);
        }
    }
    route.pop();
}

fn difficulty(text: &str) -> Difficulty {
    text.parse().unwrap()
}

#[test]
fn every_choice_of_numbers_gives_a_board_with_one_longest_possible_solution() {
    let sizes = (5..=10).flat_map(|x| (5..=10).map(move |y| (x, y)));
    let choices: Vec<_> = sizes.flat_map(|(x, y)| (x + y - 1..=25).map(move |n| (x, y, n))).collect();
    assert_eq!(choices.len(), 432);
    for (seed, (x, y, n)) in (0..).zip(choices) {
        let room = match (x.min(y), x.max(y)) {
            (5, 5) => 17,
            (5, 6) => 20,
            (5, 7) | (6, 6) => 23,
            _ => 25,
        };
        let stones = room.min(n - (n - (x + y - 1)) % 2) as usize;
        let rows = a_to_z::generate(x, y, n, Some(difficulty("2")), seed).unwrap().rows();
        let mut lengths = Vec::new();
        solve(&rows, (0, 0), &mut Vec::new(), &mut lengths);
        assert_eq!(lengths, [stones], "{x} {y} {n}");
        assert_eq!((rows[0].len(), rows.len()), (x as usize, y as usize));
        assert_eq!(rows.concat().bytes().collect::<BTreeSet<_>>().len(), stones);
    }
}

#[test]
fn the_largest_board_is_hard() {
    for seed in 0..3 {
        let board = a_to_z::generate(10, 10, 25, None, seed).unwrap();
        assert!(board.analyse().difficulty >= Some(difficulty("9")), "seed {seed}");
    }
}

#[test]
fn a_wanted_difficulty_is_met_from_above_and_below() {
    for wanted in ["3", "5.5", "8"].map(difficulty) {
        let board = a_to_z::generate(9, 9, 23, Some(wanted), 1).unwrap();
        assert!(board.analyse().difficulty.unwrap().meets(wanted), "letters at {wanted}");
    }
    for wanted in ["3.5", "6"].map(difficulty) {
        let maze = maze::generate(Shape::Square, 9, Some(wanted), 1).unwrap();
        assert!(maze.analyse().difficulty.unwrap().meets(wanted), "maze at {wanted}");
    }
}

/// These sides put the centre inside a cell of each kind, and where cells meet.
#[test]
fn mazes_are_well_formed_and_the_area_rule_doubles_their_way() {
    for shape in [Shape::Square, Shape::Triangle] {
        for side in 7..=9 {
            let rows = maze::generate(shape, side, None, side as u64).unwrap().rows();
            let read_back = Maze::parse(shape, &rows.join("\n")).unwrap();
            assert_eq!(read_back.rows(), rows);
            let analysis = read_back.analyse();
            assert!(analysis.solution.unwrap().len() > 2 * analysis.steps_without_rule, "{shape:?} {side}");
        }
    }
}

/// It also shows that a seed gives the same puzzle on this machine as on the one that wrote the files.
#[test]
fn the_built_in_puzzles_come_from_their_recipes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rules");
    for (name, text) in built_in::files().unwrap() {
        let shipped = std::fs::read_to_string(folder.join(name)).unwrap();
        assert!(shipped.lines().eq(text.lines()), "{name} is out of date: its header says how to write it");
    }
}
