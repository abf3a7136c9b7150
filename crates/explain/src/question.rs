//! Evaluates a condition, number or goal that is not in the rules.
//!
//! The rules are read again with one more section in front, so that their macros and names apply.

use std::sync::Arc;

use zrf_game::{Error, Game};
use zrf_rules::goal::Goal;
use zrf_rules::keywords::{GoalWord, Keyword, NumberWord, Operator, Section};
use zrf_rules::{Pos, Rules, RulesFile};
use zrf_syntax::{Report, decode};
use zrf_vm::inspect::{Fact, Trace};
use zrf_vm::{Machine, Program, Tier};

use crate::{facts, goals};

/// It has spaces, so no name in a condition is taken for it.
const NAME: &str = "what is asked";

/// The answer for the side to move, with what it rests on. With no position, it is asked where the
/// last move ended, as goals are.
pub fn ask(game: &Game, text: &str, at: Option<Pos>) -> Result<String, Error> {
    let text = one_item(text)?;
    let (side, setup) = (game.machine().turn().side, game.machine().setup());
    let at = at.or(setup.last_to).unwrap_or_default();
    let run = |rules: Rules| {
        let formula = rules.conditions.find(NAME).expect("the section declares it");
        let machine = Machine::from_setup(Arc::new(Program::new(Arc::new(rules), Tier::Plain)), &setup);
        let trace = machine.inspect().trace_formula(formula, side, at);
        trace.map(|trace| (machine, trace)).map_err(|fault| Error::new(fault.message, None))
    };
    let complaint = match with_section(game, Section::Condition, &format!("\"{NAME}\" {text}")) {
        Ok(rules) => {
            let (machine, trace) = run(rules)?;
            let (holds, seen) = answer(&trace);
            return Ok(format!("{holds}: {}.", facts::tell(machine.rules(), seen)));
        }
        Err(complaint) => complaint,
    };
    let not_a_number = match with_section(game, Section::Condition, &format!("\"{NAME}\" (= {text} 0)")) {
        Ok(rules) => match answer(&run(rules)?.1).1.last() {
            Some(Fact::Compared(_, value, _)) => return Ok(value.to_string()),
            _ => return Err(complaint),
        },
        Err(complaint) => complaint,
    };
    let not_a_goal = match with_section(game, Section::DrawCondition, &text) {
        Ok(rules) => {
            let goal = &rules.end_conditions.last().expect("the section is one").goal;
            if goal.mentions(|leaf| matches!(leaf, Goal::Formula(_))) {
                return Err(Error::new("ask for a goal and a condition of move code one at a time", None));
            }
            return Ok(goals::holds(game, goal, side, false)?.to_string());
        }
        Err(complaint) => complaint,
    };
    // The first word tells which was meant.
    let head = text.trim_start_matches('(').split([' ', '(', ')']).next().unwrap_or_default();
    Err(match head {
        "and" | "or" | "not" => complaint,
        _ if GoalWord::parse(head).is_some() => not_a_goal,
        _ if NumberWord::parse(head).is_some() || Operator::parse(head).is_some() => not_a_number,
        _ => complaint,
    })
}

/// The answer of a traced formula, and what it saw. One that is always true decides nothing.
pub(crate) fn answer(trace: &Trace) -> (bool, &[Fact]) {
    trace.decisions().last().map_or((true, &[]), |(_, last)| (last.holds, &last.facts))
}

/// The text as one name or list. The outer brackets may be left out.
fn one_item(text: &str) -> Result<String, Error> {
    let text = text.split([';', '\n']).next().unwrap_or_default().trim();
    let depths = text.chars().scan(0, |depth, letter| {
        *depth += i32::from(letter == '(') - i32::from(letter == ')');
        Some(*depth)
    });
    if depths.clone().any(|depth| depth < 0) || depths.last() != Some(0) || text.matches('"').count() % 2 == 1
    {
        return Err(Error::new("the brackets or quotation marks of this condition do not balance", None));
    }
    let is_bare = !text.starts_with('(') && text.contains([' ', '(']);
    Ok(if is_bare { format!("({text})") } else { text.to_owned() })
}

/// The errors lose their places, which are in a text that the user has never seen.
fn with_section(game: &Game, section: Section, contents: &str) -> Result<Rules, Error> {
    let placeless = |report: Report| Report { location: None, trace: Vec::new(), ..report };
    let (mut main, included) = game.sources().as_read();
    main.bytes = format!("({} {contents})\n{}", section.word(), decode(&main.bytes)).into_bytes();
    let mut file = RulesFile::read(main, &included).map_err(|report| placeless(*report))?;
    let (rules, reports) = file.load_with(game.variant(), Some(section));
    rules.map(|(rules, _)| rules).ok_or_else(|| {
        Error::from(Vec::from_iter(reports.into_iter().filter(Report::is_error).map(placeless)))
    })
}
