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
    /// Two or three: of the planes, the rows and the columns.
    pub space: Vec<usize>,
    /// Whether no name says that these are space.
    pub is_unnamed: bool,
    pub channel_names: Vec<String>,
}

/// What its type or its name says of an axis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Time,
    Channel,
    Unknown,
    Space,
    Z,
    Y,
    X,
}

impl Role {
    fn of(axis: &Value) -> Self {
        let lower = |text: &Value| text.as_str().map(str::to_lowercase);
        let (kind, name) = (lower(&axis["type"]), lower(&axis["name"]).or(lower(axis)));
        match (kind.as_deref(), name.as_deref().unwrap_or_default()) {
            (Some("time"), _) | (None, "t" | "time") => Self::Time,
            (Some("channel"), _) | (None, "c" | "channel" | "band") => Self::Channel,
            (Some("space") | None, "x" | "lon" | "longitude" | "col" | "column") => Self::X,
            (Some("space") | None, "y" | "lat" | "latitude" | "row") => Self::Y,
            (Some("space") | None, "z" | "depth" | "height" | "level" | "plane" | "slice") => {
                Self::Z
            }
            (Some("space"), _) => Self::Space,
            _ => Self::Unknown,
        }
    }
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
        let role = |axis: usize| axes.map_or(Role::Unknown, |axes| Role::of(&axes[axis]));
        let find = |wanted| (0..shape.len()).find(|&axis| role(axis) == wanted);
        let (mut time, mut channel) = (find(Role::Time), find(Role::Channel));
        let is_unnamed = (0..shape.len()).filter(|&axis| role(axis) >= Role::Space).count() < 2;
        let mut space = Vec::new();
        for axis in 0..shape.len() {
            // Beside named axes of space, any other is channels, or failing that frames.
            match role(axis) {
                _ if [time, channel].contains(&Some(axis)) => {}
                role if role >= Role::Space || is_unnamed => space.push(axis),
                _ if shape[axis] == 1 => {}
                _ if channel.is_none_or(|channel| shape[channel] == 1) => channel = Some(axis),
                _ if time.is_none_or(|time| shape[time] == 1) => time = Some(axis),
                _ => return Err(Error::unsupported("an array with three axes that are not space")),
            }
        }
        // An image's columns run along x, in whatever order it is stored.
        if image.is_some() && space.iter().all(|&axis| role(axis) >= Role::Z) {
            space.sort_by_key(|&axis| role(axis));
        }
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
        Ok(Self { time, channel, space, is_unnamed, channel_names })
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
