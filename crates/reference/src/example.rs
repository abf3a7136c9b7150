//! Examples, and what each claims.

use zrf_rules::keywords::{Keyword, TopLevel};

/// The game that every example changes.
pub(crate) const PRACTICE: &str = include_str!("../text/practice.zrf");
/// The topic that ends with the practice game.
pub(crate) const PRACTICE_TOPIC: &str = "examples";

#[derive(Debug, Default)]
pub struct Example {
    pub code: String,
    pub claims: Vec<Claim>,
}

/// A step of a script, in the language of the conformance cases in `tests/language`.
#[derive(Debug)]
pub struct Claim {
    pub directive: &'static str,
    pub argument: &'static str,
    pub line: usize,
}

impl Example {
    /// A whole rules file: the practice game, and the example as its default variant.
    pub fn rules_file(&self) -> String {
        let opens = |form: TopLevel| format!("({}", form.word());
        let has_own_variant = |line: &str| {
            [TopLevel::Game, TopLevel::Variant].iter().any(|&form| line.starts_with(&opens(form)))
        };
        if self.code.lines().any(has_own_variant) {
            return format!("{PRACTICE}\n{}", self.code);
        }
        let sections: String = self.code.lines().map(|line| format!("  {line}\n")).collect();
        format!("{PRACTICE}\n(variant\n  (title \"Example\")\n  (default)\n{sections})\n")
    }

    /// The code, followed by its claims as comments.
    pub fn annotated(&self) -> String {
        let comments = self.claims.iter().filter_map(Claim::sentence).map(|text| format!("; {text}\n"));
        comments.fold(self.code.clone(), |code, comment| code + &comment)
    }
}

impl Claim {
    /// The claim in a reader's words. `None` if it would only repeat the code.
    pub fn sentence(&self) -> Option<String> {
        let label = match self.directive {
            "value" => return None,
            "type" | "play" => "Play",
            "variant" => "Open the variant",
            "variants" => "Variants",
            "position" => "Set up",
            "moves" => "Legal moves",
            "odds" => "Equally likely",
            "reaches" => "Moves end on",
            "legal" => "Legal",
            "illegal" => "Not legal",
            "board" => "Board",
            "reserves" => "Reserves",
            "attribute" => "Attribute and who has it",
            "counters" => "Counters",
            "status" => "Beneath the board",
            "shown" => "Shown on a4, a3 and so on to d1",
            "turn" => "To move",
            "result" => "Result",
            "perft" => "Move counts by depth",
            "warning" => "Warning",
            "error" => "Error",
            other => other,
        };
        Some(format!("{label}: {}", self.argument.replace(" | ", ", ")))
    }
}
