//! Writing a report's folder without ever destroying a file that is not ours.
//!
//! A hidden list records each file written, with its checksum. A file that is not on the list, or
//! that has been edited since, is never replaced or removed. Nor is one that another run has written
//! since this one opened the folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::lock::Lock;
use crate::error::{Error, Fault, Result, plainly};
use crate::message::Message;
use crate::names;

const LIST: &str = ".speedfactor-files.json";
/// Starts the name of the folder in which files wait to be moved into place.
const ASIDE: &str = ".speedfactor-";

/// False while files are being moved into place; a signal handler can wait on it.
pub static MAY_STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// For each file, the checksums that it may have. There are two only while it is being replaced.
type List = BTreeMap<String, Vec<String>>;

pub struct Folder {
    path: PathBuf,
    list: List,
}

/// A file's name, and what it is to hold.
pub type Pending = (String, Box<dyn Read + Send>);

pub fn pending(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Pending {
    (name.into(), Box::new(Cursor::new(bytes.into())))
}

/// Copies bytes, and gives their checksum.
fn copy(mut from: impl Read, mut to: impl Write) -> io::Result<String> {
    let (mut block, mut length, mut hasher) = (Vec::new(), 0_u64, crc32fast::Hasher::new());
    while from.by_ref().take(1 << 16).read_to_end(&mut block)? > 0 {
        to.write_all(&block)?;
        hasher.update(&block);
        length += block.len() as u64;
        block.clear();
    }
    Ok(format!("{length}-{:08x}", hasher.finalize()))
}

fn read_list(folder: &Path) -> List {
    std::fs::read(folder.join(LIST)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        if let Some(file) = path.ancestors().find(|part| part.exists()).filter(|part| !part.is_dir()) {
            return Err(Fault::new(
                format!("{} is a file, not a folder", file.display()),
                "give --out the name of a folder",
            )
            .into());
        }
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        if !path.exists() && ["png", "svg", "html", "md", "csv", "json", "parquet"].iter().any(|known| ending == *known)
        {
            let mend = format!("write --out {}, and look inside it", path.with_extension("").display());
            return Err(Fault::new("--out takes a folder, not a file's name", mend).into());
        }
        Ok(Self { path: path.to_owned(), list: read_list(path) })
    }

    /// Whether nothing is there, or only what we wrote.
    fn is_free(&self, name: &str) -> bool {
        let path = self.path.join(name);
        match path.symlink_metadata() {
            Err(why) => why.kind() == ErrorKind::NotFound,
            Ok(file) => {
                file.is_file()
                    && self.list.get(name).is_some_and(|sums| {
                        File::open(path).and_then(|file| copy(file, io::sink())).is_ok_and(|sum| sums.contains(&sum))
                    })
            }
        }
    }

    pub fn check<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let names: Vec<&str> = names.into_iter().collect();
        let taken: Vec<&str> = names.iter().copied().filter(|name| !self.is_free(name)).collect();
        // A run changes the list before any file, so reading it last finds whichever run has been here.
        let now = read_list(&self.path);
        let newest = |list: &List, name: &str| list.get(name).and_then(|sums| sums.last().cloned());
        if names.iter().any(|name| newest(&now, name).is_some_and(|sum| Some(sum) != newest(&self.list, name))) {
            let cause =
                format!("another run of speedfactor wrote to {} while this one was working", self.path.display());
            let mend = "its files were kept, and these were not saved: run this again to replace them";
            return Err(Fault::new(cause, Message::with_flags(mend, ", or give --out another folder")).into());
        }
        if taken.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "{} already holds {}, which speedfactor did not write or which you have edited",
            self.path.display(),
            names::listed(&taken, "and")
        );
        Err(Fault::new(cause, "nothing was changed: move it away, or give --out another folder").into())
    }

    /// Tries it out, so that a long run is not wasted.
    pub fn check_writable(&self) -> Result<()> {
        self.spool("", |_| Ok(())).map(drop)
    }

    /// Makes a file that is too large to hold in memory. It has no name on the disk, so a run that
    /// is stopped meanwhile leaves nothing behind.
    pub fn spool(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Pending> {
        let is_missing = |part: &Path| part.symlink_metadata().is_err_and(|why| why.kind() == ErrorKind::NotFound);
        let nearest = self.path.ancestors().find(|part| !is_missing(part)).unwrap_or(Path::new("."));
        let spooled = tempfile::tempfile_in(nearest).and_then(|file| {
            let mut out = BufWriter::new(file);
            write(&mut out)?;
            out.rewind()?;
            Ok(out.into_inner()?)
        });
        Ok((name.to_owned(), Box::new(spooled.map_err(|why| self.unwritable(&why))?)))
    }

    fn unwritable(&self, why: &io::Error) -> Error {
        Error::Failed(format!("{} cannot be written to: {}", self.path.display(), plainly(why)))
    }

    /// Removes what a run that was killed had set aside.
    fn clear_leavings(&self) -> io::Result<()> {
        for entry in self.path.read_dir()?.flatten() {
            let is_aside = entry.file_name().to_string_lossy().starts_with(ASIDE) && entry.file_type()?.is_dir();
            if is_aside {
                drop(std::fs::remove_dir_all(entry.path()));
            }
        }
        Ok(())
    }

    /// Writes the files, and removes our own older ones whose names start with `family`.
    pub fn write(mut self, mut files: Vec<Pending>, family: &str) -> Result<Vec<PathBuf>> {
        let lock = std::fs::create_dir_all(&self.path).and_then(|()| Lock::take(&self.path));
        let lock = lock.map_err(|why| self.unwritable(&why))?;
        self.check(files.iter().map(|(name, _)| name.as_str()))?;
        // Another run may have added files of other names.
        self.list = read_list(&self.path);
        MAY_STOP.store(false, Ordering::SeqCst);
        let cleared = if lock.is_held { self.clear_leavings() } else { Ok(()) };
        let written = cleared.and_then(|()| self.replace(&mut files, family));
        drop(lock);
        MAY_STOP.store(true, Ordering::SeqCst);
        written.map_err(|why| self.unwritable(&why))?;
        Ok(files.iter().map(|(name, _)| self.path.join(name)).collect())
    }

    /// Everything is written aside first, so a full disk leaves the last report as it was.
    fn replace(&mut self, files: &mut [Pending], family: &str) -> io::Result<()> {
        let aside = tempfile::Builder::new().prefix(ASIDE).tempdir_in(&self.path)?;
        let stage = |name: &str, bytes: &mut dyn Read| {
            for root in [aside.path(), &self.path] {
                root.join(name).parent().map(std::fs::create_dir_all).transpose()?;
            }
            copy(bytes, File::create(aside.path().join(name))?)
        };
        let sums = files.iter_mut().map(|(name, bytes)| stage(name, bytes)).collect::<io::Result<Vec<_>>>()?;
        let is_stale = |name: &&String| {
            name.starts_with(family) && !name.contains(['/', '\\']) && files.iter().all(|(new, _)| new != *name)
        };
        let stale: Vec<String> = self.list.keys().filter(is_stale).filter(|name| self.is_free(name)).cloned().collect();
        let mut during = self.list.clone();
        self.list.retain(|name, _| !stale.contains(name));
        for ((name, _), sum) in files.iter().zip(sums) {
            during.entry(name.clone()).or_default().push(sum.clone());
            self.list.insert(name.clone(), vec![sum]);
        }
        stage("during", &mut serde_json::to_vec(&during)?.as_slice())?;
        stage("after", &mut serde_json::to_vec_pretty(&self.list)?.as_slice())?;
        let moves = [("during", LIST)].into_iter().chain(files.iter().map(|(name, _)| (name.as_str(), name.as_str())));
        moves
            .chain([("after", LIST)])
            .try_for_each(|(from, to)| std::fs::rename(aside.path().join(from), self.path.join(to)))?;
        // One that is already gone is no loss.
        stale.iter().for_each(|name| drop(std::fs::remove_file(self.path.join(name))));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_runs_at_once_the_first_to_finish_keeps_its_files() {
        let desk = tempfile::tempdir().unwrap();
        let [first, second, other] = [(); 3].map(|()| Folder::open(desk.path()).unwrap());
        first.write(vec![pending("report.md", "first")], "chart").unwrap();
        let told = second.write(vec![pending("report.md", "second")], "chart").unwrap_err().to_string();
        assert!(told.contains("another run of speedfactor"), "{told}");
        other.write(vec![pending("account.txt", "other")], "timeline").unwrap();
        assert_eq!(std::fs::read_to_string(desk.path().join("report.md")).unwrap(), "first");
        Folder::open(desk.path()).unwrap().check(["report.md", "account.txt"]).unwrap();
    }
}
