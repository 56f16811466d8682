//! Which axes of an array are time, channels and space, and how large a step in space is.

use serde_json::Value;

use super::node::{Image, Node, items};
use crate::raster::geometry::{Basis, Geometry, Placement, Transform};
use crate::raster::unit::Scale;
use crate::raster::{Error, Result};

/// The axes of OME-Zarr before they had names.
const FIVE_AXES: [&str; 5] = ["t", "c", "z", "y", "x"];

/// The axes of an array by their jobs. Any other has the length 1.
#[derive(Clone)]
pub struct Roles {
    pub time: Option<usize>,
    pub channel: Option<usize>,
    /// Two or three, in the order in which they are stored.
    pub space: Vec<usize>,
    pub channel_names: Vec<String>,
}

impl Roles {
    pub fn new(shape: &[usize], array: &Node, image: Option<&Image>) -> Result<Self> {
        let unnamed = Value::from(&FIVE_AXES[..]);
        let lists = [
            image.map(|image| image.pyramid.get("axes").unwrap_or(&unnamed)),
            array.description.get("dimension_names"),
            // This is where xarray names them in version 2.
            array.attributes.get("_ARRAY_DIMENSIONS"),
        ];
        let axes = lists.into_iter().flatten().map(items).find(|axes| axes.len() == shape.len());
        if axes.is_none() && image.is_some_and(|image| image.pyramid.get("axes").is_some()) {
            return Err(Error::damaged("its image and its array differ in their number of axes"));
        }
        let find = |names: &[&str]| {
            axes?.iter().position(|axis| {
                let kind = [&axis["type"], &axis["name"], axis].into_iter().find_map(Value::as_str);
                kind.is_some_and(|kind| names.contains(&&*kind.to_lowercase()))
            })
        };
        let (time, channel) = (find(&["time", "t"]), find(&["channel", "c", "band"]));
        let is_space = |axis: &usize| ![time, channel].contains(&Some(*axis));
        let mut space: Vec<_> = (0..shape.len()).filter(is_space).collect();
        // An image of one slice is a picture, as it is in OME-TIFF.
        while space.len() > if image.is_some() { 2 } else { 3 } && shape[space[0]] == 1 {
            space.remove(0);
        }
        if !(2..=3).contains(&space.len()) {
            return Err(Error::unsupported(format!(
                "an array of shape {shape:?}, with {} axes of space,",
                space.len()
            )));
        }
        let channel_names = image.map(|image| image.channel_names.clone()).unwrap_or_default();
        Ok(Self { time, channel, space, channel_names })
    }

    /// The level's own transformations come first, and then those of the whole pyramid.
    pub fn geometry(&self, Image { pyramid, .. }: &Image) -> Geometry {
        let owners = [&pyramid["datasets"][0], pyramid];
        let changes = owners.map(|owner| items(&owner["coordinateTransformations"])).concat();
        if changes.is_empty() {
            return Geometry::default();
        }
        let scale_of =
            |axis: usize| Scale::named(pyramid["axes"][axis]["unit"].as_str().unwrap_or_default());
        let scale = scale_of(self.space[self.space.len() - 1]);
        let (mut steps, mut centre, mut has_depth) = ([1.0; 3], [0.0; 3], self.space.len() == 3);
        for (index, &axis) in self.space.iter().rev().enumerate() {
            let (mut step, mut place) = (1.0, 0.0);
            for change in &changes {
                let number = |key: &str| change[key][axis].as_f64().unwrap_or(f64::NAN);
                match change["type"].as_str() {
                    Some("scale") => [step, place] = [step, place].map(|n| n * number("scale")),
                    Some("translation") => place += number("translation"),
                    Some("identity") => {}
                    _ => return Geometry::default(),
                }
            }
            match scale_of(axis).convert(1.0, &scale) {
                Some(times) => (steps[index], centre[index]) = (step * times, place * times),
                None if index == 2 => has_depth = false,
                None => return Geometry::default(),
            }
        }
        let affine = Transform::upright(steps, centre).starting_at([-0.5; 3]);
        Geometry::new(Basis::Specimen, affine, scale)
            .with_depth(has_depth)
            .placed(Placement::OmeZarr)
    }
}
