//! Why a move is or is not legal, for zrf.
