//! One run at a time moves files into a folder.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

const NAME: &str = ".speedfactor-lock";
/// More runs than would ever wait for one folder.
const MOST_TRIES: usize = 1000;

/// A hidden file that is locked until this is dropped, or its run is killed.
pub struct Lock {
    file: File,
    path: PathBuf,
    /// False on a file system without locks, which can still be written to.
    pub is_held: bool,
}

impl Lock {
    /// Waits for any other run to finish with the folder.
    pub fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(NAME);
        for _ in 0..MOST_TRIES {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            let is_held = file.lock().is_ok();
            if file.metadata()?.len() == 0 {
                return Ok(Self { file, path, is_held });
            }
        }
        Err(io::Error::new(ErrorKind::ResourceBusy, format!("{NAME} is in the way")))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A run that is waiting has the removed file open. Its length tells that run to start again.
        drop(std::fs::remove_file(&self.path).and_then(|()| self.file.set_len(1)));
    }
}
