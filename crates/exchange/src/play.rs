//! Plays a script into a record.

use zrf_game::{Error, Game, NodeId, Record, START, Viewer};
use zrf_rules::{Id, Pos, Rules};
use zrf_syntax::{Report, excerpt};
use zrf_vm::{Move, Occupant, Setup};

use crate::script::{Item, Script};
use crate::{line, sgf};

/// What went wrong, on which line, and after how many of the script's items.
pub(crate) struct Refusal {
    pub line: Option<usize>,
    pub done: usize,
    pub error: Error,
}

struct Player {
    record: Record,
    /// Where the last move began.
    before: NodeId,
    /// For each variation that is open: where to go on afterwards, and `before` there.
    open: Vec<(NodeId, NodeId)>,
    /// A comment that stands before the first move of a variation.
    preface: Option<String>,
    /// The position that stones are being added to.
    edited: Option<Setup>,
    /// While a variation is kept as mere text: how many are open.
    quoting: Option<usize>,
    warnings: Vec<(usize, Report)>,
}

/// The record at the end of its main line, and warnings with their lines.
pub(crate) fn play(script: &Script, mut game: Game) -> Result<(Record, Vec<(usize, Report)>), Refusal> {
    let at_start = |error| Refusal { line: script.items.first().map(|(line, _)| *line), done: 0, error };
    game.show_to(Viewer::Referee);
    if let Some(fen) = script.tag("FEN") {
        game.set_position(fen).map_err(at_start)?;
    }
    let mut record = Record::new(game).map_err(at_start)?;
    record.tags.clone_from(&script.tags);
    let edited = with_komi(record.game(), script);
    let mut player = Player {
        before: record.at(),
        record,
        open: Vec::new(),
        preface: None,
        edited,
        quoting: None,
        warnings: Vec::new(),
    };
    for (done, (line, item)) in script.items.iter().enumerate() {
        player.enter(*line, item).map_err(|error| Refusal { line: Some(*line), done, error })?;
    }
    player.finish_edit().and_then(|()| player.record.go_to(player.record.end())).map_err(at_start)?;
    player.record.examined().show_to(Viewer::Mover);
    Ok((player.record, player.warnings))
}

/// The start with the script's komi, and with a stone for each point, if that is not the rules' own.
fn with_komi(game: &Game, script: &Script) -> Option<Setup> {
    let (rules, mut setup) = (game.rules(), game.machine().setup());
    if let (Some(counter), Some(komi)) =
        (rules.notation.komi, script.tag("KM").and_then(|it| it.replace(',', ".").parse::<f32>().ok()))
    {
        setup.counters[usize::from(
            rules.counters[counter.index()].slot(*rules.contestants().get(1)?, Pos::default()),
        )] = (2.0 * komi) as i32;
    }
    let points = if script.tag("SZ").is_some() { rules.board.positions.len() as u32 } else { 0 };
    setup.reserves.values_mut().for_each(|count| *count = points.max(*count));
    Some(setup).filter(|setup| *setup != game.machine().setup())
}

