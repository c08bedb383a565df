//! A scenario that can be changed, played and kept.

use std::path::Path;

use speedfactor::{Draft, Method, Metric, Row, Study};
use toml::{Table, Value};

use crate::Result;

pub const PARTY: &str = "Party";
/// The other side, and also its main group.
pub const FOES: &str = "Foes";

/// A fight is made even by adding foes until the party wins less often than this, or until there are so many.
const EVEN: f64 = 0.7;
const MOST_FOES: i64 = 39;

#[derive(Clone)]
pub struct Fight {
    pub name: String,
    pub settings: Table,
    pub combatants: Vec<Table>,
}

/// A combatant's field, or nothing.
pub fn text<'a>(one: &'a Table, field: &str) -> &'a str {
    one.get(field).and_then(Value::as_str).unwrap_or_default()
}

pub fn spells(one: &Table) -> Vec<&str> {
    one.get("spells").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

pub fn figure(rows: &[Row], metric: Metric, subject: &str) -> Result<f64> {
    let row = rows.iter().find(|row| row.metric == metric && row.subject == subject);
    Ok(row.ok_or_else(|| format!("there is no figure for {} of {subject}", metric.name()))?.estimate.value)
}

impl Fight {
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut paths: Vec<_> = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "toml"));
        paths.sort();
        paths.iter().map(|path| Self::read(path)).collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let mut settings: Table = std::fs::read_to_string(path)?.parse()?;
        let combatants = settings.remove("combatant").ok_or_else(|| format!("{} has no combatants", path.display()))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, settings, combatants: combatants.try_into()? })
    }

    pub fn on_side<'a>(&'a self, side: &'a str) -> impl Iterator<Item = &'a Table> {
        self.combatants.iter().filter(move |one| text(one, "side") == side)
    }

    /// The same fight with one field of one combatant changed.
    pub fn with(&self, name: &str, field: &str, value: impl Into<Value>) -> Self {
        let mut fight = self.clone();
        if let Some(one) = fight.combatants.iter_mut().find(|one| text(one, "name") == name) {
            one.insert(field.to_owned(), value.into());
        }
        fight
    }

    fn to_toml(&self) -> String {
        let lines: String = self.combatants.iter().map(|one| format!("  {},\n", Value::from(one.clone()))).collect();
        format!("{}combatant = [\n{lines}]\n", self.settings)
    }

    pub fn study(&self, trials: u64) -> Result<Study> {
        Ok(Study::new(Draft::parse(&self.name, &self.to_toml())?)?.method(Method::Trials(trials)))
    }

    pub fn play(&self, trials: u64) -> Result<Vec<Row>> {
        let results = self.study(trials)?.run().map_err(|error| format!("{error}\n{}", self.to_toml()))?;
        if let Some(lacking) = results.unsimulated().next() {
            return Err(format!("{} holds what is not simulated: {lacking:?}", self.name).into());
        }
        Ok(results.rows().to_vec())
    }

    /// With the fewest foes that make it about even, and the party's chance then.
    pub fn evened(&self, trials: u64) -> Result<(Self, f64)> {
        let wins = |count: i64| figure(&self.with(FOES, "count", count).play(trials)?, Metric::Wins, PARTY);
        let (mut too_few, mut enough) = (0, 1);
        while enough < MOST_FOES && wins(enough)? >= EVEN {
            (too_few, enough) = (enough, MOST_FOES.min(2 * enough));
        }
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            if wins(middle)? >= EVEN { too_few = middle } else { enough = middle }
        }
        Ok((self.with(FOES, "count", enough), wins(enough)?))
    }

    /// As in `1-07, dmg, 12 x gnoll`.
    pub fn in_brief(&self) -> String {
        let foes = self.combatants.iter().find(|one| text(one, "name") == FOES);
        let count = foes.and_then(|foes| foes.get("count")).and_then(Value::as_integer).unwrap_or(1);
        let rules = self.settings.get("rules").and_then(Value::as_str).unwrap_or("dmg");
        format!("{}, {rules}, {count} x {}", self.name, foes.map_or("", |foes| text(foes, "monster")))
    }

    /// Writes it to the folder, if there is one, under a comment that says what was found.
    pub fn keep(&self, folder: Option<&Path>, suffix: &str, finding: &str) -> Result<()> {
        let Some(folder) = folder else { return Ok(()) };
        std::fs::create_dir_all(folder)?;
        Ok(std::fs::write(
            folder.join(format!("{}{suffix}.toml", self.name)),
            format!("# {finding}\n{}", self.to_toml()),
        )?)
    }
}
