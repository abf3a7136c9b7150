//! Why a move is or is not legal.

use zrf_game::{Error, Game};
use zrf_notation::Style;
use zrf_notation::{Wish, describes, read_wishes};
use zrf_rules::{PieceType, Pos};
use zrf_syntax::excerpt;
use zrf_vm::inspect::{Detour, Event, Run};
use zrf_vm::{Move, Setup};

use crate::near_miss::near_misses;
use crate::quote::quote_within;
use crate::scene::{Scene, contents, distinct, list};
use crate::trace::label;
use crate::{Explanation, Point, goals, overruled};

/// Of the refused moves that fit one text, this many are explained.
const MOST_REFUSALS: usize = 2;
/// Hops of one typed chain that are followed.
const MOST_HOPS: usize = 200;

/// For a move in any notation. It fails if the text names no move at all, or several legal ones.
pub fn why(game: &Game, text: &str) -> Result<Explanation, Error> {
    if game.hides() {
        return in_the_dark(game, game.clone().find(text).ok().and_then(|mut found| found.pop()), |seen| {
            why(seen, text)
        });
    }
    let (mut game, mut hops, mut rest) = (game.clone(), Vec::new(), text.trim().to_owned());
    let refused = |points| Explanation {
        is_legal: false,
        summary: format!("`{}` is not legal.", excerpt(text.trim())),
        points,
    };
    loop {
        let mut inquiry = Inquiry::new(&game)?;
        let misread = match inquiry.scene.game.find(&rest) {
            Ok(chain) if hops.is_empty() => return legal(game, &chain),
            Ok(_) => return Ok(refused(vec![Point::plain("The turn ends before the last of these hops.")])),
            Err(error) => error,
        };
        let mut wishes = read_wishes(game.rules(), &inquiry.scene.setup, &rest);
        if let Some(named) = inquiry.wish_called(&rest) {
            wishes = vec![(named, String::new())];
        }
        if let Some((hop, onward)) = inquiry.first_hop(&wishes)
            && hops.len() < MOST_HOPS
        {
            hops.push(inquiry.scene.written(&hop));
            play_and_keep_the_turn(&mut game, hop)?;
            rest = onward;
            continue;
        }
        let wishes: Vec<Wish> = wishes.into_iter().map(|(wish, _)| wish).collect();
        let (rules, setup) = (game.rules(), &inquiry.scene.setup);
        let is_meant = |made: &&Move| describes(rules, setup, &rest, made);
        let is_pass = rest.eq_ignore_ascii_case("pass");
        if wishes.is_empty() && !is_pass {
            let hint = "name a piece and where it should go: `e2-e4`, `Nf3`, or `@d4` for a drop";
            return Err(Error::new(
                format!("`{}` does not read as a move of this game", excerpt(&rest)),
                hint.to_owned(),
            ));
        }
        if inquiry.legal.iter().filter(is_meant).count() > 1 {
            return Err(misread);
        }
        let mut points = inquiry.reasons(&wishes, Some(&rest))?;
        if !hops.is_empty() {
            points.insert(0, Point::plain(format!("It begins well, with {}.", hops.join(", then "))));
        }
        return Ok(refused(points));
    }
}

/// For a piece that is dragged from one position to another.
pub fn why_shift(game: &Game, from: Pos, to: Pos) -> Result<Explanation, Error> {
    let positions = &game.rules().board.positions;
    why_wish(
        game,
        Wish::Shift { from, to },
        format!("A move from {} to {}", &positions[from], &positions[to]),
    )
}

/// For a piece that is put on a position, of one type or of any.
pub fn why_drop(game: &Game, piece: Option<PieceType>, to: Pos) -> Result<Explanation, Error> {
    why_wish(game, Wish::Drop { piece, to }, format!("A drop on {}", &game.rules().board.positions[to]))
}

