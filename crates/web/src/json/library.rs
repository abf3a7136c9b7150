//! The games to choose from.

use serde_json::{Value, json};
use zrf_game::Error;

use crate::catalogue::Listed;
use crate::lobby::Lobby;
use crate::lock;

/// Games in progress that are offered.
const UNFINISHED: usize = 6;

pub fn library(lobby: &Lobby) -> Result<Value, Error> {
    let loader = lobby.loader()?;
    let own = lobby.options.shelf.as_ref().map(|shelf| lobby.catalogue.within(&loader, shelf)).transpose()?;
    let unfinished = lobby.tables().into_iter().filter_map(|shared| {
        let record = &mut lock(&shared.table).record;
        let is_under_way = record.choices() > 0 && matches!(record.examined().outcome(), Ok(None));
        let about = &record.game().rules().about;
        is_under_way
            .then(|| json!({"table": shared.key, "title": about.translated(&about.title), "moves": record.choices()}))
    });
    Ok(json!({
        "unfinished": unfinished.take(UNFINISHED).collect::<Value>(),
        "own": own.iter().flatten().map(listed).collect::<Value>(),
        "builtIn": lobby.catalogue.built_in(&loader).iter().map(listed).collect::<Value>(),
    }))
}

pub fn listed(Listed { key, title, source }: &Listed) -> Value {
    json!({"key": key, "title": title, "source": source})
}
