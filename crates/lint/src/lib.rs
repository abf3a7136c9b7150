//! Finds likely mistakes in rules files, for zrf.
