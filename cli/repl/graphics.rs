//! The board as a picture, in terminals that can show one.

use std::env;
use std::io::{self, IsTerminal};
use std::sync::Arc;

use zrf_game::{Error, Game};
use zrf_picture::{Gallery, Painter, Scene, Snapshot, View, terminal};
use zrf_vm::Program;

use crate::args::Common;

/// A wide board may be this many times as wide as a square one.
const WIDEST: f32 = 1.7;
/// The height in pixels.
const USUAL_SIZE: u32 = 480;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Kitty,
    Iterm,
    Sixel,
}

pub const PROTOCOLS: [(&str, Option<Protocol>); 4] = [
    ("off", None),
    ("kitty", Some(Protocol::Kitty)),
    ("iterm", Some(Protocol::Iterm)),
    ("sixel", Some(Protocol::Sixel)),
];

pub fn named(word: &str) -> Option<Option<Protocol>> {
    PROTOCOLS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, protocol)| *protocol)
}

/// Goes by the environment, since the answer to a query could be mixed up with lines typed ahead.
pub fn detect(variable: impl Fn(&str) -> String) -> Option<Protocol> {
    let (term, program) = (variable("TERM"), variable("TERM_PROGRAM"));
    // A multiplexer inherits its terminal's variables, but does not pass pictures on.
    let is_indirect = ["TMUX", "STY", "ZELLIJ"].iter().any(|name| !variable(name).is_empty());
    let is_one_of = |names: &[&str]| names.iter().any(|name| term.starts_with(name) || program == *name);
    if is_indirect || is_one_of(&["screen", "tmux", "dumb"]) {
        None
    } else if is_one_of(&["xterm-kitty", "xterm-ghostty", "ghostty"]) {
        Some(Protocol::Kitty)
    } else if is_one_of(&["iTerm.app", "WezTerm", "wezterm", "mintty"]) || variable("LC_TERMINAL") == "iTerm2"
    {
        Some(Protocol::Iterm)
    } else {
        is_one_of(&["foot", "mlterm", "contour"]).then_some(Protocol::Sixel)
    }
}

pub fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

pub struct Pictures {
    pub protocol: Option<Protocol>,
    pub size: u32,
    painter: Painter,
    /// The pictures of the rules that were last drawn.
    gallery: Option<(Arc<Program>, Gallery)>,
}

impl Pictures {
    /// As `ZRF_PICTURES` says, or else as the terminal is able. A pipe gets none unasked.
    pub fn new() -> Pictures {
        let detected = || detect(variable).filter(|_| variable("NO_COLOR").is_empty());
        let protocol = named(&variable("ZRF_PICTURES")).unwrap_or_else(detected);
        let protocol = if io::stdout().is_terminal() { protocol } else { None };
        Pictures { protocol, size: USUAL_SIZE, painter: Painter::default(), gallery: None }
    }

    /// The escape sequence that shows the board, if pictures are on. A fault turns them off.
    pub fn draw(&mut self, common: &Common, game: &mut Game, flip: bool) -> Result<Option<String>, Error> {
        let Some(protocol) = self.protocol.take() else { return Ok(None) };
        let program = game.machine().program().clone();
        let gallery = match self.gallery.take().filter(|(drawn, _)| Arc::ptr_eq(drawn, &program)) {
            Some((_, gallery)) => gallery,
            None => common.gallery(game)?,
        };
        let reserves = !game.view()?.reserves.is_empty();
        let view = View { flip, coordinates: true, last_move: true, reserves };
        let scene = Scene::new(&gallery, &Snapshot::of(game)?, view);
        let longer_side = self.size as f32 * (scene.frame.width / scene.frame.height).clamp(1.0, WIDEST);
        let raster = self.painter.paint(&scene, Some(longer_side as u32))?;
        (self.protocol, self.gallery) = (Some(protocol), Some((program, gallery)));
        Ok(Some(match protocol {
            Protocol::Kitty => terminal::kitty(&raster),
            Protocol::Iterm => terminal::iterm(&raster),
            Protocol::Sixel => terminal::sixel(&raster),
        }))
    }
}

#[test]
fn a_terminal_is_known_by_its_variables_unless_a_multiplexer_is_between() {
    let among = |set: &[(&str, &str)]| {
        detect(|name| set.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| value).to_owned())
    };
    assert_eq!(among(&[("TERM", "xterm-kitty")]), Some(Protocol::Kitty));
    assert_eq!(among(&[("TERM", "xterm-256color"), ("TERM_PROGRAM", "iTerm.app")]), Some(Protocol::Iterm));
    assert_eq!(among(&[("TERM", "foot-extra")]), Some(Protocol::Sixel));
    assert_eq!(among(&[("TERM", "xterm-256color")]), None);
    assert_eq!(among(&[("LC_TERMINAL", "iTerm2"), ("TMUX", "socket")]), None);
}
