//! Makes the built-in puzzles again: `cargo run -p zrf-generate --example built_in rules`.

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to write to")?);
    for (name, text) in zrf_generate::built_in::files()? {
        std::fs::write(folder.join(name), text)?;
    }
    Ok(())
}
