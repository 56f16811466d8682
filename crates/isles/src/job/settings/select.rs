//! Which pixels make up regions.

use isles_io::raster::Number;

use crate::chunks::Settled;
use crate::input::Joining;
use crate::job::messages::Refusal;
use crate::spacing::require_distance;
use crate::{Choosing, Error, Opt, Result, Threshold};

/// The blur for wider objects could be more than a filter takes.
const MOST_DIAMETER: f64 = 5000.0;

/// Which pixels make up regions. The default is those that are not 0, in a grid of two values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Select {
    pub(in crate::job) auto: bool,
    pub(in crate::job) diameter: Option<f64>,
    pub(in crate::job) threshold: Option<Threshold>,
    /// The threshold's one or two numbers, if they were given as integers, which a float may not hold.
    pub(super) integers: [Option<i128>; 2],
    pub(in crate::job) dark: bool,
    pub(in crate::job) smooth: Option<f64>,
    pub(in crate::job) flatten: Option<u64>,
    pub(in crate::job) peak_share: Option<f64>,
    pub(in crate::job) window: Option<u64>,
    pub(in crate::job) masks: bool,
    pub(in crate::job) by_value: bool,
    pub(in crate::job) by_label: bool,
    /// These two are as they were typed, since their meaning depends on the file.
    pub(in crate::job) background: Option<String>,
    pub(in crate::job) foreground: Option<String>,
    pub(in crate::job) tolerance: Option<f64>,
    pub(in crate::job) settled: Option<Settled>,
}

impl Select {
    /// The compact objects in a raw picture or volume. The polarity, filters, threshold, split and least
    /// area are chosen for each grid, unless they are set, and the [report](crate::job::Report::flags)
    /// tells them.
    pub fn auto() -> Self {
        Self { auto: true, ..Self::default() }
    }

    /// Tells [`auto`](Self::auto) the objects' usual width.
    #[must_use]
    pub fn diameter(self, pixels: f64) -> Self {
        Self { diameter: Some(pixels), ..self }
    }

    /// The pixels that are not 0. A grid with more than one other value is an error.
    pub fn mask() -> Self {
        Self { masks: true, ..Self::default() }
    }

    /// The pixels whose intensity is above a threshold.
    pub fn threshold(threshold: Threshold) -> Self {
        Self { threshold: Some(threshold), ..Self::default() }
    }

    /// The pixels that have these values: characters, or numbers or `#rrggbb` with commas between.
    pub fn foreground(values: &str) -> Self {
        Self { foreground: Some(values.into()), ..Self::default() }
    }

    /// Joins only neighbours of equal value.
    pub fn by_value() -> Self {
        Self { by_value: true, ..Self::default() }
    }

    /// Takes the grid for a label image: each value is one region, and keeps its id.
    pub fn by_label() -> Self {
        Self { by_label: true, ..Self::default() }
    }

    /// Chooses the other side: black, or at or below the threshold.
    #[must_use]
    pub fn dark(self, dark: bool) -> Self {
        Self { dark, ..self }
    }

    /// [Blurs](Choosing::smooth) the picture before the threshold.
    #[must_use]
    pub fn smooth(self, sigma: f64) -> Self {
        Self { smooth: Some(sigma), ..self }
    }

    /// [Takes away uneven light](Choosing::flatten) before the threshold.
    #[must_use]
    pub fn flatten(self, pixels: u64) -> Self {
        Self { flatten: Some(pixels), ..self }
    }

    /// [Raises the threshold](Choosing::peak_share) beside bright objects.
    #[must_use]
    pub fn peak_share(self, share: f64) -> Self {
        Self { peak_share: Some(share), ..self }
    }

    /// Sets the width of the [window](Choosing::window).
    #[must_use]
    pub fn window(self, pixels: u64) -> Self {
        Self { window: Some(pixels), ..self }
    }

    /// Widens the [foreground](Self::foreground) to the pixels whose every channel lies within this
    /// much of one of its values.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// By value or by label, sets what belongs to no region: a number, `#rrggbb`, a character or
    /// `none`.
    #[must_use]
    pub fn background(self, value: impl ToString) -> Self {
        Self { background: Some(value.to_string()), ..self }
    }

    pub(in crate::job) fn joining(&self) -> Joining {
        match (self.by_label, self.by_value) {
            (true, _) => Joining::ByLabel,
            (_, true) => Joining::ByValue,
            _ => Joining::Mask,
        }
    }

