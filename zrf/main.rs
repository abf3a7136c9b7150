//! The `zrf` command.

use std::process::ExitCode;

/// Expanding macros and building tables make many small allocations, where this saves much of the start-up.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    zrf_cli::run(std::env::args_os()).into()
}
