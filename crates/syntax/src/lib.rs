//! Turns the bytes of a rules file into forms: decoding, tokens, includes, lists and macros.
//!
//! This crate knows nothing of games, and reaches files only through [`Files`].

mod blame;
mod decode;
mod diagnostic;
mod document;
mod files;
mod fingerprint;
mod form;
mod include;
mod lexer;
pub mod limits;
mod macros;
mod module;
mod print;
mod source;
mod tree;

pub use blame::{Grammar, Shape, unclosed_string};
pub use decode::{decode, decode_as, encoding_of};
pub use diagnostic::{Diagnostic, Report, Severity, did_you_mean, excerpt, nearest};
pub use document::{Document, Unexpanded};
pub use files::{File, Files, NoFiles};
pub use fingerprint::Fingerprint;
pub use form::{Form, FormKind};

pub use lexer::{Token, comments, highest_parameter, tokens};
pub use macros::Macro;
pub use module::find_extended;
pub use print::pretty;
pub use source::{Location, Source, SourceMap, Span};
pub use tree::{NodeId, ROOT, TooDeep, Tree};
