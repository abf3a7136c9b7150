//! The plain tier: walks the rules as they were read. It is the reference for the fast tier, with which
//! it shares no translation of the code, and it can be traced.

mod executor;
mod interpret;
mod trace;
mod tracer;

pub(crate) use interpret::{Interpreter, Plain, blocks_of};
pub use trace::{Asker, Attack, Decision, Detour, Event, Fact, Step, Trace};
pub(crate) use tracer::Tracer;
