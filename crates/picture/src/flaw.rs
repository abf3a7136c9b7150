//! Pictures that are missing or damaged.

use zrf_syntax::Report;

/// Missing pictures that a warning names.
const NAMED: usize = 3;

/// A picture that the rules name, and that cannot be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub name: String,
    /// Why the file cannot be read. With none, there is no file.
    pub cause: Option<String>,
}

impl Flaw {
    /// One warning for each damaged picture, and one for all that are missing.
    pub fn warnings(flaws: &[Flaw]) -> Vec<Report> {
        let quoted = |flaw: &Flaw| format!("\"{}\"", flaw.name.chars().take(120).collect::<String>());
        let missing: Vec<String> = flaws.iter().filter(|flaw| flaw.cause.is_none()).map(quoted).collect();
        let summary = match missing.len() {
            0 => None,
            1 => Some(format!("the picture {} is missing, so zrf draws its own", missing[0])),
            count => {
                let more = if count > NAMED { format!(" and {} more", count - NAMED) } else { String::new() };
                let first = missing[..count.min(NAMED)].join(", ");
                Some(format!("{count} pictures are missing, so zrf draws its own: {first}{more}"))
            }
        };
        let damaged = flaws.iter().filter_map(|flaw| {
            Some(format!("cannot use the picture {}: {}", quoted(flaw), flaw.cause.as_ref()?))
        });
        summary.into_iter().chain(damaged).map(Report::warning).collect()
    }
}
