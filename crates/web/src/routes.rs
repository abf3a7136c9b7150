//! What each address does. None takes a path: games, tables and pictures are known by keys that the
//! server has given out.

use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use zrf_rules::keywords::Keyword;

use crate::http::{Answer, Request, Response};
use crate::lobby::{Lobby, Opened, Sequel};
use crate::table::{self, Question, SharedTable};
use crate::{json, lock, page};

const COMMAND_MEGABYTES: usize = 1;
const FILE_MEGABYTES: usize = 128;
const SVG: &str = "image/svg+xml";

pub fn answer(lobby: &Lobby, request: &mut Request) -> Answer {
    let (method, path) = (request.method.clone(), request.path.clone());
    let steps: Vec<&str> = path.split('/').skip(1).collect();
    Ok(match (&*method, &steps[..]) {
        ("GET", ["api", "first"]) => json!({"table": lobby.first}).into(),
        ("GET", ["api", "games"]) => json::library(lobby)?.into(),
        ("GET", ["api", "games", key, "picture"]) => Response::new(SVG, lobby.thumbnail(key)?).lasting(),
        ("POST", ["api", "games", key]) => opened(lobby.open(&lobby.catalogue.path(key)?)?),
        ("POST", ["api", "files", name]) => {
            let name = percent_decode_str(name).decode_utf8_lossy();
            let path = lobby.uploads.keep(&name, &request.body(FILE_MEGABYTES, "a file")?)?;
            json!({"key": lobby.catalogue.register(path)}).into()
        }
        (method, ["api", "tables", key, rest @ ..]) => {
            let table =
                lobby.table(key).ok_or_else(|| Response::refusal(410, "that game is no longer open"))?;
            at_table(lobby, &table, method, rest, request)?
        }
        ("GET", _) => page::file(&steps.join("/")).ok_or_else(Response::not_found)?,
        _ => return Err(Response::not_found()),
    })
}

fn at_table(
    lobby: &Lobby,
    shared: &SharedTable,
    method: &str,
    steps: &[&str],
    request: &mut Request,
) -> Answer {
    let table = || lock(&shared.table);
    Ok(match (method, steps) {
        ("GET", []) => json::state(&mut table()).into(),
        ("GET", ["stage"]) => json::stage(&table()).into(),
        ("GET", ["pulse"]) => {
            let mut table = table();
            table.reload_if_changed(&lobby.options);
            json!({"revision": table.revision, "progress": *lock(&table.search.progress)}).into()
        }
        ("GET", ["saved"]) => Response::new("application/octet-stream", table().record.game().to_zsg(None)?),
        // The edition is in the address only to tell the browser's cache when the artwork has changed.
        ("GET", ["art", _edition, rest @ ..]) => {
            artwork(shared, rest).ok_or_else(Response::not_found)?.lasting()
        }
        ("POST", []) => {
            table::obey(shared, &lobby.options, read(request)?)?;
            json::state(&mut table()).into()
        }
        ("POST", ["why"]) => {
            let game = table().record.game().clone();
            json::explanation(&read::<Question>(request)?.answer(&game)?).into()
        }
        ("POST", ["open"]) => opened(lobby.open_sequel(shared, read::<Sequel>(request)?)?),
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

fn read<T: DeserializeOwned>(request: &mut Request) -> Answer<T> {
    serde_json::from_slice(&request.body(COMMAND_MEGABYTES, "a command")?)
        .map_err(|error| Response::refusal(400, format!("this is not a command of the page: {error}")))
}

fn opened(opened: Opened) -> Response {
    match opened {
        Opened::Table(key) => json!({"table": key}),
        Opened::Choice(games) => json!({"games": games.iter().map(json::listed).collect::<Value>()}),
    }
    .into()
}