impl Player {
    fn enter(&mut self, line: usize, item: &Item) -> Result<(), Error> {
        if let Some(depth) = self.quoting {
            return self.quote(depth, item);
        }
        if !matches!(item, Item::Stones(..) | Item::ToMove(_)) {
            self.finish_edit()?;
        }
        let (at, rules) = (self.record.at(), self.record.game().machine().program().rules().clone());
        match item {
            Item::Move(text) => match line::find(self.record.examined(), text) {
                Ok(chain) => self.play(chain)?,
                // An annotator's null move, which no rules allow.
                Err(_) if ["--", "Z0"].contains(&text.as_str()) => self.play(vec![Move::default()])?,
                // A move number with no full stop.
                Err(_)
                    if text.bytes().all(|it| it.is_ascii_digit())
                        && text.len() < 4
                        && rules.notation.moves != Some(zrf_rules::notation::MoveForm::Column)
                        && rules.dice.is_none() => {}
                Err(error) if self.open.is_empty() => return Err(self.explained(error, text)),
                Err(_) => {
                    self.warnings.push((
                        line,
                        Report::warning(format!(
                            "`{}` is not legal, so the rest of its variation is kept as a comment",
                            excerpt(text)
                        )),
                    ));
                    self.quoting = Some(0);
                    self.quote(0, item)?;
                }
            },
            Item::Stone(side, point) => self.place(&rules, *side, point)?,
            Item::Stones(side, text) => {
                let owner = side.and_then(|side| rules.contestants().get(side).copied());
                let stone =
                    owner.zip(sgf::stone(&rules)).map(|(owner, piece)| Occupant::new(&rules, owner, piece));
                points(&rules, text)?.into_iter().for_each(|at| self.edit().set(at, stone));
            }
            Item::ToMove(side) => self.edit().turn = turn_of(&rules, *side),
            Item::Comment(text) => self.comment(text),
            Item::Glyph(glyph) => self.record.node_mut(at).glyphs.push(*glyph),
            Item::Branch => self.open.push((at, self.before)),
            Item::Alternative => {
                self.open.push((at, self.before));
                self.preface = Some(String::new());
                self.record.go_to(self.before)?;
            }
            Item::Close => self.close()?,
            Item::Instead(number) => {
                let moves: Vec<NodeId> =
                    self.record.back_from(at).filter(|&id| self.record.node(id).is_choice).collect();
                let replaced = moves.iter().rev().nth(number.saturating_sub(1));
                self.record.go_to(replaced.map_or(at, |&id| self.record.node(id).parent))?;
            }
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), Error> {
        let (at, before) = self.open.pop().unwrap_or((START, START));
        let preface = self.preface.take();
        self.before = before;
        self.record.go_to(at)?;
        // A variation with no move is only a remark.
        preface.into_iter().for_each(|text| self.comment(&text));
        Ok(())
    }

    fn quote(&mut self, depth: usize, item: &Item) -> Result<(), Error> {
        match item {
            Item::Move(text) | Item::Comment(text) => self.comment(text),
            Item::Alternative => self.quoting = Some(depth + 1),
            Item::Close => self.quoting = depth.checked_sub(1),
            _ => {}
        }
        if self.quoting.is_none() { self.close() } else { Ok(()) }
    }

    fn comment(&mut self, text: &str) {
        let at = self.record.at();
        let comment = self.preface.as_mut().unwrap_or(&mut self.record.node_mut(at).comment);
        comment.extend([if comment.is_empty() || text.is_empty() { "" } else { " " }, text]);
    }

    fn play(&mut self, chain: Vec<Move>) -> Result<(), Error> {
        self.before = self.record.at();
        chain.into_iter().try_for_each(|chosen| self.record.play(chosen))?;
        self.preface.take().into_iter().for_each(|text| self.comment(&text));
        Ok(())
    }

    fn edit(&mut self) -> &mut Setup {
        self.edited.get_or_insert_with(|| self.record.game().machine().setup())
    }

    fn finish_edit(&mut self) -> Result<(), Error> {
        let changed = self.edited.take().filter(|setup| *setup != self.record.game().machine().setup());
        changed.map_or(Ok(()), |setup| self.record.edit(setup, self.record.game().round()))
    }

    /// SGF lets a player move twice running.
    fn place(&mut self, rules: &Rules, side: usize, point: &str) -> Result<(), Error> {
        if ["resign", "forfeit"].contains(&point) {
            return Ok(());
        }
        if rules.contestants().get(side) != Some(&self.record.game().machine().turn().actor) {
            self.edit().turn = turn_of(rules, side);
            self.finish_edit()?;
        }
        let text = match points(rules, point) {
            _ if point.starts_with("swap") => "swap",
            Ok(points) => &rules.board.positions[points[0]],
            Err(_) if ["", "tt", "pass"].contains(&point) => "pass",
            Err(error) => return Err(error),
        };
        let chain =
            self.record.examined().find_regardless(text).map_err(|error| self.explained(error, text))?;
        self.play(chain)
    }

    fn explained(&self, mut error: Error, text: &str) -> Error {
        let reason = zrf_explain::why(self.record.game(), text)
            .ok()
            .and_then(|why| why.points.into_iter().find_map(|point| point.plain));
        if let (Some(reason), Some(report)) = (reason, error.reports.first_mut()) {
            report.message = format!("{}. {}", report.message, reason.trim_end_matches('.'));
        }
        error
    }
}

fn points(rules: &Rules, text: &str) -> Result<Vec<Pos>, Error> {
    sgf::points(rules, text)
        .ok_or_else(|| Error::new(format!("`{}` is not a point of this board", excerpt(text)), None))
}

fn turn_of(rules: &Rules, side: usize) -> usize {
    let player = rules.contestants().get(side).copied();
    (rules.repeat_from..rules.turns.len()).find(|&turn| Some(rules.turns[turn].actor) == player).unwrap_or(0)
}
