//! Runs one target, and reports each kind of fault with the smallest input that shows it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::mutate::mutated;

/// Turns a hang into a failure. No case should come near it.
pub const PATIENCE: Duration = Duration::from_secs(120);
/// Attempts at making one faulty input smaller.
const SHRINKING: usize = 1500;

pub struct Seed<C> {
    /// What the text is read against.
    pub context: C,
    /// The context in words.
    pub label: String,
    pub text: String,
}

/// Faults at one place in the code are of one kind.
struct Panic {
    place: String,
    message: String,
}

thread_local! {
    /// While a case runs, where its panics are collected.
    static CAUGHT: RefCell<Option<Vec<Panic>>> = const { RefCell::new(None) };
}

/// `target` says whether it accepted the input.
pub fn fuzz<C>(name: &str, cases: u64, seeds: &[Seed<C>], target: impl Fn(&C, &[u8]) -> bool) {
    let setting = |name| env::var(name).ok().map(|value| value.parse::<u64>().expect("a number"));
    let (seconds, seed) = (setting("ZRF_FUZZ_SECONDS"), setting("ZRF_SEED").unwrap_or(0));
    // A stack overflow cannot be caught, so each input is left where it can be found afterwards.
    let latest = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}"));
    let progress = watchdog(format!("{name} hangs on {}", latest.display()));
    let kept = fs::File::create(&latest).unwrap();
    let attempt = |context: &C, input: &[u8]| {
        (&kept).rewind().and_then(|()| (&kept).write_all(input)).unwrap();
        kept.set_len(input.len() as u64).unwrap();
        progress.send(()).unwrap();
        catching(|| target(context, input))
    };

    let texts: Vec<&str> = seeds.iter().map(|seed| &*seed.text).collect();
    let (began, mut run, mut accepted, mut faults) = (Instant::now(), 0, 0, BTreeMap::new());
    while seconds.map_or(run < cases, |seconds| began.elapsed().as_secs() < seconds) {
        let mut dice = zrf_playtest::dice(seed, run);
        let Seed { context, label, text } = &seeds[dice(seeds.len())];
        let input = mutated(text, &texts, &mut dice);
        match attempt(context, &input) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(Panic { place, message }) => {
                faults.entry(place.clone()).or_insert_with(|| {
                    let is_same = |part: &[u8]| attempt(context, part).is_err_and(|new| new.place == place);
                    let least = shrunk(input, is_same);
                    format!("{place}: {message:.300}\n{label}: \"{}\"\n", least.escape_ascii())
                });
            }
        }
        run += 1;
    }
    println!("{name}: {run} cases, {accepted} accepted");
    assert!(faults.is_empty(), "\n{}", faults.into_values().collect::<Vec<_>>().join("\n"));
    assert!(accepted * 50 > run, "too few inputs get past the reader to test much");
}

/// Ends the program unless it hears from the sender often enough.
fn watchdog(complaint: String) -> mpsc::Sender<()> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let silence = std::iter::repeat_with(|| receiver.recv_timeout(PATIENCE)).find_map(Result::err);
        if silence == Some(RecvTimeoutError::Timeout) {
            // `eprintln` would be captured, and lost.
            _ = std::io::stderr().write_all(complaint.as_bytes());
            std::process::exit(1);
        }
    });
    sender
}

fn catching<T>(task: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(caught) => caught.push(Panic {
                    place: info.location().map(ToString::to_string).unwrap_or_default(),
                    message: info.payload_as_str().unwrap_or_default().to_owned(),
                }),
                None => usual(info),
            })
        }));
    });
    CAUGHT.set(Some(Vec::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(task));
    let mut caught = CAUGHT.take().unwrap_or_default();
    outcome.map_err(|_| caught.swap_remove(0))
}

/// Leaves out whatever lines, lists and bytes the fault does not need.
fn shrunk(mut input: Vec<u8>, is_faulty: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut attempts = 0..SHRINKING;
    for end_of in [crate::mutate::end_of_line, crate::mutate::end_of_item, |_: &[u8], at| at + 1] {
        let mut at = 0;
        while at < input.len() && attempts.next().is_some() {
            let end = end_of(&input, at);
            let smaller = [&input[..at], &input[end..]].concat();
            match is_faulty(&smaller) {
                true => input = smaller,
                false if input[at] == b'(' => at += 1,
                false => at = end,
            }
        }
    }
    input
}
