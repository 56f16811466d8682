//! Small dark objects on large pale bodies, such as the nuclei of cells in a smear.
//!
//! Most edges are then those of the small objects, but a threshold would take the bodies and cut them
//! into pieces of the small ones' size. A top-hat that is about as narrow as those takes the bodies away.

use super::excerpt::Tile;
use super::numbers::{otsu, quantile};
use super::{Excerpt, Objects};
use crate::Result;
use crate::lists::{push, reserve};

/// The bodies are at least so many times as wide as the objects.
const BODY: f64 = 3.5;
/// The threshold, as a multiple of Otsu's, which lies within the bodies' own texture.
const ABOVE_OTSU: f32 = 1.15;
/// The usual object lies on a body that is darker than the ground by this share of the threshold.
const DEPTH_OF_BODY: f32 = 0.5;

impl Excerpt {
    /// The threshold after a top-hat of this `width`, if the objects lie on bodies.
    pub fn spots(&self, objects: &Objects, sigma: f64, width: u64) -> Result<Option<f64>> {
        if !objects.dark || objects.widest < BODY * objects.diameter {
            return Ok(None);
        }
        let (mut spots, mut wholes) = (Vec::new(), Vec::new());
        for tile in &self.tiles {
            let blurred = Tile { pixels: tile.filtered(&self.plan, sigma, None, false)?, ..*tile };
            let wide = (2.0 * objects.widest) as u64 | 1;
            for (depths, width) in [(&mut spots, width), (&mut wholes, wide)] {
                let flat = blurred.filtered(&self.plan, 0.0, Some(width), true)?;
                reserve(depths, flat.len())?;
                depths.extend(flat.iter().map(|pixel| -pixel));
            }
        }
        let (threshold, mut bodies) = (ABOVE_OTSU * otsu(&spots)?, Vec::new());
        for (spot, whole) in spots.iter().zip(&wholes).filter(|(spot, _)| **spot > threshold) {
            push(&mut bodies, whole - spot)?;
        }
        let body = quantile(&mut bodies, 0.5).unwrap_or(0.0);
        Ok((body > DEPTH_OF_BODY * threshold).then_some(-f64::from(threshold) * self.range))
    }
}
