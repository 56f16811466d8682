//! The grey values under the regions, from the input itself or from `--intensity FILE`.

use isles::{GreyValues, Grid};
use isles_io::raster::{self, Options, Picture, Reader, Slab, View};
use isles_io::with_samples;

use super::companion::{
    Companion, LIES_APART, lie_apart, matching_frame, matching_part, require_shape,
};
use super::explain::explain;
use super::origin::Origin;
use super::rule::absent;
use super::settings::Settings;
use super::slabs::SlabSource;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;

/// The channels that each get their own grey-value columns.
#[derive(Clone)]
pub enum Channels {
    All,
    These(Vec<usize>),
}

/// Where the grey values of a run come from.
#[derive(Default)]
pub struct GreySource {
    file: Option<Companion>,
    channels: Option<Channels>,
    /// What `--frame N` says.
    frame: Option<usize>,
}

impl GreySource {
    pub fn new(
        file: Option<&FileArg>,
        channels: Option<Channels>,
        inputs: &[FileArg],
        settings: &Settings,
    ) -> Outcome<Self> {
        let open = |file| Companion::new("--intensity", file, settings.companion, inputs, settings);
        Ok(Self { file: file.map(open).transpose()?, channels, frame: settings.reading.frame })
    }

    /// The input's own grey values, at its `--frame N`.
    pub(super) fn of_input(frame: Option<usize>) -> Self {
        Self { frame, ..Self::default() }
    }

    /// The file of the grey values, unless that is the input.
    pub(super) fn companion(&self) -> Option<&Companion> {
        self.file.as_ref()
    }

    /// What `--picture` draws over: the first chosen channel of the file, or without one the input.
    pub(super) fn picture(
        &self,
        grid: &SlabSource<'_>,
        origin: Origin<'_>,
        clear: [u8; 3],
    ) -> Outcome<Picture> {
        if self.file.is_some() {
            let mut readers = self.open(grid, origin, false, &mut drop)?;
            if let Some((reader, ..)) = std::mem::take(&mut readers.channels).into_iter().next() {
                return reader.read_picture(clear).map_err(|error| readers.blame(error));
            }
        }
        grid.raster.reader(grid.part).and_then(|reader| reader.read_picture(clear)).map_err(explain)
    }

    /// Starts to read the grey values for a grid. If that `is_grey`, its own slabs may serve.
    pub(super) fn open(
        &self,
        grid: &SlabSource<'_>,
        origin: Origin<'_>,
        is_grey: bool,
        warn: &mut dyn FnMut(String),
    ) -> Outcome<GreyReaders> {
        let (raster, name) = match &self.file {
            Some(file) => file.open(origin.input).map(|(raster, name)| (raster, Some(name)))?,
            None => (grid.raster.clone(), None),
        };
        let mut readers = GreyReaders { uses_own: false, channels: Vec::new(), name };
        if self.file.is_none() && self.channels.is_none() && is_grey {
            return Ok(GreyReaders { uses_own: true, ..readers });
        }
        let numbers = match &self.channels {
            None => vec![None],
            Some(Channels::These(numbers)) => numbers.iter().copied().map(Some).collect(),
            Some(Channels::All) => {
                (0..raster.channels().map_err(|error| readers.blame(error))?.count)
                    .map(Some)
                    .collect()
            }
        };
        let (ours, theirs) = (grid.raster.frames(), raster.frames());
        let frame = matching_frame(&raster, grid, origin.frame.or(self.frame));
        let frame = frame.map_err(|why| readers.about(&why))?;
        for number in numbers {
            let channel = number.or(raster.options().channel);
            let raster = raster.with_options(Options {
                channel,
                frame,
                as_intensity: self.file.is_some(),
                ..raster.options()
            });
            let part = match self.file {
                Some(_) => {
                    matching_part(&raster, grid, origin).map_err(|why| readers.about(&why))?
                }
                None => grid.part,
            };
            let reader = raster.reader(part).and_then(Reader::into_row_major);
            let reader = reader.map_err(|error| readers.blame(error))?;
            let header = reader.header();
            require_shape(header, grid.header()).map_err(|why| readers.about(&why))?;
            match (&readers.name, readers.channels.is_empty()) {
                (_, false) => {}
                (Some(name), _) => {
                    let mut doubts = header.warnings.clone();
                    if frame.is_none() && theirs > 1 && ours == 1 {
                        doubts.push("its frames are taken for the planes or pages of the input; --frame chooses among them".into());
                    }
                    if lie_apart(header, grid.header()) {
                        doubts.push(LIES_APART.into());
                    }
                    doubts.iter().for_each(|doubt| warn(format!("{name}: {doubt}")));
                }
                (None, _) => {}
            }
            readers.channels.push((reader, Slab::default(), number));
        }
        Ok(readers)
    }
}

/// The grey values of one grid, read in step with its slabs. The default has none.
#[derive(Default)]
pub struct GreyReaders {
    uses_own: bool,
    /// Each channel's reader, its latest slab, and the number that its columns end in.
    channels: Vec<(Reader, Slab, Option<usize>)>,
    name: Option<String>,
}

impl GreyReaders {
    /// Each channel's values under the grid's next slab.
    pub fn under<'a>(&'a mut self, slab: &'a Slab) -> Outcome<Vec<GreyValues<'a>>> {
        if self.uses_own {
            return Ok(vec![grey_values(slab)?]);
        }
        let read = |(reader, greys, _): &mut (Reader, Slab, _)| {
            reader.read(View::Grey, slab.shape[0], greys).map(drop)
        };
        self.channels.iter_mut().try_for_each(read).map_err(|error| self.blame(error))?;
        let view = |(_, greys, number): &'a (_, Slab, Option<usize>)| {
            Ok(number.iter().copied().fold(grey_values(greys)?, GreyValues::channel))
        };
        self.channels.iter().map(view).collect()
    }

    fn blame(&self, error: raster::Error) -> Failure {
        match (error, &self.name) {
            (error @ raster::Error::NotANumber(_), None) => {
                Failure::input(format!("{error}, so its grey values need --intensity FILE"))
            }
            (error @ raster::Error::Channels(_), _) => {
                self.about(&format!("{error}: add --intensity-channel N,N or all"))
            }
            (error @ raster::Error::Unsettled { .. }, _) | (error, None) => explain(error),
            (error, Some(_)) => self.about(&error.to_string()),
        }
    }

    fn about(&self, message: &str) -> Failure {
        Failure::input(
            self.name.as_ref().map_or(message.into(), |name| format!("{name}: {message}")),
        )
    }
}

/// The cells of a row-major slab as grey values.
fn grey_values(slab: &Slab) -> isles::Result<GreyValues<'_>> {
    let greys =
        with_samples!(&slab.cells, cells => GreyValues::new(&Grid::new(cells, &slab.shape)?));
    absent(slab)?.into_iter().try_fold(greys, GreyValues::no_data)
}
