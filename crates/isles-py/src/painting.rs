//! A job's labels, masks and distances, in arrays that Python provides.

use std::sync::{Mutex, PoisonError};

use isles::job::{Grids, Product};
use isles::{Error, Found, Job, Kind, Order, Source};
use pyo3::prelude::*;

use crate::arrays::{Output, with_integer_type, with_sample_type};
use crate::error::{Keywords, Result, detached};
use crate::job::{Warned, gathered, warnings};

/// Paints `labels`, `clean` or `distance` for each grid of a source, and gives the numbers of regions.
///
/// `allocate` is told the shape with any axes of frames and pages; the type of the values, if the grid is by value or
/// by label; whether they are characters or colours; and whether any may be missing. It gives the output,
/// and a mask for the missing pixels if it wants one.
pub fn paint<'a>(
    job: &'a Job<'a>,
    source: Source<'a>,
    (product, border): (&str, bool),
    allocate: &Bound<'_, PyAny>,
    spelling: &Keywords<'_>,
) -> Result<Warned<Vec<u64>>> {
    let product = match product {
        "labels" => Product::Labels,
        "clean" => Product::Clean,
        _ => Product::Distance { border },
    };
    job.check_product(product)?;
    let (py, failed) = (allocate.py(), |error| spelling.failure(&source.blame(error)));
    let (grids, first) = detached(py, || {
        let grids = job.grids(&source).map_err(failed)?;
        let first = grids.get(0).map_err(|error| failed(grids.origin(0).blame(error)))?;
        Ok((grids, first))
    })?;
    let origin = first.origin();
    let outer =
        [origin.frame.and(Some(origin.grids / origin.pages)), origin.page.and(Some(origin.pages))];
    let shape = Vec::from_iter(outer.into_iter().flatten().chain(first.shape().iter().copied()));
    let values =
        (!first.is_mask()).then(|| first.value_type()).transpose()?.map(|it| it.to_string());
    let kind = match first.kind_of_values() {
        Kind::Character => "characters",
        Kind::Colour { .. } => "colours",
        _ => "numbers",
    };
    let is_marked = first.header().has_transparency() || first.header().no_data.is_some();
    let (mut out, mut missing): (Output<'_>, Option<Output<'_>>) =
        allocate.call1((shape, &values, kind, is_marked))?.extract()?;

    let (order, missing) = (out.order(), missing.as_mut().map(Output::items).transpose()?);
    let pages = Pages { py, grids: &grids, first, source: &source, spelling, order, missing };
    match (product, values) {
        (Product::Labels, _) => with_integer_type!(out.array(), L => {
            pages.paint(out.items::<L>()?, |found, out, _, order| found.paint_labels(out, order).map(drop))
        }),
        (Product::Clean, Some(_)) => with_sample_type!(out.array(), T => {
            pages.paint(out.items::<T>()?, |found, out, missing, order| found.paint_values(out, missing, order))
        }),
        (Product::Clean, None) => {
            pages.paint(out.items()?, |found, out, _, order| found.paint_mask(out, order))
        }
        _ => pages.paint(out.items()?, |found, out, _, _| found.paint_distances(out, border)),
    }
}

struct Pages<'p, 'a> {
    py: Python<'p>,
    grids: &'p Grids<'a>,
    first: Found<'a>,
    source: &'p Source<'a>,
    spelling: &'p Keywords<'p>,
    order: Order,
    missing: Option<&'p mut [bool]>,
}

impl Pages<'_, '_> {
    /// Lets `fill` paint each grid's share of `out`.
    fn paint<T: Send>(
        self,
        out: &mut [T],
        fill: impl Fn(&mut Found<'_>, &mut [T], Option<&mut [bool]>, Order) -> isles::Result<()> + Sync,
    ) -> Result<Warned<Vec<u64>>> {
        let Self { py, grids, first, source, spelling, order, missing } = self;
        let len = (out.len() / grids.count()).max(1);
        let mut missing = missing.into_iter().flat_map(|flags| flags.chunks_mut(len));
        let shares =
            Vec::from_iter(out.chunks_mut(len).map(|share| Mutex::new((share, missing.next()))));
        let work = |mut found: Found<'_>| {
            let share = shares.get(found.origin().index);
            match share
                .map(|share| share.lock().unwrap_or_else(PoisonError::into_inner))
                .as_deref_mut()
            {
                Some((out, missing)) => fill(&mut found, out, missing.as_deref_mut(), order)?,
                None => fill(&mut found, &mut [], None, order)?,
            }
            Ok::<_, Error>((found.report().kept, warnings(source, &found, spelling)))
        };
        detached(py, || {
            let done = if grids.count() == 1 {
                work(first).map(|done| vec![done])
            } else {
                grids.map(work)
            };
            Ok(gathered(done.map_err(|error| spelling.failure(&source.blame(error)))?))
        })
    }
}
