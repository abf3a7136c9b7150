//! The pictures of one game: its board, and each piece of each player.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use zrf_game::{Error, Game};
use zrf_package::Store;
use zrf_rules::{PieceType, Player, Rules};
use zrf_syntax::Report;

use crate::lookup::{Lookup, Role};
use crate::overlay::Overlay;
use crate::packs::{Matcher, Subject};
use crate::sets::{choose_set, picture_names, wanted};
use crate::stand_ins::StandIns;
use crate::{Flaw, Picture, board};
use zrf_rules::geometry::Rect;

/// What the user has asked for in place of a game's first pictures.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    /// Zips or folders of pictures, each laid over those before it.
    pub packs: &'a [PathBuf],
    /// The name or number of one of the game's own sets.
    pub set: Option<&'a str>,
}

/// The picture of a piece.
#[derive(Clone)]
pub struct Sprite {
    pub picture: Arc<Picture>,
    sizing: Sizing,
}

#[derive(Clone, Copy)]
enum Sizing {
    /// An author's bitmap keeps its size, as in Zillions.
    Fixed(Rect),
    /// As large as fits in the position.
    Fitted,
    Stretched,
}

impl Sprite {
    fn fitted(picture: Arc<Picture>) -> Sprite {
        Sprite { sizing: if picture.stretches { Sizing::Stretched } else { Sizing::Fitted }, picture }
    }

    /// What the picture covers when the piece stands in that rectangle.
    pub fn area(&self, place: Rect) -> Rect {
        match self.sizing {
            Sizing::Fixed(size) => {
                let centred = Rect::around(place.centre(), size.width, size.height);
                Rect { x: centred.x.floor(), y: centred.y.floor(), ..centred }.fitting(self.picture.frame)
            }
            Sizing::Fitted => place.fitting(self.picture.frame),
            Sizing::Stretched => place,
        }
    }
}

/// The picture of the board.
pub struct Backdrop {
    pub picture: Arc<Picture>,
    pub area: Rect,
    /// Whether it was drawn from the geometry and the looks, for want of a file.
    pub(crate) is_drawn: bool,
}

pub struct Gallery {
    pub(crate) rules: Arc<Rules>,
    pub board: Backdrop,
    /// The pictures of the chosen set that could not be found or read.
    pub flaws: Vec<Flaw>,
    /// The pictures in packs that stand for nothing in this game.
    pub unmatched: Vec<PathBuf>,
    pack_warnings: Vec<Report>,
    /// Stand-ins join these as they are needed.
    sprites: Mutex<HashMap<(Player, PieceType), Sprite>>,
    stand_ins: StandIns,
    /// The number of the chosen set, from 0.
    set: usize,
}

