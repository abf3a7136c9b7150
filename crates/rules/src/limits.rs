//! How large a game may be. `docs/limits.md` lists these for users.

pub const PLAYERS: usize = 64;
pub const POSITIONS: usize = 30_000;
pub const DIRECTIONS: usize = 500;
pub const GRID_DIMENSIONS: usize = 5;
pub const ZONES: usize = 500;
pub const PIECE_TYPES: usize = 4_000;
pub const MOVE_TYPES: usize = 4_000;
pub const ATTRIBUTES: usize = 40;
pub const FLAGS: usize = 128;
pub const POSITION_FLAGS: usize = 64;
pub const TURNS: usize = 10_000;
pub const RESERVE: u32 = 1_000_000_000;
/// Errors and warnings kept for one variant.
pub const DIAGNOSTICS: usize = 100;
