//! Sixes whose pips have run together.
//!
//! On a small die, blur joins each row of three pips into a bar, and no threshold parts them. Two
//! like bars side by side are taken for a six, with the pips placed by the bars' axes.

use isles_core::{Labelling, Result, Tally, filled};

use crate::colour::Colour;
use crate::geometry::{Blob, Point};
use crate::pip::{CORE, Pip, Ring};
use crate::pyramid::Octave;
use crate::regions::{sides, touches_border};

/// In pixels of the octave: three pips from 3 to 10 wide.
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
pub(crate) struct Bar {
    middle: Blob,
    /// From one pip to the next.
    step: Point,
}

/// The pairs of bars among `regions`, which were found on `octave` in a tile that starts at `origin`.
pub(crate) fn pairs(
    regions: &Labelling,
    table: &[Tally],
    octave: &Octave,
    origin: Point,
) -> Result<Vec<[Bar; 2]>> {
    // At any angle, a bar's box has a long diagonal for its area. That spares most regions the axes.
    let [_, rows, cols] = regions.frame().shape();
    let is_slim = |region: &Tally| {
        let [height, width] = sides(region);
        AREA.contains(&region.area)
            && (height * height + width * width) as u64 >= 3 * region.area
            && !touches_border(region, [rows, cols])
    };
    if table.iter().filter(|region| is_slim(region)).count() < 2 {
        return Ok(Vec::new());
    }
    let mut products = filled([0; 3], table.len())?;
    regions.for_each_run(|run| {
        if is_slim(&table[run.label - 1]) {
            let ([_, row, first], sums) = (run.start, &mut products[run.label - 1]);
            for col in first..first + run.len {
                *sums = [sums[0] + row * row, sums[1] + col * col, sums[2] + row * col];
            }
        }
    })?;
    let bars: Vec<Bar> = table
        .iter()
        .zip(products)
        .filter(|(region, _)| is_slim(region))
        .map(|(region, products)| (region, axes(region, products)))
        .filter(|(_, [major, minor, _])| ELONGATION.contains(&(major / minor)))
        .map(|(region, [major, minor, orientation])| {
            let (major, minor) = (major as f32 * octave.scale, minor as f32 * octave.scale);
            let mean = |axis: usize| (region.sums[axis] as f64 / region.area as f64) as f32;
            let centroid = Point::new(mean(1), mean(2));
            let (col, row) = (orientation as f32).sin_cos();
            // An axis is four standard deviations, and the steps add 2/3 of their square to the variance.
            let spacing = (1.5 * (major * major - minor * minor)).sqrt() / 4.0;
            Bar {
                middle: Blob { centre: octave.in_photo(origin + centroid), radius: minor / 2.0 },
                step: Point::new(row, col) * spacing,
            }
        })
        .collect();
    let pairs =
        bars.iter().enumerate().flat_map(|(index, &a)| bars[..index].iter().map(move |&b| [a, b]));
    Ok(pairs.filter(are_side_by_side).collect())
}

/// The major axis, the minor axis and the orientation, from the sums of row², col² and row × col.
fn axes(region: &Tally, products: [usize; 3]) -> [f64; 3] {
    let (area, [_, row, col]) = (region.area as f64, region.sums.map(|sum| sum as f64));
    let [rows, cols, both] = [(0, row * row), (1, col * col), (2, row * col)]
        .map(|(index, square)| (area * products[index] as f64 - square) / (area * area));
    let (mean, spread) = ((rows + cols) / 2.0, ((rows - cols) / 2.0).hypot(both));
    [
        4.0 * (mean + spread).sqrt(),
        4.0 * (mean - spread).max(0.0).sqrt(),
        (2.0 * both).atan2(rows - cols) / 2.0,
    ]
}

fn are_side_by_side([a, b]: &[Bar; 2]) -> bool {
    let (spacing, across) = (a.step.length(), b.middle.centre - a.middle.centre);
    GAP.contains(&(across.length() / spacing))
        && across.dot(a.step).abs() < SKEW * across.length() * spacing
        && a.step.distance(b.step).min(a.step.distance(b.step * -1.0)) < SKEW * spacing
        && WIDTH_RATIO.contains(&(a.middle.radius / b.middle.radius))
}

/// The six pips of a pair, if each is dark or light enough against the ground between the bars.
pub(crate) fn pips(octave: &Octave, [a, b]: [Bar; 2]) -> Option<[Pip; 6]> {
    let row = |middle: Point, step: Point| [middle - step, middle, middle + step];
    let between = row((a.middle.centre + b.middle.centre) * 0.5, a.step);
    let ground = Colour::median(between.map(|point| octave.colour(point)));
    let radius = (a.middle.radius + b.middle.radius) / 2.0;
    let centres = [a, b].map(|bar| row(bar.middle.centre, bar.step));
    let pips: [Pip; 6] = std::array::from_fn(|index| {
        let centre = centres[index / 3][index % 3];
        let colour = Ring::new(octave, centre, CORE * radius).colour;
        Pip { centre, radius, elongation: 1.0, squareness: 0.0, colour, ground, quality: QUALITY }
    });
    pips.iter().all(|pip| pip.contrast() >= LEAST_CONTRAST && pip.matches(&pips[0])).then_some(pips)
}

/// The longest reading of each six, since the darkest thresholds show only a part of a bar.
pub(crate) fn longest(mut sixes: Vec<[Pip; 6]>) -> Vec<[Pip; 6]> {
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
