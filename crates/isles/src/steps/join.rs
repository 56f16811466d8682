//! The stage that makes one region of those that lie near each other, as letters make words.
//!
//! Each pixel is smeared over the gap that may follow it. Two pixels are then near enough exactly if
//! their smears touch, so one more labelling finds the groups, with no search for pairs.
//!
//! ```text
//! mask        #..##...#
//! gap of 2    #######.#
//! ```

use isles_core::{Forest, Pixel};

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::input::Joining;
use crate::lists::filled;
use crate::shape::Shape;
use crate::{Connectivity, Error, Opt, Result};

pub static JOIN: Stage = Stage {
    options: &[StepOption {
        option: Opt::Join,
        value_name: "R,C",
        help: "Make one of a mask's regions where at most R rows and C columns lie between them",
        setter: Setter::Counts(|steps, gaps| steps.join = Some(gaps)),
        is_given: |steps| steps.join.is_some(),
    }],
    sees: Sees::Grid,
    effect: Effect::Drops,
    bytes_per_pixel: 1,
    can_wrap: false,
    check: |steps, joining| match (joining, steps.splitting()) {
        (Joining::Mask, Some(other)) => Err(Error::Conflict { option: Opt::Join, other }),
        (Joining::Mask, None) => Ok(()),
        _ => Err(Error::Conflict { option: Opt::Join, other: joining.option() }),
    },
    run: join,
};

impl Steps {
    /// Makes one of a mask's regions where at most so many `[rows, cols]` or `[planes, rows, cols]`
    /// lie between a pixel of each. One number serves every axis. No pixel is gained. It runs after
    /// holes are filled and before any region is dropped.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Steps};
    ///
    /// let letters = Grid::new(b"X.X..X", &[1, 6])?.equal(b'X');
    /// let words = Labeller::new().find(&letters, &Steps::new().join(&[0, 1]))?.regions;
    /// assert_eq!(words.to_vec::<u8>()?, [1, 0, 1, 0, 0, 2]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    #[must_use]
    pub fn join(self, gaps: &[u64]) -> Self {
        Self { join: Some(gaps.to_vec()), ..self }
    }
}

/// The gap along each of the engine's three axes.
fn gaps(given: &[u64], grid: &Shape) -> Result<Pixel> {
    let refuse = |expected| Err(Error::OptionValue { option: Opt::Join, expected });
    let gaps = match (given, grid.volume) {
        (&[gap], _) => [gap; 3],
        (&[row, col], false) => [0, row, col],
        (&[plane, row, col], true) => [plane, row, col],
        (_, false) => return refuse("1 or 2 numbers for a 2-D grid"),
        (_, true) => return refuse("1 or 3 numbers for a 3-D grid"),
    };
    Ok(gaps.map(|gap| gap.try_into().unwrap_or(usize::MAX)))
}

fn join(work: &mut Work<'_>) -> Result<()> {
    let grid = work.input.sides();
    let gaps = gaps(work.steps.join.as_deref().unwrap_or_default(), &grid)?;
    let mut regions = work.take_regions()?;
    let (frame, smears) = (regions.labelling.frame(), regions.mask(|_| true)?.smeared(gaps));
    let labeller = work.labeller.connectivity(Connectivity::fullest(grid.volume));
    let groups = labeller.label_mask(smears.in_scan_order())?.labelling;

    let mut forest = Forest::new(regions.count() as usize)?;
    let mut members = filled(0, groups.count() as usize + 1)?;
    for (label, first) in (1..).zip(regions.first_pixels()?) {
        let group = groups.label_at(frame.turn(grid.pixel_at(first))).unwrap_or(0);
        match std::mem::replace(&mut members[group as usize], label) {
            0 => {}
            earlier => forest.unite(earlier, label),
        }
    }
    regions.unite(forest)?;
    // Like those of a label image, they may be in pieces, and so have no one parent.
    work.replace(regions.touching())
}
