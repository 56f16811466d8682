//! Counts regions in the pictures of `image`: `cargo run -p isles --example image --features image`.

use image::{GrayImage, Luma, Rgb, RgbImage};
use isles::{Grid, Labeller};

fn main() -> isles::Result<()> {
    let stripes = GrayImage::from_fn(40, 10, |x, _| Luma([if x % 10 < 3 { 200 } else { 20 }]));
    let bright = Labeller::new().count(&Grid::try_from(&stripes)?.above(128))?;

    let flag = RgbImage::from_fn(6, 9, |_, y| Rgb([255, 0, if y / 3 == 1 { 0 } else { 255 }]));
    let blue = Labeller::new().count(&Grid::channel_of(&flag, 2)?.nonzero())?;

    println!("{bright} bright stripes, and {blue} with blue in them");
    assert_eq!((bright, blue), (4, 2));
    Ok(())
}

#[test]
fn runs() -> isles::Result<()> {
    main()
}
