//! The rules of play that refuse a move which a block has made, and those that decide about a pass.

use zrf_game::Error;
use zrf_rules::goal::Goal;
use zrf_rules::keywords::Section;
use zrf_rules::{Id, MoveType, PassTurn, Pos};
use zrf_vm::inspect::Run;
use zrf_vm::{Machine, Move, Partial};

use crate::quote::{quote, quote_option, quote_section, quote_within};
use crate::scene::Scene;
use crate::{Point, facts, question};

/// Attackers whose blocks are quoted.
const MOST_ATTACKERS: usize = 3;

/// What keeps a block from running at all.
enum Bar {
    OtherPiece(Pos),
    ChainType(Pos, MoveType),
    TurnType(MoveType),
}

fn bar(scene: &Scene, run: &Run) -> Option<Bar> {
    let is_other = |only: &MoveType| run.move_type != Some(*only);
    match scene.setup.partial {
        Some(Partial { at: Some(at), .. }) if run.is_drop || run.start != at => Some(Bar::OtherPiece(at)),
        Some(Partial { at, move_type: Some(only) }) => {
            is_other(&only).then_some(at.map_or(Bar::TurnType(only), |at| Bar::ChainType(at, only)))
        }
        _ => scene.game.machine().turn().move_type.filter(is_other).map(Bar::TurnType),
    }
}

pub(crate) fn is_barred(scene: &Scene, run: &Run) -> bool {
    bar(scene, run).is_some()
}

/// Why the turn, or the chain under way, does not let a block run.
pub(crate) fn barred(scene: &Scene, run: &Run) -> Option<Point> {
    let mismatch = |only| {
        format!("only moves {}, and this one is {}", scene.of_type(Some(only)), scene.of_type(run.move_type))
    };
    Some(match bar(scene, run)? {
        Bar::OtherPiece(at) => {
            Point::plain(format!("A chain is under way: only the piece on {} may go on.", scene.name(at)))
                .at([at])
        }
        Bar::ChainType(at, only) => {
            Point::new(format!("The `add-partial` that led to {} allows {}.", scene.name(at), mismatch(only)))
                .plainly("The piece must go on with another kind of move.")
        }
        Bar::TurnType(only) => {
            Point::new(format!("Entry {} of the turn order allows {}.", scene.setup.turn + 1, mismatch(only)))
                .plainly("This turn is for another kind of move.")
                .quoting(quote_section(&scene.game, Section::TurnOrder, |_| true))
        }
    })
}

/// Why a move that a run has made is not legal. The rules apply in this order.
pub(crate) fn refusal(scene: &mut Scene, runs: &[Run], run: &Run, made: &Move) -> Result<Vec<Point>, Error> {
    if let Some(point) = barred(scene, run) {
        return Ok(vec![point]);
    }
    let prioritised = scene.inspect(|inspector| inspector.prioritised_moves())?;
    if !prioritised.contains(made) {
        return Ok(vec![outranked(scene, runs, run, &prioritised)?]);
    }
    let candidates = scene.game.examine(Machine::unchecked_moves)?;
    if let Some(best) = candidates.first()
        && !candidates.contains(made)
    {
        let (own, most) = scene.inspect(|it| Ok((it.chain_length(made)?, it.chain_length(best)?)))?;
        let shortfall = match own < most {
            true => format!(
                "The longest chain must be played. This move begins one of {own}, but {most} can be had"
            ),
            false => {
                "Of the longest chains, one that takes the most valuable pieces must be played".to_owned()
            }
        };
        let text = format!("{shortfall}: {}.", scene.listed(&candidates));
        return Ok(vec![
            Point::plain(text)
                .quoting(quote_option(&scene.game, "maximal captures"))
                .at(origins(&candidates)),
        ]);
    }
    if scene.inspect(|inspector| inspector.is_banned(made))? {
        let rule = quote_section(&scene.game, Section::Repetition, |_| true);
        return Ok(vec![
            Point::plain("It would bring back an earlier position, and the rules ban that.").quoting(rule),
        ]);
    }
    if scene.inspect(|inspector| inspector.wastes_dice(made))? {
        let rule = quote_section(&scene.game, Section::Dice, |_| true);
        return Ok(vec![
            Point::plain("You must play as many dice as you can, and of those the highest.").quoting(rule),
        ]);
    }
    let mut points = checks(scene, made)?;
    if made.is_partial() {
        points.insert(
            0,
            Point::new("No way of finishing this chain of partial moves ends out of check.")
                .plainly("However this move goes on, it ends in check."),
        );
    }
    Ok(points)
}

