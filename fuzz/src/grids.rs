//! Pictures, volumes and text grids. What can be read is also written, with its metadata.

use std::io::Cursor;

use isles_io::raster::{
    Content, Error, Format, Options, OutputFormat, Raster, Result, Section, Slab, View, Writer,
};
use isles_io::with_samples;

use crate::bundle;

// The tests use the rest of it.
#[allow(dead_code)]
#[path = "../../crates/isles-io/tests/raster/tiff_builder.rs"]
mod tiff_builder;

/// A few bytes can rightly describe an endless grid, so reading stops here.
const MOST_PIXELS: usize = 1 << 16;
const OPTIONS: Options = Options::within(4 << 20);

pub fn file(bytes: &[u8], format: Option<Format>) {
    explore(Raster::from_bytes(bytes.into(), None, Options { format, ..OPTIONS }), bytes.len());
}

/// The descriptions of ImageJ, OME and tifffile, and GDAL's fields, in a TIFF that is sound.
pub fn tiff_text(bytes: &[u8]) {
    let (text, page) = (String::from_utf8_lossy(bytes), tiff_builder::plain());
    for tag in [270, 42112, 42113] {
        let mut pages = vec![page.clone(); 4];
        pages[0] = page.clone().text(tag, &text).resolution(2, 3, 1);
        explore(Raster::from_bytes(tiff_builder::tiff(&pages), None, OPTIONS), bytes.len());
    }
}

pub fn zarr(bytes: &[u8]) {
    let options = Options { format: Some(Format::Zarr), ..OPTIONS };
    explore(Raster::open(bundle::unpack(bytes).path(), options), bytes.len());
}

/// The header `a` of NRRD or MetaImage, with any data file beside it.
pub fn scan(bytes: &[u8]) {
    explore(Raster::open(&bundle::unpack(bytes).path().join("a"), OPTIONS), bytes.len());
}

/// World files, `.aux.xml` and `.prj`, beside grids that are sound.
pub fn sidecars(bytes: &[u8]) {
    let folder = bundle::unpack(bytes);
    let esri = "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n";
    for (name, content) in [("a.tif", tiff_builder::plain().file()), ("a.asc", esri.into())] {
        let path = folder.path().join(name);
        if std::fs::write(&path, content).is_ok() {
            explore(Raster::open(&path, OPTIONS), bytes.len());
        }
    }
}

fn explore(opened: Result<Raster>, choice: usize) {
    let outcome = opened.and_then(|raster| {
        let last = |count: usize| (count > 1 && choice % 11 > 2).then(|| count - 1);
        let raster = raster.with_options(Options {
            channel: last(raster.channels()?.count),
            frame: last(raster.frames()),
            stored_values: choice.is_multiple_of(7),
            ..OPTIONS
        });
        let page = Section::Page(raster.pages().saturating_sub(1));
        read(&raster, [page, Section::Volume, Section::Squeezed][choice % 3], choice)
    });
    // Whatever needs that much should have met the limit first.
    assert!(!matches!(outcome, Err(Error::OutOfMemory(_))), "{outcome:?}");
    let _ = outcome.map_err(|error| error.to_string());
}

fn read(raster: &Raster, section: Section, choice: usize) -> Result<()> {
    let mut reader = raster.reader(section)?;
    let header = reader.header().clone();
    let _ = (
        header.pixel_size(),
        header.uneven_sides(),
        header.turn_onto(&header),
        header.no_data_value(),
    );
    let views = [View::Grey, View::Value, View::Mask { dark: true }, View::AnyOf("1")];
    let Some(&view) = views.get(choice % 5) else {
        return reader.read_picture([0; 3]).map(drop);
    };
    if header.pixels() > MOST_PIXELS {
        let layers = (MOST_PIXELS / header.layer_pixels().max(1)).max(1);
        return reader.read(view, layers, &mut Slab::default()).map(drop);
    }
    let slab = reader.into_row_major()?.read_all(view)?;
    assert_eq!(with_samples!(&slab.pixels, pixels => pixels.len()), header.pixels());

    if !matches!(view, View::Value) {
        return Ok(());
    }
    let extensions = ["tif", "nii", "asc", "zarr", "png", "pgm", "npy", "csv", "nrrd", "mha"];
    // The remainder by 5 has chosen the view.
    let name = format!("a.{}", extensions[choice / 5 % extensions.len()]);

    let format = OutputFormat::of(name.as_ref())?;
    let mut writer = Writer::new(
        Cursor::new(Vec::new()),
        format,
        &header,
        Content::Values { background: None },
    )?;
    with_samples!(&slab.pixels, pixels => writer.write(pixels, slab.absent.as_deref()))?;
    writer.finish().map(drop)
}
