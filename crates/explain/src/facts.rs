//! What a condition saw, in words.

use zrf_game::words::listed;
use zrf_rules::code::{End, Place, Query, Test};
use zrf_rules::keywords::Keyword;
use zrf_rules::{Player, Pos, Rules};
use zrf_vm::Occupant;
use zrf_vm::inspect::{Attack, Fact};

use crate::scene::{contents, distinct, piece_name};

/// Of more facts than this the first and the last are told: a condition ends with the one that settles it.
const TOLD: usize = 5;

/// Clauses with semicolons between them.
pub(crate) fn tell(rules: &Rules, facts: &[Fact]) -> String {
    if facts.is_empty() { "the condition is a constant".to_owned() } else { clauses(rules, facts).join("; ") }
}

/// As [`tell`], if what settled the condition can be seen on the board: no flag, number or name from the rules.
pub(crate) fn tell_plainly(rules: &Rules, facts: &[Fact]) -> Option<String> {
    let is_visible = |fact: &Fact| match fact {
        Fact::Tested { test: Test::State(query), at, occupant, .. } => {
            let is_dummy = occupant.is_some_and(|occupant| rules.piece(occupant.piece).is_dummy);
            !matches!(query, Query::Attribute(_)) && !is_dummy && !rules.board.is_dummy(*at)
        }
        _ => false,
    };
    let visible = facts.iter().rev().take_while(|fact| is_visible(fact)).count();
    (visible > 0).then(|| tell(rules, &facts[facts.len() - visible..]))
}

fn clauses(rules: &Rules, facts: &[Fact]) -> Vec<String> {
    // What a number became says what it had been.
    let is_overwritten = |fact: &Fact, next: Option<&Fact>| matches!((fact, next), (Fact::Read(read, _), Some(Fact::Stored(stored, _))) if read == stored);
    let told = facts.iter().enumerate().filter(|&(index, fact)| !is_overwritten(fact, facts.get(index + 1)));
    let mut clauses = distinct(told.rev().map(|(_, fact)| clause(rules, fact)));
    if clauses.len() > TOLD {
        // In a search of many positions, a comparison is what the others lead up to.
        let compared =
            facts.iter().rfind(|fact| matches!(fact, Fact::Compared(..))).map(|fact| clause(rules, fact));
        let dropped = TOLD - 2..clauses.len() - 1;
        let compared = compared.filter(|compared| clauses[dropped.clone()].contains(compared));
        clauses.splice(dropped, compared.into_iter().chain(["…".to_owned()]));
    }
    clauses.reverse();
    clauses
}

/// The positions that the facts are about, with those of any attackers.
pub(crate) fn positions(facts: &[Fact]) -> Vec<Pos> {
    distinct(facts.iter().rev().take(TOLD).flat_map(|fact| match fact {
        Fact::Tested { test: Test::State(Query::InCheck), attacks, .. } => {
            attacks.iter().flat_map(|attack| [attack.from, Some(attack.target)]).flatten().collect()
        }
        Fact::Tested { at, attacks, .. } => {
            attacks.iter().filter_map(|attack| attack.from).chain([*at]).collect()
        }
        Fact::Named { at, .. } | Fact::Chain { at, .. } => vec![*at],
        _ => Vec::new(),
    }))
}

/// As in "the Black Rook on e8".
fn attacker(rules: &Rules, attack: &Attack) -> String {
    let piece = piece_name(rules, Occupant::new(rules, attack.owner, attack.piece));
    match attack.from {
        Some(from) => format!("the {piece} on {}", &rules.board.positions[from]),
        None => format!("a dropped {piece}"),
    }
}

/// As in "the Black Rook on e8 could take the White King on e1".
pub(crate) fn threat(rules: &Rules, attack: &Attack) -> String {
    let victim = attack.victim.map_or("piece".to_owned(), |victim| piece_name(rules, victim));
    format!(
        "{} could take the {victim} on {}",
        attacker(rules, attack),
        &rules.board.positions[attack.target]
    )
}

