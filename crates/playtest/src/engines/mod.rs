//! Outside engines, which speak XBoard's protocol, UCI or GTP.

mod briefing;
mod features;
mod gtp;
mod halt;
mod link;
mod process;
mod uci;
mod xboard;

pub(crate) use self::briefing::{Briefing, Transcript};
pub(crate) use self::halt::Halt;
pub(crate) use self::link::{Engine, Link, Question};
use crate::contender::Protocol;

pub(crate) fn start<'a>(protocol: Protocol, link: Link<'a>) -> Result<Box<dyn Engine + 'a>, Halt> {
    Ok(match protocol {
        Protocol::XBoard => Box::new(xboard::XBoard::start(link)?),
        Protocol::Uci => Box::new(uci::Uci::start(link)?),
        Protocol::Gtp => Box::new(gtp::Gtp::start(link)?),
    })
}
