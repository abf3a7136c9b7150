//! Results as one page of HTML that needs no other file, and runs no script.

mod charts;
mod heat;
mod markup;

use zrf_game::words::{counted, listed};

use self::charts::{Bar, bars};
use self::heat::{Board, rate};
use self::markup::{Html, html};
use crate::detail::Quote;
use crate::words::{elo, percent};
use crate::{Detail, Ending, Estimate, Results, Score};

/// They can be told apart with any kind of colour vision.
const SEAT_COLOURS: [&str; 6] = ["#4d8fc4", "#e69f00", "#2fae8a", "#cc79a7", "#d9703a", "#8fcdf0"];
const NEUTRAL: &str = "#aab3bf";
const PLAIN: &str = "#86a8cb";
const MOST_SEEDS: usize = 6;

impl Results {
    pub fn to_page(&self) -> String {
        let findings =
            self.findings().into_iter().map(|it| html!("<dt>{}</dt><dd>{}</dd>\n", it.topic, it.text));
        let detail = self.detail.as_ref();
        let sections = [
            Some(self.seats_section()),
            self.players_section(),
            self.ladder_section(),
            self.course_section(),
            Some(self.endings_section()),
            detail.and_then(|detail| self.board_section(detail)),
            detail.and_then(|detail| self.pieces_section(detail)),
            detail.and_then(unused_section),
        ];
        let page = html!(
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}: playtest</title>
<style>{}</style>
<main>
<h1>{}</h1>
<p class="note">{}</p>
<dl>{}</dl>
<p class="note">A move is one player's move, not a round. A score counts a win as one point, and a drawn or stopped game
as a half. Ranges in brackets, and the black whiskers on bars, are 95% confidence intervals: more games narrow them.</p>
{}<footer>{}</footer>
</main>
</html>
"#,
            self.title,
            Html(include_str!("style.css").to_owned()),
            self.title,
            self.setting(),
            findings.collect::<Html>(),
            sections.into_iter().flatten().filter(|_| self.tally.games() > 0).collect::<Html>(),
            self.provenance()
        );
        page.0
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
        let sentences = [
            Some(format!("A playtest of {}, {who}.", counted(self.tally.games(), "game"))),
            (conditions.opening > 0)
                .then(|| format!("Each began with {}.", counted(conditions.opening, "random turn"))),
            conditions.clock.as_ref().map(|clock| format!("The clock was {clock}.")),
            conditions
                .is_all_random()
                .then(|| "Players who think may fare differently: try --player ai.".to_owned()),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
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

    fn games_bar(&self, label: Html, count: u64, colour: &'static str) -> Bar {
        let share = Estimate::of_share(count, self.tally.games());
        Bar { label, share, colour, mark: None, note: counted(count, "game") }
    }

    fn seats_section(&self) -> Html {
        let colours = SEAT_COLOURS.into_iter().cycle();
        let wins = self.seats.iter().enumerate().zip(colours).map(|((seat, name), colour)| {
            let first = if seat == 0 && self.seats.len() > 1 { "moves first" } else { "" };
            self.games_bar(
                html!("{} wins <small>{}</small>", name, first),
                self.tally.of_seat(seat).wins,
                colour,
            )
        });
        let lost = (self.seats.len() == 1)
            .then(|| self.games_bar(html!("Lost"), self.tally.of_seat(0).losses, NEUTRAL));
        let drawn = self.games_bar(html!("Drawn"), self.tally.drawn, NEUTRAL);
        let stopped = Some(self.tally.ended_by(Ending::Stopped)).filter(|&count| count > 0).map(|count| {
            self.games_bar(
                html!("Stopped after {}", counted(self.conditions.max_moves, "move")),
                count,
                NEUTRAL,
            )
        });
        section("Who wins", "", bars(wins.chain(lost).chain([drawn]).chain(stopped)))
    }

    fn players_section(&self) -> Option<Html> {
        let players = self.conditions.players.iter().enumerate().map(|(index, name)| {
            let score = self.tally.of_contender(index);
            let rating = if self.seats.len() == 2 { elo(score.points()) } else { String::new() };
            let mark = (self.seats.len() == 2).then_some(0.5);
            score_bar(html!("{} <small>{}</small>", name, rating), score, mark)
        });
        let forfeits: Html =
            self.tally.forfeits.iter().map(|forfeit| html!("<li>{}</li>", forfeit)).collect();
        let body = html!("{}<ul>{}</ul>", bars(players), forfeits);
        (self.conditions.is_match() || !self.tally.forfeits.is_empty())
            .then(|| section("The players", "Each one's share of the points, in whichever seat.", body))
    }

    fn ladder_section(&self) -> Option<Html> {
        let note = match self.ladder.first()?.rival {
            Some(_) => {
                "Separate games, in which each level of the computer plays a weaker one, changing seats. The further \
                 its score lies beyond the dotted line, the more the game rewards thinking."
            }
            None => "Separate games, which show how often each level of the computer wins.",
        };
        let rungs = self.ladder.iter().rev().map(|rung| match &rung.rival {
            Some(rival) => {
                score_bar(html!("{} against {}", rung.player, rival), rung.score, Some(rung.par()))
            }
            None => {
                Bar { share: rung.score.win_rate(), ..score_bar(html!("{}", rung.player), rung.score, None) }
            }
        });
        Some(section("Does skill matter?", note, bars(rungs)))
    }

    fn course_section(&self) -> Option<Html> {
        let figure = |caption: &str, chart: Html| {
            html!("<figure><figcaption>{}</figcaption>{}</figure>\n", caption, chart)
        };
        let lengths = (self.tally.lengths.total() > 0)
            .then(|| figure("How long games last", charts::lengths(&self.tally.lengths)));
        let counts =
            self.detail.as_ref().map(|detail| &detail.counts).filter(|counts| counts.choices.total() > 0);
        let choice = counts
            .map(|it| figure("How much choice a player has", charts::choice(&it.decisions, &it.options)));
        let figures: Html = lengths.into_iter().chain(choice).collect();
        (!figures.0.is_empty())
            .then(|| section("The course of a game", "", html!(r#"<div class="figures">{}</div>"#, figures)))
    }

    fn endings_section(&self) -> Html {
        let endings = self.tally.endings.iter().map(|(&ending, &count)| {
            self.games_bar(
                html!("By {}", ending),
                count,
                if ending == Ending::Stopped { NEUTRAL } else { PLAIN },
            )
        });
        let goals = self.detail.iter().flat_map(Detail::goals).map(|(quote, games)| {
            let count = if games == 0 { html!("<mark>never</mark>") } else { html!("{}", games) };
            html!("<tr><td>{}<td>{}\n", quoted(quote), count)
        });
        let table = table(&["End condition", "Games it ended"], goals.collect());
        section("How games end", "", html!("{}{}", bars(endings), table.unwrap_or_default()))
    }

    fn board_section(&self, detail: &Detail) -> Option<Html> {
        let (board, counts, games) =
            (Board::new(&detail.inventory.places), &detail.counts, self.tally.games());
        let shared = counts.arrivals.iter().flatten().copied().max().filter(|&most| most > 0)?;
        let seats = self.seats.iter().zip(&counts.arrivals);
        let arrivals =
            seats.map(|(seat, counts)| board.map(&format!("Where {seat} plays"), counts, shared, games));
        let captures = (counts.captures.iter().copied().max().filter(|&most| most > 0))
            .map(|own| board.map("Where pieces are taken", &counts.captures, own, games));
        let note = "How often a move ends on each position. Point at one for its name and figure.";
        Some(section(
            "The board",
            note,
            html!(r#"<div class="figures">{}</div>"#, arrivals.chain(captures).collect::<Html>()),
        ))
    }

    fn pieces_section(&self, detail: &Detail) -> Option<Html> {
        let games = self.tally.games().max(1) as f64;
        let has_captures = detail.counts.pieces.iter().any(|used| used.is_taken > 0);
        let headings =
            &["Piece", "Games it is in", "Moves", "Takes", "Is taken"][..if has_captures { 5 } else { 3 }];
        let rows = detail.inventory.pieces.iter().zip(&detail.counts.pieces).map(|(name, used)| {
            let rates =
                [used.moves, used.takes, used.is_taken].map(|it| html!("<td>{}", rate(it as f64 / games)));
            let seen = match used.games {
                0 => html!("<mark>never</mark>"),
                count => html!("{}", percent(count as f64 / games)),
            };
            html!(
                "<tr><td>{}<td>{}{}\n",
                name,
                seen,
                rates.into_iter().take(headings.len() - 2).collect::<Html>()
            )
        });
        let table = table(headings, rows.collect())?;
        Some(section("The pieces", "The counts are for an average game, all sides together.", table))
    }
}

fn unused_section(detail: &Detail) -> Option<Html> {
    let rows = detail
        .unused_moves()
        .into_iter()
        .map(|(piece, quote)| html!("<tr><td>{}<td>{}\n", quoted(quote), piece));
    let note = "No move that was played came from these. Each may be rare, unattractive or impossible, or be meant for another variant.";
    Some(section("Move rules that nobody used", note, table(&["Rule", "Piece"], rows.collect())?))
}

fn score_bar(label: Html, score: Score, mark: Option<f64>) -> Bar {
    let parts =
        [(score.wins, "won"), (score.losses, "lost"), (score.draws, "drawn"), (score.stopped, "stopped")];
    let parts: Vec<String> =
        parts.iter().filter(|part| part.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
    Bar { label, share: score.points(), colour: PLAIN, mark, note: parts.join(", ") }
}

fn section(heading: &str, note: &str, body: Html) -> Html {
    let note = if note.is_empty() { Html::default() } else { html!(r#"<p class="note">{}</p>"#, note) };
    html!("<section>\n<h2>{}</h2>{}\n{}</section>\n", heading, note, body)
}

fn table(headings: &[&str], rows: Html) -> Option<Html> {
    let headings: Html = headings.iter().map(|heading| html!("<th>{}", heading)).collect();
    (!rows.0.is_empty()).then(|| html!("<table><tr>{}\n{}</table>\n", headings, rows))
}

fn quoted(quote: &Quote) -> Html {
    html!("<code>{}</code> <small>{}</small>", quote.text, quote.place())
}
