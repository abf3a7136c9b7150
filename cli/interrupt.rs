//! Ctrl-C, as a flag that long work polls or as something to wait for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

/// Raised by Ctrl-C once [`catch`] was called. The prompt lowers it before it reads a line.
pub static STOP: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C raises [`STOP`], and no longer ends the program.
pub fn catch() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))
}

/// From now on neither Ctrl-C nor SIGTERM ends the program. The function that is returned waits for one.
///
/// ctrlc's `termination` feature would turn SIGTERM into a mere Ctrl-C for every command.
pub fn await_stop() -> impl FnOnce() {
    let (stop, stopped) = mpsc::channel();
    // A signal that cannot be caught still ends the program.
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        let stop = stop.clone();
        std::thread::spawn(move || signals.forever().try_for_each(|_| stop.send(())));
    }
    let handler = stop.clone();
    _ = ctrlc::set_handler(move || _ = handler.send(()));
    move || {
        _ = stopped.recv();
        drop(stop);
    }
}

pub fn is_raised() -> bool {
    STOP.load(Ordering::Relaxed)
}

pub fn lower() {
    STOP.store(false, Ordering::Relaxed);
}
