//! Taking forms apart, with an error that says what was expected.

use zrf_syntax::{Diagnostic, Form, Span, did_you_mean, excerpt};

use crate::keywords::{Keyword, home_of};
use crate::{Id, Names, Pos};

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// Names that a hint lists.
const LISTED: usize = 12;

/// The items of a list that are still to be read.
pub(super) struct Args<'f> {
    rest: &'f [Form],
    span: Span,
}

impl<'f> Args<'f> {
    /// The items after the first. A bare keyword has none.
    pub fn of(form: &'f Form) -> Self {
        Args { rest: form.tail(), span: form.span }
    }

    /// All the items of a form that must be a list.
    pub fn inside(form: &'f Form, expected: &str) -> Result<Self> {
        Ok(Args { rest: form.list().ok_or_else(|| expected_instead(form, expected))?, span: form.span })
    }

    /// Of the whole list.
    pub fn span(&self) -> Span {
        self.span
    }

    pub fn rest(&self) -> &'f [Form] {
        self.rest
    }

    pub fn take_rest(&mut self) -> &'f [Form] {
        std::mem::take(&mut self.rest)
    }

    pub fn optional(&mut self) -> Option<&'f Form> {
        self.rest.split_off_first()
    }

    /// Takes the next item if `read` makes something of it.
    pub fn next_if<T>(&mut self, read: impl FnOnce(&'f str) -> Option<T>) -> Option<T> {
        let found = read(self.rest.first()?.word()?)?;
        self.optional();
        Some(found)
    }

    pub fn next(&mut self, expected: &str) -> Result<&'f Form> {
        self.optional().ok_or_else(|| Diagnostic::error(self.span, format!("{expected} is missing here")))
    }

    pub fn name<I: Id>(&mut self, names: &Names<I>) -> Result<I> {
        lookup(names, self.next_name::<I>()?)
    }

    pub fn new_name<I: Id>(&mut self, names: &mut Names<I>) -> Result<I> {
        declare(names, self.next_name::<I>()?)
    }

    fn next_name<I: Id>(&mut self) -> Result<&'f Form> {
        self.optional().map_or_else(|| self.next(&format!("the {}", I::NOUN)), Ok)
    }

    pub fn number(&mut self) -> Result<i32> {
        number(self.next("a number")?)
    }

    /// How many positions lie along one side of a board.
    pub fn extent(&mut self, expected: &str) -> Result<usize> {
        let form = self.next(expected)?;
        match count(form)? as usize {
            0 => Err(expected_instead(form, "a count of 1 or more")),
            extent if extent > Pos::LIMIT => Err(too_many::<Pos>(form.span)),
            extent => Ok(extent),
        }
    }

    /// Checks that nothing is left.
    pub fn end(&self) -> Result<()> {
        match self.rest.first() {
            Some(extra) => {
                Err(Diagnostic::error(extra.span, format!("{} is one item too many", quoted(extra))))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn quoted(form: &Form) -> String {
    match (form.list(), form.head()) {
        (None, _) => format!("`{}`", excerpt(&form.to_string())),
        (_, Some(head)) => format!("`({}{})`", excerpt(head), if form.tail().is_empty() { "" } else { " …" }),
        (_, None) => "this list".to_owned(),
    }
}

pub(super) fn expected_instead(form: &Form, expected: &str) -> Diagnostic {
    Diagnostic::error(form.span, format!("expected {expected}, found {}", quoted(form)))
        .with_hint(unfilled(form))
}

/// The complaint about a name that means nothing where it stands.
pub(super) fn unknown<'a>(form: &Form, noun: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let Some(name) = form.word() else { return expected_instead(form, &format!("some {noun}")) };
    let known: Vec<&str> = known.into_iter().collect();
    Diagnostic::error(form.span, format!("unknown {noun} `{}`", excerpt(name))).with_hint(
        unfilled(form).or_else(|| did_you_mean(name, known.iter().copied())).or_else(|| few(&known)),
    )
}

/// Lists the choices, if they are few.
fn few(known: &[&str]) -> Option<String> {
    let names = || known.iter().map(|name| format!("`{}`", excerpt(name))).collect::<Vec<_>>().join(", ");
    (1..=LISTED).contains(&known.len()).then(|| format!("the choices here are {}", names()))
}

/// The complaint about a keyword that belongs somewhere else, if it is one.
pub(super) fn out_of_place(head: &Form) -> Option<Diagnostic> {
    let (word, home) = head.atom().and_then(|word| Some((word, home_of(word)?)))?;
    let hint =
        format!("it belongs {home}; if that is where you meant it to be, check the brackets before it");
    Some(Diagnostic::error(head.span, format!("`{word}` cannot stand here")).with_hint(hint))
}

fn unfilled(form: &Form) -> Option<String> {
    form.atom()?.contains('$').then(|| "the macro was called with too few arguments".to_owned())
}

/// The form that names what a form is: its first item, or the form itself if it is bare.
pub(super) fn head_of(form: &Form) -> &Form {
    form.list().and_then(<[Form]>::first).unwrap_or(form)
}

pub(crate) fn keyword_of<K: Keyword>(form: &Form) -> Result<K> {
    let head = head_of(form);
    head.atom()
        .and_then(K::parse)
        .ok_or_else(|| out_of_place(head).unwrap_or_else(|| unknown(head, K::NOUN, K::WORDS.iter().copied())))
}

/// The strings after a keyword, joined.
pub(crate) fn text_of(form: &Form) -> String {
    form.tail().iter().filter_map(Form::word).collect::<Vec<_>>().join(" ")
}

pub(super) fn word(form: &Form) -> Result<&str> {
    form.word().ok_or_else(|| expected_instead(form, "a name"))
}

pub(super) fn lookup<I: Id>(names: &Names<I>, form: &Form) -> Result<I> {
    form.word().and_then(|name| names.find(name)).ok_or_else(|| unknown(form, I::NOUN, names.names()))
}

pub(super) fn declare<I: Id>(names: &mut Names<I>, form: &Form) -> Result<I> {
    declare_named(names, word(form)?, form.span)
}

pub(super) fn declare_named<I: Id>(names: &mut Names<I>, name: &str, span: Span) -> Result<I> {
    if name.len() > crate::limits::NAME_BYTES {
        let message =
            format!("the name `{}` passes the limit of {} bytes", excerpt(name), crate::limits::NAME_BYTES);
        return Err(Diagnostic::error(span, message));
    }
    names.declare(name).ok_or_else(|| too_many::<I>(span))
}

pub(super) fn too_many<I: Id>(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("the game passes the limit of {} {}s", I::LIMIT, I::NOUN))
}

pub(super) fn number(form: &Form) -> Result<i32> {
    form.atom().and_then(|digits| digits.parse().ok()).ok_or_else(|| expected_instead(form, "a whole number"))
}

pub(super) fn count(form: &Form) -> Result<u32> {
    form.atom().and_then(|digits| digits.parse().ok()).ok_or_else(|| expected_instead(form, "a count"))
}

pub(super) fn boolean(form: &Form) -> Result<bool> {
    form.atom().and_then(|word| word.parse().ok()).ok_or_else(|| expected_instead(form, "`true` or `false`"))
}

/// The items of a list, or a single item that stands without its brackets.
pub(super) fn one_or_many(form: &Form) -> &[Form] {
    form.list().unwrap_or(std::slice::from_ref(form))
}
