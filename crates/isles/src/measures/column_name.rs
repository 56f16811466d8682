//! The name of a column as a user gives it, and the measure that makes that column.

use std::str::FromStr;

use super::{Column, Columns, Measure};
use crate::{Error, Need, Opt, Result};

/// The columns that belong to no [`Measure`].
const PLAIN_COLUMNS: &[&str] = &[
    "label",
    "area",
    "row_start",
    "row_stop",
    "col_start",
    "col_stop",
    "plane_start",
    "plane_stop",
    "centroid_row",
    "centroid_col",
    "centroid_plane",
    "value",
    "within",
];

/// What the columns of [children](crate::Regions::children) begin with.
pub(crate) const OF_CHILDREN: [&str; 2] = ["count", "area"];

/// Any ending is taken for a column of intensities or of children, since only a job knows their names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ColumnName {
    pub name: String,
    /// The measure that gives it, if a table does not have it without one.
    pub measure: Option<&'static Measure>,
    /// The length of what comes before the ending.
    stem: usize,
}

impl FromStr for ColumnName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim();
        let named = |measure, stem| Ok(Self { name: name.into(), measure, stem });
        if let measure @ Some(_) = Measure::of_column(name) {
            return named(measure, name.len());
        }
        if PLAIN_COLUMNS.contains(&name) {
            return named(None, name.len());
        }
        for (stem, _) in name.match_indices('_') {
            let measure =
                Measure::of_column(&name[..stem]).filter(|measure| measure.needs_intensity());
            if measure.is_some() || OF_CHILDREN.contains(&&name[..stem]) {
                return named(measure, stem);
            }
        }
        Err(unknown(name, known_columns()))
    }
}

impl ColumnName {
    /// `mean` for `mean_dna`.
    pub fn stem(&self) -> &str {
        &self.name[..self.stem]
    }

    /// `dna` for `mean_dna`: a channel's number, the name of a second grid, or both.
    pub fn ending(&self) -> Option<&str> {
        self.name.get(self.stem + 1..)
    }

    pub fn needs_intensity(&self) -> bool {
        self.measure.is_some_and(Measure::needs_intensity)
    }

    /// Whether it is a length or a surface, which needs a spacing where pixels are not square.
    pub fn is_length(&self) -> bool {
        match &*self.name {
            "orientation" => false,
            "equivalent_diameter" => true,
            _ => self.measure.is_some_and(Measure::gives_lengths),
        }
    }

    /// The column of a table that has the measure, for the `option` that names it.
    pub fn find<'t>(&self, table: &'t Columns, option: Opt) -> Result<&'t Column> {
        table.get(&self.name).ok_or_else(|| match &*self.name {
            _ if self.needs_intensity() && !self.stem().ends_with("_plane") => {
                self.unknown_among(table.columns.iter().map(|column| column.name.clone()))
            }
            _ if self.measure.is_none() && self.ending().is_some() => self.unknown_among([]),
            "value" => self.refusal(option, Need::Option(Opt::ByValue)),
            "within" => self.refusal(option, Need::Option(Opt::Within)),
            _ if table.get("plane_start").is_some() => self.refusal(option, Need::Picture),
            _ => self.refusal(option, Need::Volume),
        })
    }

    /// The error for an ending that is wrong. It offers one of the `others` that has the same stem.
    pub fn unknown_among(&self, others: impl IntoIterator<Item = String>) -> Error {
        let is_kin = |other: &String| other.parse().is_ok_and(|it: Self| it.stem() == self.stem());
        match Vec::from_iter(others.into_iter().filter(is_kin)) {
            kin if kin.is_empty() => unknown(&self.name, known_columns()),
            kin => unknown(&self.name, kin.iter().map(String::as_str)),
        }
    }

    pub fn refusal(&self, option: Opt, needs: Need) -> Error {
        Error::ColumnNeeds { option, column: self.name.clone(), needs }
    }
}

fn columns_of(measure: &Measure) -> impl Iterator<Item = &'static str> {
    measure.picture.iter().chain(measure.volume).copied()
}

fn known_columns<'a>() -> impl Iterator<Item = &'a str> {
    let of_measures = Measure::all().iter().flat_map(|measure| columns_of(measure));
    PLAIN_COLUMNS.iter().copied().chain(of_measures).map(|name| -> &'a str { name })
}

/// Offers the column that is spelled most like a name, or the first of the measure that has this name.
fn unknown<'a>(name: &str, columns: impl Iterator<Item = &'a str>) -> Error {
    let lower = name.to_lowercase();
    let of_measure = Measure::named(&lower).ok().and_then(|measure| columns_of(measure).next());
    let unlikeness = |column: &&str| (1.0 - strsim::jaro_winkler(column, &lower)).to_bits();
    let nearest = of_measure.filter(|&first| first != name).or(columns.min_by_key(unlikeness));
    Error::UnknownColumn { found: name.into(), nearest: nearest.unwrap_or("area").into() }
}
