//! The filtered picture itself, for a histogram that a person looks at.

use isles_core::Plan;

use super::filters::Filters;
use crate::Result;
use crate::shape::Shape;

/// Blurs and flattens pixels that have these planes, rows and columns. NaN stays out of the filters.
pub(crate) fn filtered(
    plan: &Plan,
    (pixels, sides): (&[f32], [usize; 3]),
    sigma: f64,
    width: u64,
    dark: bool,
) -> Result<Vec<f32>> {
    let has_gaps = pixels.iter().any(|pixel| !pixel.is_finite());
    let read = |first: usize, out: &mut [f32]| out.copy_from_slice(&pixels[first..][..out.len()]);
    let shape = Shape::new(&sides[usize::from(sides[0] == 1)..])?;
    Ok(Filters { sigma, width: Some(width), dark, has_gaps }.apply(plan, shape, &read)?)
}
