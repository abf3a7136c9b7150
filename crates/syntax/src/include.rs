//! Splices included files into the stream of tokens. Their brackets need not balance, which is why
//! this happens before lists are read.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::files::{File, Files};
use crate::form::too_deep;
use crate::lexer::{Token, tokens};
use crate::source::FileId;
use crate::tree::{NodeId, ROOT, Tree};
use crate::{
    Diagnostic, Form, FormKind, Grammar, Severity, Source, SourceMap, Span, blame, decode, excerpt, limits,
};

/// What word processors put in place of `"`.
const CURLY_QUOTES: [char; 3] = ['“', '”', '„'];
const CURLY_HINT: &str =
    "a string needs straight quotation marks, as in \"text\": a word processor may have changed them";

/// How much has been read, towards the limits.
#[derive(Default)]
pub(crate) struct Spent {
    includes: usize,
    bytes: usize,
    tokens: usize,
}

impl Spent {
    /// Counts one more file, which the files that are `open` lead to.
    pub fn admit(&mut self, file: &File, name: &str, open: &[PathBuf]) -> Result<(), String> {
        self.includes += 1;
        if open.contains(&file.path) {
            Err(format!("include cycle: \"{}\" ends up including itself", excerpt(name)))
        } else if open.len() > limits::INCLUDE_DEPTH {
            Err(format!("includes pass the limit of {} levels", limits::INCLUDE_DEPTH))
        } else if self.includes > limits::INCLUDES {
            Err(format!("the rules pass the limit of {} includes", limits::INCLUDES))
        } else if self.bytes + file.bytes.len() > limits::SOURCE_BYTES {
            Err(format!("the rules pass the limit of {} MB with their includes", limits::SOURCE_BYTES >> 20))
        } else {
            Ok(())
        }
    }
}

/// Reads `main` and all that it includes into top-level forms, and gives each file's text too.
pub(crate) fn read(
    (main, named_at): (File, Option<Span>),
    files: &dyn Files,
    grammar: &dyn Grammar,
    sources: &mut SourceMap,
    spent: &mut Spent,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<Form>, Vec<Arc<Source>>), Diagnostic> {
    let mut splicer = Splicer {
        files,
        sources,
        spent,
        tree: Tree::default(),
        words: Vec::new(),
        open_files: Vec::new(),
        decoded: FxHashMap::default(),
        spliced: Vec::new(),
        texts: Vec::new(),
        curly_quote: None,
    };
    splicer.splice(main, named_at)?;
    let curly_quote = splicer.curly_quote.map(|span| {
        Diagnostic::warning(span, "this curly quotation mark does not begin a string")
            .with_hint(CURLY_HINT.to_owned())
    });
    if let Some(noticed) = splicer.imbalance() {
        let blamed = splicer.blame(noticed, grammar);
        if blamed.severity == Severity::Error {
            return Err(curly_quote.map_or(blamed, |cause| Diagnostic { severity: Severity::Error, ..cause }));
        }
        warnings.push(blamed);
    } else if let Some(error) = splicer.any_unclosed_string() {
        warnings.push(Diagnostic { severity: Severity::Warning, ..error });
    }
    warnings.extend(curly_quote);
    let forms = forms(&splicer.tree, ROOT, &splicer.spliced, &mut splicer.words.into_iter());
    Ok((forms, splicer.texts.into_iter().map(|(_, source)| source).collect()))
}

fn forms(
    tree: &Tree,
    list: NodeId,
    tokens: &[(Token, Span)],
    words: &mut dyn Iterator<Item = FormKind>,
) -> Vec<Form> {
    let form = |item: NodeId| {
        let kind = match tree.kind(item) {
            Token::Open => FormKind::List(forms(tree, item, tokens, words).into()),
            _ => words.next().expect("each name and string is kept"),
        };
        Form { kind, span: tokens[tree.token(item)].1 }
    };
    tree.items(list).map(form).collect()
}

struct Splicer<'a> {
    files: &'a dyn Files,
    sources: &'a mut SourceMap,
    tree: Tree,
    /// The names and strings, in order.
    words: Vec<FormKind>,
    open_files: Vec<PathBuf>,
    decoded: FxHashMap<PathBuf, Arc<Source>>,
    spent: &'a mut Spent,
    /// The tokens of the tree.
    spliced: Vec<(Token, Span)>,
    /// Each file once, with its first reading.
    texts: Vec<(FileId, Arc<Source>)>,
    /// The first word that begins with one.
    curly_quote: Option<Span>,
}

