//! tifffile's description of the array that it saved: `{"shape": [5, 30, 40], "axes": "ZYX"}`.
//!
//! The last axes of the array are a page, and those before them run over the pages. Unless told
//! otherwise, tifffile saves a third last axis of length 3 or 4 as the colours of one page.

use serde_json::Value;

use super::directory::Directory;
use super::stack::{Arrangement, BandRole, CHANNEL, FRAME, PLANE, Stack, product};
use crate::raster::read::grid_file::Doubt;
use crate::raster::read::metadata::json;
use crate::raster::{Error, Result, tags};

/// The description takes many times its size once it is parsed.
const GROWTH: u64 = 32;

/// An axis that is longer than 1, with tifffile's letter for it. `Q` is one without a name.
#[derive(Clone, Copy)]
struct Side {
    length: usize,
    letter: char,
}

pub struct Shape {
    sides: Vec<Side>,
    /// Whether only the first page has a directory.
    is_truncated: bool,
}

impl Shape {
    pub fn parse(text: &str, first: &Directory) -> Result<Option<Self>> {
        // Until 2016 the description was `shape=(5, 30, 40)`.
        let old = text.strip_prefix("shape=(").and_then(|rest| rest.strip_suffix(')'));
        let old = old.map(|sides| format!(r#"{{"shape": [{}]}}"#, sides.trim_end_matches(',')));
        let text = old.as_deref().unwrap_or(text);
        if !text.starts_with('{') {
            return Ok(None);
        }
        first.file.limit.allow(GROWTH * text.len() as u64)?;
        Ok(json::parse(text).ok().and_then(|json| Self::from_json(&json)))
    }

    fn from_json(json: &Value) -> Option<Self> {
        let lengths = json["shape"].as_array()?;
        let axes = json["axes"].as_str().filter(|axes| axes.len() == lengths.len());
        let letters = axes.unwrap_or_default().chars().chain(std::iter::repeat('Q'));
        let sides = lengths.iter().zip(letters).map(|(length, letter)| {
            let length = length.as_u64()?.try_into().ok()?;
            Some(Side { length, letter: letter.to_ascii_uppercase() })
        });
        let mut sides: Vec<Side> = sides.collect::<Option<_>>()?;
        sides.retain(|side| side.length != 1);
        Some(Self { sides, is_truncated: json["truncated"] == true })
    }

    /// The stack of a file that has `pages` directories.
    pub fn stack(mut self, first: &Directory, pages: usize, may_run_on: bool) -> Result<Stack> {
        let bands = first.number(tags::SAMPLES_PER_PIXEL)?.unwrap_or(1) as usize;
        let is_planar = bands > 1 && first.number(tags::PLANAR_CONFIGURATION)? == Some(2);
        let (rows, cols) =
            (first.length(tags::HEIGHT, "height")?, first.length(tags::WIDTH, "width")?);
        let shape = Vec::from_iter(self.sides.iter().map(|side| side.length));
        let last = self.sides.last().map(|side| side.letter);
        let mut inner = [rows, cols, if is_planar { 1 } else { bands }].into_iter().rev();
        let fits = inner.all(|length| length == 1 || self.take(length).is_some());
        let band_side = is_planar.then(|| self.take(bands));
        if !fits || matches!(band_side, Some(None)) || shape.contains(&0) {
            return Ok(Stack::flat(pages));
        }

        let promised = product(&Vec::from_iter(self.sides.iter().map(|side| side.length)));
        let pages = if self.is_truncated && may_run_on { promised } else { pages };
        let mut stack = Stack::flat(pages);
        match band_side.flatten() {
            Some(side @ Side { letter: 'Z' | 'T', .. }) => {
                self.sides.push(side);
                stack.bands = BandRole::Arranged;
            }
            None if bands > 1 && last == Some('X') => {
                return Err(Error::unsupported(
                    "a volume whose last axis, X, tifffile saved as colours",
                ));
            }
            None if bands > 1 => {
                stack.bands = BandRole::LastAxis;
                stack.doubt = (last == Some('Q')).then_some(Doubt::Columns);
            }
            Some(Side { letter: 'S', .. }) | None => {}
            Some(_) => {
                stack.bands = BandRole::Doubtful;
                let is_colour = first.number(tags::PHOTOMETRIC)? == Some(tags::photometric::RGB);
                stack.doubt = (is_colour && pages == 1).then_some(Doubt::Colours);
            }
        }
        let arrangement = self.arrangement().ok_or_else(|| {
            Error::unsupported(format!(
                "a hyperstack of shape {shape:?} without the axes T, Z and C"
            ))
        })?;
        if promised != pages {
            // Arrays of one page each are how a stack is written page by page.
            let bands =
                if stack.bands == BandRole::Doubtful { stack.bands } else { BandRole::Declared };
            let mut stack = Stack { bands, ..Stack::flat(pages) };
            if promised > 1 {
                stack.doubt_description("tifffile");
            }
            return Ok(stack);
        }
        match self.sides.iter().any(|side| side.letter == 'Z') {
            true => stack.arrange(arrangement),
            false => stack.arrangement = arrangement,
        }
        Ok(stack)
    }

    /// Takes off the last side, if it has this length.
    fn take(&mut self, length: usize) -> Option<Side> {
        self.sides.pop_if(|side| side.length == length)
    }

    /// `None` if two sides claim one axis.
    fn arrangement(&self) -> Option<Arrangement> {
        let (mut sizes, mut order) = ([1; 3], Vec::new());
        for side in self.sides.iter().rev() {
            let axis = match side.letter {
                'C' => CHANNEL,
                'T' => FRAME,
                _ => PLANE,
            };
            (sizes[axis] == 1).then_some(())?;
            sizes[axis] = side.length;
            order.push(axis);
        }
        order.extend([PLANE, CHANNEL, FRAME].into_iter().filter(|&axis| sizes[axis] == 1));
        let order = order.try_into().ok()?;
        (product(&sizes) < usize::MAX).then(|| Arrangement::new(sizes, order))
    }
}
