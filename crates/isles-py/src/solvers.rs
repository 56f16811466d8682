//! The three solvers, and the readers of their texts.

use std::io;

use isles::{Door, Move, Order};
use isles_core::{filled, reserve};
use isles_games::{Advice, Case, Game, Rules, Start, cell, single_with};
use isles_io::text::Diagnostic;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{Array, grid};
use crate::error::{Failure, Result, detached};
use crate::query::{Neighbours, Query};
use crate::regions::Regions;

type Mask<'py> = Bound<'py, PyArray2<bool>>;
/// A row and a column in each row.
type Cells<'py> = Bound<'py, PyArray2<i64>>;
/// The cells of each door, and those of its keys.
type Doors<'py> = Vec<[Cells<'py>; 2]>;
type Flat<'py, T> = Bound<'py, PyArray1<T>>;
type Steps<'py> = Option<Flat<'py, u64>>;
type Warnings = Vec<String>;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(dice, module)?)?;
    module.add_function(wrap_pyfunction!(mines, module)?)?;
    module.add_function(wrap_pyfunction!(reach, module)?)?;
    module.add_function(wrap_pyfunction!(read_board, module)?)?;
    module.add_function(wrap_pyfunction!(read_level, module)?)?;
    Ok(())
}

/// What `keep` makes of the one grid in the argument `name`.
fn read<T: Send>(
    py: Python<'_>,
    name: &str,
    game: &Game,
    content: &[u8],
    keep: impl Fn(&Case<'_>) -> std::result::Result<T, Diagnostic> + Send,
) -> Result<(T, Warnings)> {
    detached(py, || {
        let (kept, warnings) =
            single_with(game, content, keep).map_err(|fault| failure(name, &fault))?;
        let warnings = warnings.iter().map(|warning| warning.in_file(name).to_string());
        Ok((kept, warnings.collect()))
    })
}

/// The readers report refused memory as they do any fault of a file.
fn failure(name: &str, fault: &Diagnostic) -> Failure {
    if *fault == io::Error::from(io::ErrorKind::OutOfMemory).into() {
        return isles::Error::OutOfMemory.into();
    }
    Failure::in_text(name, fault)
}

/// An array of `len` items, or `MemoryError`. NumPy takes the memory over without a copy.
fn array<T: Element>(
    py: Python<'_>,
    len: usize,
    items: impl Iterator<Item = T>,
) -> Result<Flat<'_, T>> {
    let mut all = Vec::new();
    reserve(&mut all, len)?;
    all.extend(items);
    Ok(PyArray1::from_vec(py, all))
}

fn cells<'py>(py: Python<'py>, cells: &[[usize; 2]]) -> Result<Cells<'py>> {
    let indices = cells.iter().flatten().map(|&index| index as i64);
    Ok(array(py, 2 * cells.len(), indices)?.reshape([cells.len(), 2])?)
}

fn mask<'py>(py: Python<'py>, case: &Case<'_>, select: fn(&u8) -> bool) -> Result<Mask<'py>> {
    let [rows, cols] = case.shape();
    Ok(array(py, rows * cols, case.rows().flatten().map(select))?.reshape([rows, cols])?)
}

/// Where the mines are.
#[pyfunction]
pub fn read_board<'py>(py: Python<'py>, content: &[u8]) -> Result<(Mask<'py>, Warnings)> {
    let (case, warnings) = read(py, "board", &Game::Mines, content, |case| case.detached())?;
    Ok((mask(py, &case, |&byte| byte == cell::MINE)?, warnings))
}

#[derive(FromPyObject)]
pub enum MarkOrCell {
    Mark(char),
    Cell([usize; 2]),
}

/// Where the floor is, the start, and the `doors`, each a character with that of its key.
#[pyfunction]
pub fn read_level<'py>(
    py: Python<'py>,
    content: &[u8],
    start: MarkOrCell,
    walls: Option<String>,
    doors: Vec<(String, String)>,
) -> Result<(Mask<'py>, Option<[usize; 2]>, Doors<'py>, Warnings)> {
    let start = match start {
        MarkOrCell::Mark(mark) => Start::Mark(mark),
        MarkOrCell::Cell(cell) => Start::Cell(cell),
    };
    let marks = doors.iter().flat_map(|(door, key)| [door.as_str(), key]).collect();
    let advice = Advice {
        on_walls: "name the characters that are its walls with walls=",
        on_layout: "pass the level as an array",
    };
    let game = Game::Reach(Rules { start, walls, marks, advice, ..Rules::default() });
    let find = |case: &Case<'_>| {
        let found = doors
            .iter()
            .map(|(door, key)| case.door(door, key)?.ok_or_else(|| case.lacks("door", door)));
        found.collect::<std::result::Result<Vec<_>, _>>()
    };
    let ((case, doors), warnings) =
        read(py, "level", &game, content, |case| Ok((case.detached()?, find(case)?)))?;
    let doors = doors.iter().map(|[door, keys]| Ok([cells(py, door)?, cells(py, keys)?]));
    let floor = mask(py, &case, |&byte| byte != cell::WALL)?;
    Ok((floor, case.start(), doors.collect::<Result<_>>()?, warnings))
}

