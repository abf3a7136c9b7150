//! The built-in games against move counts from independent programs, in `cases/perft.txt`.

use std::path::Path;

use zrf_game::Loader;
use zrf_package::Store;
use zrf_vm::Tier;

/// Larger counts are left to the faster tiers.
const PLAIN_LEAVES: u64 = 30_000;

#[test]
fn counts_match() {
    let cases =
        include_str!("cases/perft.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut checked = 0;
    for case in cases {
        let [game, start, counts] = case.split(" :: ").collect::<Vec<_>>()[..] else {
            panic!("bad line: {case}")
        };
        for tier in [Tier::Fast, Tier::Portable, Tier::Plain] {
            let mut game = Loader { store: Store::new(zrf_games::files(), None), tier }
                .open(Path::new(game), None)
                .unwrap();
            match start.strip_prefix("moves") {
                Some(moves) => moves.split_whitespace().for_each(|text| game.play_text(text).unwrap()),
                None => game.set_position(start).unwrap(),
            }
            for (depth, leaves) in (1..).zip(counts.split(' ').map(|count| count.parse::<u64>().unwrap())) {
                if tier != Tier::Plain || leaves <= PLAIN_LEAVES {
                    assert_eq!(
                        game.examine(|machine| machine.perft(depth)).unwrap(),
                        leaves,
                        "{case}: depth {depth}, {tier:?}"
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 100);
}