/// A player knows which moves are legal. The reasons for any other are sought in what they see.
fn in_the_dark(
    game: &Game,
    legal: Option<Move>,
    ask: impl Fn(&Game) -> Result<Explanation, Error>,
) -> Result<Explanation, Error> {
    if let Some(chosen) = legal {
        let summary = format!("{} is legal.", game.clone().describe(&chosen, Style::Plain)?.text);
        return Ok(Explanation { is_legal: true, summary, points: Vec::new() });
    }
    let seen = ask(&game.as_seen()?)?;
    if !seen.is_legal {
        return Ok(seen);
    }
    let points = vec![Point::plain("It depends on something that you cannot see.")];
    Ok(Explanation { is_legal: false, summary: "That move is not legal.".to_owned(), points })
}

fn why_wish(game: &Game, wish: Wish, subject: String) -> Result<Explanation, Error> {
    if game.hides() {
        let legal = game.clone().offers()?.into_iter().find(|offer| wish.is_met_by(&offer.seen));
        return in_the_dark(game, legal.map(|offer| offer.real), |seen| {
            why_wish(seen, wish, subject.clone())
        });
    }
    let mut inquiry = Inquiry::new(game)?;
    if let Some(found) = inquiry.legal.iter().find(|made| wish.is_met_by(made)) {
        return legal(game.clone(), std::slice::from_ref(found));
    }
    Ok(Explanation {
        is_legal: false,
        summary: format!("{subject} is not legal."),
        points: inquiry.reasons(&[wish], None)?,
    })
}

/// A chain that has no way on ends the turn. To ask why it has none, the turn is given back.
fn play_and_keep_the_turn(game: &mut Game, hop: Move) -> Result<(), Error> {
    let (turn, partial) = (game.machine().turn_index(), hop.chain_after());
    game.play(hop)?;
    if game.machine().partial().is_none() {
        game.set_up(Setup { turn, partial, ..game.machine().setup() });
    }
    Ok(())
}

fn legal(mut game: Game, chain: &[Move]) -> Result<Explanation, Error> {
    let (mut texts, mut points) = (Vec::new(), Vec::new());
    for hop in chain {
        let mut inquiry = Inquiry::new(&game)?;
        texts.push(inquiry.scene.written(hop));
        let subject = if chain.len() > 1 { inquiry.scene.written(hop) } else { "It".to_owned() };
        let mut own = inquiry.origin(hop, &subject)?;
        // Its number would mean another block in the position at hand.
        if texts.len() > 1 {
            own.iter_mut().for_each(|point| point.block = None);
        }
        points.extend(own);
        game.play(hop.clone())?;
    }
    Ok(Explanation { is_legal: true, summary: format!("{} is legal.", texts.join(", then ")), points })
}

/// All that the side's blocks make in one position.
struct Inquiry {
    scene: Scene,
    runs: Vec<Run>,
    legal: Vec<Move>,
}

impl Inquiry {
    fn new(game: &Game) -> Result<Inquiry, Error> {
        let (mut scene, side) = (Scene::new(game)?, game.machine().turn().side);
        Ok(Inquiry {
            runs: scene.inspect(|inspector| inspector.runs(side))?,
            legal: scene.game.legal_moves()?,
            scene,
        })
    }

    /// For a text that is the name of a move which some block makes, legal or not.
    fn wish_called(&self, text: &str) -> Option<Wish> {
        let is_called_so =
            |made: &&Move| made.has_name() && self.scene.written(made).eq_ignore_ascii_case(text);
        match self.runs.iter().flat_map(|run| &run.moves).find(is_called_so)?.key_segment()? {
            (Some(from), to) => Some(Wish::Shift { from, to }),
            (None, to) => Some(Wish::Drop { piece: None, to }),
        }
    }

    /// The legal partial move with which a typed chain begins, and the text of the rest.
    fn first_hop(&self, wishes: &[(Wish, String)]) -> Option<(Move, String)> {
        wishes.iter().find_map(|(wish, tail)| {
            let hop = self.legal.iter().find(|hop| hop.is_partial() && wish.is_met_by(hop))?;
            let to = wish.destination()?;
            let onward = format!("{}{tail}", self.scene.name(to));
            let next = read_wishes(self.scene.rules(), &self.scene.setup, &onward);
            next.iter().any(|(next, _)| next.origin() == Some(to)).then(|| (hop.clone(), onward))
        })
    }

