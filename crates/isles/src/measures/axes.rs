//! The ellipse that has a region's second moments.

use std::f64::consts::FRAC_PI_4;

use isles_core::Run;

use crate::error::OrError;
use crate::{Regions, Result};

/// The ellipse that has a region's second moments, as scikit-image defines it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    major: f64,
    minor: f64,
    orientation: f64,
}

impl Axes {
    /// The full length of the longer axis.
    pub fn major(&self) -> f64 {
        self.major
    }

    /// The full length of the shorter axis.
    pub fn minor(&self) -> f64 {
        self.minor
    }

    /// The angle from the row axis to the longer axis, anticlockwise, from -π/2 to π/2.
    pub fn orientation(&self) -> f64 {
        self.orientation
    }
}

impl Regions {
    /// The axes of each region of a picture.
    pub fn axes(&self) -> Result<Vec<Axes>> {
        self.shape.require_picture("finding axes")?;
        let mut moments = self.each(Moments::default())?;
        self.labelling.for_each_run(|run| moments[run.label - 1].add(&run)).or_error()?;
        let runs_lie_in_rows = self.labelling.frame().run_axis() == 2;
        let axes = |moments: &Moments| {
            let [across, along, both] = moments.covariances();
            if runs_lie_in_rows {
                ellipse(across, along, both)
            } else {
                ellipse(along, across, both)
            }
        };
        Ok(moments.iter().map(axes).collect())
    }
}

/// Exact sums over a region's cells, with `x` along the runs and `y` across them.
#[derive(Clone, Copy, Default)]
struct Moments {
    cells: u128,
    y: u128,
    x: u128,
    yy: u128,
    xx: u128,
    xy: u128,
}

impl Moments {
    #[inline]
    fn add(&mut self, run: &Run) {
        let (y, first, cells) = (run.start[1] as u128, run.start[2] as u128, run.len as u128);
        // The sums of 0, 1, 2... and of their squares, over the run.
        let steps = cells * (cells - 1) / 2;
        let squares = steps * (2 * cells - 1) / 3;
        let x = cells * first + steps;
        self.cells += cells;
        self.y += cells * y;
        self.x += x;
        self.yy += cells * y * y;
        self.xx += first * (x + steps) + squares;
        self.xy += x * y;
    }

    /// The variances of `y` and `x` and their covariance, with no rounding before the subtraction.
    fn covariances(&self) -> [f64; 3] {
        [(self.yy, self.y, self.y), (self.xx, self.x, self.x), (self.xy, self.x, self.y)].map(
            |(product, one, other)| {
                let scaled = (self.cells * product).wrapping_sub(one * other) as i128;
                scaled as f64 / (self.cells * self.cells) as f64
            },
        )
    }
}

fn ellipse(rows: f64, cols: f64, both: f64) -> Axes {
    let (mean, spread) = ((rows + cols) / 2.0, ((rows - cols) / 2.0).hypot(both));
    let orientation = match rows == cols {
        true if both > 0.0 => FRAC_PI_4,
        true => -FRAC_PI_4,
        false => (2.0 * both).atan2(rows - cols) / 2.0,
    };
    Axes {
        major: 4.0 * (mean + spread).sqrt(),
        minor: 4.0 * (mean - spread).max(0.0).sqrt(),
        orientation,
    }
}
