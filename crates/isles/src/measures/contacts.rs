//! The table of the pairs of regions that touch.

use isles_core::{Pace, sort_by_key};

use super::catalogue::{label_column, value_column};
use super::totals::column;
use super::{Column, Columns};
use crate::graticule::Graticule;
use crate::lists::with_capacity;
use crate::regions::Naming;
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::touching::Pairs;
use crate::{Regions, Result, Spacing};

impl Regions {
    /// A row for each pair of regions that touch at their connectivity, in ascending order.
    ///
    /// The columns are `label_a` < `label_b`, and `contact`: the number of pixel faces that the two
    /// share, or with a spacing their length or area. It is 0 at a mere corner. By value there are
    /// also `value_a` and `value_b`. The regions of a mask touch only once they are split or grown.
    ///
    /// ```
    /// let pixels = isles::Grid::new(&[
    ///     4, 7, 0,
    ///     4, 7, 0,
    ///     0, 0, 9,
    /// ], &[3, 3])?.by_label(Some(0));
    /// let pairs = isles::Labeller::new().label(&pixels)?.contacts(None)?;
    /// let column = |name| pairs.get(name).unwrap().to_floats();
    /// assert_eq!(column("label_a")?, [4.0, 7.0]);
    /// assert_eq!(column("label_b")?, [7.0, 9.0]);
    /// assert_eq!(column("contact")?, [2.0, 0.0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn contacts(&self, spacing: Option<Spacing>) -> Result<Columns> {
        self.contacts_on(spacing, None)
    }

    /// The same, with true lengths if there is a graticule.
    pub(crate) fn contacts_on(
        &self,
        spacing: Option<Spacing>,
        graticule: Option<&Graticule>,
    ) -> Result<Columns> {
        let lengths = graticule.map(|map| self.true_contacts(map)).transpose()?.map(|it| it.0);
        let has_values = matches!(self.naming, Naming::Values);
        let values = if has_values { self.labelling.values()? } else { Vec::new() };
        let owners = (self.shape, &self.naming, self.values);
        contact_columns(&self.faces()?, owners, &values, spacing, lengths.as_ref())
    }

    /// The pairs that touch, in ascending order.
    pub(crate) fn faces(&self) -> Result<Vec<Contact>> {
        let tables = self
            .touching_pairs(|total: &mut [u64; 3], faces, axis| total[axis] += u64::from(faces))?;
        let (mut pairs, mut pace) =
            (with_capacity(tables.iter().map(|table| table.len()).sum())?, Pace::default());
        for table in tables {
            let first = pairs.len();
            pace.steps(table.len());
            pairs.extend(table);
            sort_by_key(&mut pairs[first..], |&((a, b), _)| u64::from(a) << 32 | u64::from(b));
        }
        Ok(pairs)
    }
}

/// Two labels, the lower first, and the faces that they share across each axis.
pub(crate) type Contact = ((u32, u32), [u64; 3]);

/// The table of pairs of regions that have these `values`. On a map the contacts have true `lengths`.
pub(crate) fn contact_columns(
    pairs: &[Contact],
    (grid, naming, sample): (Shape, &Naming, Option<SampleType>),
    values: &[u64],
    spacing: Option<Spacing>,
    lengths: Option<&Pairs<f64>>,
) -> Result<Columns> {
    let [plane, row, col] = spacing.unwrap_or_default().sides(&grid)?;
    let indices = |end: usize| pairs.iter().map(move |&((a, b), _)| [a, b][end] as usize - 1);
    let faces = pairs.iter().map(|&(_, faces)| faces);
    let size = |faces: [u64; 3]| -> f64 {
        let sizes = [row * col, plane * col, plane * row];
        faces.into_iter().zip(sizes).map(|(faces, size)| faces as f64 * size).sum()
    };
    let contact = match (lengths, spacing) {
        (Some(lengths), _) => {
            column(pairs.iter().map(|(pair, _)| lengths.get(pair).copied().unwrap_or(0.0)))?
        }
        (_, Some(_)) => column(faces.map(size))?,
        (_, None) => column(faces.map(|faces| faces.iter().sum::<u64>() as i64))?,
    };
    let mut columns = vec![
        Column::new("label_a", label_column(naming, indices(0))?),
        Column::new("label_b", label_column(naming, indices(1))?),
        Column::new("contact", contact),
    ];
    if let (Naming::Values, Some(sample)) = (naming, sample) {
        for (end, name) in ["value_a", "value_b"].into_iter().enumerate() {
            let raw = indices(end).map(|index| values[index]);
            columns.push(Column::new(name, value_column(sample, raw)?));
        }
    }
    Ok(Columns { rows: pairs.len(), columns, over_missing: 0 })
}
