//! What the library adds to thresholds. The Python tests compare their values with scikit-image's.

use isles::{Choosing, Grid, Labeller, Steps, Threshold};

#[test]
fn thresholds_are_parsed() {
    assert_eq!(" Otsu".parse(), Ok(Threshold::Otsu));
    assert_eq!("-1e3".parse(), Ok(Threshold::Value(-1000.0)));
    assert_eq!("-0.5..inf".parse(), Ok(Threshold::Band(-0.5, f64::INFINITY)));
    for text in ["", "nan", "mean", "1..", "..2", "1...5", "1..2..3"] {
        assert!(text.parse::<Threshold>().is_err(), "{text}");
    }
}

#[test]
fn the_threshold_is_of_the_pixels_with_data_and_the_others_are_no_holes() {
    let mut ring = [200_i16; 15];
    ring[6..9].copy_from_slice(&[10, -9999, 12]);
    let grid = Grid::new(&ring, &[3, 5]).unwrap();
    let chosen =
        Labeller::new().choose(&grid, Some(&grid.equal(-9999)), &Choosing::default()).unwrap();
    assert_eq!(chosen.threshold(), Some(12.0));
    let filled = Labeller::new().find(&chosen.input().unwrap(), &Steps::new().fill_holes(true));
    assert_eq!(filled.unwrap().regions.to_vec::<u8>().unwrap()[5..10], [1, 1, 0, 1, 1]);
}

#[test]
fn integers_too_wide_for_a_float_are_cut_exactly() {
    let pixels = [0, 1, 10, 11].map(|step| (1_u64 << 53) + step);
    let grid = Grid::new(&pixels, &[1, 4]).unwrap();
    let choosing = Choosing::new(Threshold::Value(2_f64.powi(53)));
    let chosen = Labeller::new().choose(&grid, None, &choosing).unwrap();
    assert_eq!(chosen.into_vec(), [false, true, true, true]);
}

#[test]
fn the_widest_windows_cost_no_more_than_the_grid() {
    let grid = Grid::new(&[9_u8, 200, 9, 9, 9, 9], &[2, 3]).unwrap();
    for choosing in
        [Choosing::new(Threshold::Sauvola).window(u64::MAX), Choosing::default().flatten(u64::MAX)]
    {
        let chosen = Labeller::new().choose(&grid, None, &choosing).unwrap();
        assert_eq!(chosen.into_vec(), [false, true, false, false, false, false]);
    }
}
