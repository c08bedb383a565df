//! The file system, with `-` for standard input.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Files;
use crate::limits;

#[derive(Debug)]
pub struct Disk;

impl Files for Disk {
    fn identify(&self, path: &Path) -> Option<PathBuf> {
        // A pipe can be read, though it is no plain file and has no canonical path.
        (path.exists() && !path.is_dir()).then(|| path.canonicalize().unwrap_or(path.to_owned()))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let from: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
        let mut bytes = Vec::new();
        // One byte past the limit is enough to refuse it.
        from.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
