//! Step 4: the exact centres and the size of a die's pips.
//!
//! The reader places pips to within about a twentieth of the die. Here the engine labels what is
//! nearer to the pips' colour than to the face's, and each pip takes its region's centroid.

use isles_core::{Band, Labelling, Neighbourhood, Plan, Result, Samples, Selection};

use crate::colour::Colour;
use crate::geometry::{Point, median};
use crate::lists::collect;
use crate::pyramid::Pyramid;
use crate::reader::Reading;

/// The face is resampled to this many cells each way, which span this many widths of the die.
const SIDE: usize = 64;
const SPAN: f32 = 1.25;

/// In widths of the die: a usual pip's radius, for when none can be measured, and the greatest.
const USUAL_RADIUS: f32 = 0.09;
const MOST_RADIUS: f32 = 0.3;
/// A region whose centroid is further from the pip than this is several pips run together.
const MOST_SHIFT: f32 = 0.08;

/// The centres of the pips, from the top down, and their radius.
pub(crate) fn measure(pyramid: &Pyramid, die: &Reading) -> Result<(Vec<Point>, f32)> {
    let width = die.pose.width;
    let step = SPAN * width / SIDE as f32;
    let origin = die.pose.centre - Point::new(1.0, 1.0) * (step * (SIDE - 1) as f32 / 2.0);
    let cell = |point: Point| {
        let offset = (point - origin) * step.recip();
        [offset.row, offset.col].map(|part| (part.round() as usize).min(SIDE - 1))
    };
    let mut colours = [[0.0; 3]; SIDE * SIDE];
    pyramid.for_step(step).sample::<SIDE>(origin, Point::new(step, step), &mut colours);
    let colour = |point| Colour(colours[cell(point)[0] * SIDE + cell(point)[1]]);
    let rings = |radius: f32| {
        let ring = move |&pip: &Point| {
            Point::compass::<8>().map(|step| colour(pip + step * (radius * width)))
        };
        Colour::median(die.pips().iter().flat_map(ring))
    };
    let ink = rings(USUAL_RADIUS / 2.0)?;
    let ground = rings(if die.value() == 1 { MOST_RADIUS } else { 2.0 * USUAL_RADIUS })?;
    let regions = label(&colours.map(|colour| u8::from(Colour(colour).is_nearer(ink, ground))))?;
    let tallies = regions.tallies()?;

    let measured = collect(die.pips().iter().map(|&pip| {
        let [row, col] = cell(pip);
        let region = tallies[(regions.label_at([0, row, col])? as usize).checked_sub(1)?];
        let area = region.area as f32;
        let centre =
            origin + Point::new(region.sums[1] as f32, region.sums[2] as f32) * (step / area);
        let radius = (area / std::f32::consts::PI).sqrt() * step;
        (centre.distance(pip) < MOST_SHIFT * width && radius < MOST_RADIUS * width)
            .then_some((centre, radius))
    }))?;
    let centres = measured
        .iter()
        .zip(die.pips())
        .map(|(exact, &rough)| exact.map_or(rough, |(centre, _)| centre));
    let mut centres = collect(centres)?;
    centres.sort_unstable_by(|a, b| a.row.total_cmp(&b.row));
    let mut radii = collect(measured.iter().flatten().map(|&(_, radius)| radius))?;
    Ok((centres, median(&mut radii).unwrap_or(USUAL_RADIUS * width)))
}

/// Pips that nearly touch stay apart longest when corners do not join.
fn label(is_ink: &[u8; SIDE * SIDE]) -> Result<Labelling> {
    let selection = Selection {
        samples: Samples::U8(is_ink),
        offset: 0,
        strides: [0, SIDE as isize, 1],
        shape: [1, SIDE, SIDE],
        volume: false,
        band: Band { low: 1, high: 1, outside: false },
        by_value: false,
        no_data: Vec::new(),
    };
    let plan = Plan::new(Neighbourhood::within(1, false), 1);
    Labelling::new(&plan, &selection, selection.row_major_frame()?)
}
