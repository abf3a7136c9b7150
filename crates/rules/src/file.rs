//! A rules file as a menu of variants.

use std::collections::HashMap;

use zrf_syntax::{
    Diagnostic, Document, File, Files, Form, FormKind, Report, SourceMap, Span, Unexpanded, excerpt,
};

use crate::Rules;
use crate::inherit;
use crate::keywords::Zrf;
use crate::keywords::{Keyword, Section, TopLevel};
use crate::limits;
use crate::read;
use crate::written::Written;

/// Items that macros may produce in listing all the variants. Past it, only what is written out is read.
const MENU_ITEMS: usize = 2 * zrf_syntax::limits::EXPANDED_ITEMS;

/// One entry of the menu.
#[derive(Clone, Debug)]
pub struct Variant {
    pub title: String,
    /// The title as `translate` has it.
    pub shown_title: String,
    /// Whether it is marked to open first.
    pub is_default: bool,
    form: usize,
    /// The game that it inherits from.
    base: Option<usize>,
}

pub struct RulesFile {
    document: Document,
    variants: Vec<Variant>,
    translations: HashMap<String, String>,
    warnings: Vec<Diagnostic>,
}

impl RulesFile {
    /// Reads the file far enough to list its variants. Their faults show when they are loaded.
    pub fn read(main: File, files: &dyn Files) -> Result<RulesFile, Box<Report>> {
        let document = Document::read(main, files, &Zrf)?;
        let warnings = document.warnings().to_vec();
        let mut file = RulesFile { document, variants: Vec::new(), translations: HashMap::new(), warnings };
        let top_level = file.document.top_level().to_vec();
        let mut allowance = MENU_ITEMS;
        let mut game = top_level.iter().position(|item| item.form().head() == Some(TopLevel::Game.word()));
        for (index, item) in top_level.iter().enumerate() {
            // Working out what a stray word was meant to be takes far longer than this.
            let is_known = item.form().head().or(item.form().atom()).and_then(TopLevel::parse).is_some();
            if !is_known && file.warnings.len() >= limits::DIAGNOSTICS {
                continue;
            }
            match read::keyword_of(item.form()) {
                Ok(TopLevel::Game) => {
                    game = Some(index);
                    file.add_variant(index, None, &mut allowance);
                }
                Ok(TopLevel::Variant) => file.add_variant(index, game, &mut allowance),
                Ok(TopLevel::Version) => file.check_version(item.form()),
                Ok(TopLevel::Translate) => file.add_translations(item),
                Ok(TopLevel::Define | TopLevel::Include) => file.warn(
                    item.form().span,
                    "this is ignored: an include is written (include \"file\")".into(),
                ),
                // After a surplus bracket, its own warning says all that there is to say.
                Err(_) if !file.document.warnings().is_empty() => {}
                Err(error) => {
                    let Diagnostic { span, message, hint, .. } = error;
                    let message = format!("{message}, so it is ignored");
                    file.warnings.push(Diagnostic::warning(span, message).with_hint(hint));
                }
            }
            file.warnings.truncate(limits::DIAGNOSTICS);
            if file.variants.len() > limits::VARIANTS {
                let message = format!("the file passes the limit of {} variants", limits::VARIANTS);
                return Err(Box::new(file.sources().report(Diagnostic::error(item.form().span, message))));
            }
        }
        for variant in &mut file.variants {
            variant.shown_title = file.translations.get(&variant.title).unwrap_or(&variant.title).clone();
        }
        Ok(file)
    }

    /// The variants in file order, without separators.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The variant that opens first.
    pub fn default_variant(&self) -> usize {
        self.variants.iter().position(|variant| variant.is_default).unwrap_or(0)
    }

    /// A variant's `game` or `variant` form.
    pub fn span_of(&self, variant: usize) -> Span {
        self.document.top_level()[self.variants[variant].form].form().span
    }

    /// What is wrong outside any variant.
    pub fn warnings(&self) -> Vec<Report> {
        self.warnings.iter().map(|warning| self.sources().report(warning.clone())).collect()
    }

    /// A variant's rules unless it has errors, and all its errors and warnings.
    pub fn load(&mut self, variant: usize) -> (Option<Rules>, Vec<Report>) {
        let (loaded, reports) = self.load_written(variant);
        (loaded.map(|(rules, _)| rules), reports)
    }

    /// As [`load`](Self::load), with the text behind the rules.
    pub fn load_written(&mut self, variant: usize) -> (Option<(Rules, Written)>, Vec<Report>) {
        self.load_with(variant, None)
    }

    /// With `first`, the file's first form is one more section of the variant, of that kind.
    pub fn load_with(
        &mut self,
        variant: usize,
        first: Option<Section>,
    ) -> (Option<(Rules, Written)>, Vec<Report>) {
        self.document.begin_variant();
        let mut diagnostics = Vec::new();
        let merged = self.merge(variant, &mut diagnostics).and_then(|mut sections| {
            if let (Some(section), Some(item)) = (first, self.document.top_level().first().cloned()) {
                sections.forms.push((section, self.document.expand(&item)?));
            }
            Ok(sections)
        });
        let rules = match merged {
            Ok(sections) => {
                read::rules(&sections, self.document.sources(), self.translations.clone(), &mut diagnostics)
                    .map(|rules| (rules, sections))
            }
            Err(error) => {
                diagnostics.push(error);
                None
            }
        };
        let reports = diagnostics.into_iter().map(|diagnostic| self.sources().report(diagnostic)).collect();
        if rules.is_none() {
            self.document.abandon_variant();
        }
        (rules, reports)
    }

