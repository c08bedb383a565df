//! Building the frame, and reading its rows. Polars' generics are kept to this file and `saved.rs`.

use std::borrow::Cow;

use polars::prelude::{Column, DataFrame, DataType, IdxCa, IdxSize, PolarsError, PolarsResult};
use rustc_hash::FxHashMap;

use super::columns::{DIFFERENCE, ESTIMATE, EXACT, Labels, METRIC, RULES, SUBJECT, TRIALS, VERSUS, Values};
use super::{About, Results, RowRef, Store};
use crate::engine::Metric;
use crate::error::{Error, Fault, Result};
use crate::simulate::Estimate;

impl From<PolarsError> for Error {
    fn from(error: PolarsError) -> Self {
        Self::Failed(format!("the results table could not be made: {error}"))
    }
}

/// A column in which each different text is read as `kind`, and stored, only once.
fn texts<'r>(name: &str, kind: &DataType, texts: impl Iterator<Item = Cow<'r, str>>) -> PolarsResult<Column> {
    let mut places: FxHashMap<Cow<str>, IdxSize> = FxHashMap::default();
    let place = |text| {
        let next = places.len() as IdxSize;
        *places.entry(text).or_insert(next)
    };
    let picks = IdxCa::from_vec(name.into(), texts.map(place).collect());
    let mut different = vec![None; places.len()];
    for (text, &place) in places.iter().filter(|(text, _)| !text.is_empty()) {
        different[place as usize] = Some(&**text);
    }
    Column::new(name.into(), different).cast(kind)?.take(&picks)
}

impl Results {
    /// The results as a polars frame, which is made on first use.
    pub fn frame(&self) -> &DataFrame {
        let whole = || self.part(0, self.store.len()).expect("the columns are of one length, and are named apart");
        self.frame.get_or_init(whole)
    }

    /// The frame in parts, each of at least `size` rows if there are so many, and of fewer than twice that.
    pub(super) fn parts(&self, size: usize) -> impl Iterator<Item = PolarsResult<DataFrame>> {
        let height = self.store.len();
        let count = (height / size).max(1);
        let each = height / count;
        (0..count).map(move |nth| self.part(nth * each, if nth + 1 < count { each } else { height - nth * each }))
    }

    pub(super) fn part(&self, start: usize, height: usize) -> PolarsResult<DataFrame> {
        let rows = || self.store.rows_from(start).take(height);
        let column = |(name, values): (&str, Values)| match values {
            Values::Text(pick) => texts(name, &DataType::String, rows().map(|row| pick(&row).into())),
            Values::Label(nth, kind) => {
                let kind = match kind {
                    Labels::Whole => DataType::Int64,
                    Labels::Decimal => DataType::Float64,
                    Labels::Text => DataType::String,
                };
                texts(name, &kind, rows().map(|row| (&row.labels[nth]).into()))
            }
            Values::Written(pick) => {
                texts(name, &DataType::String, rows().map(|row| pick(&row).unwrap_or_default().into()))
            }
            Values::Constant(text) => texts(name, &DataType::String, rows().map(|_| (&text).into())),
            Values::Decimal(pick) => Ok(Column::new(name.into(), rows().map(|row| pick(&row)).collect::<Vec<_>>())),
            Values::Whole(pick) => {
                Ok(Column::new(name.into(), rows().map(|row| Some(pick(&row)? as i64)).collect::<Vec<_>>()))
            }
        };
        DataFrame::new(height, self.columns().into_iter().map(column).collect::<PolarsResult<_>>()?)
    }
}

fn damaged(what: String) -> Error {
    Fault::new(
        format!("these are not results as speedfactor saves them: {what}"),
        "give a results.parquet or results.csv that --out wrote, or run the scenario again",
    )
    .into()
}

/// The rows of a frame's parts, whatever types its columns were read back as.
pub fn read(parts: impl Iterator<Item = Result<DataFrame>>, about: &About) -> Result<Store> {
    let mut store = Store::default();
    for part in parts {
        read_part(&part?, about, &mut store)?;
    }
    if store.len() != about.rows || about.rows == 0 {
        return Err(damaged(format!("there are {} rows, and {} were saved", store.len(), about.rows)));
    }
    Ok(store)
}

fn read_part(frame: &DataFrame, about: &About, store: &mut Store) -> Result<()> {
    let column = |name: &str, kind: DataType| {
        let column = frame.column(name).map_err(|_| damaged(format!("there is no column \"{name}\"")))?;
        column
            .strict_cast(&kind)
            .map_err(|_| damaged(format!("the column \"{name}\" holds something that is not a number")))
    };
    let texts = |name: &str| -> Result<Vec<String>> {
        Ok(column(name, DataType::String)?.str()?.iter().map(|text| text.unwrap_or_default().to_owned()).collect())
    };
    let numbers =
        |name: &str| -> Result<Vec<Option<f64>>> { Ok(column(name, DataType::Float64)?.f64()?.iter().collect()) };
    let estimates = |names: [&str; 3]| -> Result<Vec<Option<Estimate>>> {
        let [value, low, high] = names.map(numbers);
        let estimate = |((value, low), high): ((Option<f64>, Option<f64>), Option<f64>)| {
            Some(Estimate { value: value?, low: low?, high: high? })
        };
        Ok(value?.into_iter().zip(low?).zip(high?).map(estimate).collect())
    };
    let labels = |axis: &String| match frame.column(axis).map(Column::dtype) {
        Ok(DataType::Float64) => {
            Ok(numbers(axis)?.into_iter().map(|number| number.unwrap_or_default().to_string()).collect())
        }
        _ => texts(axis),
    };
    let labels = about.axes.iter().map(labels).collect::<Result<Vec<Vec<String>>>>()?;
    let labels: Vec<Vec<String>> =
        (0..frame.height()).map(|nth| labels.iter().map(|labels| labels[nth].clone()).collect()).collect();
    let [rules, metrics, subjects, versus, exact] = [RULES, METRIC, SUBJECT, VERSUS, EXACT].map(texts);
    let (rules, metrics, subjects, versus, exact) = (rules?, metrics?, subjects?, versus?, exact?);
    let (estimate, trials) = (estimates(ESTIMATE)?, numbers(TRIALS)?);
    let differences = if frame.column(DIFFERENCE[0]).is_ok() { estimates(DIFFERENCE)? } else { Vec::new() };
    let first = store.len() + 1;
    let row = |nth: usize| {
        let fraction = exact[nth].split_once('/').unwrap_or((&exact[nth], "1"));
        let metric = Metric::named(&metrics[nth])
            .ok_or_else(|| damaged(format!("row {} has the unknown metric \"{}\"", first + nth, metrics[nth])))?;
        let possible = if metric.is_probability() { 0.0..=1.0 } else { -1e15..=1e15 };
        let is_possible = |estimate: &Estimate| {
            [estimate.value, estimate.low, estimate.high].iter().all(|number| possible.contains(number))
        };
        Ok(RowRef {
            rules: &rules[nth],
            labels: &labels[nth],
            metric,
            subject: &subjects[nth],
            versus: &versus[nth],
            estimate: estimate[nth]
                .filter(is_possible)
                .ok_or_else(|| damaged(format!("row {} has no possible estimate", first + nth)))?,
            trials: trials[nth].map(|trials| trials as u64),
            exact: fraction.0.parse().ok().zip(fraction.1.parse().ok().filter(|&below| below > 0)),
            difference: differences.get(nth).copied().flatten(),
        })
    };
    store.extend((0..frame.height()).map(row).collect::<Result<Vec<_>>>()?.into_iter());
    Ok(())
}
