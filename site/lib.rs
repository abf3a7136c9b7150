//! The lobby as WebAssembly. `page/worker.js` gives it files in memory, and passes each request and answer through those.

use std::sync::LazyLock;
use std::{fs, io};

use zrf_game::Loader;
use zrf_package::{Learnt, Store};
use zrf_vm::Tier;
use zrf_web::{Lobby, Options, Request};

static LOBBY: LazyLock<Lobby> = LazyLock::new(|| {
    let loader = || {
        Ok(Loader {
            store: Store::new(zrf_games::files(), None).with_learnt(Learnt::Kept(None)),
            tier: Tier::Fast,
        })
    };
    let options = Options {
        data: "/data".into(),
        loader: Box::new(loader),
        shelf: None,
        packs: Vec::new(),
        seed: None,
        threads: 1,
    };
    Lobby::new(options, None, None).expect("with no first game nothing can fail")
});

/// Returns the status.
#[expect(unsafe_code, reason = "the worker calls it by this name, which nothing else in the module has")]
#[unsafe(no_mangle)]
pub extern "C" fn answer(is_post: bool) -> u16 {
    exchange(is_post).unwrap_or(500)
}

fn exchange(is_post: bool) -> io::Result<u16> {
    let request = Request {
        is_post,
        path: fs::read_to_string("/post/path")?,
        body: fs::read("/post/body")?,
        is_remote: false,
    };
    let response = LOBBY.answer(&request);
    fs::write("/post/type", response.media_type)?;
    fs::write("/post/body", response.body)?;
    Ok(response.status)
}
