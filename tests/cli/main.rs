//! End-to-end tests of the `zrf` command. Each test runs it in a temporary folder of its own.
#![cfg(feature = "cli")]

mod bitmaps;
mod canvas;
mod commands;
mod doc;
mod encodings;
mod examples;
mod explain;
mod fmt;
mod games;
mod generate;
mod image_packs;
mod includes;
mod layers;
mod limits;
mod lints;
mod lsp;
mod mistakes;
mod new;
mod opponent;
mod outlines;
mod pack;
mod packages;
mod playtest;
mod positions;
mod prompt;
mod render;
mod saved_games;
mod solve;
mod support;
mod terminal;
mod transcripts;
mod tutorial;
mod typed_moves;
mod variants;
mod xboard;
