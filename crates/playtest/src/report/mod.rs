//! Results as one page of HTML that needs no other file, and runs no script.

mod charts;
mod heat;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use zrf_game::words::{counted, listed};

use self::charts::{Bar, bars};
use self::heat::{Board, rate};
use crate::detail::Quote;
use crate::words::{elo, percent};
use crate::{Detail, Ending, Estimate, Results, Score};

/// They can be told apart with any kind of colour vision.
const SEAT_COLOURS: [&str; 6] = ["#4d8fc4", "#e69f00", "#2fae8a", "#cc79a7", "#d9703a", "#8fcdf0"];
const NEUTRAL: &str = "#aab3bf";
const PLAIN: &str = "#86a8cb";
const MOST_SEEDS: usize = 6;
const HOW_TO_READ: &str = "A move is one player's move, not a round. A score counts a win as one point, and a drawn \
    or stopped game as a half. Ranges in brackets, and the black whiskers on bars, are 95% confidence intervals: \
    more games narrow them.";

impl Results {
    pub fn to_page(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (self.title) ": playtest" }
                style { (PreEscaped(include_str!("style.css"))) }
                main {
                    h1 { (self.title) }
                    p.note { (self.setting()) }
                    dl { @for finding in self.findings() { dt { (finding.topic) } dd { (finding.text) } } }
                    p.note { (HOW_TO_READ) }
                    @if self.tally.games() > 0 {
                        (self.seats_section())
                        @if self.conditions.is_match() || !self.tally.forfeits.is_empty() { (self.players_section()) }
                        @if !self.ladder.is_empty() { (self.ladder_section()) }
                        (self.course_section())
                        (self.endings_section())
                        @if let Some(detail) = &self.detail {
                            (self.board_section(detail)) (self.pieces_section(detail)) (unused_section(detail))
                        }
                    }
                    footer { (self.provenance()) }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn setting(&self) -> String {
        let conditions = &self.conditions;
        let who = match &conditions.players[..] {
            _ if conditions.is_all_random() => "with every move chosen at random".to_owned(),
            [player, ..] if !conditions.is_match() => format!("with {player} in every seat"),
            players if conditions.rotates => {
                format!("between {}, changing seats", listed(players, usize::MAX))
            }
            players => {
                let seated =
                    players.iter().zip(&self.seats).map(|(player, seat)| format!("{player} as {seat}"));
                format!("with {}", listed(seated, usize::MAX))
            }
        };
        let mut text = format!("A playtest of {}, {who}.", counted(self.tally.games(), "game"));
        if conditions.opening > 0 {
            text += &format!(" Each began with {}.", counted(conditions.opening, "random turn"));
        }
        if let Some(clock) = &conditions.clock {
            text += &format!(" The clock was {clock}.");
        }
        if conditions.is_all_random() {
            text += " Players who think may fare differently: try --player ai.";
        }
        text
    }

    fn provenance(&self) -> String {
        let mut versions: Vec<&str> = self.runs.iter().map(|run| run.version.as_str()).collect();
        versions.sort_unstable();
        versions.dedup();
        format!(
            "Played by zrf {} with seed{} {}: {} in {:.1} s.",
            listed(versions, usize::MAX),
            if self.runs.len() == 1 { "" } else { "s" },
            listed(self.runs.iter().map(|run| run.seed), MOST_SEEDS),
            counted(self.tally.moves, "move"),
            self.seconds()
        )
    }

    fn games_bar(&self, label: Markup, count: u64, colour: &'static str) -> Bar {
        let share = Estimate::of_share(count, self.tally.games());
        Bar { label, share, colour, mark: None, note: counted(count, "game") }
    }

    fn seats_section(&self) -> Markup {
        let mut shown = Vec::new();
        for ((seat, name), colour) in self.seats.iter().enumerate().zip(SEAT_COLOURS.into_iter().cycle()) {
            let label =
                html! { (name) " wins " small { @if seat == 0 && self.seats.len() > 1 { "moves first" } } };
            shown.push(self.games_bar(label, self.tally.of_seat(seat).wins, colour));
        }
        if self.seats.len() == 1 {
            shown.push(self.games_bar(html! { "Lost" }, self.tally.of_seat(0).losses, NEUTRAL));
        }
        shown.push(self.games_bar(html! { "Drawn" }, self.tally.drawn, NEUTRAL));
        if let stopped @ 1.. = self.tally.ended_by(Ending::Stopped) {
            let label = html! { "Stopped after " (counted(self.conditions.max_moves, "move")) };
            shown.push(self.games_bar(label, stopped, NEUTRAL));
        }
        section("Who wins", "", bars(shown))
    }

    fn players_section(&self) -> Markup {
        let is_duel = self.seats.len() == 2;
        let players = self.conditions.players.iter().enumerate().map(|(index, name)| {
            let score = self.tally.of_contender(index);
            let label = html! { (name) " " small { @if is_duel { (elo(score.points())) } } };
            score_bar(label, score, is_duel.then_some(0.5))
        });
        let body = html! { (bars(players)) ul { @for forfeit in &self.tally.forfeits { li { (forfeit) } } } };
        section("The players", "Each one's share of the points, in whichever seat.", body)
    }

    fn ladder_section(&self) -> Markup {
        let note = match self.ladder[0].rival {
            Some(_) => {
                "Separate games, in which each level of the computer plays a weaker one, changing seats. The further \
                 its score lies beyond the dotted line, the more the game rewards thinking."
            }
            None => "Separate games, which show how often each level of the computer wins.",
        };
        let rungs = self.ladder.iter().rev().map(|rung| match &rung.rival {
            Some(rival) => {
                score_bar(html! { (rung.player) " against " (rival) }, rung.score, Some(rung.par()))
            }
            None => {
                Bar { share: rung.score.win_rate(), ..score_bar(html! { (rung.player) }, rung.score, None) }
            }
        });
        section("Does skill matter?", note, bars(rungs))
    }

    fn course_section(&self) -> Markup {
        let figures = html! {
            @if self.tally.lengths.total() > 0 {
                figure { figcaption { "How long games last" } (charts::lengths(&self.tally.lengths)) }
            }
            @if let Some(Detail { counts, .. }) = self.detail.as_ref().filter(|it| it.choices().total() > 0) {
                figure { figcaption { "How much choice a player has" } (charts::choice(&counts.decisions, &counts.options)) }
            }
        };
        html! { @if !figures.0.is_empty() { (section("The course of a game", "", html! { .figures { (figures) } })) } }
    }

    fn endings_section(&self) -> Markup {
        let bar = |ending: String, count, colour| self.games_bar(html! { "By " (ending) }, count, colour);
        let finished = self.tally.told_endings().into_iter().map(|(ending, count)| bar(ending, count, PLAIN));
        let stopped = self.tally.endings.get(&Ending::Stopped);
        let endings = finished.chain(stopped.map(|&count| bar(Ending::Stopped.to_string(), count, NEUTRAL)));
        let rows = html! {
            @for (quote, games) in self.detail.iter().flat_map(Detail::goals) {
                tr { td { (quoted(quote)) } td { @if games == 0 { mark { "never" } } @else { (games) } } }
            }
        };
        section(
            "How games end",
            "",
            html! { (bars(endings)) (table(&["End condition", "Games it ended"], rows)) },
        )
    }

    fn board_section(&self, Detail { inventory, counts }: &Detail) -> Markup {
        let (board, games) = (Board::new(&inventory.places), self.tally.games());
        let Some(&shared @ 1..) = counts.arrivals.iter().flatten().max() else { return html! {} };
        let maps = html! {
            .figures {
                @for (seat, arrivals) in self.seats.iter().zip(&counts.arrivals) {
                    (board.map(&format!("Where {seat} plays"), arrivals, shared, games))
                }
                @if let Some(&most @ 1..) = counts.captures.iter().max() {
                    (board.map("Where pieces are taken", &counts.captures, most, games))
                }
            }
        };
        section(
            "The board",
            "How often a move ends on each position. Point at one for its name and figure.",
            maps,
        )
    }

    fn pieces_section(&self, Detail { inventory, counts }: &Detail) -> Markup {
        let games = self.tally.games().max(1) as f64;
        let rates = if counts.pieces.iter().any(|used| used.is_taken > 0) { 3 } else { 1 };
        let rows = html! {
            @for (name, used) in inventory.pieces.iter().zip(&counts.pieces) {
                tr {
                    td { (name) }
                    td { @if used.games == 0 { mark { "never" } } @else { (percent(used.games as f64 / games)) } }
                    @for &count in &[used.moves, used.takes, used.is_taken][..rates] { td { (rate(count as f64 / games)) } }
                }
            }
        };
        let headings = &["Piece", "Games it is in", "Moves", "Takes", "Is taken"][..2 + rates];
        section(
            "The pieces",
            "The counts are for an average game, all sides together.",
            table(headings, rows),
        )
    }
}

fn unused_section(detail: &Detail) -> Markup {
    let rows = html! { @for (piece, quote) in detail.unused_moves() { tr { td { (quoted(quote)) } td { (piece) } } } };
    let note = "No move that was played came from these. Each may be rare, unattractive or impossible, or be meant for another variant.";
    section("Move rules that nobody used", note, table(&["Rule", "Piece"], rows))
}

fn score_bar(label: Markup, score: Score, mark: Option<f64>) -> Bar {
    let parts =
        [(score.wins, "won"), (score.losses, "lost"), (score.draws, "drawn"), (score.stopped, "stopped")];
    let parts: Vec<String> =
        parts.iter().filter(|part| part.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
    Bar { label, share: score.points(), colour: PLAIN, mark, note: parts.join(", ") }
}

/// With no body, there is no section.
fn section(heading: &str, note: &str, body: Markup) -> Markup {
    html! { @if !body.0.is_empty() { section { h2 { (heading) } @if !note.is_empty() { p.note { (note) } } (body) } } }
}

/// With no rows, there is no table.
fn table(headings: &[&str], rows: Markup) -> Markup {
    html! { @if !rows.0.is_empty() { table { tr { @for heading in headings { th { (heading) } } } (rows) } } }
}

fn quoted(quote: &Quote) -> Markup {
    html! { code { (quote.text) } " " small { (quote.place()) } }
}
