//! The channels of a file, and the choice among bands that lie side by side in a pixel.

use super::decoder::Decoder;
use super::rows::{self, Rows};
use crate::raster::error::MOST_LISTED;
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Meaning, Result, Transparency};
use crate::text::quoted;

/// The channels or bands of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Channels {
    /// How many there are. An alpha band after them is not counted, though it can be chosen.
    pub count: usize,
    /// Whether the first three are red, green and blue, so that none need be chosen.
    pub is_colour: bool,
    /// The names that the file gives to the first of them. Any may be empty.
    pub names: Vec<String>,
}

impl Channels {
    pub(in crate::raster::read) const ONE: Self =
        Self { count: 1, is_colour: false, names: Vec::new() };

    /// The channel to read, or `None` for the colours together.
    pub(in crate::raster::read) fn choose(&self, wanted: Option<usize>) -> Result<Option<usize>> {
        match (wanted, self.count) {
            (Some(channel), count) if channel >= count => {
                Err(Error::missing("channel", channel, count))
            }
            (Some(channel), _) => Ok(Some(channel)),
            (None, _) if self.is_colour => Ok(None),
            (None, 1) => Ok(Some(0)),
            (None, _) => Err(Error::Channels(self.list())),
        }
    }

    fn list(&self) -> String {
        let name = |index: usize| match self.names.get(index) {
            Some(name) if !name.is_empty() => format!("{index} {}", quoted(name)),
            _ => index.to_string(),
        };
        let mut names: Vec<_> = (0..self.count.min(MOST_LISTED)).map(name).collect();
        if self.count > MOST_LISTED {
            names.push(format!("and so on to {}", self.count - 1));
        }
        format!("{} channels ({})", self.count, names.join(", "))
    }
}

/// The samples that a file stores for each pixel.
#[derive(Clone)]
pub struct Bands {
    pub total: usize,
    /// Whether the first three are red, green and blue.
    pub is_colour: bool,
    pub alpha: Option<usize>,
    pub names: Vec<String>,
}

impl Bands {
    pub fn of(header: &Header) -> Self {
        Self {
            total: header.channels(),
            is_colour: header.meaning == Meaning::Colour,
            alpha: (header.transparency == Transparency::Alpha).then_some(header.colours()),
            names: Vec::new(),
        }
    }

    pub fn channels(&self) -> Channels {
        let count = self.total - usize::from(self.alpha == Some(self.total - 1));
        Channels { count, is_colour: self.is_colour, names: self.names.clone() }
    }

    /// The bands to read for the `wanted` channel, with alpha last. `header` is made to match.
    pub fn choose(&self, wanted: Option<usize>, header: &mut Header) -> Result<Vec<usize>> {
        let channels = self.channels();
        let band = match wanted {
            Some(_) if wanted == self.alpha => wanted,
            _ => channels.choose(wanted)?,
        };
        let mut picked = band.map_or(vec![0, 1, 2], |band| vec![band]);
        if band.is_none() {
            header.meaning = Meaning::Colour;
        } else if self.is_colour || band != Some(0) {
            header.meaning = Meaning::Grey;
        }
        let alpha = self.alpha.filter(|&alpha| band != Some(alpha));
        picked.extend(alpha);
        if self.alpha.is_some() {
            header.transparency = alpha.map_or(Transparency::None, |_| Transparency::Alpha);
        }
        if band.is_none() && picked.len() < self.total {
            header
                .warnings
                .push(format!("only red, green and blue of its {} bands are read", self.total));
        }
        Ok(picked)
    }

    /// The `wanted` channel of a decoder whose rows have these bands.
    pub fn pick(&self, decoder: Decoder, wanted: Option<usize>, limit: Limit) -> Result<Decoder> {
        let Decoder { mut header, mut rows } = decoder;
        let (width, size) = (header.row_pixels(), header.sample.size());
        let (mut picked, mut total) = (self.choose(wanted, &mut header)?, self.total);
        // One channel of a transparent colour does not tell which pixels have it.
        if let (Transparency::Key(key), 3, 1) = (&header.transparency, total, picked.len()) {
            rows = keyed(rows, key, size, limit);
            (header.transparency, total) = (Transparency::Alpha, 4);
            picked.push(3);
        }
        if picked.len() < total {
            header.memory = header.memory.saturating_add((width * total * size) as u64);
        }
        Ok(Decoder { header, rows: rows::pick(rows, picked, [width, total, size], limit) })
    }
}

/// Adds to colours of 1 or 2 bytes to a sample an alpha that is 0 where they are `key`.
fn keyed(mut colours: Rows, key: &[u16], size: usize, limit: Limit) -> Rows {
    let bytes =
        |&level: &u16| if size == 1 { vec![level as u8] } else { level.to_ne_bytes().into() };
    let (key, mut pixels): (Vec<u8>, _) = (key.iter().flat_map(bytes).collect(), Vec::new());
    Box::new(move |out| {
        limit.resize(&mut pixels, out.len() / 4 * 3)?;
        colours(&mut pixels)?;
        for (target, colour) in out.chunks_exact_mut(4 * size).zip(pixels.chunks_exact(3 * size)) {
            target[..3 * size].copy_from_slice(colour);
            target[3 * size..].fill(u8::from(colour != key));
        }
        Ok(())
    })
}
