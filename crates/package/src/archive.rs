//! Zip archives, read in place.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::{ARCHIVE_BYTES, ARCHIVE_MEMBERS, Error, paths, plain_cause, read_limited};

pub(crate) struct Archive {
    path: PathBuf,
    zip: ZipArchive<BufReader<fs::File>>,
    /// Each member's name with plain slashes, and its index, by that name in lower case.
    members: BTreeMap<String, (String, usize)>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Archive, Error> {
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
        let mut members = BTreeMap::new();
        for (index, name) in zip.file_names().enumerate() {
            let Ok(name) = name else { continue };
            // macOS adds a shadow of each file, under the same ending.
            if !name.ends_with(['/', '\\']) && !name.starts_with("__MACOSX") {
                let name = paths::steps(&name).filter(|step| *step != "..").collect::<Vec<_>>().join("/");
                members.insert(name.to_lowercase(), (name, index));
            }
        }
        Ok(Archive { path: path.to_owned(), zip, members })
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
        let &(_, index) =
            self.member(path).ok_or_else(|| Error::read(path, "the archive has no such file"))?;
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
        let inside = path.strip_prefix(&self.path).ok()?.to_string_lossy().to_lowercase();
        self.members.get(&paths::steps(&inside).collect::<Vec<_>>().join("/"))
    }
}
