//! A new zip archive, in which files lie where the paths that name them lead.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::paths::steps;

/// The folder that holds the first file, as many times over as paths climb out of it.
const HOME: &str = "Rules";

/// Where a file lies, as steps from the first file's folder. Any `..` comes first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot(Vec<String>);

impl Spot {
    /// Where a path leads that the file at this spot names.
    pub fn follow(&self, name: &str) -> Spot {
        let mut path = self.0[..self.0.len().saturating_sub(1)].to_vec();
        for step in steps(name) {
            if step != ".." || path.pop_if(|last| last != "..").is_none() {
                path.push(step.to_owned());
            }
        }
        Spot(path)
    }

    fn climbs(&self) -> usize {
        self.0.iter().take_while(|step| *step == "..").count()
    }
}

#[derive(Default)]
pub struct Bundle {
    /// By the spot in lower case, since that is how files are found.
    files: BTreeMap<Spot, (Spot, Vec<u8>)>,
}

impl Bundle {
    pub fn holds(&self, spot: &Spot) -> bool {
        self.files.contains_key(&folded(spot))
    }

    /// Of two files for one spot, the first stays.
    pub fn add(&mut self, spot: Spot, bytes: Vec<u8>) {
        self.files.entry(folded(&spot)).or_insert((spot, bytes));
    }

    /// Each file with its path in the archive.
    pub fn members(&self) -> BTreeMap<String, &[u8]> {
        let depth = self.files.keys().map(Spot::climbs).max().unwrap_or(0);
        let path = |spot: &Spot| {
            let inside = spot.0[spot.climbs()..].iter().map(String::as_str);
            std::iter::repeat_n(HOME, depth - spot.climbs()).chain(inside).collect::<Vec<_>>().join("/")
        };
        self.files.values().map(|(spot, bytes)| (path(spot), &bytes[..])).collect()
    }

    /// The same files always give the same bytes.
    pub fn to_zip(&self) -> std::io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in self.members() {
            zip.start_file(path, SimpleFileOptions::DEFAULT)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

fn folded(spot: &Spot) -> Spot {
    Spot(spot.0.iter().map(|step| crate::paths::folded(step)).collect())
}

#[test]
fn the_first_file_sinks_as_far_as_paths_climb() {
    let (mut bundle, main) = (Bundle::default(), Spot::default().follow("game.zrf"));
    let include = main.follow(r"lib\a.inc");
    for spot in [
        main.follow(r"..\Images\x.bmp"),
        main.follow("../images/X.BMP"),
        include.follow("../b.inc"),
        include,
        main,
    ] {
        bundle.add(spot, Vec::new());
    }
    let paths: Vec<String> = bundle.members().into_keys().collect();
    assert_eq!(paths, ["Images/x.bmp", "Rules/b.inc", "Rules/game.zrf", "Rules/lib/a.inc"]);
}