pub(crate) fn clause(rules: &Rules, fact: &Fact) -> String {
    let name = |pos: &Pos| &rules.board.positions[*pos];
    match fact {
        Fact::Tested { test, at, holds, side, occupant, attacks } => {
            Seen { rules, at: *at, holds: *holds, side: *side, occupant: *occupant, attacks }.clause(*test)
        }
        Fact::Nowhere(Place::Step(direction), from) => {
            format!("`{}` leads nowhere from {}", &rules.board.directions[*direction], name(from))
        }
        Fact::Nowhere(Place::StepBack(direction), from) => {
            format!("`(opposite {})` leads nowhere from {}", &rules.board.directions[*direction], name(from))
        }
        Fact::Nowhere(Place::Mark, _) => "the mark is off the board".to_owned(),
        Fact::Nowhere(..) => "that position is killed".to_owned(),
        Fact::NoLastMove(End::From) => "there is no last move, or it was a drop".to_owned(),
        Fact::NoLastMove(End::To) => "there is no last move".to_owned(),
        Fact::NoOwner(at) => format!("{} is empty, and so has no owner", name(at)),
        Fact::Flag(flag, value) => format!("the flag `{}` is {value}", &rules.flags[*flag]),
        Fact::Read(variable, value) => format!("`{}` is {value}", &rules.variables[*variable]),
        Fact::ReadCounter(counter, value) => format!("`{}` is {value}", &rules.counter_names[*counter]),
        Fact::Stored(variable, value) => format!("`{}` becomes {value}", &rules.variables[*variable]),
        Fact::Compared(comparison, left, right) => {
            format!("({} {left} {right}) is {}", comparison.word(), comparison.holds(*left, *right))
        }
        Fact::Chain { at, holds } => format!("the question about chains is {holds} on {}", name(at)),
        Fact::Named { condition, at, holds, facts } => {
            let reasons = clauses(rules, facts).join(", ");
            let reasons = if reasons.is_empty() { reasons } else { format!(" ({reasons})") };
            format!("`{}` is {holds} on {}{reasons}", &rules.conditions[*condition], name(at))
        }
    }
}

struct Seen<'a> {
    rules: &'a Rules,
    at: Pos,
    holds: bool,
    side: Player,
    occupant: Option<Occupant>,
    attacks: &'a [Attack],
}

impl Seen<'_> {
    fn clause(&self, test: Test) -> String {
        let (rules, holds) = (self.rules, self.holds);
        let (name, side) = (&rules.board.positions[self.at], &rules.players[self.side]);
        let is = if holds { "is" } else { "is not" };
        let by = || match self.attacks {
            [] => String::new(),
            attacks => {
                format!(" by {}", listed(attacks.iter().map(|attack| attacker(rules, attack)), usize::MAX))
            }
        };
        let query = match test {
            Test::OnBoard => return format!("{name} is on the board"),
            Test::Position(_) if holds => return format!("the position is {name}"),
            Test::Position(other) => return format!("{name} is not {}", &rules.board.positions[other]),
            Test::InZone(zone) => {
                return format!("{name} {is} in {side}'s zone `{}`", &rules.board.zones[zone]);
            }
            Test::Marked => return format!("the mark {is} on {name}"),
            Test::PositionFlag(flag) => {
                return format!("the position flag `{}` is {holds} on {name}", &rules.position_flags[flag]);
            }
            Test::GoalPosition => return format!("{name} {is} a goal position"),
            Test::State(query) => query,
        };
        match (query, self.occupant) {
            (Query::Attribute(attribute), Some(occupant)) => {
                let piece = &rules.piece_types[occupant.piece];
                format!("`{}` is {holds} of the {piece} on {name}", &rules.attributes[attribute])
            }
            (Query::Last(end), _) => {
                let verb = match (end, holds) {
                    (End::From, true) => "began",
                    (End::From, false) => "did not begin",
                    (End::To, true) => "ended",
                    (End::To, false) => "did not end",
                };
                format!("the last move {verb} on {name}")
            }
            (Query::AdjacentToEnemy, _) => format!("{name} {is} next to an enemy of {side}"),
            (Query::Attacked(_), _) => format!("{name} {is} attacked{}", by()),
            (Query::Defended(_), _) => format!("{name} {is} defended{}", by()),
            (Query::InCheck, _) if self.attacks.is_empty() => format!("{side} {is} in check"),
            (Query::InCheck, _) => {
                listed(self.attacks.iter().map(|attack| threat(rules, attack)), usize::MAX)
            }
            (Query::CanMove, _) => format!("{side} {} move", if holds { "can" } else { "cannot" }),
            _ => contents(rules, self.at, self.occupant),
        }
    }
}
