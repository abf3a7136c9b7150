//! Who sits in a seat.

use std::str::FromStr;
use std::time::Duration;

use zrf_ai::{Budget, Settings};
use zrf_rules::hints::Method;
use zrf_rules::keywords::Keyword;

/// For an `ai` that is given no limit. Being a count, it lets a seed repeat the games.
const USUAL_NODES: u64 = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contender {
    Random,
    Ai { budget: Budget, settings: Settings, uses_hints: bool },
}

/// `random`, or `ai` with options, as in `ai:100ms` and `ai:nodes=5000,level=7,search=mcts,no-hints`.
impl FromStr for Contender {
    type Err = String;

    fn from_str(text: &str) -> Result<Contender, String> {
        let options = match text.split_once(':').unwrap_or((text, "")) {
            ("random", "") => return Ok(Contender::Random),
            ("ai", options) => options.split(',').filter(|option| !option.is_empty()),
            _ => return Err("a player is `random`, `ai`, or `ai:` with options, as in `ai:100ms`".to_owned()),
        };
        let (mut budget, mut settings, mut uses_hints) = (Budget::default(), Settings::default(), true);
        for option in options {
            let bad = || {
                format!(
                    "`{option}` is not a time, `nodes=N`, `depth=N`, `level=N`, `search=KIND`, `without=PART` or `no-hints`"
                )
            };
            match option.split_once('=') {
                Some(("nodes", count)) => budget.nodes = Some(count.parse().map_err(|_| bad())?),
                Some(("depth", depth)) => budget.depth = Some(depth.parse().map_err(|_| bad())?),
                Some(("level", level)) => settings.level = level.parse()?,
                Some(("search", kind)) => {
                    settings.method = Some(Method::parse(kind).ok_or("a search is `alpha-beta` or `mcts`")?)
                }
                Some(("without", feature)) => settings.without.push(feature.parse()?),
                None if option == "no-hints" => uses_hints = false,
                _ => budget.time = Some::<Duration>(humantime::parse_duration(option).map_err(|_| bad())?),
            }
        }
        if budget == Budget::default() {
            budget = Budget::of_nodes(USUAL_NODES);
        }
        Ok(Contender::Ai { budget, settings, uses_hints })
    }
}
