//! The planes of a volume as separate pictures, which are spread over the threads.

use isles_core::{Selection, checkpoint};

use crate::lists::{collect, reserve, with_capacity};
use crate::sample_type::{Typed, Values, with_typed};
use crate::{Column, Columns, Error, Input, Labeller, Result};

/// Does `work` on each plane of a volume, and gives the results in order. The threads that have no
/// page of their own go to the labeller that `work` is given.
pub fn each_page<T: Send>(
    labeller: &Labeller,
    pages: &Input<'_>,
    work: impl Fn(&Labeller, &Input<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let &[count, rows, cols] = pages.shape() else {
        return Err(Error::Value { name: "the pages", expected: "the planes of a volume" });
    };
    let plan = labeller.plan(false)?;
    let labeller = labeller.threads((plan.workers() / count.max(1)).max(1));
    let results = plan.map(0..count, |index| {
        // A small page passes no checkpoint of its own.
        checkpoint();
        let mut page = pages.window([index, 0, 0], [1, rows, cols]);
        flatten(&mut page.selection);
        Ok(work(&labeller, &page))
    });
    results?.into_iter().collect()
}

fn flatten(plane: &mut Selection<'_>) {
    (plane.volume, plane.strides[0]) = (false, 0);
    plane.no_data.iter_mut().for_each(flatten);
}

/// The tables of all pages as one, with `page` as its last column. They have the same columns, and
/// no entry is missing.
pub fn table_of_pages(tables: &[Columns]) -> Result<Columns> {
    let rows = tables.iter().map(|table| table.rows).sum();
    let mut pages = with_capacity(rows)?;
    for (page, table) in (0..).zip(tables) {
        pages.resize(pages.len() + table.rows, page);
    }
    let mut columns = Vec::new();
    for (nth, first) in tables.iter().take(1).flat_map(|table| &table.columns).enumerate() {
        let parts = collect(tables.iter().map(|table| &table.columns[nth].values))?;
        let values = with_typed!(Values, &first.values, list => joined(list, &parts, rows)?);
        columns.push(Column::new(first.name.clone(), values));
    }
    columns.push(Column::new("page", Values::I64(pages)));
    Ok(Columns { rows, columns, over_missing: 0 })
}

/// The parts in one list. All have the type of `_model`.
fn joined<T: Typed + Copy>(_model: &[T], parts: &[&Values], rows: usize) -> Result<Values> {
    let mut list = Vec::new();
    reserve(&mut list, rows)?;
    parts.iter().for_each(|part| list.extend_from_slice(T::list_in(part).unwrap_or_default()));
    Ok(T::erase_list(list))
}
