//! The source of chance.

/// Gives the same numbers on every machine and in every release.
pub(crate) type Generator = rand_xoshiro::Xoshiro256PlusPlus;
