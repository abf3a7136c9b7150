//! The one table of keywords, and what the compiler, the formatter and the language server learn from it.

mod lookup;
mod row;
mod shapes;
mod slot;
mod table;

pub(crate) use lookup::home_of;
pub use lookup::{parts, rows};
pub use row::{Group, Keyword, Layout, Row};
pub(crate) use shapes::Zrf;
pub use slot::{Literal, NameKind, Slot};
pub use table::*;
