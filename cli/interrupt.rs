//! Ctrl-C as a flag that long work polls.

use std::sync::atomic::{AtomicBool, Ordering};

/// Raised by Ctrl-C once [`catch`] was called. The prompt lowers it before it reads a line.
pub static STOP: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C raises [`STOP`], and no longer ends the program.
pub fn catch() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))
}

pub fn is_raised() -> bool {
    STOP.load(Ordering::Relaxed)
}

pub fn lower() {
    STOP.store(false, Ordering::Relaxed);
}