    /// The first option that makes a mask of a grid.
    pub(in crate::job) fn masking(&self) -> Option<Opt> {
        first_of([
            (self.auto, Opt::Auto),
            (self.threshold.is_some(), Opt::Threshold),
            (self.foreground.is_some(), Opt::Foreground),
            (self.dark, Opt::Dark),
            (self.masks, Opt::Masks),
        ])
    }

    /// The first option for which a plain comparison does not choose the pixels.
    pub(in crate::job) fn filtering(&self) -> Option<Opt> {
        let is_global =
            |it| matches!(it, Threshold::Otsu | Threshold::Value(_) | Threshold::Band(..));
        first_of([
            (self.auto, Opt::Auto),
            (self.peak_share.is_some(), Opt::PeakShare),
            (self.smooth.is_some(), Opt::Smooth),
            (self.flatten.is_some(), Opt::Flatten),
            (self.window.is_some(), Opt::Window),
            (!self.threshold.is_none_or(is_global) || self.settled.is_some(), Opt::Threshold),
        ])
    }

    /// The threshold with its filters. What `auto` has yet to choose has a stand-in.
    pub(in crate::job) fn choosing(&self) -> Option<Choosing> {
        let threshold = self.threshold.or(self.auto.then_some(Threshold::Otsu))?;
        let mut choosing =
            Choosing::new(threshold).dark(self.dark).smooth(self.smooth.unwrap_or(0.0));
        if let Some(pixels) = self.flatten {
            choosing = choosing.flatten(pixels);
        }
        if let Some(share) =
            self.peak_share.or((self.auto && self.threshold.is_none()).then_some(0.0))
        {
            choosing = choosing.peak_share(share);
        }
        if let Some(pixels) = self.window {
            choosing = choosing.window(pixels);
        }
        choosing.settled = self.settled;
        Some(choosing)
    }

    /// The first or the second number of the threshold, exactly.
    pub(in crate::job) fn exactly(&self, nth: usize, number: f64) -> Number {
        self.integers[nth].map_or(Number::Float(number), Number::Integer)
    }

    /// Whether `dark` would choose the other side.
    pub(in crate::job) fn has_sides(&self) -> bool {
        let is_band = matches!(self.threshold, Some(Threshold::Band(..)));
        self.joining() == Joining::Mask && self.foreground.is_none() && !is_band && !self.auto
    }

    pub(super) fn check(&self, joining: Joining) -> Result<()> {
        let conflict = |option, other| Err(Error::Conflict { option, other });
        match (joining, self.masking()) {
            _ if self.by_label && self.by_value => return conflict(Opt::ByValue, Opt::ByLabel),
            (Joining::Mask, _) if self.background.is_some() => Err(Refusal::BackgroundOfMask)?,
            (Joining::Mask, _) | (_, None) => {}
            (joining, Some(option)) => return conflict(option, joining.option()),
        }
        if self.auto && self.masks {
            return conflict(Opt::Auto, Opt::Masks);
        }
        if let Some(diameter) = self.diameter {
            let option = Opt::Diameter;
            if !self.auto {
                return Err(Error::OptionNeeds { option, needs: Opt::Auto });
            }
            if !(1.0..=MOST_DIAMETER).contains(&diameter) {
                return Err(Error::OptionValue { option, expected: "a number from 1 to 5000" });
            }
        }
        let other = first_of([
            (self.auto, Opt::Auto),
            (self.threshold.is_some(), Opt::Threshold),
            (self.dark, Opt::Dark),
        ]);
        if let (Some(_), Some(other)) = (&self.foreground, other) {
            return conflict(Opt::Foreground, other);
        }
        if let Some(tolerance) = self.tolerance {
            require_distance(tolerance, Opt::Tolerance)?;
            if self.foreground.is_none() {
                return Err(Error::OptionNeeds { option: Opt::Tolerance, needs: Opt::Foreground });
            }
        }
        match (self.choosing(), self.filtering(), self.integers) {
            (None, Some(option), _) => Err(Error::OptionNeeds { option, needs: Opt::Threshold }),
            // Two integers may be one float.
            (_, None, [Some(low), Some(high)]) if low < high && self.dark => {
                Err(Error::OptionValue {
                    option: Opt::Dark,
                    expected: "left out if the threshold is a range",
                })
            }
            (_, None, [Some(low), Some(high)]) if low < high => Ok(()),
            (choosing, ..) => choosing.map_or(Ok(()), |choosing| choosing.check()),
        }
    }
}

fn first_of<const N: usize>(options: [(bool, Opt); N]) -> Option<Opt> {
    options.into_iter().find_map(|(is_given, option)| is_given.then_some(option))
}
