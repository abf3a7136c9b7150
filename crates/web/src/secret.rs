//! What cannot be guessed.

/// In a guest's key for a table, it stands before the secret.
pub const MARK: char = '$';

pub fn number() -> u64 {
    getrandom::u64().expect("every system that zrf runs on has random numbers")
}

/// 128 bits, in hexadecimal.
pub fn token() -> String {
    format!("{:016x}{:016x}", number(), number())
}

/// Takes as long wherever the first difference is.
pub fn matches(known: &str, given: &str) -> bool {
    known.len() == given.len()
        && known.bytes().zip(given.bytes()).fold(0, |differences, (a, b)| differences | a ^ b) == 0
}
