//! Which pixels count as neighbours.

use std::fmt;

use isles_core::Neighbourhood;

use crate::{Error, Result};

/// Which pixels count as neighbours.
///
/// ```text
///  FOUR     EIGHT
///  . # .    # # #
///  # o #    # o #
///  . # .    # # #
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Connectivity {
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) volume: bool,
}

impl Connectivity {
    /// In 2-D, pixels that share an edge.
    pub const FOUR: Self = Self::within(1, false);
    /// In 2-D, pixels that share an edge or a corner.
    pub const EIGHT: Self = Self::within(2, false);
    /// In 3-D, pixels that share a face.
    pub const SIX: Self = Self::within(1, true);
    /// In 3-D, pixels that share a face or an edge.
    pub const EIGHTEEN: Self = Self::within(2, true);
    /// In 3-D, pixels that share a face, an edge or a corner.
    pub const TWENTY_SIX: Self = Self::within(3, true);

    const fn within(steps: isize, volume: bool) -> Self {
        Self { neighbourhood: Neighbourhood::within(steps, volume), volume }
    }

    /// The connectivity with this many neighbours: 4, 8, 6, 18 or 26.
    pub fn new(neighbours: u32) -> Result<Self> {
        match neighbours {
            4 => Ok(Self::FOUR),
            8 => Ok(Self::EIGHT),
            6 => Ok(Self::SIX),
            18 => Ok(Self::EIGHTEEN),
            26 => Ok(Self::TWENTY_SIX),
            found => Err(Error::UnknownConnectivity { found: found.into() }),
        }
    }

    /// Any neighbourhood that is symmetric about its centre, as 3 x 3 or 3 x 3 x 3 flags in
    /// row-major order. The centre's own flag makes no difference.
    ///
    /// ```
    /// let hexagonal = isles::Connectivity::from_structure(&[
    ///     true,  true, false,
    ///     true,  true, true,
    ///     false, true, true,
    /// ])?;
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn from_structure(structure: &[bool]) -> Result<Self> {
        let neighbourhood = Neighbourhood::from_structure(structure).ok_or(Error::Structure)?;
        Ok(Self { neighbourhood, volume: structure.len() == 27 })
    }

    #[inline]
    pub(crate) fn fullest(volume: bool) -> Self {
        if volume { Self::TWENTY_SIX } else { Self::EIGHT }
    }

    /// The background's connectivity, with which it neither leaks through a closed outline nor is
    /// cut by an open one.
    pub(crate) fn complement(self) -> Result<Self> {
        match self {
            Self::FOUR | Self::SIX => Ok(Self::fullest(self.volume)),
            Self::EIGHT => Ok(Self::FOUR),
            Self::EIGHTEEN | Self::TWENTY_SIX => Ok(Self::SIX),
            _ => Err(Error::NeedsStandardConnectivity),
        }
    }
}

impl fmt::Debug for Connectivity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axes = if self.volume { 3 } else { 2 };
        write!(out, "Connectivity({} neighbours in {axes}-D)", self.neighbourhood.size())
    }
}
