//! ImageJ's description: lines of `key=value` after `ImageJ=version`.

use super::directory::Directory;
use super::geotiff;
use super::stack::{Arrangement, CHANNEL, FRAME, PLANE, Stack, product};
use crate::raster::geometry::{Basis, Geometry, Placement, Transform};
use crate::raster::meaning::Scaling;
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Result, tags};

/// The code of a calibration that is a straight line.
const STRAIGHT_LINE: &str = "0";

struct Properties<'a>(&'a str);

impl Properties<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')).map(str::trim)
    }

    fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }

    /// A text in which ImageJ writes all but ASCII as `\u00B5`.
    fn unescaped(&self, key: &str) -> Option<String> {
        let mut parts = self.text(key)?.split("\\u");
        let start = parts.next().unwrap_or_default().to_owned();
        Some(parts.fold(start, |mut text, part| {
            let (digits, rest) = part.split_at_checked(4).unwrap_or(("", part));
            text.extend(u32::from_str_radix(digits, 16).ok().and_then(char::from_u32));
            text + rest
        }))
    }
}

/// The stack of a file that has `pages` directories. `may_run_on` says whether further pages can
/// follow the first without one, as they do in a stack of over 4 GiB.
pub fn stack(text: &str, first: &Directory, pages: usize, may_run_on: bool) -> Result<Stack> {
    let properties = Properties(text);
    let size = |key| properties.number(key).filter(|&size| size > 0);
    let sizes = ["slices", "channels", "frames"].map(|key| size(key).unwrap_or(1));
    let images = size("images").unwrap_or(product(&sizes));
    let pages = if may_run_on { images } else { pages };

    let mut stack = Stack { shades_for_display: true, ..Stack::flat(pages) };
    match product(&sizes) {
        named if named == pages && named < usize::MAX => {
            stack.arrange(Arrangement::new(sizes, [CHANNEL, PLANE, FRAME]));
        }
        1 if images <= pages => {}
        _ => stack.doubt_description("ImageJ"),
    }
    calibrate_values(&properties, first, &mut stack)?;
    stack.geometry = geometry(&properties, first)?;
    Ok(stack)
}

fn calibrate_values(
    properties: &Properties<'_>,
    first: &Directory,
    stack: &mut Stack,
) -> Result<()> {
    let (offset, scale) = (properties.number("c0"), properties.number("c1"));
    let is_unsigned_short = first.number(tags::BITS_PER_SAMPLE)? == Some(16)
        && first.number(tags::SAMPLE_FORMAT)?.is_none_or(|format| format == 1);
    match properties.text("cf") {
        None => {}
        Some(STRAIGHT_LINE)
            if is_unsigned_short && (offset, scale) == (Some(-32768.0), Some(1.0)) =>
        {
            stack.is_offset_signed = true;
        }
        Some(STRAIGHT_LINE) if properties.text("zeroclip") != Some("true") => {
            stack.scaling = Scaling::new(scale, offset, properties.unescaped("vunit").as_deref());
        }
        Some(_) => stack.has_curve = true,
    }
    Ok(())
}

/// The resolution fields give the size within a plane, and the description all else.
fn geometry(properties: &Properties<'_>, first: &Directory) -> Result<Option<Geometry>> {
    let (mut resolution, declared) =
        geotiff::resolution(first)?.unwrap_or(([1.0; 2], Scale::Unnamed));
    let named = |key| properties.unescaped(key).map(|name| Scale::named(&name));
    let depth = properties.number::<f64>("spacing").map(f64::abs).filter(|depth| depth.is_normal());
    let origin = ["xorigin", "yorigin", "zorigin"].map(|key| properties.number(key).unwrap_or(0.0));
    let mut contradiction = None;
    let scale = match (named("unit"), declared) {
        // ImageJ converts this one pair of units. Any other it takes for the description's.
        (Some(scale), Scale::Length(_, Unit::Centimetre))
            if properties.text("unit") == Some("um") =>
        {
            resolution = resolution.map(|pixels| pixels / 1e4);
            scale
        }
        // An inch is what TIFF assumes if the field is left out.
        (Some(scale @ Scale::Length(..)), declared @ Scale::Length(_, unit)) => {
            if unit != Unit::Inch && scale != declared {
                let how = "its ImageJ description and its resolution name different units";
                contradiction = Some((0, how));
            }
            scale
        }
        (Some(scale), _) => scale,
        (_, Scale::Unnamed) if depth.is_some() || resolution != [1.0; 2] => Scale::Unnamed,
        (_, Scale::Unnamed) if origin != [0.0; 3] => Scale::Other("pixels".into()),
        (_, declared) if depth.is_some() => declared,
        _ => return Ok(None),
    };
    let in_scale = |key, size| named(key).map_or(Some(size), |own| own.convert(size, &scale));
    let Some(height) = in_scale("yunit", 1.0 / resolution[1]) else {
        return Ok(Some(Geometry::default()));
    };
    // ImageJ leaves out a spacing of 1, but channels alone have none, even if they are read as planes.
    let has_only_channels =
        properties.text("channels").is_some() && properties.text("slices").is_none();
    let depth =
        depth.or((!has_only_channels).then_some(1.0)).and_then(|depth| in_scale("zunit", depth));
    let mut sizes = [1.0 / resolution[0], height, depth.unwrap_or(1.0)];
    // Origins are in pixels. A slice lies at its index, where a pixel starts at its own.
    let mut origin = [origin[0], origin[1], origin[2] + 0.5];
    if properties.text("inverty") == Some("true") {
        sizes[1] = -height;
        if origin[1] == 0.0 {
            origin[1] = first.length(tags::HEIGHT, "height")? as f64 - 1.0;
        }
    }
    let corner = [0, 1, 2].map(|axis| 0.0 - origin[axis] * sizes[axis]);
    let geometry = Geometry::new(Basis::Specimen, Transform::upright(sizes, corner), scale);
    // ImageJ takes a stock resolution for a calibration in inches, and saves it as one.
    if geometry.scale == Scale::of(Unit::Inch) && geometry.stock_dpi().is_some() {
        return Ok(Some(Geometry::of_resolution(resolution, geometry.scale)));
    }
    let geometry = geometry.with_depth(depth.is_some()).placed(Placement::ImageJ);
    Ok(Some(Geometry { contradiction, ..geometry }))
}
