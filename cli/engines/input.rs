//! The lines that an interface sends, which arrive during a search too.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use zrf_game::Error;

enum Event {
    /// With none, the input has ended.
    Line(Option<String>),
    SearchEnded,
}

/// What a line does to a search. All but `Answered` leave it to be obeyed afterwards.
#[derive(PartialEq, Eq)]
pub enum Effect {
    Answered,
    Waits,
    Stops,
}

pub struct Input {
    sender: Sender<Event>,
    events: Receiver<Event>,
    waiting: VecDeque<Option<String>>,
}

/// Tells the listener that the search has ended, however it did.
struct EndNotice<'a>(&'a Sender<Event>);

impl Drop for EndNotice<'_> {
    fn drop(&mut self) {
        _ = self.0.send(Event::SearchEnded);
    }
}

impl Input {
    pub fn open() -> Result<Input, Error> {
        let (sender, events) = mpsc::channel();
        let reader = sender.clone();
        let read = move || {
            let lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
            for line in lines.map(|line| Some(String::from_utf8_lossy(&line).trim().to_owned())).chain([None])
            {
                _ = reader.send(Event::Line(line));
            }
        };
        std::thread::Builder::new()
            .spawn(read)
            .map_err(|error| Error::new(format!("cannot start a thread: {error}"), None))?;
        Ok(Input { sender, events, waiting: VecDeque::new() })
    }

    pub fn next(&mut self) -> Option<String> {
        self.waiting
            .pop_front()
            .unwrap_or_else(|| if let Ok(Event::Line(line)) = self.events.recv() { line } else { None })
    }

    pub fn put_back(&mut self, line: Option<String>) {
        self.waiting.push_front(line);
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn has_ended(&self) -> bool {
        self.waiting.contains(&None)
    }

    /// Runs a search on a thread of its own. `hear` gets the first word of each line, and `None` at the end of the input.
    pub fn during<T: Send>(
        &mut self,
        search: impl FnOnce(&AtomicBool) -> T + Send,
        mut hear: impl FnMut(Option<&str>) -> Effect,
    ) -> T {
        let (stop, sender) = (&AtomicBool::new(false), &self.sender);
        std::thread::scope(|scope| {
            let search = scope.spawn(move || {
                let _notice = EndNotice(sender);
                search(stop)
            });
            while let Ok(Event::Line(line)) = self.events.recv() {
                let effect = hear(line.as_deref().map(|line| split(line).0));
                stop.fetch_or(effect == Effect::Stops, Ordering::Relaxed);
                self.waiting.extend((effect != Effect::Answered).then_some(line));
            }
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

/// A line's command and its arguments.
pub fn split(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(command, arguments)| (command, arguments.trim()))
}
