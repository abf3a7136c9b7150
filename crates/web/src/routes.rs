//! What each address does. None takes a path: games, tables and pictures are known by keys that the lobby has given out.

use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use zrf_rules::keywords::Keyword;

use crate::lobby::{Lobby, Opened, Sequel};
use crate::lock::lock;
use crate::message::{Answer, Request, Response};
use crate::secret;
use crate::table::{self, Question, SharedTable, Visitor};
use crate::{json, page, uploads};

const SVG: &str = "image/svg+xml";

/// The key of the table that a path leads to.
#[cfg(feature = "server")]
pub fn table_in(path: &str) -> Option<&str> {
    path.strip_prefix("/api/tables/")?.split(['/', secret::MARK]).next()
}

impl Lobby {
    pub fn answer(&self, request: &Request) -> Response {
        route(self, request).unwrap_or_else(|refusal| refusal)
    }
}

fn route(lobby: &Lobby, request: &Request) -> Answer {
    let steps: Vec<&str> = request.path.split('/').skip(1).collect();
    let decoded = |step| percent_decode_str(step).decode_utf8_lossy();
    Ok(match (request.is_post, &steps[..]) {
        (_, ["api", "tables", key, rest @ ..]) => {
            let (key, secret) =
                key.split_once(secret::MARK).map_or((*key, None), |(key, secret)| (key, Some(secret)));
            let (table, visitor) = admit(lobby, &decoded(key), secret, request.is_remote)?;
            at_table(lobby, &table, visitor, rest, request)?
        }
        (false, [first, ..]) if *first != "api" => {
            page::file(&steps.join("/")).ok_or_else(Response::not_found)?
        }
        _ if request.is_remote => return Err(uninvited()),
        (false, ["api", "first"]) => json!({"table": lobby.first}).into(),
        (false, ["api", "games"]) => json::library(lobby)?.into(),
        (false, ["api", "games", key, "picture"]) => Response::new(SVG, lobby.thumbnail(key)?).lasting(),
        (true, ["api", "games", key]) => opened(lobby.open(&lobby.catalogue.source(key)?)?),
        (true, ["api", "files", batch, name]) => {
            let batch = batch.parse().map_err(|_| Response::not_found())?;
            json!({"key": lobby.catalogue.register(uploads::keep(&lobby.options.data, batch, &decoded(name), &request.body)?, None)}).into()
        }
        _ => return Err(Response::not_found()),
    })
}

fn uninvited() -> Response {
    Response::refusal(403, "this needs the link of an invitation")
}

/// A stranger is not told whether there is such a game.
fn admit(
    lobby: &Lobby,
    key: &str,
    secret: Option<&str>,
    is_remote: bool,
) -> Answer<(std::sync::Arc<SharedTable>, Visitor)> {
    match secret {
        Some(secret) => {
            let table = lobby.table(key).ok().flatten().ok_or_else(uninvited)?;
            let visitor = lock(&table.table).guest_with(secret).ok_or_else(uninvited)?;
            Ok((table, visitor))
        }
        None if is_remote => Err(uninvited()),
        None => Ok((
            lobby.table(key)?.ok_or_else(|| Response::refusal(410, "that game is no longer there"))?,
            Visitor::Host,
        )),
    }
}

fn at_table(
    lobby: &Lobby,
    shared: &SharedTable,
    visitor: Visitor,
    steps: &[&str],
    request: &Request,
) -> Answer {
    let table = || lock(&shared.table);
    let state = || json::state(lobby, &mut table(), visitor).into();
    Ok(match (request.is_post, steps) {
        (false, []) => state(),
        (false, ["stage"]) => json::stage(&table(), visitor).into(),
        (false, ["pulse", revision, progress @ ..]) => {
            let mut table = table();
            table.tick(&lobby.options);
            let (count, text) = lock(&table.search.progress).clone();
            let count = if visitor == Visitor::Host { count } else { 0 };
            match *revision == table.revision.to_string() && progress == [count.to_string()] {
                true => Response { status: Response::NO_NEWS, ..Response::new("text/plain", "") },
                false => json!({"revision": table.revision, "count": count, "progress": if count > 0 { &*text } else { "" }}).into(),
            }
        }
        // The edition is in the address only to tell the browser's cache when the artwork has changed.
        (false, ["art", _edition, rest @ ..]) => {
            artwork(shared, rest).ok_or_else(Response::not_found)?.lasting()
        }
        (true, []) => {
            table::obey(shared, &lobby.options, visitor, read(request)?)?;
            state()
        }
        (true, ["why"]) => {
            let game = table().seen_by(visitor).clone();
            json::explanation(&read::<Question>(request)?.answer(&game)?, visitor == Visitor::Host).into()
        }
        _ if visitor != Visitor::Host => return Err(uninvited()),
        (false, ["saved", ending]) => Response::new("application/octet-stream", table().download(ending)?),
        (false, ["rules"]) => {
            json!(uploads::loose_rules(&lobby.options.data, table().session.game().path())).into()
        }
        (true, ["open"]) => opened(lobby.open_sequel(shared, read::<Sequel>(request)?)?),
        _ => return Err(Response::not_found()),
    })
}

fn artwork(shared: &SharedTable, steps: &[&str]) -> Option<Response> {
    let art = lock(&shared.table).art.clone();
    let picture = match steps {
        ["board"] => art.gallery.board.picture.clone(),
        ["pieces", owner, piece] => {
            let owner = table::id(&art.rules.players, owner.parse().ok()?).ok()?;
            let piece = table::id(&art.rules.piece_types, piece.parse().ok()?).ok()?;
            art.gallery.piece(owner, piece)?.picture
        }
        ["sounds", name] => {
            let (_, sound) = art.sounds.iter().find(|(section, _)| section.word() == *name)?;
            return Some(Response::new(sound.media_type, sound.bytes.clone()));
        }
        _ => return None,
    };
    Some(Response::new(SVG, picture.to_svg()))
}

fn read<T: DeserializeOwned>(request: &Request) -> Answer<T> {
    serde_json::from_slice(&request.body)
        .map_err(|error| Response::refusal(400, format!("this is not a command of the page: {error}")))
}

fn opened(opened: Opened) -> Response {
    match opened {
        Opened::Table(key) => json!({"table": key}),
        Opened::Choice(games) => json!({"games": games.iter().map(json::listed).collect::<Value>()}),
    }
    .into()
}
