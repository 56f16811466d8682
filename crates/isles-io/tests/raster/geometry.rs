//! The size and the place of pixels, as read and as written again.

use isles_io::raster::{Header, NoPixelSize, Turn, Unit, View};

use crate::support::*;
use crate::tiff_builder::*;

/// The sides and the unit, or why there are none.
fn size(bytes: &[u8]) -> Result<String, NoPixelSize> {
    let size = open(bytes).header().pixel_size()?;
    let sides: Vec<_> = size.sides.iter().map(|&side| side as f32).collect();
    Ok(format!("{sides:?} {}", size.unit.map_or("", |unit| unit.symbol())))
}

/// The coordinates of the centre of the pixel in the last plane, row 1 and column 2.
fn place(bytes: &[u8]) -> Option<[f32; 3]> {
    let Header { shape, geometry, .. } = open(bytes).header().clone();
    let plane = if shape.len() == 3 { shape[0] - 1 } else { 0 };
    Some(geometry.transform()?.of_centre([plane as f64, 1.0, 2.0]).map(|value| value as f32))
}

fn imagej(lines: &str) -> Page {
    plain().resolution(2, 4, 1).text(270, &format!("ImageJ=1.54f\n{lines}\n"))
}

fn ome(attributes: &str, planes: usize) -> Page {
    let sizes = format!(r#"SizeX="3" SizeY="2" SizeZ="{planes}" SizeC="1" SizeT="1""#);
    plain().text(270, &format!("<OME><Image><Pixels {sizes} {attributes}/></Image></OME>"))
}

/// Pixels of 10 x 20, of which the one in row 1 and column 1 is tied to (100, 500).
fn map(keys: &[[u32; 2]]) -> Page {
    let keys = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let page = plain()
        .resolution(72, 72, 2)
        .with(34735, &Vec::from_iter([1, 1, 0, 0].into_iter().chain(keys)));
    page.doubles(33550, &[10.0, 20.0, 0.0]).doubles(33922, &[1.0, 1.0, 0.0, 100.0, 500.0, 0.0])
}

fn volume(first: Page) -> Vec<u8> {
    tiff(&[first, plain()])
}

#[test]
fn sizes_have_one_spelling_of_their_unit_and_survive_a_tiff() {
    let xy = r#"PhysicalSizeX="0.5" PhysicalSizeY="0.25""#;
    let mixed =
        r#"PhysicalSizeX="5" PhysicalSizeXUnit="Å" PhysicalSizeY="0.25" PhysicalSizeYUnit="nm""#;
    for (bytes, expected) in [
        (plain().resolution(100, 200, 2).file(), "[0.005, 0.01] in"),
        (plain().resolution(100, 200, 3).file(), "[0.005, 0.01] cm"),
        (plain().resolution(100, 200, 3).with(274, &[6]).file(), "[0.01, 0.005] cm"),
        (plain().resolution(2, 4, 1).file(), "[0.25, 0.5] "),
        (imagej("unit=\\u00B5m").file(), "[0.25, 0.5] um"),
        (imagej("unit=microns").file(), "[0.25, 0.5] um"),
        (imagej("unit=inch").file(), "[0.25, 0.5] in"),
        (imagej("unit=km").file(), "[250.0, 500.0] m"),
        (imagej("").file(), "[0.25, 0.5] "),
        (volume(imagej("slices=2\nunit=mm")), "[1.0, 0.25, 0.5] mm"),
        (volume(imagej("slices=2\nunit=um\nzunit=nm\nspacing=-300")), "[0.3, 0.25, 0.5] um"),
        (ome(xy, 1).file(), "[0.25, 0.5] um"),
        (ome(mixed, 1).file(), "[0.25, 0.5] nm"),
        (volume(ome(&format!(r#"{xy} PhysicalSizeZ="3""#), 2)), "[3.0, 0.25, 0.5] um"),
        (map(&[[1024, 1], [3072, 26912], [3076, 9001]]).file(), "[20.0, 10.0] m"),
        (map(&[[1024, 1], [3072, 2263], [3076, 9003]]).file(), "[20.0, 10.0] ft"),
        (map(&[]).file(), "[20.0, 10.0] "),
    ] {
        assert_eq!(size(&bytes).unwrap(), expected);
        assert_eq!(size(&rewrite(&bytes, "tif").unwrap()).unwrap(), expected);
    }
    let png = rewrite(&plain().resolution(100, 200, 3).file(), "png").unwrap();
    assert_eq!(size(&png).unwrap(), "[5e-5, 0.0001] m");
}

#[test]
fn the_reasons_for_having_no_size_are_told_apart() {
    let other = |name: &str| NoPixelSize::NoLength(name.into());
    let sheared = plain().doubles(34264, &[1.0, 0.5, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0]);
    for (bytes, expected) in [
        (plain().file(), NoPixelSize::Missing),
        (plain().resolution(1, 1, 1).file(), NoPixelSize::Missing),
        (plain().resolution(0, 0, 3).file(), NoPixelSize::Missing),
        (imagej("").resolution(1, 1, 1).file(), NoPixelSize::Missing),
        (ome("", 1).file(), NoPixelSize::Missing),
        (imagej("unit=pixel").file(), other("pixels")),
        (map(&[[1024, 2], [2048, 4326]]).file(), NoPixelSize::Varies("degrees")),
        (volume(plain().resolution(100, 200, 2)), NoPixelSize::NoDepth),
        (volume(ome(r#"PhysicalSizeX="1" PhysicalSizeY="1""#, 2)), NoPixelSize::NoDepth),
        (volume(imagej("frames=2\nunit=um")), NoPixelSize::NoDepth),
        (sheared.file(), NoPixelSize::Sheared),
    ] {
        assert_eq!(size(&bytes), Err(expected.clone()));
        assert_eq!(size(&rewrite(&bytes, "tif").unwrap()), Err(expected));
    }
}

#[test]
fn a_pixel_stands_for_its_centre() {
    let turned = plain().doubles(34264, &[3.0, 4.0, 0.0, 100.0, 4.0, -3.0, 0.0, 500.0]);
    let origins = "slices=2\nunit=um\nspacing=3\nxorigin=1\nyorigin=-2\nzorigin=4";
    for (bytes, expected) in [
        (map(&[[1025, 1]]).file(), Some([115.0, 490.0, 0.5])),
        (map(&[[1025, 2]]).file(), Some([110.0, 500.0, 0.5])),
        (turned.file(), Some([113.5, 505.5, 0.5])),
        (imagej("unit=um").file(), Some([1.25, 0.375, 0.0])),
        (imagej("unit=um\nyorigin=4\ninverty=true").file(), Some([1.25, 0.625, 0.0])),
        (volume(imagej(origins)), Some([0.75, 0.875, -9.0])),
        (plain().resolution(300, 300, 2).file(), None),
    ] {
        assert_eq!(place(&bytes), expected);
        assert_eq!(place(&rewrite(&bytes, "tif").unwrap()), expected);
    }
    assert_eq!(
        size(&plain().doubles(34264, &[3.0, 8.0, 0.0, 0.0, 4.0, -6.0, 0.0, 0.0]).file()).unwrap(),
        "[10.0, 5.0] "
    );
}

#[test]
fn the_epsg_code_is_that_of_the_coordinates() {
    let code = |keys| open(map(keys).file()).header().geometry.crs.as_ref()?.epsg();
    assert_eq!(code(&[[1024, 1], [2048, 4269], [3072, 26912]]), Some(26912));
    assert_eq!(code(&[[1024, 2], [2048, 4326]]), Some(4326));
    assert_eq!(code(&[[1024, 1], [2048, 4269], [3072, 32767]]), None);
}

#[test]
fn a_second_grid_is_held_only_if_it_must_be_turned() {
    let placed =
        |down, top| plain().doubles(34264, &[1.0, 0.0, 0.0, 5.0, 0.0, down, 0.0, top]).file();
    let (north_up, south_up) = (placed(-1.0, 9.0), placed(1.0, 7.0));
    let first = open(&north_up).header().clone();
    assert!(open(&north_up).laid_on(&first).unwrap().header().streams);

    let turn = open(&south_up).header().turn_onto(&first).unwrap();
    assert_eq!(turn, Turn { axes: vec![0, 1], flipped: vec![true, false] });
    let turned = open(&south_up).laid_on(&first).unwrap();
    assert_eq!((turned.header().streams, &turned.header().geometry), (false, &first.geometry));
    let stored = pixels(&south_up, View::Value);
    let stored: Vec<_> = stored.split(' ').collect();
    let expected = [&stored[3..], &stored[..3]].concat().join(" ");
    assert_eq!(spelled(&turned.read_all(View::Value).unwrap()), expected);
}

#[test]
fn a_bare_resolution_has_a_shape_but_is_no_calibration() {
    let seen = |page: Page| {
        let header = open(page.file()).header().clone();
        let sides =
            header.uneven_sides().map(|sides| sides.iter().map(|&side| side as f32).collect());
        (header.calibration().map(|size| size.to_string()), sides)
    };
    assert_eq!(seen(plain().resolution(204, 98, 2)), (None, Some(vec![204.0 / 98.0, 1.0])));
    assert_eq!(seen(plain().resolution(300, 301, 2)), (None, None));
    assert_eq!(seen(imagej("unit=um")), (Some("0.25,0.5 um".into()), Some(vec![1.0, 2.0])));

    // At 60 degrees north, a degree of longitude is half as long as one of latitude.
    let degrees = |width| {
        let page = plain().with(34735, &[1, 1, 0, 1, 2048, 0, 1, 4326]);
        page.doubles(34264, &[width, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 61.0])
    };
    assert_eq!(seen(degrees(1.0)), (Some("1,1".into()), None));
    assert_eq!(seen(degrees(2.0)), (Some("1,2".into()), None));
}

#[test]
fn units_are_parsed_and_converted() {
    let metres = |text: &str| text.parse::<Unit>().map(|unit| unit.convert(2.0, Unit::Metre)).ok();
    let found = ["nm", "µm", "um", "km", "ft", "px"].map(metres);
    assert_eq!(found, [Some(2e-9), Some(2e-6), Some(2e-6), Some(2e3), Some(0.6096), None]);
}