fn origins(moves: &[Move]) -> impl Iterator<Item = Pos> {
    let origins = moves.iter().filter_map(Move::key_segment).map(|(from, to)| from.unwrap_or(to));
    origins.collect::<std::collections::BTreeSet<_>>().into_iter()
}

fn outranked(scene: &mut Scene, runs: &[Run], run: &Run, higher: &[Move]) -> Result<Point, Error> {
    let makers = runs.iter().filter(|other| other.moves.first().is_some_and(|made| higher.contains(made)));
    let top = makers.filter_map(|other| other.move_type).min_by_key(|named| named.index());
    let mut text = format!(
        "This move is {}, and those {} come first: {}.",
        scene.of_type(run.move_type),
        scene.of_type(top),
        scene.listed(higher)
    );
    if !scene.game.legal_moves()?.iter().any(|legal| !legal.is_pass()) {
        text += " They keep their priority although check rules them all out.";
    }
    Ok(Point::new(text)
        .plainly(format!("Another move must be played instead: {}.", scene.listed(higher)))
        .quoting(quote_section(&scene.game, Section::MovePriorities, |_| true))
        .at(origins(higher)))
}

/// Who could take a royal piece after a move, and the goal that makes it royal.
fn checks(scene: &mut Scene, made: &Move) -> Result<Vec<Point>, Error> {
    let attacks = scene.inspect(|inspector| inspector.checks_after(made))?;
    let (rules, actor) = (scene.rules(), scene.game.machine().turn().actor);
    let attacked = attacks.iter().take(MOST_ATTACKERS).map(|attack| {
        Point::plain(format!("After it, {}.", facts::threat(rules, attack)))
            .quoting(
                attack.block.map(|block| quote_within(&scene.game, block, attack.piece)).unwrap_or_default(),
            )
            .at(attack.from.into_iter().chain([attack.target]))
    });
    let goal = rules.end_conditions.iter().find(|condition| {
        condition.applies_to(actor) && condition.goal.mentions(|goal| matches!(goal, Goal::Checkmated(_)))
    });
    let rule = goal.map(|goal| {
        Point::new("No turn may end in check, since the game has `checkmated`.")
            .plainly("No turn may end in check.")
            .quoting(quote(&scene.game, goal.span))
    });
    Ok(attacked.chain(rule).collect())
}

/// What allows a pass, or forbids it.
pub(crate) fn pass(scene: &mut Scene, legal: &[Move]) -> Result<Vec<Point>, Error> {
    let (options, is_legal) = (scene.rules().options, legal.iter().any(Move::is_pass));
    let verdict = if is_legal { "The rules allow a pass here." } else { "The rules allow no pass here." };
    let (text, option) = match (scene.setup.partial, scene.rules().may_pass, options.pass_turn) {
        (Some(_), ..) if !options.pass_partial => {
            ("A chain of partial moves must be finished, since \"pass partial\" is not set.", "pass partial")
        }
        (None, Some(formula), _) => {
            let (actor, at) = (scene.game.machine().turn().actor, scene.setup.last_to.unwrap_or_default());
            let trace = scene.inspect(|inspector| inspector.trace_formula(formula, actor, at))?;
            let (holds, seen) = question::answer(&trace);
            let text = format!("`may-pass` is {holds}: {}.", facts::tell(scene.rules(), seen));
            let source = quote(&scene.game, scene.rules().formulas[formula.index()].span);
            return Ok(vec![Point::new(text).plainly(verdict).quoting(source).at(facts::positions(seen))]);
        }
        (None, None, PassTurn::Never) => {
            ("The rules allow no pass, since \"pass turn\" is not set.", "pass turn")
        }
        (None, None, PassTurn::Forced) if is_legal || !legal.is_empty() => {
            ("A pass is allowed exactly when there is no other move.", "pass turn")
        }
        _ if !is_legal => return checks(scene, &Move::default()),
        (Some(_), ..) => ("A chain of partial moves may be broken off.", "pass partial"),
        (None, ..) => ("The rules allow a pass at any turn.", "pass turn"),
    };
    Ok(vec![Point::new(text).plainly(verdict).quoting(quote_option(&scene.game, option))])
}
