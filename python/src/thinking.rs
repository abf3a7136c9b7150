//! Long work that Ctrl-C stops.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

/// How often Python gets to handle its signals.
const PAUSE: Duration = Duration::from_millis(20);

pub fn interruptibly<T: Send>(py: Python, work: impl FnOnce(&AtomicBool) -> T + Send) -> PyResult<T> {
    let (stop, is_done, caller) = (AtomicBool::new(false), AtomicBool::new(false), thread::current());
    thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let result = work(&stop);
            is_done.store(true, Ordering::Release);
            caller.unpark();
            result
        });
        while !is_done.load(Ordering::Acquire) && !worker.is_finished() {
            py.detach(|| thread::park_timeout(PAUSE));
            py.check_signals().inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
        }
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
