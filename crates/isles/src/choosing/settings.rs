//! How the foreground of a grey picture is chosen.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Opt, Result};

/// A blur's cost grows with its sigma.
const MOST_SIGMA: f64 = 1000.0;

/// What parts the foreground from the background.
///
/// It can be parsed from `otsu`, `li`, `triangle`, `sauvola`, a number or `LO..HI`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Threshold {
    /// See [`otsu`](crate::otsu).
    #[default]
    Otsu,
    /// See [`li`](crate::li).
    Li,
    /// See [`triangle`](crate::triangle).
    Triangle,
    /// Sauvola's threshold for each pixel, from the mean and the deviation in a window round it.
    Sauvola,
    /// This number.
    Value(f64),
    /// The foreground is above the first number, and at most the second.
    Band(f64, f64),
}

impl fmt::Display for Threshold {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Otsu => out.write_str("otsu"),
            Self::Li => out.write_str("li"),
            Self::Triangle => out.write_str("triangle"),
            Self::Sauvola => out.write_str("sauvola"),
            Self::Value(number) => write!(out, "{number}"),
            Self::Band(low, high) => write!(out, "{low}..{high}"),
        }
    }
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let expected = "otsu, li, triangle, sauvola, a number or LO..HI";
        let number = |text: &str| {
            let number = text.trim().parse().ok().filter(|number: &f64| !number.is_nan());
            number.ok_or(Error::OptionValue { option: Opt::Threshold, expected })
        };
        Ok(match text.trim().to_ascii_lowercase().as_str() {
            "otsu" => Self::Otsu,
            "li" => Self::Li,
            "triangle" => Self::Triangle,
            "sauvola" => Self::Sauvola,
            // 1...5 could end at 5 or at .5, so it is left to fail as one number.
            text => match text.split_once("..").filter(|_| !text.contains("...")) {
                Some((low, high)) => Self::Band(number(low)?, number(high)?),
                None => Self::Value(number(text)?),
            },
        })
    }
}

/// What [`Labeller::choose`](crate::Labeller::choose) does: it smooths, flattens and applies the
/// threshold, in that order. Sizes are in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choosing {
    pub(super) threshold: Threshold,
    pub(super) dark: bool,
    pub(super) smooth: f64,
    pub(super) flatten: Option<u64>,
    pub(super) window: Option<u64>,
    pub(super) peak_share: Option<f64>,
    /// Whether the filtered picture is kept, for a split by intensity.
    pub(crate) keeps_brightness: bool,
    /// Set if the picture is a chunk of a larger one.
    pub(crate) settled: Option<Settled>,
}

/// All that an automatic threshold takes from the whole picture. It is for the Python package, and no part
/// of the stable interface.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settled {
    pub is_noise: bool,
    /// A global threshold, and if it is the bin of an integer, that exactly.
    pub cut: Option<(f64, Option<i128>)>,
    /// The noise that it was moved beyond.
    pub noise: Option<[f64; 3]>,
    /// For Sauvola's threshold, the least and the greatest pixel.
    pub range: Option<(f64, f64)>,
}

impl Choosing {
    /// Chooses the pixels above a threshold, with no filter.
    pub fn new(threshold: Threshold) -> Self {
        Self { threshold, ..Self::default() }
    }

    /// Chooses the pixels at or below the threshold instead.
    #[must_use]
    pub fn dark(self, dark: bool) -> Self {
        Self { dark, ..self }
    }

    /// Blurs with a Gaussian, which is cut at 4 sigma, with the edges repeated. Sigma is from 0,
    /// which does nothing, to 1000.
    #[must_use]
    pub fn smooth(self, sigma: f64) -> Self {
        Self { smooth: sigma, ..self }
    }

    /// Takes away uneven light: the picture's opening by a box this wide, or if dark its closing.
    /// The ground becomes 0. The box must be wider than the objects.
    #[must_use]
    pub fn flatten(self, pixels: u64) -> Self {
        Self { flatten: Some(pixels), ..self }
    }

    /// Raises each pixel's threshold by this share of the way to the brightest pixel, or if dark the
    /// darkest, in its [window](Self::window). Bright objects then lose their halos, and dim ones stay.
    #[must_use]
    pub fn peak_share(self, share: f64) -> Self {
        Self { peak_share: Some(share), ..self }
    }

    /// Sets the width of the window of Sauvola's threshold or of the peak share. It is odd, and 25 by
    /// default.
    #[must_use]
    pub fn window(self, pixels: u64) -> Self {
        Self { window: Some(pixels), ..self }
    }

    /// Whether the threshold is yet to be found from the picture.
    pub(crate) fn is_automatic(&self) -> bool {
        !matches!(self.threshold, Threshold::Value(_) | Threshold::Band(..))
            && self.settled.is_none()
    }

    /// Refuses what choosing would refuse, before there is a grid. The error is an
    /// [`Error::OptionValue`].
    ///
    /// ```
    /// use isles::{Choosing, Threshold};
    ///
    /// assert!(Choosing::new(Threshold::Sauvola).window(15).check().is_ok());
    /// assert!(Choosing::new(Threshold::Sauvola).window(16).check().is_err());
    /// assert!(Choosing::new(Threshold::Otsu).window(15).check().is_err());
    /// ```
    pub fn check(&self) -> Result<()> {
        let (option, expected) = match (self.threshold, self.window) {
            _ if !(0.0..=MOST_SIGMA).contains(&self.smooth) => {
                (Opt::Smooth, "a number from 0 to 1000")
            }
            _ if self.flatten.is_some_and(|pixels| pixels < 2) => (Opt::Flatten, "at least 2"),
            _ if self.peak_share.is_some_and(|share| !(0.0..=1.0).contains(&share)) => {
                (Opt::PeakShare, "a number from 0 to 1")
            }
            (Threshold::Sauvola | Threshold::Band(..), _) if self.peak_share.is_some() => {
                (Opt::PeakShare, "left out if the threshold is sauvola or a range")
            }
            (threshold, Some(_))
                if threshold != Threshold::Sauvola && self.peak_share.is_none() =>
            {
                (Opt::Window, "left out unless the threshold is sauvola or has a peak share")
            }
            (_, Some(pixels)) if pixels < 3 || pixels % 2 == 0 => {
                (Opt::Window, "odd, and at least 3")
            }
            (Threshold::Value(value), _) if value.is_nan() => (Opt::Threshold, "a number, not NaN"),
            (Threshold::Band(low, high), _) if low >= high || low.is_nan() || high.is_nan() => {
                (Opt::Threshold, "a range from a lower number to a higher one")
            }
            (Threshold::Band(..), _) if self.dark => {
                (Opt::Dark, "left out if the threshold is a range")
            }
            _ => return Ok(()),
        };
        Err(Error::OptionValue { option, expected })
    }
}