impl Splicer<'_> {
    fn splice(&mut self, file: File, included_at: Option<Span>) -> Result<(), Diagnostic> {
        let File { path, bytes } = file;
        self.spent.bytes += bytes.len();
        let entry = self.decoded.entry(path.clone());
        let source = entry.or_insert_with(|| Arc::new(Source { path, text: decode(&bytes) })).clone();
        let file = self.sources.add_file(source.clone(), included_at);
        self.open_files.push(source.path.clone());
        if self.texts.len() < self.decoded.len() {
            self.texts.push((file, source.clone()));
        }

        let tokens = self.tokenise(&source.text, file)?;
        let unquoted = |bytes: &Range<usize>| source.text[bytes.clone()].trim_matches('"');
        let mut rest = &tokens[..];
        while let [(token, bytes), after @ ..] = rest {
            if let (
                Token::Open,
                [(Token::Atom, head), (Token::Text, name), (Token::Close, close), after @ ..],
            ) = (token, after)
                && unquoted(head) == "include"
            {
                let span = self.sources.add_span(file, bytes.start..close.end);
                self.include(unquoted(name), &source.path, span)?;
                rest = after;
                continue;
            }
            let span = self.sources.add_span(file, bytes.clone());
            self.spliced.push((*token, span));
            if *token == Token::Atom && source.text[bytes.clone()].starts_with(CURLY_QUOTES) {
                self.curly_quote.get_or_insert(span);
            }
            let node = self.tree.push(*token).map_err(|_| too_deep(span))?;
            match token {
                Token::Text => self.words.push(FormKind::Text(unquoted(bytes).into())),
                Token::Atom => self.words.push(FormKind::Atom(unquoted(bytes).into())),
                Token::Close if self.tree.closer(node).is_some() => {
                    self.sources.extend(self.span_of(node), span)
                }
                _ => {}
            }
            rest = after;
        }
        self.open_files.pop();
        Ok(())
    }

    fn span_of(&self, node: NodeId) -> Span {
        self.spliced[self.tree.token(node)].1
    }

    /// The first bracket that does not balance: an error if it opens, and a warning if it closes.
    fn imbalance(&self) -> Option<Diagnostic> {
        if let Some(list) = self.tree.unclosed() {
            return Some(Diagnostic::error(self.span_of(list), "this bracket is never closed"));
        }
        let stray = self.span_of(self.tree.stray()?);
        Some(Diagnostic::warning(stray, "this `)` closes nothing").with_hint("remove it".to_owned()))
    }

    /// Moves the blame from where an imbalance was noticed to where it probably began.
    fn blame(&mut self, noticed: Diagnostic, grammar: &dyn Grammar) -> Diagnostic {
        match self.any_unclosed_string() {
            Some(error) => Diagnostic { severity: noticed.severity, ..error },
            None => blame::unbalanced(&self.tree, &self.spliced, noticed.severity, grammar, self.sources)
                .unwrap_or(noticed),
        }
    }

    /// A `;` in a string that is read as code can hide a quotation mark, and so even their number.
    fn any_unclosed_string(&mut self) -> Option<Diagnostic> {
        self.texts.clone().iter().find_map(|(file, source)| self.unclosed_string(&source.text, *file))
    }

    fn unclosed_string(&mut self, text: &str, file: FileId) -> Option<Diagnostic> {
        let (bytes, message, hint) = blame::unclosed_string(text)?;
        let line_start = text[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
        let is_curly = text[line_start..].lines().next().is_some_and(|line| line.contains(CURLY_QUOTES));
        let hint = if is_curly { CURLY_HINT } else { hint };
        Some(Diagnostic::error(self.sources.add_span(file, bytes), message).with_hint(hint.to_owned()))
    }

    fn tokenise(&mut self, text: &str, file: FileId) -> Result<Vec<(Token, Range<usize>)>, Diagnostic> {
        let mut found = Vec::new();
        for (token, bytes) in tokens(text).filter(|(token, _)| *token != Token::Comment) {
            if token == Token::LoneQuote {
                return Err(self.unclosed_string(text, file).expect("it finds any lone quotation mark"));
            }
            self.spent.tokens += 1;
            if self.spent.tokens > limits::SOURCE_TOKENS {
                let message = format!("the rules pass the limit of {} tokens", limits::SOURCE_TOKENS);
                return Err(Diagnostic::error(self.sources.add_span(file, bytes), message));
            }
            found.push((token, bytes));
        }
        Ok(found)
    }

    fn include(&mut self, name: &str, from: &Path, span: Span) -> Result<(), Diagnostic> {
        let error = |message: String| Diagnostic::error(span, message);
        let shown = excerpt(name);
        let file = self
            .files
            .include(name, from)
            .map_err(|why| error(format!("cannot include \"{shown}\": {why}")))?;
        self.spent.admit(&file, name, &self.open_files).map_err(error)?;
        self.splice(file, Some(span))
    }
}
