//! Times labelling on one thread beside `imageproc`, the naive reference and the floor, which is
//! converting the mask to 32-bit integers.
//!
//! `cargo bench` uses noise and worst cases. `cargo bench --bench engine -- FOLDER` uses the dark
//! pixels of the black-and-white pictures in a folder, whose path must be absolute.
//!
//! isles and the floor write into a buffer that is already in use, since the cost of fresh pages
//! would hide the difference. The other two can only allocate their own.

#[path = "../../crates/isles/tests/library/reference.rs"]
mod reference;
mod timing;

use std::hint::black_box;
use std::path::Path;

use imageproc::image::{GrayImage, Luma};
use imageproc::region_labelling::{self, connected_components};
use isles::{Connectivity, Grid, Labeller, Order};
use isles_io::raster::{Options, Raster, Samples, Section, View};
use timing::{Result, median, timed};

const SIDE: u32 = 2048;

fn main() -> Result<()> {
    let masks = match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(folder) => pictures(Path::new(&folder))?,
        None => made_up(),
    };
    println!(
        "{:24} {:>9} {:>13} {:>17} {:>13}",
        "", "isles ms", "isles / floor", "imageproc / isles", "naive / isles"
    );
    for (name, mask) in &masks {
        for neighbours in [4, 8] {
            let [ours, floor, imageproc, naive] = race(mask, neighbours)?;
            let name = format!("{name}, {neighbours}");
            println!(
                "{name:24} {:9.2} {:13.2} {:17.1} {:13.1}",
                ours * 1e3,
                ours / floor,
                imageproc / ours,
                naive / ours
            );
        }
    }
    Ok(())
}

/// Checks that the labellers agree, and gives the seconds of isles, the floor, `imageproc` and the
/// reference.
fn race(mask: &GrayImage, neighbours: u32) -> Result<[f64; 4]> {
    let (rows, cols, pixels) = (mask.height() as usize, mask.width() as usize, mask.as_raw());
    let input = Grid::new(pixels, &[rows, cols])?.nonzero();
    let labeller = Labeller::new().connectivity(Connectivity::new(neighbours)?).threads(1);
    let (theirs, offsets) = match neighbours {
        4 => (region_labelling::Connectivity::Four, reference::offsets(1, false)),
        _ => (region_labelling::Connectivity::Eight, reference::offsets(2, false)),
    };
    let mut out = labeller.label(&input)?.to_vec::<u32>()?;
    let (by_imageproc, imageproc) = timed(|| connected_components(mask, theirs, Luma([0])));
    let (by_reference, naive) = timed(|| reference::label(pixels, [1, rows, cols], &offsets));
    if out != by_reference || out != *by_imageproc {
        return Err("the labellers disagree".into());
    }
    let (mut ours, mut floor) = (Vec::new(), Vec::new());
    for _ in 0..31 {
        let (painted, seconds) = timed(|| labeller.label(&input)?.paint(&mut out, Order::RowMajor));
        painted?;
        ours.push(seconds);
        floor.push(
            timed(|| {
                black_box(&mut out)
                    .iter_mut()
                    .zip(pixels)
                    .for_each(|(out, &pixel)| *out = pixel.into())
            })
            .1,
        );
    }
    Ok([median(ours), median(floor), imageproc, naive])
}

fn made_up() -> Vec<(String, GrayImage)> {
    let draw = |name: &str, set: &dyn Fn(u32, u32) -> bool| {
        (name.to_owned(), GrayImage::from_fn(SIDE, SIDE, |col, row| Luma([set(row, col).into()])))
    };
    let mut rng = fastrand::Rng::with_seed(0);
    let noise: Vec<bool> = (0..SIDE * SIDE).map(|_| rng.bool()).collect();
    let grains = [1, 4, 16].map(|grain| {
        draw(&format!("noise, grain {grain}"), &|row, col| {
            noise[(row / grain * SIDE + col / grain) as usize]
        })
    });
    let stripes = draw("stripes", &|_, col| col % 2 == 0);
    grains.into_iter().chain([stripes]).collect()
}

fn pictures(folder: &Path) -> Result<Vec<(String, GrayImage)>> {
    let mut masks = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match dark_pixels(&path) {
            Ok(mask) => masks.push((name, mask)),
            Err(error) => eprintln!("skipping {name}: {error}"),
        }
    }
    masks.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(masks)
}

fn dark_pixels(path: &Path) -> Result<GrayImage> {
    let reader =
        Raster::open(path, Options::default())?.reader(Section::Page(0))?.into_row_major()?;
    let shape = reader.header().shape.clone();
    let mask = match (&shape[..], reader.read_all(View::Mask { dark: true })?.pixels) {
        (&[rows, cols], Samples::U8(pixels)) => {
            GrayImage::from_raw(cols.try_into()?, rows.try_into()?, pixels)
        }
        _ => None,
    };
    Ok(mask.ok_or("it is not a picture")?)
}
