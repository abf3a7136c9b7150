//! Finds a variant by what a user calls it.

use zrf_rules::Variant;
use zrf_syntax::excerpt;

use crate::Error;
use crate::words::first_few;

/// Names that an error lists.
const LISTED: usize = 30;

/// The variant that a user means: a number from 1, a title in any case, or the start of just one title.
pub fn choose_variant(variants: &[Variant], wanted: &str) -> Result<usize, Error> {
    let number = wanted.trim().parse::<usize>().ok().filter(|number| (1..=variants.len()).contains(number));
    let translated = || variants.iter().position(|variant| folded(&variant.shown_title) == folded(wanted));
    if let Some(index) =
        number.map(|number| number - 1).or_else(|| titled(variants, wanted)).or_else(translated)
    {
        return Ok(index);
    }
    let all = || 0..variants.len();
    let begins = |title: &str| folded(title).starts_with(&folded(wanted));
    let mut begun: Vec<usize> = all().filter(|&index| begins(&variants[index].title)).collect();
    if begun.is_empty() {
        begun.extend(all().filter(|&index| begins(&variants[index].shown_title)));
    }
    let (problem, choices) = match begun[..] {
        [only] => return Ok(only),
        [] => ("there is no variant", all().collect()),
        _ => ("several variants begin with", begun),
    };
    let choices = listing(
        choices.into_iter().map(|index| format!("{} {}", index + 1, excerpt(&variants[index].shown_title))),
    );
    Err(Error::new(
        format!("{problem} `{}`", excerpt(wanted)),
        format!("choose by number or title:{choices}"),
    ))
}

/// The first variant with that title, or else with it in another case.
pub(crate) fn titled(variants: &[Variant], title: &str) -> Option<usize> {
    let exact = variants.iter().position(|variant| variant.title == title);
    exact.or_else(|| variants.iter().position(|variant| folded(&variant.title) == folded(title)))
}

fn folded(title: &str) -> String {
    title.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

pub(crate) fn listing(items: impl Iterator<Item = String>) -> String {
    first_few(items, LISTED).iter().flat_map(|item| ["\n  ", item]).collect()
}
