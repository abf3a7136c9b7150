//! How large pictures may be.

/// Pixels along a side of a picture that is read or written.
pub const SIDE: u32 = 8192;
/// Pixels in all the bitmaps of one game.
pub const PIXELS_READ: u64 = 100_000_000;
/// Pixels painted for one position, counting each layer.
pub const PIXELS_PAINTED: u64 = 500_000_000;
/// Frames of an animation.
pub const FRAMES: usize = 5000;
