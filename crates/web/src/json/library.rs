//! The games to choose from.

use serde_json::{Value, json};
use zrf_game::Error;

use crate::catalogue::{Blurb, Listed};
use crate::kept;
use crate::lobby::Lobby;

pub fn library(lobby: &Lobby) -> Result<Value, Error> {
    let loader = lobby.loader()?;
    let own = lobby.options.shelf.as_ref().map(|shelf| lobby.catalogue.within(&loader, shelf)).transpose()?;
    let kept = kept::all(&lobby.options.data)
        .into_iter()
        .filter_map(|path| lobby.catalogue.list(&loader, path.clone(), kept::key_of(&path)));
    Ok(json!({
        "kept": kept.map(|game| listed(&game)).collect::<Value>(),
        "own": own.iter().flatten().map(listed).collect::<Value>(),
        "builtIn": lobby.catalogue.built_in(&loader).iter().map(listed).collect::<Value>(),
    }))
}

pub fn listed(Listed { key, blurb: Blurb { title, kind, words }, source }: &Listed) -> Value {
    json!({"key": key, "title": title, "kind": kind, "words": words, "source": source})
}
