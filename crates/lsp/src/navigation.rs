//! Definitions and references.

use std::fs;
use std::path::Path;

use lsp_types::{Location, Range, Uri};
use tempfile::TempDir;

use crate::parsed::Parsed;
use crate::project::Meaning;
use crate::project::Project;
use crate::sources::At;
use crate::uri;
use crate::workspace::Workspace;

/// A stretch of one of a project's files.
pub(crate) type Target = (usize, Range);

fn target(project: &Project, at: At) -> Target {
    (at.file, project.parsed(at).range_of(at.node))
}

pub(crate) fn definitions(project: &Project, at: At) -> Vec<Target> {
    let parsed = project.parsed(at);
    let included = project.sources.includes.get(&at.with(parsed.tree.parent(at.node)));
    match (included, project.meaning(at)) {
        (Some(&file), _) => vec![(file, Range::default())],
        (_, Meaning::Parameter(_, define)) => vec![target(project, define.with(define.node + 1))],
        (_, Meaning::Name(kind, name)) => {
            // A variant's own declaration replaces its game's.
            let form_of = |at: At| (at.file, project.parsed(at).tree.ancestors(at.node).last());
            let (near, far): (Vec<At>, _) = project
                .declarations(kind, name)
                .into_iter()
                .partition(|&other| form_of(other) == form_of(at));
            (if near.is_empty() { far } else { near }).into_iter().map(|at| target(project, at)).collect()
        }
        _ => Vec::new(),
    }
}

pub(crate) fn references(project: &Project, at: At, with_declarations: bool) -> Vec<Target> {
    let meaning = project.meaning(at);
    let (word, declarations) = match meaning {
        Meaning::Name(kind, name) => (name, project.names.of(kind).get(name).map_or(&[][..], Vec::as_slice)),
        Meaning::Parameter(word, _) => (word, &[][..]),
        _ => return Vec::new(),
    };
    let refers = |&other: &At| {
        project.parsed(other).word(other.node).is_some_and(|other| other.ends_with(word))
            && project.meaning(other) == meaning
            && (with_declarations || !declarations.contains(&other))
    };
    project.sources.nodes().filter(refers).map(|at| target(project, at)).collect()
}

/// Read-only copies of the files that an editor cannot open, such as the built-in ones. They go when the
/// server does.
#[derive(Default)]
pub(crate) struct Copies(Option<TempDir>);

impl Copies {
    pub fn locate(
        &mut self,
        workspace: &Workspace,
        project: &Project,
        targets: Vec<Target>,
    ) -> Vec<Location> {
        let mut locate = |(file, range): Target| {
            let parsed = &project.sources.files[file];
            Some(Location::new(workspace.uri(&parsed.path).or_else(|| self.copy(parsed))?, range))
        };
        targets.into_iter().filter_map(&mut locate).collect()
    }

    fn copy(&mut self, parsed: &Parsed) -> Option<Uri> {
        if self.0.is_none() {
            self.0 = TempDir::with_prefix("zrf-").ok();
        }
        let folder = parsed.path.parent().and_then(Path::file_name).and_then(|name| name.to_str());
        let folder = self.0.as_ref()?.path().join(folder.unwrap_or_default().replace(['<', '>'], ""));
        let path = folder.join(parsed.path.file_name()?);
        if !path.exists() {
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, &parsed.text)).ok()?;
            let mut permissions = fs::metadata(&path).ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        uri::from_path(&path)
    }
}
