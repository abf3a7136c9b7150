//! Zip archives, read in place.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP850, DECODING_TABLE_CP866};
use zip::ZipArchive;

use crate::paths::{archive_around, folded, has_extension, is_hidden, steps};
use crate::{ARCHIVE_BYTES, ARCHIVE_MEMBERS, Error, plain_cause, read_limited};

const NESTED: &str = "an archive inside an archive cannot be opened, so unpack the outer one first";

pub(crate) struct Archive {
    path: PathBuf,
    zip: ZipArchive<BufReader<fs::File>>,
    /// Each member's name with plain slashes, and its index, by that name folded.
    members: BTreeMap<String, (String, usize)>,
    /// From another reading of a member's name to its key in `members`.
    aliases: HashMap<String, String>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Archive, Error> {
        if archive_around(path).is_some() {
            return Err(Error::read(path, NESTED));
        }
        let file = fs::File::open(path).map_err(|error| Error::read(path, plain_cause(&error)))?;
        let mut zip = ZipArchive::new(BufReader::new(file))
            .map_err(|error| Error::read(path, format!("it is damaged or not a zip archive ({error})")))?;
        if zip.len() > ARCHIVE_MEMBERS {
            return Err(Error::read(path, format!("it passes the limit of {ARCHIVE_MEMBERS} members")));
        }
        let sizes = (0..zip.len()).filter_map(|index| Some(zip.by_index_raw(index).ok()?.size()));
        if sizes.fold(0, u64::saturating_add) > ARCHIVE_BYTES {
            return Err(Error::read(
                path,
                format!("it unpacks past the limit of {} MB", ARCHIVE_BYTES >> 20),
            ));
        }
        let (mut members, mut aliases) = (BTreeMap::new(), HashMap::new());
        for index in 0..zip.len() {
            let Ok(member) = zip.by_index_raw(index) else { continue };
            let mut names = readings(member.name_raw()).into_iter().filter_map(|name| file_path(&name));
            let Some(name) = names.next() else { continue };
            aliases.extend(names.map(|other| (folded(&other), folded(&name))));
            members.insert(folded(&name), (name, index));
        }
        Ok(Archive { path: path.to_owned(), zip, members, aliases })
    }

    /// The full paths of all members.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.members.values().map(|(name, _)| self.path.join(name))
    }

    /// The full path of a member, as the archive spells it.
    pub fn find(&self, path: &Path) -> Option<PathBuf> {
        self.member(path).map(|(name, _)| self.path.join(name))
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let Some(&(_, index)) = self.member(path) else {
            let is_nested =
                path.ancestors().any(|outer| has_extension(outer, "zip") && self.member(outer).is_some());
            return Err(Error::read(path, if is_nested { NESTED } else { "the archive has no such file" }));
        };
        let member = self.zip.by_index(index).map_err(|error| Error::read(path, error))?;
        let size = member.size();
        let bytes =
            read_limited(member.take(size.saturating_add(1))).map_err(|error| Error::read(path, error))?;
        if bytes.len() as u64 > size {
            return Err(Error::read(path, "it is damaged, and unpacks to more than its stated size"));
        }
        Ok(bytes)
    }

    fn member(&self, path: &Path) -> Option<&(String, usize)> {
        let inside = folded(&path.strip_prefix(&self.path).ok()?.to_string_lossy());
        let key = steps(&inside).collect::<Vec<_>>().join("/");
        self.members.get(&key).or_else(|| self.members.get(self.aliases.get(&key)?))
    }
}

/// A name that is not UTF-8 is in the code page of the machine that packed it, which the archive does not
/// record. These are those of Windows in western Europe, America and Russia.
fn readings(raw: &[u8]) -> Vec<String> {
    match str::from_utf8(raw) {
        Ok(name) => vec![name.to_owned()],
        Err(_) => [&DECODING_TABLE_CP850, &DECODING_TABLE_CP437, &DECODING_TABLE_CP866]
            .map(|table| oem_cp::decode_string_complete_table(raw, table))
            .into(),
    }
}

/// A member's name with plain slashes, unless it is a folder or hidden.
fn file_path(name: &str) -> Option<String> {
    if name.ends_with(['/', '\\']) || steps(name).any(is_hidden) {
        return None;
    }
    Some(steps(name).filter(|step| *step != "..").collect::<Vec<_>>().join("/"))
}
