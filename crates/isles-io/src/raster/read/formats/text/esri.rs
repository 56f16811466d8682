//! ESRI ASCII grids: lines such as `ncols 4`, and then the cells from the north-west on.
//!
//! The header alone gives the shape, since a row may be spread over several lines.

use super::numbers::{Survey, fill};
use super::rectangle::Parsed;
use crate::raster::geometry::{Basis, Geometry, Transform};
use crate::raster::memory::Limit;
use crate::raster::read::metadata::gdal;
use crate::raster::unit::Scale;
use crate::raster::{Error, Header, Number, Result, SampleType, Samples};
use crate::text::{Diagnostic, Line, counted, lines, quoted, sample};
use crate::with_samples;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// A title may take this many lines.
const MOST_ABOVE: usize = 16;

pub fn is_esri(start: &[u8]) -> bool {
    let text = sample(start);
    let first = lines(&text).filter(|line| !line.is_blank()).take(MOST_ABOVE + KEYS.len());
    let keys = first.filter(|&line| words(line).count() == 2).filter_map(key);
    ["ncols", "nrows"].into_iter().all(|wanted| keys.clone().any(|key| key == wanted))
}

/// A spreadsheet leaves tabs or semicolons between them.
fn words(line: Line<'_>) -> impl Iterator<Item = &str> {
    line.text.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty())
}

fn key(line: Line<'_>) -> Option<&'static str> {
    let word = words(line).next()?;
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))
}

/// ArcGIS writes the decimal mark of its locale, and GDAL what its C library makes of NaN.
fn number(word: &str) -> Option<Number> {
    let odd = || gdal::no_data(&word.replace('−', "-"), SampleType::F64).ok()?;
    word.parse().ok().or_else(odd)
}

fn expect_number(line: Line<'_>, word: &str) -> Result<Number> {
    let fault = || line.error_at(word, format!("expected a number, found {}", quoted(word)));
    Ok(number(word).ok_or_else(fault)?)
}

/// The keys of a header, each with its line and its value.
struct Keys<'a>(Vec<(&'static str, Line<'a>, Number)>);

impl<'a> Keys<'a> {
    fn add(&mut self, key: &'static str, line: Line<'a>) -> Result<()> {
        let &[word] = &words(line).skip(1).take(2).collect::<Vec<_>>()[..] else {
            return Err(line.error(0, format!("expected one number after `{key}`")).into());
        };
        if self.find(key).is_some() {
            return Err(line.error(0, format!("`{key}` is given twice")).into());
        }
        self.0.push((key, line, expect_number(line, word)?));
        Ok(())
    }

    fn find(&self, wanted: &str) -> Option<(Line<'a>, Number)> {
        self.0.iter().find(|entry| entry.0 == wanted).map(|&(_, line, value)| (line, value))
    }

    fn side(&self, key: &str) -> Result<usize> {
        let (line, value) = self.find(key).ok_or_else(|| missing(key))?;
        let fault = || line.error(0, format!("`{key}` must be a whole number above 0")).into();
        value.to_integer().filter(|&side| side > 0).ok_or_else(fault)
    }

    /// The size of a cell along `x` or `y`, and where the grid starts on that axis.
    fn axis(&self, name: char) -> Result<[f64; 2]> {
        let step = self.find(&format!("d{name}")).or(self.find("cellsize"));
        let (line, step) = step.map(|(line, n)| (line, n.to_f64())).ok_or(missing("cellsize"))?;
        if !(step > 0.0 && step.is_finite()) {
            return Err(line.error(0, "the size of a pixel must be above 0").into());
        }
        let corner = format!("{name}llcorner");
        match (self.find(&corner), self.find(&format!("{name}llcenter"))) {
            (Some((_, corner)), _) => Ok([step, corner.to_f64()]),
            (_, Some((_, centre))) => Ok([step, centre.to_f64() - step / 2.0]),
            _ => Err(missing(&corner)),
        }
    }
}

fn missing(key: &str) -> Error {
    Diagnostic::new(format!("its header has no `{key}`")).into()
}

pub fn parse(text: &str, limit: Limit) -> Result<Parsed> {
    let mut body = lines(text).filter(|&line| words(line).next().is_some()).peekable();
    let (mut keys, mut skipped) = (Keys(Vec::new()), Vec::new());
    while let Some(&line) = body.peek() {
        match key(line) {
            Some(key) => keys.add(key, line)?,
            None if keys.0.is_empty() || is_comment(line) => skipped.push(line),
            None => break,
        }
        body.next();
    }
    let (rows, cols) = (keys.side("nrows")?, keys.side("ncols")?);
    let ([width, west], [height, south]) = (keys.axis('x')?, keys.axis('y')?);
    let mut header = Header::new(&[rows, cols], SampleType::U8)?;

    // The type must hold the no-data value too, since cleaning writes it.
    let (mut survey, no_data) = (Survey::default(), keys.find("nodata_value"));
    no_data.inspect(|&(_, value)| survey.add(value));
    let (mut count, wanted) = (0, header.pixels());
    for line in body.clone() {
        let is_footer = count == wanted && words(line).take(1).all(|word| number(word).is_none());
        if is_footer || is_comment(line) {
            skipped.push(line);
            continue;
        }
        for word in words(line) {
            if count == wanted {
                let fault = format!("this is more than the {rows} rows of {cols} in its header");
                return Err(line.error_at(word, fault).into());
            }
            survey.add(expect_number(line, word)?);
            count += 1;
        }
    }
    if count < wanted {
        let (found, rows) = (counted(count, "pixel"), counted(rows, "row"));
        let fault = format!("it has {found}, and its header promises {rows} of {cols}");
        return Err(Diagnostic::new(fault).into());
    }

    header.sample = survey.sample_type();
    header.no_data = no_data.map(|(_, value)| match header.sample {
        SampleType::F64 => value,
        _ => value.to_integer().map_or(value, Number::Integer),
    });
    let north = south + height * rows as f64;
    let transform = Transform::flat([width, 0.0, west], [0.0, -height, north]);
    header.geometry = Geometry::new(Basis::Map, transform, Scale::Unnamed);
    header.warnings.extend(skipped.first().map(|line| {
        let others = (skipped.len() > 1).then(|| format!(", like {} more", skipped.len() - 1));
        format!("line {} is no part of the grid, and is skipped", line.number)
            + &others.unwrap_or_default()
    }));
    let mut cells = Samples::default();
    cells.reset(header.sample, wanted, limit)?;
    let numbers = body.filter(|&line| !is_comment(line)).flat_map(words).filter_map(number);
    with_samples!(&mut cells, cells => fill(cells, numbers));
    Ok(Parsed { header, cells })
}

fn is_comment(line: Line<'_>) -> bool {
    line.text.trim_start().starts_with('#')
}
