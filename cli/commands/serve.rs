//! `zrf serve`.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use zrf_game::Error;
use zrf_package::Store;
use zrf_web::{Addresses, Lobby};
use zrf_web::{Options, Server};

use crate::args::{Common, Start};
use crate::output::{Failure, Outcome};
use crate::{interrupt, reports};

#[derive(Args)]
pub struct ServeArgs {
    /// A game to begin with, or a folder of games to choose from
    game: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
    /// The port on 127.0.0.1; 0 finds a free one [default: 7373 if that is free, or else any]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Let invited people join from other computers at this address, such as 0.0.0.0:7374
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// What their links begin with, behind a proxy [default: that address]
    #[arg(long, requires = "listen")]
    url: Option<String>,
}

pub fn serve(common: &Common, args: &ServeArgs) -> Outcome {
    let loader = common.loader()?;
    let path = args.game.as_deref().map(|game| loader.locate(game)).transpose()?;
    let offers_choice = |path: &PathBuf| {
        let has_several = || loader.contents(path).is_ok_and(|contents| contents.games.len() > 1);
        path.is_dir() || loader.main_file(path).is_err() && has_several()
    };
    let first =
        path.as_ref().filter(|path| !offers_choice(path)).map(|path| common.open_record(path, &args.start));
    if first.is_none() && (args.start.position.is_some() || args.start.moves.is_some()) {
        return Err(Failure::Usage("--position and --moves need one game to begin with".to_owned()));
    }
    let own = common.clone();
    let options = Options {
        data: common.kept_games().ok_or_else(|| {
            Error::new("there is no home folder to keep games in", "name one with --data".to_owned())
        })?,
        loader: Box::new(move || own.loader()),
        shelf: path.filter(|path| Store::built_in_name(path).is_none()),
        packs: common.images.clone(),
        seed: common.seed,
        threads: common.threads(),
    };
    let lobby = Lobby::new(options, first.transpose()?, common.pieces.as_deref())?;
    let server = Server::start(
        lobby,
        Addresses { port: args.port, guests: args.listen, guests_url: args.url.clone() },
    )?;
    let wait = interrupt::await_stop();
    common.answer(json!({"url": server.url}), &server.url)?;
    reports::say("Open that address in a browser. Ctrl-C stops the server.");
    if let Some(url) = &server.guests_url {
        reports::say(&format!(
            "Guests reach it at {url} by the links that you get when you give one of them a seat."
        ));
    }
    wait();
    Ok(())
}
