//! How a variant inherits from its game, and a game from the one that it `extends`.

use std::collections::HashMap;

use zrf_syntax::{Diagnostic, Document, Form, FormKind, Span, Unexpanded, did_you_mean, excerpt};

use crate::goal::Award;
use crate::keywords::NotationItem;
use crate::keywords::{FenItem, Keyword, PieceItem, Section, TopLevel, parts};
use crate::read::{keyword_of, text_of};
use crate::{Written, betza};

type Result<T> = std::result::Result<T, Diagnostic>;

/// A section that holds so far. Those that are replaced later are never expanded.
struct Entry {
    section: Section,
    name: Option<String>,
    item: Unexpanded,
    /// What `also` has added to it.
    additions: Vec<Unexpanded>,
    /// Whether it comes from a game that is extended.
    is_borrowed: bool,
}

struct Merger<'a> {
    document: &'a mut Document,
    diagnostics: &'a mut Vec<Diagnostic>,
    entries: Vec<Entry>,
    written: Written,
}

/// The sections that hold for a `game` or `variant` form. A variant comes with its game.
pub(crate) fn merge(
    document: &mut Document,
    game: Option<Unexpanded>,
    variant: Unexpanded,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Written> {
    let written = Written::new(variant.form().span);
    let mut merger = Merger { document, diagnostics, entries: Vec::new(), written };
    let mut below: Option<Unexpanded> = None;
    for layer in merger.layers(game, variant)? {
        let layer = below.map_or(layer.clone(), |below| layer.built_on(&below));
        merger.add_layer(&layer)?;
        below = Some(layer);
    }
    merger.written.macros = below.iter().flat_map(Unexpanded::macro_names).map(str::to_owned).collect();
    merger.finish()
}

/// Whether an expanded game still has something that stands for other rules.
pub(crate) fn has_shorthand(game: &Form) -> bool {
    game.tail().iter().any(|section| match section.head().and_then(Section::parse) {
        Some(Section::Extends | Section::Also) => true,
        Some(Section::Piece) => parts(section, PieceItem::Betza).next().is_some(),
        _ => false,
    })
}

fn is(item: &Unexpanded, word: impl Keyword) -> bool {
    item.form().head() == Some(word.word())
}

impl Merger<'_> {
    /// The forms whose sections count, the lowest first.
    fn layers(&mut self, mut game: Option<Unexpanded>, variant: Unexpanded) -> Result<Vec<Unexpanded>> {
        let (mut layers, mut next) = (Vec::new(), Some(variant));
        while let Some(layer) = next {
            let is_extends = |section: &&Form| section.head() == Some(Section::Extends.word());
            let mut named = layer.form().tail().iter().filter(is_extends);
            let is_macro = || layer.macro_names().any(|name| name == Section::Extends.word());
            (game, next) = match (named.next().filter(|_| !is_macro()), named.next()) {
                (Some(_), Some(second)) => {
                    return Err(Diagnostic::error(second.span, "a game can extend only one other"));
                }
                (Some(section), None) => self.extended(section).map(|(game, base)| (game, Some(base)))?,
                (None, _) => (None, game),
            };
            layers.push(layer);
        }
        layers.reverse();
        Ok(layers)
    }

    /// The game or variant that an `extends` names, after the game of such a variant.
    fn extended(&mut self, section: &Form) -> Result<(Option<Unexpanded>, Unexpanded)> {
        let error = |message: String| Diagnostic::error(section.span, message);
        let (Some(top_level), [_] | [_, _]) = (self.document.extended(section)?, section.tail()) else {
            return Err(error(
                "`extends` takes a file's name and perhaps a title, as in (extends \"chess\")".into(),
            ));
        };
        let wanted = section.tail().get(1).map(|title| title.word().unwrap_or_default());
        let (mut game, mut titles) = (top_level.iter().find(|it| is(it, TopLevel::Game)), Vec::new());
        for item in top_level.iter().filter(|it| is(it, TopLevel::Game) || is(it, TopLevel::Variant)) {
            let is_game = is(item, TopLevel::Game);
            game = if is_game { Some(item) } else { game };
            let title = self.document.tail(item)?.into_iter().rfind(|it| is(it, Section::Title));
            let title = title.map(|title| self.document.expand(&title)).transpose()?;
            let title = title.as_ref().map(text_of).unwrap_or_default();
            if wanted.map_or(is_game, |wanted| wanted == title) {
                return Ok((game.filter(|_| !is_game).cloned(), item.clone()));
            }
            titles.push(title);
        }
        Err(match wanted {
            Some(wanted) => error(format!("that file has no variant \"{}\"", excerpt(wanted)))
                .with_hint(did_you_mean(wanted, titles.iter().map(String::as_str))),
            None => error("that file has no `game`".into())
                .with_hint("to use its macros, `include` it".to_owned()),
        })
    }

    fn add_layer(&mut self, layer: &Unexpanded) -> Result<()> {
        let sections = self.sections_of(layer)?;
        for (_, item) in sections.iter().filter(|(section, _)| *section == Section::Extends) {
            self.borrow(item, layer)?;
        }
        if sections.iter().any(|(section, _)| Award::of(*section).is_some()) {
            // What was said of who cannot win was said of those endings.
            self.entries.retain(|it| Award::of(it.section).is_none() && it.section != Section::CannotWin);
        }
        let (mut own, mut additions) = (HashMap::new(), Vec::new());
        for (section, item) in sections {
            match section {
                Section::Extends => {}
                Section::Also => {
                    self.written.shorthand.push((item.form().span, section.word()));
                    additions.extend(self.sections_of(&item)?);
                }
                _ => self.replace(section, item, &mut own)?,
            }
        }
        let adds_result = |(it, _): &(Section, _)| Award::of(*it).is_some_and(|award| award != Award::Draw);
        if additions.iter().any(adds_result) && !own.contains_key(&(Section::CannotWin, None)) {
            self.entries.retain(|it| it.section != Section::CannotWin);
        }
        for (section, item) in additions {
            if let Err(error) = self.add_to(section, item) {
                self.diagnostics.push(error);
            }
        }
        Ok(())
    }

    /// Takes over the rules of the layers below, without what they say about themselves.
    fn borrow(&mut self, extends: &Unexpanded, layer: &Unexpanded) -> Result<()> {
        let span = extends.form().span;
        if !layer.form().tail().iter().any(|section| section.span == span) {
            let hint = "write it directly inside the `game` or `variant`".to_owned();
            return Err(Diagnostic::error(span, "`extends` cannot come from a macro").with_hint(hint));
        }
        self.written.shorthand.push((span, Section::Extends.word()));
        self.written.replaced.clear();
        self.written.overriding.clear();
        self.entries.retain(|entry| entry.section > Section::Engine);
        self.entries.iter_mut().for_each(|entry| entry.is_borrowed = true);
        Ok(())
    }

    fn sections_of(&mut self, list: &Unexpanded) -> Result<Vec<(Section, Unexpanded)>> {
        let mut sections = Vec::new();
        for item in self.document.tail(list)? {
            match keyword_of(item.form()) {
                Ok(section) => sections.push((section, item)),
                Err(error) => self.diagnostics.push(error),
            }
        }
        Ok(sections)
    }

    /// `own` has the sections that the layer has given so far.
    fn replace(
        &mut self,
        section: Section,
        item: Unexpanded,
        own: &mut HashMap<(Section, Option<String>), Span>,
    ) -> Result<()> {
        let (name, span) = (self.name_of(section, &item)?, item.form().span);
        if Award::of(section).is_none() && section != Section::Option {
            let is_same = |it: &mut Entry| {
                (it.section, &it.name) == (section, &name) || it.section.is_setup() && section.is_setup()
            };
            let old = self.entries.extract_if(.., is_same).last();
            let kind = if section.is_setup() { Section::BoardSetup } else { section };
            match (own.insert((kind, name.clone()), span), old) {
                (Some(earlier), _) => self.written.replaced.push((section, earlier, span)),
                (None, Some(old)) if section == Section::Piece => {
                    let parts = self.document.tail(&old.item)?;
                    let parts = parts.iter().filter_map(|part| PieceItem::parse(part.form().head()?));
                    self.written.overriding.push((span, parts.collect()));
                }
                _ => {}
            }
        }
        self.entries.push(Entry { section, name, item, additions: Vec::new(), is_borrowed: false });
        Ok(())
    }

    /// A section inside `also`.
    fn add_to(&mut self, section: Section, item: Unexpanded) -> Result<()> {
        use Section::*;
        let (name, span) = (self.name_of(section, &item)?, item.form().span);
        let is_list = matches!(
            section,
            Piece | Board | BoardSetup | Players | MovePriorities | Legend | Fen | Hints | Looks | OnCapture
        );
        if !is_list && Award::of(section).is_none() {
            let message = format!("`also` cannot add to `{}`", section.word());
            return Err(Diagnostic::error(span, message).with_hint("write it outside `also`".to_owned()));
        }
        match self.entries.iter().position(|it| is_list && (it.section, &it.name) == (section, &name)) {
            Some(index) => self.entries[index].additions.push(item),
            None if section == Piece => {
                let Some(name) = name else {
                    return Err(Diagnostic::error(span, "this piece has no `name`"));
                };
                let pieces = self.entries.iter().filter(|it| it.section == Piece);
                let hint = did_you_mean(&name, pieces.filter_map(|it| it.name.as_deref()));
                let message = format!("there is no piece `{}` to add to", excerpt(&name));
                let hint = hint.unwrap_or_else(|| "write a new piece outside `also`".to_owned());
                return Err(Diagnostic::error(span, message).with_hint(hint));
            }
            None => {
                self.entries.push(Entry { section, name, item, additions: Vec::new(), is_borrowed: false })
            }
        }
        Ok(())
    }

    fn name_of(&mut self, section: Section, form: &Unexpanded) -> Result<Option<String>> {
        if !section.is_named() {
            return Ok(None);
        }
        let items = self.document.tail(form)?;
        if section != Section::Piece {
            return Ok(items.first().and_then(|name| name.form().word()).map(str::to_owned));
        }
        let name = items.iter().rfind(|item| is(item, PieceItem::Name));
        name.map(|name| Ok(text_of(&self.document.expand(name)?))).transpose()
    }

    fn finish(self) -> Result<Written> {
        let Merger { document, diagnostics, entries, mut written } = self;
        for Entry { section, item, additions, is_borrowed, .. } in entries {
            let mut form = document.expand(&item)?;
            if let FormKind::List(items) = &mut form.kind {
                let mut all = std::mem::take(items).into_vec();
                if section == Section::Notation && is_borrowed {
                    // SGF's number stands for a family of games, on boards of any size.
                    let is_sgf = |part: &Form| part.tail().first().and_then(Form::word) == Some("sgf");
                    all.retain(|part| part.head() != Some(NotationItem::KnownAs.word()) || is_sgf(part));
                }
                if section == Section::Fen && is_borrowed {
                    // To XBoard, that name would mean the other game.
                    all.retain(|part| part.head() != Some(FenItem::Name.word()));
                }
                let inherited = all.len();
                for addition in additions {
                    let is_name =
                        |it: &Form| section == Section::Piece && it.head() == Some(PieceItem::Name.word());
                    all.extend(document.expand(&addition)?.tail().iter().filter(|it| !is_name(it)).cloned());
                }
                written.added.extend(all[inherited..].iter().map(|part| part.span));
                *items = all.into();
            }
            written.forms.push((section, form));
        }
        betza::lower(&mut written, document, diagnostics);
        Ok(written)
    }
}
