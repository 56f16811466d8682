//! COCO's instances: each region as the lengths of its runs, down one column after another.

use std::collections::BTreeMap;

use super::json::{Rows, string};
use super::properties::{Field, classes, fields, stored};
use super::{Features, Sink};
use crate::job::messages::Refusal;
use crate::lists::{filled, push};
use crate::{Error, Order, Regions, Result};

/// The annotations are written as they come, and the short lists of images and categories last.
#[derive(Default)]
pub struct Instances {
    annotations: usize,
    images: Vec<String>,
    categories: BTreeMap<i128, String>,
}

/// Runs are of pixels, and have no points to move.
pub fn check(simplify: Option<f64>) -> Result<()> {
    simplify.map_or(Ok(()), |_| Err(Refusal::SimplifiedRuns.into()))
}

impl Instances {
    pub fn add(&mut self, sink: Sink<'_>, name: &str, features: &Features) -> Result<()> {
        let (Features { sheet, origin, .. }, regions) = (features, &*features.regions()?);
        check(features.simplify)?;
        let (height, width, image) =
            (regions.shape()[0], regions.shape()[1], self.images.len() + 1);
        u32::try_from(height * width).map_err(|_| Error::TooLarge)?;
        let mut categories = filled(1, sheet.rows)?;
        if let Some(column) = classes(sheet) {
            for (row, id) in categories.iter_mut().enumerate() {
                *id = stored(column, row).whole().ok_or(Refusal::FractionalCategory)?;
            }
        }
        let (runs, tallies) = (column_runs(regions)?, regions.labelling.tallies()?);

        // Nothing of a picture that is refused has been written.
        if image == 1 {
            sink(START)?;
        }
        let mut entry = format!(r#"{{"id":{image},"file_name":{},"#, string(name));
        for (key, place) in [("page", origin.page), ("frame", origin.frame)] {
            entry.extend(place.map(|place| format!(r#""{key}":{place},"#)));
        }
        self.images.push(format!(r#"{entry}"width":{width},"height":{height}}}"#));
        let attributes = Rows::new(fields("", sheet));
        for (row, runs) in runs.chunk_by(|one, other| one[0] == other[0]).enumerate() {
            let (category, tally) = (categories[row], &tallies[row]);
            self.categories.entry(category).or_insert_with(|| {
                classes(sheet).map_or("region".into(), |it| Field::Each(it).at(row).to_text())
            });
            self.annotations += 1;
            let (id, area, [_, y, x]) = (self.annotations, tally.area, tally.start);
            let (across, down) = (tally.stop[2] - x, tally.stop[1] - y);
            let counts = string(&compressed(runs, (height * width) as u32));
            let mut text = Vec::from(format!(
                "{}\n{{\"id\":{id},\"image_id\":{image},\"category_id\":{category},\"iscrowd\":0,\
                 \"area\":{area},\"bbox\":[{x},{y},{across},{down}],\
                 \"segmentation\":{{\"size\":[{height},{width}],\"counts\":{counts}}},\"attributes\":",
                if id > 1 { "," } else { "" },
            ));
            attributes.put(row, &mut text, Some);
            text.push(b'}');
            sink(&text)?;
        }
        Ok(())
    }

    pub fn finish(self, sink: Sink<'_>) -> Result<()> {
        if self.images.is_empty() {
            sink(START)?;
        }
        let category =
            |(id, name): (_, &String)| format!(r#"{{"id":{id},"name":{}}}"#, string(name));
        let categories = Vec::from_iter(self.categories.iter().map(category)).join(",\n");
        let images = self.images.join(",\n");
        sink(
            format!("\n],\"images\":[\n{images}\n],\"categories\":[\n{categories}\n]}}\n")
                .as_bytes(),
        )
    }
}

const START: &[u8] = br#"{"info":{},"licenses":[],"annotations":["#;

/// The label, the start and the stop of each run, in that order. A run may go on in the next column.
fn column_runs(regions: &Regions) -> Result<Vec<[u32; 3]>> {
    let mut labels = filled(0_u32, regions.shape.pixels())?;
    regions.paint(&mut labels, Order::ColumnMajor)?;
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in labels.chunk_by(u32::eq) {
        let stop = start + run.len() as u32;
        if run[0] != 0 {
            push(&mut runs, [run[0], start, stop])?;
        }
        start = stop;
    }
    isles_core::sort_by_key(&mut runs, |run| [run[0], run[1]]);
    Ok(runs)
}

/// The lengths of the gaps and the runs in turn, as the text that pycocotools decodes.
///
/// From the fourth on, a length is given as its difference from the one two before it. A number takes a
/// character for every five bits, from the lowest, in which a sixth bit says that more follow.
fn compressed(runs: &[[u32; 3]], pixels: u32) -> String {
    let last = runs.last().is_some_and(|run| run[2] < pixels).then_some(pixels);
    let cuts = runs.iter().flat_map(|run| [run[1], run[2]]).chain(last);
    let (mut text, mut before, mut lengths) = (String::new(), 0, [0; 2]);
    for (nth, cut) in cuts.enumerate() {
        let length = i64::from(cut - std::mem::replace(&mut before, cut));
        let earlier = std::mem::replace(&mut lengths[nth % 2], length);
        let mut number = if nth > 2 { length - earlier } else { length };
        while !(-16..16).contains(&number) {
            text.push(char::from(b'0' + 32 + (number & 31) as u8));
            number >>= 5;
        }
        text.push(char::from(b'0' + (number & 31) as u8));
    }
    text
}
