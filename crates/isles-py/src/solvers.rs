//! The three solvers, and the readers of their texts.

use std::io;

use isles_core::reserve;
use isles_io::games::{Case, Game, Rules, Start, cell, single};
use isles_io::text::Diagnostic;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::{Array, grid};
use crate::error::{Failure, Result, detached};
use crate::query::{Neighbours, Query};
use crate::regions::Regions;

type Mask<'py> = Bound<'py, PyArray2<bool>>;
type Warnings = Vec<String>;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(dice, module)?)?;
    module.add_function(wrap_pyfunction!(mines, module)?)?;
    module.add_function(wrap_pyfunction!(reach, module)?)?;
    module.add_function(wrap_pyfunction!(read_board, module)?)?;
    module.add_function(wrap_pyfunction!(read_level, module)?)?;
    Ok(())
}

/// The one grid in the argument `name`.
fn read(
    py: Python<'_>,
    name: &str,
    game: &Game,
    content: &[u8],
) -> Result<(Case<'static>, Warnings)> {
    detached(py, || {
        let (case, warnings) = single(game, content).map_err(|fault| failure(name, &fault))?;
        let warnings = warnings.iter().map(|warning| warning.in_file(name).to_string());
        Ok((case, warnings.collect()))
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
) -> Result<Bound<'_, PyArray1<T>>> {
    let mut all = Vec::new();
    reserve(&mut all, len)?;
    all.extend(items);
    Ok(PyArray1::from_vec(py, all))
}

fn mask<'py>(py: Python<'py>, case: &Case<'_>, select: fn(&u8) -> bool) -> Result<Mask<'py>> {
    let [rows, cols] = case.shape();
    Ok(array(py, rows * cols, case.rows().flatten().map(select))?.reshape([rows, cols])?)
}

/// Where the mines are.
#[pyfunction]
pub fn read_board<'py>(py: Python<'py>, content: &[u8]) -> Result<(Mask<'py>, Warnings)> {
    let (case, warnings) = read(py, "board", &Game::Mines, content)?;
    Ok((mask(py, &case, |&byte| byte == cell::MINE)?, warnings))
}

#[derive(FromPyObject)]
pub enum MarkOrCell {
    Mark(char),
    Cell([usize; 2]),
}

/// Where the floor is, and the start.
#[pyfunction]
pub fn read_level<'py>(
    py: Python<'py>,
    content: &[u8],
    start: MarkOrCell,
    walls: Option<String>,
) -> Result<(Mask<'py>, Option<[usize; 2]>, Warnings)> {
    let start = match start {
        MarkOrCell::Mark(mark) => Start::Mark(mark),
        MarkOrCell::Cell(cell) => Start::Cell(cell),
    };
    let rules = Rules { start, is_level: walls.is_some(), walls };
    let (case, warnings) = read(py, "level", &Game::Reach(rules), content)?;
    Ok((mask(py, &case, |&byte| byte != cell::WALL)?, case.start(), warnings))
}

/// The numbers of clicks, openings and islands, and the row and column of each click in turn.
#[pyfunction]
pub fn mines<'py>(
    py: Python<'py>,
    board: &Query,
) -> Result<(u64, u64, u64, Bound<'py, PyArray1<i64>>)> {
    let input = board.input(py)?;
    let (solved, islands, clicks) = detached(py, || {
        let solved = isles::mines(&input)?;
        let (islands, clicks) = (solved.islands()?.count(), solved.click_list()?);
        Ok((solved, islands, clicks))
    })?;
    let clicks = array(py, 2 * clicks.len(), clicks.iter().flatten().map(|&index| index as i64))?;
    Ok((solved.clicks(), solved.openings().count(), islands, clicks))
}

/// The pips on each die, in no order.
#[pyfunction]
pub fn dice<'py>(py: Python<'py>, content: &[u8]) -> Result<(Bound<'py, PyArray1<u64>>, Warnings)> {
    let (case, warnings) = read(py, "text", &Game::Dice, content)?;
    let throw = detached(py, || Ok(case.dice()?))?;
    let pips = throw.pips_by_die();
    Ok((array(py, pips.len(), pips.iter().copied())?, warnings))
}

/// The area that is reached, and the areas that are sealed off.
#[pyfunction]
pub fn reach(
    py: Python<'_>,
    floor: &Array<'_>,
    start: [usize; 2],
    connectivity: Neighbours,
) -> Result<(u64, Regions)> {
    let floor = grid::<u8>(floor)?.nonzero();
    detached(py, || {
        let reached = isles::reach(&floor, start, connectivity.0)?;
        Ok((reached.area(), Regions(reached.sealed())))
    })
}
