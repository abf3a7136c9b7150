//! How large a game may be. `docs/limits.md` lists these for users.

/// In one file.
pub const VARIANTS: usize = 5_000;
/// Bytes in the name of a position, piece type or the like.
pub const NAME_BYTES: usize = 250;
pub const PLAYERS: usize = 64;
/// In a game with `teams` or an `elimination-condition`.
pub const GROUPED_PLAYERS: usize = 16;
pub const POSITIONS: usize = 30_000;
pub const DIRECTIONS: usize = 500;
pub const GRID_DIMENSIONS: usize = 5;
/// Positions, and links from them, that all the grids of a board lay out.
pub const GRID_ENTRIES: usize = 20_000_000;
pub const ZONES: usize = 500;
pub const PIECE_TYPES: usize = 4_000;
/// Players times piece types times positions: the size of the tables that the opponent keeps.
pub const PLACEMENTS: usize = 5_000_000;
pub const MOVE_TYPES: usize = 4_000;
pub const ATTRIBUTES: usize = 40;
pub const FLAGS: usize = 128;
pub const POSITION_FLAGS: usize = 64;
pub const CONDITIONS: usize = 10_000;
/// Names of each kind: counters, tables of numbers, and the numbers of a run.
pub const NUMBERS: usize = 200;
/// Values in all counters. One that is per position has a value for each.
pub const COUNTER_VALUES: usize = 60_000;
pub const TURNS: usize = 10_000;
pub const RESERVE: u32 = 1_000_000_000;
/// Errors and warnings kept for one variant.
pub const DIAGNOSTICS: usize = 100;
/// Letters in one `betza` string, and bytes in the blocks that all those of a variant stand for.
pub const BETZA_LETTERS: usize = 200;
pub const BETZA_BYTES: usize = 4 << 20;
/// Instructions and tests that `on-capture` and `promotes-to` put into all the blocks of a variant.
pub const HOOKED_PARTS: usize = 2_000_000;
/// Pairs of positions from which a king and a rook may castle.
pub const CASTLING_RIGHTS: usize = 1_000;
/// Dice in one throw, the faces of each, and the ways in which they can fall together.
pub const DICE: usize = 16;
pub const FACES: usize = 100;
pub const THROWS: usize = 10_000;
