//! `dice_photo` on plain drawings. scripts/train_dice/renderer tests it on harder pictures.

use isles::{DieWarning, Error, Grid, PhotoThrow, dice_photo};

fn read_pixels(pixels: &[u8], shape: &[usize]) -> PhotoThrow {
    dice_photo(&Grid::new(pixels, shape).unwrap()).unwrap()
}

/// 110 x 120 pixels of green cloth, with a white die of 60 whose left edge is at column `left`.
fn picture(value: usize, left: i32) -> Vec<u8> {
    let pairs = [[14, 14], [46, 46], [14, 46], [46, 14], [30, 14], [30, 46]];
    let pips = [&pairs[..value / 2 * 2], &[[30, 30]][..value % 2]].concat();
    let colour = |index: i32| {
        let (row, col) = (index / 120 - 25, index % 120 - left);
        if !(0..=60).contains(&row) || !(0..=60).contains(&col) {
            [28, 95, 55]
        } else if pips.iter().any(|pip| (row - pip[0]).pow(2) + (col - pip[1]).pow(2) < 30) {
            [20; 3]
        } else {
            [240; 3]
        }
    };
    (0..110 * 120).flat_map(colour).collect()
}

#[test]
fn each_value_is_read_with_no_doubt() {
    for value in 1..=6 {
        let throw = read_pixels(&picture(value, 30), &[110, 120, 3]);
        assert_eq!((throw.pips(), throw.is_sure()), (&[value as u64][..], true), "{throw:?}");
    }
}

#[test]
fn a_die_is_doubted_if_the_frame_cuts_its_top_face_and_not_if_it_only_lies_near() {
    assert!(read_pixels(&picture(6, 3), &[110, 120, 3]).is_sure());
    for left in [-10, -16, -24] {
        let throw = read_pixels(&picture(6, left), &[110, 120, 3]);
        assert!(throw.dice()[0].warnings().contains(&DieWarning::TouchesFrame), "{throw:?}");
        assert!(!throw.is_sure() && throw.doubts()[0].contains("touches the frame"));
    }
}

#[test]
fn channels_and_strides_make_no_difference() {
    let rgb = picture(4, 30);
    let wanted = read_pixels(&rgb, &[110, 120, 3]);
    assert_eq!(wanted.pips(), [4]);
    let rgba: Vec<u8> =
        rgb.chunks(3).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    assert_eq!(read_pixels(&rgba, &[110, 120, 4]), wanted);
    let reversed: Vec<u8> = rgb.iter().rev().copied().collect();
    let view = Grid::strided(&reversed, &[110, 120, 3], &[-360, -3, -1], rgb.len() - 1).unwrap();
    assert_eq!(dice_photo(&view).unwrap(), wanted);

    let green: Vec<u8> = rgb.chunks(3).map(|pixel| pixel[1]).collect();
    let grey = read_pixels(&green, &[110, 120]);
    assert_eq!(grey.pips(), [4]);
    assert_eq!(read_pixels(&green, &[110, 120, 1]), grey);
    assert_eq!(dice_photo(&Grid::strided(&rgb, &[110, 120], &[360, 3], 1).unwrap()).unwrap(), grey);
}

#[test]
fn what_is_transparent_is_not_seen() {
    let rgb = picture(4, 30);
    let hidden: Vec<u8> =
        rgb.chunks(3).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 0]).collect();
    assert_eq!(read_pixels(&hidden, &[110, 120, 4]).dice(), []);
}

#[test]
fn noise_dots_and_slivers_hold_no_dice() {
    let mut rng = fastrand::Rng::with_seed(1);
    for [rows, cols] in [[0, 0], [0, 9], [1, 1], [1, 500], [500, 2], [17, 17], [33, 18], [150, 200]]
    {
        let noise: Vec<u8> = (0..3 * rows * cols).map(|_| rng.u8(..)).collect();
        assert_eq!(read_pixels(&noise, &[rows, cols, 3]).dice(), []);
        assert_eq!(read_pixels(&vec![7; rows * cols], &[rows, cols]).dice(), []);
    }
    let is_dot = |index: i32| (index / 96 % 24 - 12).pow(2) + (index % 24 - 12).pow(2) < 20;
    let dots: Vec<u8> = (0..96 * 96).map(|index| if is_dot(index) { 20 } else { 220 }).collect();
    assert_eq!(read_pixels(&dots, &[96, 96]).dice(), []);
}

#[test]
fn unfit_grids_are_errors() {
    let error =
        |shape: &[usize]| dice_photo(&Grid::strided(&[0], shape, &[0; 3], 0).unwrap()).unwrap_err();
    assert!(matches!(error(&[9, 9, 2]), Error::Channels { found: 2, .. }));
    assert_eq!(error(&[1 << 31, 1 << 31, 3]), Error::OutOfMemory);
}
