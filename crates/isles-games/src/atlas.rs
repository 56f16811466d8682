//! Where the cells of a world lie in the one grid of its case.
//!
//! The world is cut into pages of one size, and the pages that hold a level are laid side by side
//! with a wall between them. Most worlds have one page for each depth. A world that is mostly empty
//! gets smaller pages, whose edges are then joined by [links](Atlas::seams).

use std::collections::BTreeSet;
use std::ops::Range;

use isles::Link;

/// Pages may hold this many times the cells of the levels, or else this many cells.
const MOST_WASTE: f64 = 8.0;
const ALWAYS_ALLOWED: f64 = 16_384.0;
const LEAST_SIDE: i64 = 16;

/// A cell of the world, or the place of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub depth: i64,
    pub at: [i64; 2],
}

/// A box of the world's cells, which is not empty.
#[derive(Clone, Debug)]
pub struct Plot {
    pub depth: i64,
    pub span: [Range<i64>; 2],
}

impl Plot {
    pub fn contains(&self, site: Site) -> bool {
        site.depth == self.depth && (0..2).all(|axis| self.span[axis].contains(&site.at[axis]))
    }

    /// Its cells, row by row.
    pub fn sites(&self) -> impl Iterator<Item = Site> + use<> {
        let (depth, [rows, cols]) = (self.depth, self.span.clone());
        rows.flat_map(move |row| cols.clone().map(move |col| Site { depth, at: [row, col] }))
    }

    pub fn shape(&self) -> [usize; 2] {
        self.span.clone().map(|span| (span.end - span.start).max(0) as usize)
    }
}

#[derive(Debug)]
pub struct Atlas {
    /// The cell at which the pages start, and the cell that the user calls 0,0.
    corner: [i64; 2],
    pub zero: [i64; 2],
    /// The rows and columns of a page.
    size: [i64; 2],
    /// In ascending order, with `across` of them side by side in the grid.
    pages: Vec<Site>,
    across: usize,
}

impl Atlas {
    /// Rows and columns are the editor's own, unless that would make them negative. A level that
    /// is no part of a world keeps them in the grid too.
    pub fn new(plots: &[&Plot], is_world: bool) -> Self {
        let spans = |axis: usize| plots.iter().map(move |plot| &plot.span[axis]);
        let least = [0, 1].map(|axis| spans(axis).map(|span| span.start).min().unwrap_or(0));
        let zero = least.map(|start| start.min(0));
        let corner = if is_world { least } else { zero };
        let size =
            [0, 1].map(|axis| spans(axis).map(|span| span.end - corner[axis]).max().unwrap_or(1));
        let area = |[rows, cols]: [usize; 2]| rows as f64 * cols as f64;
        let allowed = ALWAYS_ALLOWED
            .max(MOST_WASTE * plots.iter().map(|plot| area(plot.shape())).sum::<f64>());

        let mut atlas = Self { corner, zero, size, pages: Vec::new(), across: 1 };
        loop {
            let pages: BTreeSet<_> =
                plots.iter().flat_map(|plot| atlas.pages_of(plot).sites()).collect();
            let longer = usize::from(atlas.size[1] > atlas.size[0]);
            let (count, [rows, cols]) = (pages.len() as f64, atlas.size.map(|side| side as f64));
            if !is_world || count * rows * cols <= allowed || atlas.size[longer] <= LEAST_SIDE {
                let across = ((count * rows / cols).sqrt().round() as usize).clamp(1, pages.len());
                return Self { pages: pages.into_iter().collect(), across, ..atlas };
            }
            atlas.size[longer] = (atlas.size[longer] + 1) / 2;
        }
    }

    fn pages_of(&self, plot: &Plot) -> Plot {
        let span = [0, 1].map(|axis| {
            let page = |at: i64| (at - self.corner[axis]).div_euclid(self.size[axis]);
            page(plot.span[axis].start)..page(plot.span[axis].end - 1) + 1
        });
        Plot { depth: plot.depth, span }
    }

    /// From one page of the grid to the next.
    fn pitch(&self) -> [usize; 2] {
        self.size.map(|side| side as usize + 1)
    }

    /// The rows and columns of the grid.
    pub fn shape(&self) -> [usize; 2] {
        let pages = [self.pages.len().div_ceil(self.across), self.across];
        [0, 1].map(|axis| pages[axis].saturating_mul(self.pitch()[axis]) - 1)
    }

    /// The cell of the grid for a cell of the world, if a page holds it.
    pub fn cell(&self, site: Site) -> Option<[usize; 2]> {
        let offset = [0, 1].map(|axis| site.at[axis] - self.corner[axis]);
        let at = [0, 1].map(|axis| offset[axis].div_euclid(self.size[axis]));
        let page = self.pages.binary_search(&Site { at, ..site }).ok()?;
        let place = [page / self.across, page % self.across];
        Some([0, 1].map(|axis| {
            place[axis] * self.pitch()[axis] + offset[axis].rem_euclid(self.size[axis]) as usize
        }))
    }

    /// The cell of the world for a cell of one of the grid's pages.
    pub fn site(&self, cell: [usize; 2]) -> Site {
        let pitch = self.pitch();
        let page = self.pages[cell[0] / pitch[0] * self.across + cell[1] / pitch[1]];
        let at = [0, 1].map(|axis| {
            self.corner[axis] + page.at[axis] * self.size[axis] + (cell[axis] % pitch[axis]) as i64
        });
        Site { at, ..page }
    }

    /// The steps that lead from one page to another.
    pub fn seams(&self, has_diagonals: bool) -> Vec<Link> {
        let around = Plot { depth: 0, span: [-1..2, -1..2] };
        let steps = around.sites().map(|step| step.at).filter(|&step| step != [0, 0]);
        let steps: Vec<_> = steps.filter(|step| has_diagonals || step.contains(&0)).collect();
        let mut links = Vec::new();
        for page in &self.pages {
            let start = [0, 1].map(|axis| self.corner[axis] + page.at[axis] * self.size[axis]);
            let span = [0, 1].map(|axis| start[axis]..start[axis] + self.size[axis]);
            let whole = Plot { depth: page.depth, span };
            for (step, axis) in steps.iter().flat_map(|step| [(step, 0), (step, 1)]) {
                let mut edge = whole.clone();
                edge.span[axis] = match step[axis] {
                    0 => continue,
                    1 => whole.span[axis].end - 1..whole.span[axis].end,
                    _ => start[axis]..start[axis] + 1,
                };
                links.extend(edge.sites().filter_map(|site| {
                    let next = Site { at: [0, 1].map(|axis| site.at[axis] + step[axis]), ..site };
                    Some(Link { to: self.cell(next)?, from: self.cell(site)? })
                }));
            }
        }
        links
    }
}
