//! The one hook through which scenarios and rulesets are read.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Node, Value};
use crate::error::{Fault, Result, Source, plainly};
use crate::limits;
use crate::message::Message;
use crate::names::thousands;

/// Where scenarios and rulesets that are not built in come from, and whatever they extend.
///
/// Unless one is given, it is the file system, or nothing without the `native` feature. A map from
/// paths to texts will serve:
///
/// ```
/// use std::collections::BTreeMap;
///
/// let files = BTreeMap::from([("house.toml".into(), "extends = 'dmg'".to_owned())]);
/// assert_eq!(speedfactor::Ruleset::load_from("house", &files)?.name(), "house");
/// # Ok::<(), speedfactor::Error>(())
/// ```
pub trait Files: Debug + Send + Sync {
    /// `None` if no file is at `path`. Every path to one file must give the same answer, so that a
    /// circle of `extends` is caught.
    fn identify(&self, path: &Path) -> Option<PathBuf>;

    /// The file's contents.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

impl Files for BTreeMap<PathBuf, String> {
    fn identify(&self, path: &Path) -> Option<PathBuf> {
        let path = without_dots(path);
        self.keys().find(|key| without_dots(key) == path).cloned()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let key = self.identify(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(self[&key].clone().into_bytes())
    }
}

/// The name by which a scenario knows the house rule that it carries.
const CARRIED: &str = "house-rule.toml";

#[derive(Debug)]
struct Carrying {
    house_rule: String,
    others: Arc<dyn Files>,
}

impl Files for Carrying {
    fn identify(&self, path: &Path) -> Option<PathBuf> {
        if path.ends_with(CARRIED) { Some(CARRIED.into()) } else { self.others.identify(path) }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.ends_with(CARRIED) { Ok(self.house_rule.clone().into_bytes()) } else { self.others.read(path) }
    }
}

/// The same files, and any house rule whose text a scenario carries.
pub fn with_house_rule(others: Arc<dyn Files>, carried: Option<&Node>) -> Result<Arc<dyn Files>> {
    match carried {
        None => Ok(others),
        Some(Node { value: Value::Text(text), .. }) => Ok(Arc::new(Carrying { house_rule: text.clone(), others })),
        Some(Node { place, .. }) => {
            Err(place.fault("house_rule must be the text of a house rule", "put its lines between ''' and '''").into())
        }
    }
}

fn without_dots(path: &Path) -> Vec<Component<'_>> {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts
}

pub fn default_files() -> Arc<dyn Files> {
    cfg_select! {
        feature = "native" => Arc::new(super::disk::Disk),
        _ => Arc::new(BTreeMap::new()),
    }
}

/// The path and identity of the file in `folder` that a name means, with or without its `.toml`.
pub fn find(files: &dyn Files, folder: &Path, name: &str) -> Option<(PathBuf, PathBuf)> {
    let paths = [folder.join(name), folder.join(format!("{name}.toml"))];
    paths.into_iter().find_map(|path| files.identify(&path).map(|identity| (path, identity)))
}

/// The name and contents of a file, or of standard input for `-`.
pub fn read_bytes(files: &dyn Files, path: &Path) -> Result<(String, Vec<u8>)> {
    let name = if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() };
    let bytes = files.read(path).map_err(|why| {
        Fault::new(format!("{name} cannot be read: {}", plainly(&why)), "check the file's name and folder")
    })?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        let cause = format!("{name} is past the limit of {} bytes", thousands(limits::FILE_BYTES));
        return Err(
            Fault::new(cause, "check that it is the right file; `count` makes a large group in one line").into()
        );
    }
    Ok((name, bytes))
}

/// The text of a file that a spreadsheet may have saved in its country's encoding.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The domain has the detector lean towards the encoding of Western Europe.
    detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// Reads a text file, or standard input for `-`.
pub fn read(files: &dyn Files, path: &Path) -> Result<Source> {
    let (name, bytes) = read_bytes(files, path)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => {
            Ok(Source { name, text: text.replace("\r\n", "\n").replace('\r', "\n") })
        }
        _ => Err(Fault::new(
            format!("{name} is not UTF-8 text"),
            Message::with_flags("save it again with the encoding UTF-8", "; a spreadsheet is for `speedfactor import`"),
        )
        .into()),
    }
}