impl Gallery {
    pub fn new(store: &Store, game: &Game, choices: Choices) -> Result<Gallery, Error> {
        let rules = game.machine().program().rules().clone();
        let set = choices.set.map_or(Ok(0), |set| choose_set(&rules, set))?;
        let wanted = wanted(&rules, set);
        let mut lookup = Lookup::new(store, game.path(), picture_names(&rules));
        let mut overlay = Overlay::default();
        let matcher = Matcher::new(&rules, &lookup.tables, &wanted);
        for pack in choices.packs {
            overlay.add(store, pack, &matcher, &mut lookup)?;
        }

        // A built-in game brings no bitmaps, so any that it meets were made for another's rectangles.
        let is_foreign =
            |picture: &Picture| picture.is_bitmap() && Store::built_in_name(game.path()).is_some();
        let mut sprites = HashMap::new();
        let mut board = None;
        for &(subject, name) in &wanted {
            let Some(picture) = lookup.picture(name, subject.role()) else { continue };
            if let Subject::Piece(owner, piece) = subject {
                let sprite = if picture.is_bitmap() && !is_foreign(&picture) {
                    Sprite { sizing: Sizing::Fixed(picture.frame), picture }
                } else {
                    Sprite::fitted(picture)
                };
                sprites.insert((owner, piece), sprite);
            } else {
                let ours = if is_foreign(&picture) { lookup.built_in(name, Role::Board) } else { None };
                board = Some(Backdrop {
                    area: ours.map_or(picture.frame, |it| it.frame),
                    picture,
                    is_drawn: false,
                });
            }
        }
        let mut board = board.unwrap_or_else(|| {
            let style = rules.board.images.first().and_then(|name| lookup.tables.board_style(name));
            let picture = board::draw(&rules, style);
            Backdrop { area: picture.frame, picture: Arc::new(picture), is_drawn: true }
        });

        let is_covered = |flaw: &Flaw| {
            wanted.iter().all(|(subject, name)| *name != flaw.name || overlay.pictures.contains_key(subject))
        };
        lookup.flaws.retain(|flaw| !is_covered(flaw));
        for (subject, picture) in overlay.pictures {
            if let Subject::Piece(owner, piece) = subject {
                let sizing = sprites.get(&(owner, piece)).map_or(Sizing::Fitted, |sprite| sprite.sizing);
                sprites.insert((owner, piece), Sprite { picture, sizing });
            } else {
                let area =
                    if board.is_drawn { board::area_of_picture(&rules, picture.frame) } else { board.area };
                board = Backdrop { picture, area, is_drawn: false };
            }
        }
        Ok(Gallery {
            stand_ins: StandIns::new(rules.clone(), &lookup.tables, lookup.figures),
            rules,
            board,
            flaws: lookup.flaws,
            unmatched: overlay.unmatched,
            pack_warnings: overlay.warnings,
            sprites: Mutex::new(sprites),
            set,
        })
    }

    /// `None` for a piece that is not drawn: a dummy that names no picture, or one whose picture is `""`.
    pub fn piece(&self, owner: Player, piece: PieceType) -> Option<Sprite> {
        if self.rules.piece(piece).is_dummy && !self.names_picture(owner, piece) {
            return None;
        }
        let stand_in = || Sprite::fitted(Arc::new(self.stand_ins.picture(owner, piece)));
        let mut sprites = self.sprites.lock().unwrap_or_else(PoisonError::into_inner);
        if !sprites.contains_key(&(owner, piece)) && self.is_blank(owner, piece) {
            return None;
        }
        Some(sprites.entry((owner, piece)).or_insert_with(stand_in).clone())
    }

    pub fn warnings(&self) -> Vec<Report> {
        [Flaw::warnings(&self.flaws), self.pack_warnings.clone()].concat()
    }

    /// The pieces that make up the set: those that name a picture, and for a type that names none,
    /// those that are set up or else one for each contestant.
    pub fn members(&self) -> Vec<(Player, PieceType)> {
        let rules = &self.rules;
        let placed = rules.setup.iter().map(|it| (it.owner, it.piece));
        let set_up: HashSet<_> = placed.chain(rules.reserves.iter().map(|it| (it.owner, it.piece))).collect();
        let contestants = rules.contestants();
        let is_member = |&(owner, piece): &(Player, PieceType)| {
            let is_made_in_play = || rules.players.ids().all(|anyone| !set_up.contains(&(anyone, piece)));
            match rules.piece(piece) {
                it if !it.images.is_empty() => self.names_picture(owner, piece),
                it if it.is_dummy || !it.appears => false,
                _ => set_up.contains(&(owner, piece)) || contestants.contains(&owner) && is_made_in_play(),
            }
        };
        let all =
            rules.players.ids().flat_map(|owner| rules.piece_types.ids().map(move |piece| (owner, piece)));
        all.filter(is_member).collect()
    }

    fn is_blank(&self, owner: Player, piece: PieceType) -> bool {
        let Some((_, names)) = self.rules.piece(piece).images.iter().rfind(|(whose, _)| *whose == owner)
        else {
            return false;
        };
        names.get(self.set).or(names.first()).is_some_and(|name| name.trim().is_empty())
    }

    fn names_picture(&self, owner: Player, piece: PieceType) -> bool {
        self.rules.piece(piece).images.iter().any(|(whose, names)| *whose == owner && !names.is_empty())
    }
}
