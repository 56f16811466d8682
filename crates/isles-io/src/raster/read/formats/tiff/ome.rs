//! OME-XML: images of five dimensions, whose `TiffData` say which directory holds which plane.

use std::collections::BTreeMap;
use std::iter::repeat;
use std::sync::Arc;

use roxmltree::Node;

use super::chain::Place;
use super::stack::{Arrangement, CHANNEL, FRAME, NO_PAGE, PLANE, Stack, product};
use crate::raster::Result;
use crate::raster::geometry::Geometry;
use crate::raster::memory::Limit;
use crate::raster::read::grid_file::{Doubt, Stacking};
use crate::raster::read::metadata::xml::{self, attribute, children};
use crate::raster::unit::Scale;

/// The part of an image that this file holds.
struct Image<'a> {
    pixels: Node<'a, 'a>,
    /// The number of its planes, channels and frames.
    sizes: [usize; 3],
    /// By frame, then by plane, then by channel.
    pages: Vec<usize>,
    /// Those of the whole image, of which other files may hold more.
    full_sizes: [usize; 3],
}

/// The stack of a file whose pages each have `bands` bands.
pub fn stack(text: &str, places: &[Place], bands: usize, limit: Limit) -> Result<Stack> {
    let mut stack = Stack { shades_for_display: true, ..Stack::flat(places.len()) };
    let document = xml::parse(text, limit);
    let root = document.as_ref().map(|document| document.root_element());
    if root.is_some_and(|root| children(root, "BinaryOnly").next().is_some()) {
        stack.doubt = Some(Doubt::Part);
        return Ok(stack);
    }
    let Some(all) = root.map(|root| children(root, "Image").flat_map(|i| children(i, "Pixels")))
    else {
        stack.doubt_description("OME");
        return Ok(stack);
    };

    let first = all.clone().next();
    let (uuid, mut room) = (root.and_then(|root| root.attribute("UUID")), places.len());
    let images: Option<Vec<_>> =
        all.map(|pixels| image(pixels, uuid, places, bands, &mut room)).collect();
    let mut images = images.unwrap_or_default();
    images.retain(|image| !image.pages.is_empty());
    let Some(one) = images.first() else {
        stack.geometry = first.and_then(geometry);
        let data = first.into_iter().flat_map(|pixels| children(pixels, "TiffData"));
        let mut files = data.filter_map(|data| xml::text_of(data, "UUID"));
        let first_file = files.next();
        if files.any(|file| Some(file) != first_file) {
            stack.doubt = Some(Doubt::Part);
            if let Some(planes @ 2..) = first.and_then(|pixels| attribute(pixels, "SizeZ")) {
                stack.stacking = Stacking::SomeSlices(planes);
            }
        } else {
            stack.doubt_description("OME");
        }
        return Ok(stack);
    };
    for image in &images {
        if let Some(geometry) = geometry(image.pixels).map(Arc::new) {
            stack.page_geometries.extend(image.pages.iter().map(|&page| (page, geometry.clone())));
        }
    }
    if !images.iter().all(|image| image.sizes == image.full_sizes) {
        stack.doubt = Some(Doubt::Part);
    } else if bands == 1 {
        let name = |channel: Node<'_, '_>| channel.attribute("Name").unwrap_or_default().into();
        stack.channel_names = children(one.pixels, "Channel").map(name).collect();
    }
    if images.len() == 1 {
        stack.arrange(Arrangement::listed(one.sizes, one.pages.clone()));
        if one.sizes[PLANE] < one.full_sizes[PLANE] {
            stack.stacking = Stacking::SomeSlices(one.full_sizes[PLANE]);
        }
        return Ok(stack);
    }
    // The planes and frames of all images are pages, which no volume may join.
    let channels = images.iter().map(|image| image.sizes[CHANNEL]).fold(1, usize::max);
    let planes = images.iter().flat_map(|image| image.pages.chunks(image.sizes[CHANNEL]));
    let count = planes.clone().count();
    limit.allow(product(&[count, channels, size_of::<usize>()]) as u64)?;
    let padded =
        planes.flat_map(|plane| plane.iter().copied().chain(repeat(NO_PAGE)).take(channels));
    stack.arrangement = Arrangement::listed([count, channels, 1], padded.collect());
    stack.stacking = Stacking::Images(images.len());
    Ok(stack)
}

