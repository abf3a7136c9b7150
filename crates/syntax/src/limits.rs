//! How much text the reader accepts. `docs/limits.md` lists these for users.

/// Bytes in one file.
pub const FILE_BYTES: usize = 32 << 20;
/// Bytes in a file together with all that it includes, each as often as it is included.
pub const SOURCE_BYTES: usize = 64 << 20;
/// Tokens in a file together with all that it includes.
pub const SOURCE_TOKENS: usize = 4_000_000;
/// Includes within includes.
pub const INCLUDE_DEPTH: usize = 32;
/// Includes in all.
pub const INCLUDES: usize = 10_000;
/// Brackets within brackets, before and after macros are expanded.
pub const NESTING: usize = 300;
/// Macro calls within macro calls.
pub const MACRO_DEPTH: usize = 100;
/// Names, strings and lists that the macros of one variant may produce.
/// Each byte of a long name or string counts as one more.
pub const EXPANDED_ITEMS: usize = 12_000_000;
