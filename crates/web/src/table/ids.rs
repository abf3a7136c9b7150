//! The numbers by which the page names things.

use zrf_game::Error;
use zrf_rules::{Id, Names};

/// The name that the page means by a number.
pub fn id<I: Id>(names: &Names<I>, index: usize) -> Result<I, Error> {
    let unknown = || Error::new(format!("this game has no {} number {index}", I::NOUN), None);
    if index < names.len() { Ok(I::new(index)) } else { Err(unknown()) }
}
