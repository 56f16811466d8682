//! A second file beside each input, such as that of `--intensity`. With `{stem}` in its name, each
//! input has its own.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use isles_io::raster::{Header, Options, Raster, Section};

use super::folders::is_collection;
use super::origin::Origin;
use super::plan::plane_shape;
use super::settings::Settings;
use super::slabs::SlabSource;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;

pub struct Companion {
    /// What messages put before the file's name, such as `--intensity`.
    role: &'static str,
    file: FileArg,
    options: Options,
    /// The files opened last, one for each thread. All the pages of an input so share one opening,
    /// and all inputs share a file without `{stem}`, which may be a pipe.
    recent: Mutex<VecDeque<(PathBuf, Raster)>>,
    room: usize,
}

impl Companion {
    /// A file that serves every input is opened at once, and a fault in it ends the run.
    pub fn new(
        role: &'static str,
        file: &FileArg,
        options: Options,
        inputs: &[FileArg],
        settings: &Settings,
    ) -> Outcome<Self> {
        let (recent, room) = (Mutex::default(), settings.threads);
        let companion = Self { role, file: file.clone(), options, recent, room };
        if file.has_stem() {
            return Ok(companion);
        }
        let fault = if file.is_stdin() && inputs.iter().any(FileArg::is_stdin) {
            "standard input is the input already".into()
        } else if !file.is_stdin() && is_collection(file.as_ref()) && !settings.wants_volumes() {
            let example = file.as_ref().join("{stem}.tif");
            format!("it is a folder: name each input's own file in it, as {}", example.display())
        } else {
            match companion.raster(file) {
                Ok(_) => return Ok(companion),
                Err(error) => error.to_string(),
            }
        };
        Err(Failure::Fatal(format!("{role} {}: {fault}", file.argument())))
    }

    /// The file that goes with `input`, and what messages call it. A failure is the input's, so
    /// that its message names both.
    pub fn open(&self, input: &FileArg) -> Outcome<(Raster, String)> {
        let file = self.file.for_input(input);
        let name = format!("{} {}", self.role, file.argument());
        match self.raster(&file) {
            Ok(raster) => Ok((raster, name)),
            Err(error) => Err(Failure::input(format!("{name}: {error}"))),
        }
    }

    fn raster(&self, file: &FileArg) -> isles_io::raster::Result<Raster> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, raster)) = recent().iter().find(|(path, _)| path == file.as_ref()) {
            return Ok(raster.clone());
        }
        let raster = Raster::open(file.as_ref(), self.options)?;
        let mut recent = recent();
        recent.push_front((file.as_ref().into(), raster.clone()));
        recent.truncate(self.room);
        Ok(raster)
    }
}

pub const LIES_APART: &str =
    "its coordinates are not the input's, yet it is laid over it cell by cell";

/// Whether two grids of one shape both have coordinates, which differ by over half a cell.
pub fn lie_apart(one: &Header, other: &Header) -> bool {
    let (Some(ours), Some(theirs)) = (one.geometry.transform(), other.geometry.transform()) else {
        return false;
    };
    let apart = |[x, y, _]: [f64; 3], to: [f64; 3]| (x - to[0]).hypot(y - to[1]);
    let half_cell = apart(ours.of_corner([0.0; 3]), ours.of_centre([0.0; 3]));
    let [rows, cols] = plane_shape(one).map(|side| side as f64);
    let corners = [[0.0; 3], [0.0, rows, 0.0], [0.0, 0.0, cols]];
    corners
        .into_iter()
        .any(|corner| apart(ours.of_corner(corner), theirs.of_corner(corner)) > half_cell)
}

/// The grid of a second file that goes with `grid`: the same page, its only page, or all together.
pub fn matching_part(
    raster: &Raster,
    grid: &SlabSource<'_>,
    origin: Origin<'_>,
) -> Result<Section, String> {
    match (raster.pages(), origin.page) {
        _ if grid.header().shape.len() == 3 => Ok(Section::Volume),
        (1, _) => Ok(Section::Page(0)),
        _ if grid.part == Section::Squeezed => Ok(Section::Squeezed),
        (pages, Some(page)) if pages == origin.pages => Ok(Section::Page(page)),
        (pages, _) if raster.frames() == pages => {
            Err(format!("it has {pages} frames: add --frame N or --frame each"))
        }
        (pages, _) => Err(format!("it has {pages} pages, and the input has {}", origin.pages)),
    }
}

/// The frame of a second file that goes with this `frame` of the input. A file of one serves all.
pub fn matching_frame(
    raster: &Raster,
    grid: &SlabSource<'_>,
    frame: Option<usize>,
) -> Result<Option<usize>, String> {
    let (ours, theirs) = (grid.raster.frames(), raster.frames());
    match frame.filter(|_| theirs > 1) {
        Some(_) if ours > 1 && ours != theirs => {
            Err(format!("it has {theirs} frames, and the input has {ours}"))
        }
        frame => Ok(frame),
    }
}

pub fn require_shape(second: &Header, input: &Header) -> Result<(), String> {
    match (&second.shape, &input.shape) {
        (found, shape) if found == shape => Ok(()),
        (found, shape) => Err(format!("its shape is {found:?}, and the input's is {shape:?}")),
    }
}
