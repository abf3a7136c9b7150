//! The reference for the rules language of zrf.
