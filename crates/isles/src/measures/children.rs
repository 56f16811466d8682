//! The regions of another grid that lie within each region, such as the spots of a nucleus.

use super::Column;
use super::column_name::OF_CHILDREN;
use super::totals::column;
use crate::lists::collect;
use crate::regions::Naming;
use crate::{Measuring, Regions, Result, Spacing};

impl Regions {
    /// The columns `count_NAME` and `area_NAME`: for each region, the number of the `children` that are
    /// [within](Self::within) it, and their whole area, in pixels or in the unit of a spacing.
    ///
    /// ```
    /// use isles::{Grid, Labeller};
    ///
    /// let nuclei = Labeller::new().label(&Grid::new(&[3, 8, 8, 8, 0], &[1, 5])?.by_label(Some(0)))?;
    /// let spots = Labeller::new().label(&Grid::new(&[0, 1, 0, 1, 1], &[1, 5])?.nonzero())?;
    /// let [count, area] = nuclei.children("spots", &spots, None)?;
    /// assert_eq!((&*count.name, count.to_floats()?), ("count_spots", vec![0.0, 2.0]));
    /// assert_eq!(area.to_floats()?, [0.0, 3.0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn children(
        &self,
        name: &str,
        children: &Self,
        spacing: Option<Spacing>,
    ) -> Result<[Column; 2]> {
        let measuring = spacing.map_or(Measuring::new(), |it| Measuring::new().spacing(it));
        self.children_in(name, children, &measuring)
    }

    /// The same in the sizes of a table.
    pub(crate) fn children_in(
        &self,
        name: &str,
        children: &Self,
        measuring: &Measuring,
    ) -> Result<[Column; 2]> {
        let sizes = match &measuring.graticule {
            Some(graticule) => children.true_areas(graticule, 0)?,
            None => collect(children.labelling.tallies()?.iter().map(|child| child.area as f64))?,
        };
        let numbered = Self { naming: Naming::Numbers, ..self.try_clone()? };
        let (parents, mut totals) =
            (children.within(&numbered)?.to_floats()?, self.each((0_i64, 0.0))?);
        for (parent, size) in parents.into_iter().zip(sizes) {
            if let Some(index) = (parent as usize).checked_sub(1) {
                totals[index].0 += 1;
                totals[index].1 += size;
            }
        }
        let spacing = measuring.spacing.filter(|_| measuring.graticule.is_none());
        let pixel: f64 = spacing.unwrap_or_default().sides(&self.shape)?.iter().product();
        let areas = match measuring.spacing {
            Some(_) => column(totals.iter().map(|total| total.1 * pixel))?,
            None => column(totals.iter().map(|total| total.1 as i64))?,
        };
        let named = |stem, values| Column::new(stem, values).ending_in(name);
        let [count, area] = OF_CHILDREN;
        Ok([named(count, column(totals.iter().map(|total| total.0))?), named(area, areas)])
    }
}