/// `None` if the description does not fit the file. `room` counts down the pages that no image has
/// claimed, which also bounds the work.
fn image<'a>(
    pixels: Node<'a, 'a>,
    uuid: Option<&str>,
    places: &[Place],
    bands: usize,
    room: &mut usize,
) -> Option<Image<'a>> {
    let size = |name| attribute::<usize>(pixels, name).filter(|&size| size > 0);
    let per_page = children(pixels, "Channel").next().and_then(|c| attribute(c, "SamplesPerPixel"));
    let channels = size("SizeC")? / per_page.unwrap_or(bands).max(1);
    let sizes = [size("SizeZ")?, channels.max(1), size("SizeT")?];
    let order = order(pixels.attribute("DimensionOrder").unwrap_or("XYZCT"))?;
    let total = Some(product(&sizes)).filter(|&total| total < usize::MAX)?;
    let positions = Arrangement::new(sizes, order);

    let mut runs = Vec::new();
    for data in children(pixels, "TiffData") {
        let file = xml::text_of(data, "UUID").map(str::trim);
        if file.zip(uuid).is_none_or(|(file, this)| file == this) {
            let start =
                ["FirstZ", "FirstC", "FirstT"].map(|name| attribute(data, name).unwrap_or(0));
            (0..3).all(|axis| start[axis] < sizes[axis]).then_some(())?;
            let (number, start) = (attribute::<usize>(data, "IFD"), positions.page(start));
            let count = attribute(data, "PlaneCount").or(number.and(Some(1)));
            runs.push((number.unwrap_or(0), start, count.unwrap_or(total).min(total - start)));
        }
    }
    if children(pixels, "TiffData").next().is_none() {
        runs.push((places.len() - *room, 0, total));
    }

    let mut found = BTreeMap::new();
    for (number, start, count) in runs {
        let page = places.binary_search_by_key(&number, |place| place.number);
        // One directory that is no page is a thumbnail.
        if page.is_err() && total == 1 {
            continue;
        }
        let page = page.ok().filter(|page| count <= places.len() - page)?;
        *room = room.checked_sub(count)?;
        for step in 0..count {
            let (mut index, mut rest) = ([0; 3], start + step);
            for axis in order {
                (index[axis], rest) = (rest % sizes[axis], rest / sizes[axis]);
            }
            found.insert([index[FRAME], index[PLANE], index[CHANNEL]], page + step);
        }
    }
    let present = [1, 2, 0].map(|place| {
        let mut indices: Vec<usize> = found.keys().map(|key: &[usize; 3]| key[place]).collect();
        indices.sort_unstable();
        indices.dedup();
        indices.len()
    });
    let pages = Vec::from_iter(found.into_values());
    (product(&present) == pages.len()).then_some(Image {
        pixels,
        sizes: present,
        pages,
        full_sizes: sizes,
    })
}

/// The axes of an order such as `XYZCT`, from the one that varies fastest.
fn order(name: &str) -> Option<[usize; 3]> {
    let mut axes = [PLANE, CHANNEL, FRAME];
    let places = [name.find('Z')?, name.find('C')?, name.find('T')?];
    axes.sort_by_key(|&axis| places[axis]);
    Some(axes)
}

/// Sizes are in micrometres unless they say otherwise, and all are given in the unit of x.
fn geometry(pixels: Node<'_, '_>) -> Option<Geometry> {
    let physical = |axis| {
        let size = attribute::<f64>(pixels, &format!("PhysicalSize{axis}"))?;
        let unit = pixels.attribute(&*format!("PhysicalSize{axis}Unit"));
        (size > 0.0).then(|| (size, Scale::named(unit.unwrap_or("um"))))
    };
    let (width, scale) = physical('X')?;
    let in_scale = |axis| physical(axis).and_then(|(size, own)| own.convert(size, &scale));
    let (height, depth) = (in_scale('Y')?, in_scale('Z'));
    Some(
        Geometry::of_steps([width, height, depth.unwrap_or(1.0)], scale)
            .with_depth(depth.is_some()),
    )
}
