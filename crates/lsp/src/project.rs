//! What each word means in a main file and all that it includes.

use zrf_rules::keywords::{NameKind, Slot, rows};
use zrf_syntax::{File, Files, ROOT};

use crate::expansion::Mended;
use crate::names::Names;
use crate::parsed::Parsed;
use crate::sources::{At, Sources};

pub(crate) struct Project {
    pub sources: Sources,
    pub names: Names,
    pub mended: Mended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning<'a> {
    Name(NameKind, &'a str),
    Keyword(&'a str),
    /// A `$n`, with the `define` that it is in.
    Parameter(&'a str, At),
    Number,
    Text,
    Unknown,
}

impl Project {
    pub fn read(main: File, files: &dyn Files) -> Project {
        let sources = Sources::read(main, files);
        let mut names = Names::default();
        for at in sources.nodes() {
            let parsed = sources.parsed(at);
            if let Some(word) = parsed.word(at.node) {
                if let Slot::New(kind) = sources.slot(at)
                    && (parsed.tree.index(at.node) > 0 || !sources.macros.contains_key(word))
                {
                    names.declare(kind, word, at);
                }
            } else if parsed.head(at.node) == Some("dimensions") {
                let dimensions = parsed.tree.items(at.node).skip(1);
                let labels = dimensions.map(|dimension| parsed.word(parsed.item(dimension, 0)?));
                if let Some(labels) = labels.collect::<Option<Vec<_>>>()
                    && !labels.iter().any(|label| sources.macros.contains_key(*label))
                {
                    names.declare_grid(labels.into_iter(), at.with(at.node + 1));
                }
            }
        }
        let mended = Mended::new(&sources);
        mended.declare(&mut names);
        Project { sources, names, mended }
    }

    pub fn parsed(&self, at: At) -> &Parsed {
        self.sources.parsed(at)
    }

    /// The words that declare a name. Of a macro's, only the last counts.
    pub fn declarations(&self, kind: NameKind, name: &str) -> Vec<At> {
        if kind != NameKind::Macro {
            return self.names.of(kind).get(name).cloned().unwrap_or_default();
        }
        Vec::from_iter(
            self.sources.macros.get(name).and_then(|&at| Some(at.with(self.parsed(at).item(at.node, 1)?))),
        )
    }

    pub fn meaning(&self, at: At) -> Meaning<'_> {
        let parsed = self.parsed(at);
        let Some(word) = parsed.word(at.node) else { return Meaning::Unknown };
        let slot = self.sources.slot(at);
        let is_head = parsed.tree.index(at.node) == 0 && parsed.tree.parent(at.node) != ROOT;
        let positive = word.strip_prefix("not-").unwrap_or(word);
        let named = |kinds: &[NameKind]| {
            kinds.iter().find_map(|&kind| {
                let negated = matches!(kind, NameKind::Attribute | NameKind::Condition).then_some(positive);
                let mut spellings = [word].into_iter().chain(negated);
                spellings
                    .find(|name| self.names.of(kind).contains_key(*name))
                    .map(|name| Meaning::Name(kind, name))
            })
        };
        let keyword = || {
            let is_value = matches!(slot, Slot::Name { words, .. } if words.contains(&word));
            (is_value || !rows(word).is_empty()).then_some(Meaning::Keyword(word))
        };
        match slot {
            Slot::OptionText => keyword().unwrap_or(Meaning::Text),
            _ if parsed.is_text(at.node) && !matches!(slot, Slot::New(_)) => Meaning::Text,
            _ if word.contains('$') => {
                let define = parsed.tree.ancestors(at.node).find(|&list| parsed.head(list) == Some("define"));
                define.map_or(Meaning::Unknown, |define| Meaning::Parameter(word, at.with(define)))
            }
            _ if is_head && self.sources.macros.contains_key(word) => Meaning::Name(NameKind::Macro, word),
            Slot::New(kind) => Meaning::Name(kind, word),
            _ if is_head
                && !matches!(slot, Slot::Name { .. })
                && let Some(keyword) = keyword() =>
            {
                keyword
            }
            _ if let Some(meaning) = named(&slot.name_kinds()).or_else(keyword) => meaning,
            _ if word.parse::<f64>().is_ok() => Meaning::Number,
            Slot::Data(_) => Meaning::Unknown,
            _ => named(&NameKind::all()).unwrap_or(Meaning::Unknown),
        }
    }
}