/// Why the count is not proved, if it is not, and each move as the index of its kind, its row and its column.
type Chords<'py> = (Option<String>, Bound<'py, PyArray2<i64>>);

/// The numbers of clicks, openings and islands, the clicks, and the answer with `chords`.
#[pyfunction]
pub fn mines<'py>(
    py: Python<'py>,
    board: &Query,
    chords: bool,
) -> Result<(u64, u64, u64, Cells<'py>, Option<Chords<'py>>)> {
    let input = board.input(py)?;
    let (solved, islands, clicks, chords) = detached(py, || {
        let solved = isles::mines(&input)?;
        let (islands, clicks) = (solved.islands()?.count(), solved.click_list()?);
        let chords = chords.then(|| solved.chords()).transpose()?;
        Ok((solved, islands, clicks, chords))
    })?;
    let chords = chords.map(|chords| -> Result<_> {
        let fields = chords.moves().iter().flat_map(|&one| match one {
            Move::Open([row, col]) => [0, row, col],
            Move::Flag([row, col]) => [1, row, col],
            Move::Chord([row, col]) => [2, row, col],
        });
        let count = chords.moves().len();
        let moves = array(py, 3 * count, fields.map(|field| field as i64))?.reshape([count, 3])?;
        Ok((chords.doubt(), moves))
    });
    let (openings, click_list) = (solved.openings().count(), cells(py, &clicks)?);
    Ok((solved.clicks(), openings, islands, click_list, chords.transpose()?))
}

/// The pips on each die, in no order.
#[pyfunction]
pub fn dice<'py>(py: Python<'py>, content: &[u8]) -> Result<(Flat<'py, u64>, Warnings)> {
    let (case, warnings) = read(py, "text", &Game::Dice, content, |case| case.detached())?;
    let throw = detached(py, || Ok(case.dice()?))?;
    let pips = throw.pips_by_die();
    Ok((array(py, pips.len(), pips.iter().copied())?, warnings))
}

/// The area that is reached, its cells, the areas that are sealed off, and the `steps` to each
/// cell. Each of `doors` is its cells and those of its keys.
#[pyfunction]
pub fn reach<'py>(
    py: Python<'py>,
    floor: &Array<'py>,
    start: [usize; 2],
    connectivity: Neighbours,
    doors: Vec<[PyReadonlyArray2<'py, i64>; 2]>,
    steps: bool,
) -> Result<(u64, Flat<'py, bool>, Regions, Steps<'py>)> {
    let floor = grid::<u8>(floor)?.nonzero();
    let doors = doors.iter().map(|[door, keys]| Ok(Door::new(listed(door)?, listed(keys)?)));
    let doors = doors.collect::<Result<_>>()?;
    let (area, reached, sealed, steps) = detached(py, || {
        let found = isles::reach_with_doors(&floor, start, connectivity.0, doors)?;
        let mut reached = filled(false, floor.shape().iter().product())?;
        found.mark(&mut reached, Order::RowMajor)?;
        Ok((
            found.area(),
            reached,
            found.try_sealed()?,
            steps.then(|| found.step_map()).transpose()?,
        ))
    })?;
    let steps = steps.map(|steps| PyArray1::from_vec(py, steps));
    Ok((area, PyArray1::from_vec(py, reached), Regions(sealed), steps))
}

fn listed(cells: &PyReadonlyArray2<'_, i64>) -> Result<Vec<[usize; 2]>> {
    let (cells, mut all) = (cells.as_array(), Vec::new());
    reserve(&mut all, cells.nrows())?;
    all.extend(cells.rows().into_iter().map(|cell| [cell[0] as usize, cell[1] as usize]));
    Ok(all)
}
