//! Boards as SVG, PNG and GIF, for zrf.
