//! Pixels without data that an output cannot mark. They may become background, but never a class.

use std::borrow::Cow;

use super::content::Content;
use crate::raster::{Error, Header, Number, Remedy, Result, Sample, Transparency};
use crate::text::counted;

pub struct Unmarked {
    /// The input's no-data value.
    no_data: Option<Number>,
    fate: Fate,
    count: u64,
}

#[derive(Clone, Copy)]
enum Fate {
    /// In labels and masks they are background already.
    AsGiven,
    Background(Number),
    /// They get a value that still means no data.
    Missing(Number),
    Refused,
}

impl Unmarked {
    /// `None` if the header that is `kept` marks all that the `wanted` one does.
    pub fn new(wanted: &Header, kept: &Header, content: Content) -> Option<Self> {
        let has_marks = |it: &Header| it.is_masked || it.transparency != Transparency::None;
        let loses_marks = if has_marks(wanted) {
            !has_marks(kept)
        } else {
            wanted.has_transparency() && !kept.has_transparency()
        };
        let no_data = wanted.no_data_value();
        let fate = match (content, no_data) {
            (Content::Values { .. }, Some(value)) if kept.no_data.is_some() => Fate::Missing(value),
            (Content::Values { background: Some(value) }, _) => Fate::Background(value),
            (Content::Values { .. }, _) if wanted.sample.kind() == 'f' => {
                Fate::Missing(Number::Float(f64::NAN))
            }
            // That is the background of a file which declares no such value.
            (Content::Values { .. }, Some(value)) if value.to_f64() == 0.0 => {
                Fate::Background(value)
            }
            (Content::Values { .. }, _) => Fate::Refused,
            _ => Fate::AsGiven,
        };
        let loses_value = no_data.is_some() && kept.no_data.is_none();
        (loses_marks || loses_value).then_some(Self { no_data, fate, count: 0 })
    }

    /// Gives the pixels without data their new value. NaN needs none.
    pub fn fill<T: Sample>(
        &mut self,
        pixels: &mut Cow<[T]>,
        absent: Option<&[bool]>,
    ) -> Result<()> {
        let filler = match self.fate {
            Fate::AsGiven => {
                let marked = pixels.iter().zip(absent.unwrap_or_default());
                let lost = marked.filter(|(pixel, absent)| **absent && !pixel.to_f64().is_nan());
                self.count += lost.count() as u64;
                return Ok(());
            }
            Fate::Background(value) | Fate::Missing(value) => T::from_number(value),
            Fate::Refused => None,
        };
        let no_data = self.no_data.and_then(T::from_number);
        for index in 0..pixels.len() {
            let pixel = pixels[index];
            let is_absent = Some(pixel) == no_data || absent.is_some_and(|absent| absent[index]);
            if is_absent && !pixel.to_f64().is_nan() {
                pixels.to_mut()[index] = filler.ok_or_else(|| refusal(pixel))?;
                self.count += 1;
            }
        }
        Ok(())
    }

    pub fn warning(self) -> Option<String> {
        let pixels = counted(self.count, "pixel");
        (self.count > 0 && !matches!(self.fate, Fate::Missing(_))).then(|| {
            format!("the output cannot mark {pixels} without data, and has background there")
        })
    }
}

fn refusal(value: impl Sample) -> Error {
    let cause = format!("its format cannot mark pixels without data, so {value} would be a class");
    Error::unsettled(cause, Remedy::NoData)
}
