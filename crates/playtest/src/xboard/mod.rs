//! Outside engines, which speak version 2 of the XBoard protocol.

mod briefing;
mod engine;
mod features;
mod halt;
mod process;

pub(crate) use self::briefing::{Briefing, Transcript};
pub(crate) use self::engine::Engine;

pub(crate) use self::halt::Halt;
