//! Writing grids, a slab at a time.
//!
//! The [`Content`] and the input's header decide the header of the output. Cells are turned into
//! the samples that it describes, and a format's [`Encoder`] takes those in whole rows.

mod content;
mod netpbm;
mod npy;
mod packing;
mod png;
mod text;
mod tiff;

use std::io::{Seek, Write};

pub use content::Content;
pub use png::write_rgb_png;

use super::{Error, Header, Meaning, Order, OutputFormat, Result, Sample, SampleType};

/// The number of cells that are converted and encoded in one step, unless a row is longer.
const STEP_CELLS: usize = 1 << 16;

trait Encoder {
    /// Takes whole rows of samples in native byte order, with a cell's channels side by side.
    fn write(&mut self, rows: &[u8]) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

/// Writes one grid, in the order in which its input's cells arrive.
pub struct Writer<'a> {
    encoder: Box<dyn Encoder + Send + 'a>,
    header: Header,
    content: Content,
    cell_type: SampleType,
    cells_left: usize,
    samples: Vec<u8>,
}

impl<'a> Writer<'a> {
    /// Starts a grid of the shape and order of `input`, or says why `format` cannot hold it.
    pub fn new(
        out: impl Write + Seek + Send + 'a,
        format: OutputFormat,
        input: &Header,
        content: Content,
    ) -> Result<Self> {
        let header = content.header(input, format)?;
        check(&header, format)?;
        let encoder: Box<dyn Encoder + Send> = match format {
            OutputFormat::Npy => Box::new(npy::Npy::new(out, &header)?),
            OutputFormat::Tiff => Box::new(tiff::Tiff::new(out, &header)?),
            OutputFormat::Png => Box::new(png::Png::new(out, &header)?),
            OutputFormat::Text(separator) => Box::new(text::Text::new(out, &header, separator)),
            _ => Box::new(netpbm::Netpbm::new(out, &header, format)?),
        };
        Ok(Self {
            encoder,
            cell_type: content.cell_type(input)?,
            cells_left: header.cells(),
            header,
            content,
            samples: Vec::new(),
        })
    }

    /// Writes the next whole rows or planes, of the type that the [`Content`] names.
    ///
    /// Cells of [`Content::Values`] that are `absent` stay transparent if the input had alpha.
    pub fn write<T: Sample>(&mut self, cells: &[T], absent: Option<&[bool]>) -> Result<()> {
        let row = self.header.row_cells().max(1);
        let fits = cells.len() <= self.cells_left && cells.len().is_multiple_of(row);
        if T::TYPE != self.cell_type
            || !fits
            || absent.is_some_and(|absent| absent.len() != cells.len())
        {
            return Err(Error::unfit(format!(
                "expected whole rows of {row} cells of {}",
                self.cell_type
            )));
        }
        self.cells_left -= cells.len();
        let step = (STEP_CELLS / row).max(1) * row;
        for (index, cells) in cells.chunks(step).enumerate() {
            let absent = absent.map(|absent| &absent[index * step..][..cells.len()]);
            let rows = self.content.samples(&self.header, cells, absent, &mut self.samples);
            self.encoder.write(rows)?;
        }
        Ok(())
    }

    /// Ends the file, once all cells are written.
    pub fn finish(self) -> Result<()> {
        match self.cells_left {
            0 => self.encoder.finish(),
            left => Err(Error::unfit(format!("{left} cells were never written"))),
        }
    }
}

/// Refuses what `format` has no way to hold.
fn check(header: &Header, format: OutputFormat) -> Result<()> {
    use OutputFormat::{Npy, Text, Tiff};

    let is_narrow = matches!(header.sample, SampleType::U8 | SampleType::U16);
    let (what, remedy) = match format {
        _ if header.meaning == Meaning::Characters && !matches!(format, Text(_)) => {
            ("characters", "txt")
        }
        Npy | Text(_) if header.meaning == Meaning::Colour => ("colours", "png or tif"),
        Npy => return Ok(()),
        _ if header.order == Order::ColumnMajor => ("cells in column-major order", "npy"),
        _ if header.cells() == 0 => ("a grid without cells", "npy"),
        _ if header.shape.iter().any(|&side| i32::try_from(side).is_err()) => {
            ("a side this long", "npy")
        }
        Tiff => return Ok(()),
        _ if header.shape.len() == 3 => ("a volume", "npy or tif"),
        Text(_) => return Ok(()),
        _ if !is_narrow => ("signed, wide or fractional values", "npy or tif"),
        _ => return Ok(()),
    };
    Err(Error::unfit(format!("this format cannot hold {what}: use the extension {remedy}")))
}
