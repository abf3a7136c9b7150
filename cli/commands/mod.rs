//! The commands that answer and exit.

mod best;
mod check;
mod doc;
mod fmt;
mod generate;
mod info;
mod list;
mod lsp;
mod new;
mod pack;
mod playtest;
mod position;
mod render;
mod serve;
mod shell;
mod solve;
mod source;
mod tune;

pub use best::{BestArgs, best};
pub use check::{CheckArgs, check, check_rules};
pub use doc::{DocArgs, doc};
pub use fmt::{FmtArgs, fmt};
pub use generate::{GenerateArgs, generate};
pub use info::{describe_game, info};
pub use list::list;
pub use lsp::{LspArgs, lsp};
pub use new::{NewArgs, new};
pub use pack::{PackArgs, pack};
pub use playtest::{MergeArgs, PlaytestArgs, merge, playtest};
pub use position::{moves, perft, replay, show};
pub use render::{RenderArgs, render};
pub use serve::{ServeArgs, serve};
pub use shell::{CompletionsArgs, ManArgs, completions, man};
pub use solve::{SolveArgs, SolveOptions, solve, solve_game};
pub use source::{DisasmArgs, disasm, expand};
pub use tune::{TuneArgs, tune};
