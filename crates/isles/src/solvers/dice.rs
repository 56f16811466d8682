//! The pips on each die in a picture.

use crate::{Connectivity, Input, Labeller, Regions, Result};

/// Counts the pips on each die. `faces` is a mask of the dice, and `pips` one of the pips.
///
/// A die is a 4-connected region of face and pip cells, and a pip is a 4-connected region of pip
/// cells. A pip on a die's edge counts too.
///
/// ```
/// let picture = isles::Grid::new(b"\
///     X**..***\
///     ***..*X*\
///     **X..*X*", &[3, 8])?;
/// let throw = isles::dice(&picture.equal(b'*'), &picture.equal(b'X'))?;
/// assert_eq!(throw.pips_by_die(), [2, 1]);
/// assert_eq!(throw.pips(), [1, 2]);
/// # Ok::<(), isles::Error>(())
/// ```
pub fn dice(faces: &Input<'_>, pips: &Input<'_>) -> Result<Throw> {
    let shape = faces.sides();
    shape.require_picture("a picture of dice")?;
    shape.require_same(&pips.sides())?;
    faces.require_mask()?;
    pips.require_mask()?;
    let (frame, labeller) = (faces.frame()?, Labeller::new().connectivity(Connectivity::FOUR));

    let pips = pips.mask(frame)?;
    let dice = labeller.label_mask(faces.mask(frame)?.or(&pips))?;
    let mut pips_by_die = dice.each(0)?;
    for first in labeller.label_mask(pips)?.first_pixels()? {
        if let Some(die @ 1..) = dice.labelling.label_at(shape.pixel_at(first)) {
            pips_by_die[die as usize - 1] += 1;
        }
    }
    Ok(Throw { dice, pips_by_die })
}

/// The dice in a picture. See [`dice`].
#[derive(Clone, Debug)]
pub struct Throw {
    dice: Regions,
    pips_by_die: Vec<u64>,
}

impl Throw {
    /// The number of pips on each die, in ascending order.
    #[must_use]
    pub fn pips(&self) -> Vec<u64> {
        let mut pips = self.pips_by_die.clone();
        pips.sort_unstable();
        pips
    }

    /// The number of pips on each die, in the order of [`dice`](Self::dice).
    pub fn pips_by_die(&self) -> &[u64] {
        &self.pips_by_die
    }

    /// The dice, pips included.
    pub fn dice(&self) -> &Regions {
        &self.dice
    }
}
