//! How much work one position may take. `docs/limits.md` lists these for users.

/// Instructions in one run of a block. Zillions allows 200,000.
pub const FUEL: i64 = 5_000_000;
/// Instructions in all the runs that one position needs, those in tests for check included.
pub const WORK: u64 = 500_000_000;
/// Named conditions, loops and the like that are under way at once.
pub const CALL_DEPTH: usize = 100_000;
/// Moves in one position.
pub const MOVES: usize = 1_000_000;
/// Movements and effects in all the moves of one position.
pub const ACTIONS: usize = 20_000_000;
/// Partial moves in a chain that has to be followed to its end.
pub const CHAIN_LENGTH: usize = 1_000;
/// Partial moves tried in one search of chains, for check or for the longest.
pub const CHAIN_STEPS: usize = 250_000;
/// Turns that `perft` looks ahead.
pub const PERFT_DEPTH: u32 = 500;