    /// The block and the `add` that make a legal move.
    fn origin(&mut self, made: &Move, subject: &str) -> Result<Vec<Point>, Error> {
        if made.is_pass() {
            return overruled::pass(&mut self.scene, &self.legal);
        }
        let is_maker = |run: &Run| run.moves.contains(made) && !overruled::is_barred(&self.scene, run);
        let Some(index) = self.runs.iter().position(is_maker) else { return Ok(Vec::new()) };
        let (run, scene) = (&self.runs[index], &mut self.scene);
        let of_type =
            run.move_type.map(|_| format!(", {}", scene.of_type(run.move_type))).unwrap_or_default();
        let block = Point::new(format!("{subject} is made by this block of {}{of_type}.", scene.mover(run)));
        let trace = scene.trace(run, Detour { names_attackers: false, ..Detour::NONE })?;
        let add = trace
            .steps
            .iter()
            .find(|step| matches!(&step.event, Event::Added(moves) if moves.contains(made)));
        let block = block.quoting(quote_within(&scene.game, run.span, run.piece)).at([run.start]);
        let add = add.map(|add| {
            let mut source = quote_within(&scene.game, add.span, run.piece);
            source.retain(|line| !block.source[1..].contains(line));
            Point::new(format!("It is added on {}.", scene.name(add.here))).quoting(source)
        });
        Ok([Point { block: label(&self.runs, index), ..block }].into_iter().chain(add).collect())
    }

    /// Why no legal move meets the wishes, or fits the text. With no wishes it is about a pass.
    fn reasons(&mut self, wishes: &[Wish], text: Option<&str>) -> Result<Vec<Point>, Error> {
        if self.scene.rules().options.selection_screen {
            return Ok(vec![Point::plain("This is a selection screen, which has no moves.")]);
        }
        // With no move left, the reason for each is still worth knowing.
        let mut points = goals::ending(&mut self.scene)?;
        if self.scene.game.machine().goal_outcome().is_none() {
            points.extend(match wishes {
                [] => overruled::pass(&mut self.scene, &self.legal)?,
                _ => self.refusals(wishes, text)?,
            });
        }
        Ok(points)
    }

    fn refusals(&mut self, wishes: &[Wish], text: Option<&str>) -> Result<Vec<Point>, Error> {
        let is_wished = |made: &Move| wishes.iter().any(|wish| wish.is_met_by(made));
        let all = self
            .runs
            .iter()
            .enumerate()
            .flat_map(|(index, run)| run.moves.iter().map(move |made| (index, made)));
        let mut made: Vec<(usize, &Move)> =
            all.filter(|(_, made)| is_wished(made) && !self.legal.contains(made)).collect();
        let is_meant = |made: &Move| {
            text.is_some_and(|text| describes(self.scene.rules(), &self.scene.setup, text, made))
        };
        let alike: Vec<&Move> = self.legal.iter().filter(|legal| is_wished(legal)).collect();
        if !alike.is_empty() || made.iter().any(|(_, made)| is_meant(made)) {
            made.retain(|(_, made)| is_meant(made));
        }
        if made.is_empty() && !alike.is_empty() {
            let text = format!(
                "No move does just that. The legal ones that go there: {}.",
                self.scene.listed(alike)
            );
            return Ok(vec![Point::plain(text)]);
        }
        if made.is_empty() {
            let (mut points, mut is_certain) = (Vec::new(), true);
            for are_barred in [false, true] {
                if points.is_empty() {
                    (points, is_certain) = near_misses(&mut self.scene, &self.runs, wishes, are_barred)
                        .map(|(points, is_complete)| (points, is_certain && is_complete))?;
                }
            }
            return Ok(if points.is_empty() { self.out_of_reach(wishes, is_certain) } else { points });
        }
        made.sort_by_key(|(index, _)| overruled::is_barred(&self.scene, &self.runs[*index]));
        made.dedup_by_key(|(_, made)| made.key_segment());
        // What keeps this turn's own blocks from it matters more than that another turn's could.
        let is_out_of_turn = overruled::is_barred(&self.scene, &self.runs[made[0].0]);
        let mut points = if is_out_of_turn {
            near_misses(&mut self.scene, &self.runs, wishes, false)?.0
        } else {
            Vec::new()
        };
        for &(index, chosen) in made.iter().take(MOST_REFUSALS) {
            let lead =
                Point::new(format!("A block makes {}, but the move is refused.", self.scene.written(chosen)));
            points.push(Point { block: label(&self.runs, index), ..lead });
            points.extend(overruled::refusal(&mut self.scene, &self.runs, &self.runs[index], chosen)?);
        }
        Ok(points)
    }

