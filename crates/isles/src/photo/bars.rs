//! Sixes whose pips have run together.
//!
//! On a small die, blur joins each row of three pips into a bar, and no threshold parts them. Two
//! like bars side by side are taken for a six, with the pips placed by the bars' axes.

use super::blobs::Blob;
use super::colour::Colour;
use super::geometry::Point;
use super::pip::{CORE, Pip, Ring};
use super::pyramid::Level;
use crate::{Region, Regions, Result, Table};

/// In pixels of the level: three pips from 3 to 10 wide.
const AREA: std::ops::RangeInclusive<u64> = 20..=240;
/// Major axis over minor, for pips from 1.5 to 2.5 radii apart. Two pips that touch give less.
const ELONGATION: std::ops::RangeInclusive<f64> = 2.6..=4.2;
/// Bars are weaker evidence than round pips, so they need more contrast, and they get a quality
/// that counts only inside a clear outline.
const LEAST_CONTRAST: f32 = 60.0;
const QUALITY: f32 = 0.55;

/// The distance between the bars of a six, in steps from one pip to the next.
const GAP: std::ops::Range<f32> = 1.0..2.6;
/// How far they may be from abreast and from parallel, in radians, and from equally wide.
const SKEW: f32 = 0.2;
const WIDTH_RATIO: std::ops::Range<f32> = 0.8..1.25;

/// Three pips in a row, in pixels of the photograph.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    middle: Blob,
    /// From one pip to the next.
    step: Point,
}

/// The pairs of bars among `regions`, which were found on `level` in a tile that starts at `origin`.
pub(super) fn pairs(
    mut regions: Regions,
    table: &Table,
    level: &Level,
    origin: Point,
) -> Result<Vec<[Bar; 2]>> {
    // At any angle, a bar's box has a long diagonal for its area. That spares most regions the axes.
    let is_slim = |region: &Region| {
        let diagonal_squared = region.rows().len().pow(2) + region.cols().len().pow(2);
        AREA.contains(&region.area())
            && diagonal_squared as u64 >= 3 * region.area()
            && !region.touches_border()
    };
    if table.iter().filter(is_slim).count() < 2 {
        return Ok(Vec::new());
    }
    regions.retain(|label| table.get(label).as_ref().is_some_and(is_slim));
    let bars: Vec<Bar> = table
        .iter()
        .filter(is_slim)
        .zip(regions.axes()?)
        .filter(|(_, axes)| ELONGATION.contains(&(axes.major() / axes.minor())))
        .map(|(region, axes)| {
            let (major, minor) =
                (axes.major() as f32 * level.scale, axes.minor() as f32 * level.scale);
            let centroid = Point::new(region.centroid_row() as f32, region.centroid_col() as f32);
            let (col, row) = (axes.orientation() as f32).sin_cos();
            // An axis is four standard deviations, and the steps add 2/3 of their square to the variance.
            let spacing = (1.5 * (major * major - minor * minor)).sqrt() / 4.0;
            Bar {
                middle: Blob { centre: level.in_photo(origin + centroid), radius: minor / 2.0 },
                step: Point::new(row, col) * spacing,
            }
        })
        .collect();
    let pairs =
        bars.iter().enumerate().flat_map(|(index, &a)| bars[..index].iter().map(move |&b| [a, b]));
    Ok(pairs.filter(are_side_by_side).collect())
}

fn are_side_by_side([a, b]: &[Bar; 2]) -> bool {
    let (spacing, across) = (a.step.length(), b.middle.centre - a.middle.centre);
    GAP.contains(&(across.length() / spacing))
        && across.dot(a.step).abs() < SKEW * across.length() * spacing
        && a.step.distance(b.step).min(a.step.distance(b.step * -1.0)) < SKEW * spacing
        && WIDTH_RATIO.contains(&(a.middle.radius / b.middle.radius))
}

/// The six pips of a pair, if each is dark or light enough against the ground between the bars.
pub(super) fn pips(level: &Level, [a, b]: [Bar; 2]) -> Option<[Pip; 6]> {
    let row = |middle: Point, step: Point| [middle - step, middle, middle + step];
    let between = row((a.middle.centre + b.middle.centre) * 0.5, a.step);
    let ground = Colour::median(between.map(|point| level.colour(point)));
    let radius = (a.middle.radius + b.middle.radius) / 2.0;
    let centres = [a, b].map(|bar| row(bar.middle.centre, bar.step));
    let pips: [Pip; 6] = std::array::from_fn(|index| {
        let centre = centres[index / 3][index % 3];
        let colour = Ring::new(level, centre, CORE * radius).colour;
        Pip { centre, radius, elongation: 1.0, squareness: 0.0, colour, ground, quality: QUALITY }
    });
    pips.iter().all(|pip| pip.contrast() >= LEAST_CONTRAST && pip.matches(&pips[0])).then_some(pips)
}

/// The longest reading of each six, since the darkest thresholds show only a part of a bar.
pub(super) fn longest(mut sixes: Vec<[Pip; 6]>) -> Vec<[Pip; 6]> {
    let middle = |six: &[Pip; 6]| (six[1].centre + six[4].centre) * 0.5;
    let length = |six: &[Pip; 6]| six[0].centre.distance(six[2].centre);
    sixes.sort_by(|a, b| length(b).total_cmp(&length(a)));
    let mut kept = Vec::new();
    for six in sixes {
        if kept.iter().all(|longer| middle(longer).distance(middle(&six)) > length(longer) / 2.0) {
            kept.push(six);
        }
    }
    kept
}