    /// The top-level forms with their macros expanded: all of them, or just those behind one variant.
    /// What `extends`, `also` and `betza` stand for is written out.
    pub fn expand(&mut self, variant: Option<usize>) -> impl Iterator<Item = Result<Form, Box<Report>>> {
        let forms: Vec<usize> = match variant.map(|index| &self.variants[index]) {
            Some(variant) => variant.base.into_iter().chain([variant.form]).collect(),
            None => (0..self.document.top_level().len()).collect(),
        };
        // A variant inherits from the game before it, so after one whole game all are given whole.
        let mut is_whole = false;
        forms.into_iter().map(move |index| {
            let item = self.document.top_level()[index].clone();
            self.document.begin_variant();
            let expanded = self.document.expand(&item).and_then(|form| {
                is_whole |= inherit::has_shorthand(&form);
                match self.variants.binary_search_by_key(&index, |variant| variant.form) {
                    Ok(variant) if is_whole => self.flatten(variant),
                    _ => Ok(form),
                }
            });
            expanded.map_err(|error| Box::new(self.sources().report(error)))
        })
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn into_document(self) -> Document {
        self.document
    }

    pub fn sources(&self) -> &SourceMap {
        self.document.sources()
    }

    pub fn into_sources(self) -> SourceMap {
        self.document.into_sources()
    }

    fn warn(&mut self, span: Span, message: String) {
        self.warnings.push(Diagnostic::warning(span, message));
    }

    fn add_variant(&mut self, form: usize, base: Option<usize>, allowance: &mut usize) {
        let mut variant =
            Variant { title: String::new(), shown_title: String::new(), is_default: false, form, base };
        let item = self.document.top_level()[form].clone();
        self.document.begin_variant();
        // If a runaway macro hides some sections, those written out still name the variant.
        let sections = if *allowance > 0 { self.document.tail(&item).ok() } else { None };
        let forms = sections.iter().flatten().map(Unexpanded::form);
        let unexpanded = if sections.is_none() { item.form().tail() } else { &[] };
        for (index, section) in forms.chain(unexpanded).enumerate() {
            match section.head().or(section.atom()).and_then(Section::parse) {
                Some(Section::Default) => variant.is_default = true,
                Some(Section::Title) => {
                    let expanded = sections.as_ref().and_then(|all| self.document.expand(&all[index]).ok());
                    variant.title = read::text_of(expanded.as_ref().unwrap_or(section));
                }
                _ => {}
            }
        }
        *allowance = allowance.saturating_sub(self.document.abandon_variant());
        if variant.title != "-" {
            self.variants.push(variant);
        }
    }

    fn check_version(&mut self, form: &Form) {
        let version = read::text_of(form);
        if !["1.", "2.0"].iter().any(|known| version.starts_with(known)) {
            let message =
                format!("version \"{}\" is unknown: the file is read as ZRF 2.0", excerpt(&version));
            self.warn(form.span, message);
        }
    }

    fn add_translations(&mut self, item: &Unexpanded) {
        let form = match self.document.expand(item) {
            Ok(form) => form,
            Err(error) => return self.warn(error.span, error.message),
        };
        for pair in form.tail() {
            match pair.list().map(|words| words.iter().map(Form::word).collect::<Vec<_>>()).as_deref() {
                Some([Some(from), Some(to)]) => drop(self.translations.insert((*from).into(), (*to).into())),
                _ => self.warn(pair.span, "a translation is a pair, such as (\"King\" \"Roi\")".into()),
            }
        }
    }

    /// The sections that hold for a variant.
    fn merge(&mut self, variant: usize, diagnostics: &mut Vec<Diagnostic>) -> Result<Written, Diagnostic> {
        let (Variant { form, base, .. }, top_level) = (&self.variants[variant], self.document.top_level());
        let (game, variant) = (base.map(|base| top_level[base].clone()), top_level[*form].clone());
        inherit::merge(&mut self.document, game, variant, diagnostics)
    }

    /// A variant as a game that stands by itself.
    fn flatten(&mut self, variant: usize) -> Result<Form, Diagnostic> {
        let mut diagnostics = Vec::new();
        let Written { forms, span, .. } = self.merge(variant, &mut diagnostics)?;
        if let Some(error) = diagnostics.into_iter().next() {
            return Err(error);
        }
        let is_default = self.variants[variant].is_default;
        let sections = forms.into_iter().filter(|(section, _)| is_default || *section != Section::Default);
        let head = Form { kind: FormKind::Atom(TopLevel::Game.word().into()), span };
        Ok(Form {
            kind: FormKind::List([head].into_iter().chain(sections.map(|(_, form)| form)).collect()),
            span,
        })
    }
}