    fn out_of_reach(&self, wishes: &[Wish], is_certain: bool) -> Vec<Point> {
        let (scene, rules) = (&self.scene, self.scene.rules());
        let (side, to) =
            (&rules.players[scene.side()], wishes[0].destination().map_or("there", |to| scene.name(to)));
        let (leads, however) =
            if is_certain { ("leads", ", whatever stands on the board") } else { ("was found to lead", "") };
        let origins = distinct(wishes.iter().filter_map(|wish| wish.origin()));
        let drop = wishes
            .iter()
            .find_map(|wish| if let Wish::Drop { piece, .. } = *wish { Some(piece) } else { None });
        let (reason, is_related): (Point, &dyn Fn(&Move) -> bool) = match (drop, &origins[..]) {
            (Some(piece), _) => (self.no_drop(piece, to), &|legal| {
                legal.key_segment().is_some_and(|(from, _)| from.is_none())
            }),
            (None, &[from]) => {
                let reason = match scene.setup.at(from) {
                    None => Point::plain(format!("There is nothing to move: {} is empty.", scene.name(from))),
                    held @ Some(occupant) if occupant.owner != scene.side() => {
                        let held = contents(rules, from, held);
                        Point::plain(format!("It is {side}'s pieces that move now, but {held}."))
                    }
                    Some(occupant) => {
                        let (piece, from) = (&rules.piece_types[occupant.piece], scene.name(from));
                        Point::new(format!("No block of the {piece} {leads} from {from} to {to}{however}."))
                            .plainly(format!("The {piece} does not move that way."))
                    }
                };
                (reason, &|legal| legal.key_segment().is_some_and(|(from, _)| from == Some(origins[0])))
            }
            (None, _) => {
                let names = list(origins.iter().map(|&from| scene.name(from).to_owned()), ", ");
                let reason = Point::new(format!("No block {leads} to {to} from any of {names}{however}."));
                (reason.plainly(format!("No such piece can go to {to}.")), &|_| false)
            }
        };
        let ends = self.legal.iter().filter(|legal| is_related(legal)).filter_map(Move::key_segment);
        let mut ends: Vec<String> = ends.map(|(_, to)| scene.name(to).to_owned()).collect();
        ends.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let ends = list(ends, ", ");
        let lead = if drop.is_some() { "A piece can be dropped on" } else { "It can go to" };
        let instead = (!ends.is_empty()).then(|| Point::plain(format!("{lead} {ends}.")));
        [reason].into_iter().chain(instead).collect()
    }

    fn no_drop(&self, wanted: Option<PieceType>, to: &str) -> Point {
        let (rules, side) = (self.scene.rules(), self.scene.side());
        let noun = wanted.map_or("piece", |piece| &rules.piece_types[piece]);
        let mut types = rules.piece_types.ids().filter(|&piece| {
            wanted.is_none_or(|wanted| wanted == piece) && !rules.piece(piece).drops.is_empty()
        });
        if types.clone().next().is_none() {
            Point::new(format!("No {noun} has `drops`."))
                .plainly(format!("No {noun} can be put on the board in this game."))
        } else if types.any(|piece| self.scene.setup.reserves.contains_key(&(side, piece))) {
            Point::new(format!("No block drops a {noun} on {to}: none starts there, or comes to it."))
                .plainly(format!("No {noun} can be put on {to}."))
        } else {
            Point::plain(format!("{} has no {noun} in reserve to drop.", &rules.players[side]))
        }
    }
}
