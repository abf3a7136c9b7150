//! What the table of keywords is made of.

use super::slot::Slot;

/// The enum of one group of keywords.
pub trait Keyword: Copy + 'static {
    /// What messages call a keyword of the group.
    const NOUN: &'static str;
    const WORDS: &'static [&'static str];

    fn parse(word: &str) -> Option<Self>;
    fn word(self) -> &'static str;
}

pub struct Group {
    /// What messages and the reference call its keywords.
    pub noun: &'static str,
    /// Where they may stand, the main place first.
    pub slots: &'static [Slot],
    pub rows: &'static [Row],
}

pub struct Row {
    pub word: &'static str,
    /// Each with how often it usually comes, at least and at most.
    pub arguments: &'static [(Slot, usize, usize)],
    pub layout: Layout,
}

/// How the formatter lays out a list that takes more than one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A keyword or macro, and arguments that run on.
    Call,
    /// As a call, but where a long line has to be split, each part gets its own.
    Parts,
    /// Further arguments stand under the first, if that is on the keyword's line.
    Aligned,
    /// The first line has just the keyword and this many more items.
    Body(usize),
    /// `if` and `while`: the condition stays on the first line, however long it is.
    Branch,
    /// There is no keyword, so all items stand under the first.
    Block,
}

impl Row {
    /// The slot of an argument, counted from 1.
    pub fn argument(&self, number: usize) -> Option<Slot> {
        let repeated = self.arguments.last().filter(|&&(.., most)| most > 1);
        self.arguments.get(number - 1).or(repeated).map(|&(slot, ..)| slot)
    }

    pub fn fewest_arguments(&self) -> usize {
        self.arguments.iter().map(|&(_, fewest, _)| fewest).sum()
    }

    pub fn most_arguments(&self) -> usize {
        self.arguments.iter().fold(0, |sum: usize, &(.., most)| sum.saturating_add(most))
    }
}

/// Makes an enum of each group, and the list of [`Group`]s.
macro_rules! keywords {
    (@argument $slot:expr;) => { ($slot, 1, 1) };
    (@argument $slot:expr; ?) => { ($slot, 0, 1) };
    (@argument $slot:expr; *) => { ($slot, 0, usize::MAX) };
    (@argument $slot:expr; +) => { ($slot, 1, usize::MAX) };
    (@layout) => { Layout::Call };
    (@layout $layout:expr) => { $layout };
    ($($group:ident, $noun:literal in $slots:tt {
        $($name:ident = $word:literal $([$slot:ident $($count:tt)?])* $(=> $layout:expr)?,)*
    })*) => {
        $(
            #[doc = concat!("A keyword that begins some ", $noun, ".")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum $group {
                $($name,)*
            }

            impl Keyword for $group {
                const NOUN: &'static str = $noun;
                const WORDS: &'static [&'static str] = &[$($word,)*];

                fn parse(word: &str) -> Option<Self> {
                    match word {
                        $($word => Some(Self::$name),)*
                        _ => None,
                    }
                }

                fn word(self) -> &'static str {
                    Self::WORDS[self as usize]
                }
            }
        )*

        pub static GROUPS: &[Group] = &[$(Group {
            noun: $noun,
            slots: &$slots,
            rows: &[$(Row {
                word: $word,
                arguments: &[$(keywords!(@argument $slot; $($count)?)),*],
                layout: keywords!(@layout $($layout)?),
            }),*],
        }),*];
    };
}

pub(super) use keywords;
