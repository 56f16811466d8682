//! The networks and the choice among their readings, on rendered pictures.

use glam::Vec2;
use isles_photo::{DieWarning, PhotoDie, PhotoThrow};

use super::die::Die;
use super::scene::{Kind, Scene, Table};
use super::snapshot::{SIDE, Snapshot};
use super::{accuracy, read};

fn read_pixels(pixels: &[u8], shape: &[usize; 3]) -> PhotoThrow {
    isles_photo::read(pixels, *shape).unwrap()
}

/// A die alone in the middle of a small picture.
fn close_up(die: Die) -> Scene {
    Scene::plain(120, 110, vec![Die { centre: [60.0, 55.0], ..die }])
}

fn tilted(value: usize) -> Die {
    Die { angle: 0.4, ..Die::plain(value, [0.0; 2], 60.0) }
}

fn warnings(throw: &PhotoThrow) -> Vec<&[DieWarning]> {
    throw.dice().iter().map(|die| die.warnings()).collect()
}

#[test]
fn varied_scenes_are_read() {
    assert!(accuracy(2_000_000..2_000_002) >= 0.95);
}

/// Of the dice in casual photographs, most are read, few are invented, and some of the rest are
/// at least warned of.
#[test]
fn snapshots_from_any_angle_are_mostly_read() {
    let [mut all, mut right, mut invented, mut warned_of] = [0; 4];
    for snapshot in (1_000_000..1_000_012).map(Snapshot::random) {
        let throw = read_pixels(&snapshot.render(), &[SIDE, SIDE, 3]);
        let mut unmatched: Vec<_> = throw.dice().iter().collect();
        for die in snapshot.solids.iter().filter(|solid| solid.is_die()) {
            let centre = snapshot.camera.pixel(die.on_top(Vec2::ZERO));
            let is_near = |[row, col]: [f32; 2]| {
                centre.distance(Vec2::new(col, row)) < 0.7 * snapshot.camera.zoom(die.centre)
            };
            let is_it = |found: &&PhotoDie| {
                let mean = |axis: usize| {
                    found.pip_centres().iter().map(|pip| pip[axis] as f32).sum::<f32>()
                        / found.value() as f32
                };
                is_near([0, 1].map(mean))
            };
            all += 1;
            if let Some(index) = unmatched.iter().position(is_it) {
                right += usize::from(unmatched.remove(index).value() == die.values[0] as u64);
            } else {
                warned_of += usize::from(
                    throw.left_out().iter().any(|place| is_near(place.map(|at| at as f32))),
                );
            }
        }
        invented += unmatched.len();
    }
    let counts = format!("{right} of {all} right, {invented} invented, {warned_of} warned of");
    assert!(10 * right >= 6 * all && 6 * invented <= all && warned_of > 0, "{counts}");
}

#[test]
fn a_clean_die_has_its_box_its_pips_and_no_warning() {
    let throw = read(&close_up(Die::plain(2, [0.0; 2], 60.0)));
    let [die] = throw.dice() else { panic!("{throw:?}") };
    let edges = [die.rows().start, die.rows().end, die.cols().start, die.cols().end];
    assert!(
        edges.iter().zip([25, 86, 30, 91]).all(|(edge, wanted)| edge.abs_diff(wanted) <= 3),
        "{edges:?}"
    );
    let centres: Vec<_> = die.pip_centres().iter().map(|centre| centre.map(f64::round)).collect();
    assert_eq!(centres, [[39.0, 44.0], [71.0, 76.0]]);
    assert!((die.pip_radius() - 5.4).abs() < 0.3);
    assert!(die.doubt() < 0.1 && die.warnings().is_empty());
}

#[test]
fn values_outside_one_to_six_get_a_warning() {
    for value in [0, 7, 8, 9] {
        let throw = read(&close_up(tilted(value)));
        assert_eq!(throw.pips(), [value as u64]);
        assert!(warnings(&throw)[0].contains(&DieWarning::ValueOutOfRange));
    }
}

#[test]
fn a_die_that_the_frame_cuts_gets_a_warning() {
    for (value, centre, visible) in [(6, 21.0, 6), (6, 4.0, 3), (2, 18.0, 2), (2, 8.0, 1)] {
        let die = Die::plain(value, [centre, 55.0], 60.0);
        let throw = read(&Scene::plain(120, 110, vec![die]));
        assert_eq!(throw.pips(), [visible]);
        assert!(warnings(&throw)[0].contains(&DieWarning::TouchesFrame), "{throw:?}");
    }
}

#[test]
fn dice_that_touch_are_told_apart() {
    for values in [[1, 1], [2, 5], [4, 4], [3, 6]] {
        let dice = vec![
            Die::plain(values[0], [45.0, 45.0], 50.0),
            Die::plain(values[1], [95.0, 45.0], 50.0),
        ];
        let throw = read(&Scene::plain(140, 90, dice));
        assert_eq!(throw.pips(), values.map(|value| value as u64));
    }
}

#[test]
fn a_die_in_the_colour_of_its_table_is_read() {
    let body = [200.0; 3];
    let die = Die { body, shadow: [9.0; 2], ..tilted(5) };
    let throw = read(&Scene { table: Table::Cloth(body), noise: 25.0, ..close_up(die) });
    assert_eq!(throw.pips(), [5]);
}

#[test]
fn a_die_that_fades_into_a_blur_is_warned_of_before_it_is_lost() {
    let blurred = |step: u8| read(&Scene { blur: f32::from(step), ..close_up(tilted(5)) });
    let is_warned = |throw: &PhotoThrow| {
        warnings(throw).concat().contains(&DieWarning::Doubtful) || !throw.left_out().is_empty()
    };
    let first_unclear = (1..16).map(blurred).find(|throw| is_warned(throw) || throw.pips() != [5]);
    assert!(first_unclear.as_ref().is_some_and(is_warned), "{first_unclear:?}");
}

#[test]
fn side_faces_glints_and_dirt_are_not_pips() {
    for value in 1..=6 {
        let dirt = vec![([0.0, 0.75], 0.08), ([0.05, -0.7], 0.05)];
        let throw = read(&close_up(Die { lean: [0.55, 0.1], glint: 1.0, dirt, ..tilted(value) }));
        assert_eq!(throw.pips(), [value as u64]);
    }
}

#[test]
fn a_round_crumb_beside_the_pip_does_not_hide_a_one() {
    let mut pixels = close_up(tilted(1)).render();
    for (index, pixel) in pixels.chunks_mut(3).enumerate() {
        if (index / 120).abs_diff(55).pow(2) + (index % 120).abs_diff(74).pow(2) < 10 {
            pixel.fill(60);
        }
    }
    assert_eq!(read_pixels(&pixels, &[110, 120, 3]).pips(), [1]);
}

#[test]
fn a_six_whose_pips_run_together_is_a_six() {
    let die = Die { width: 30.0, pip_radius: 0.27, ..tilted(6) };
    assert_eq!(read(&Scene { blur: 0.9, ..close_up(die) }).pips(), [6]);
}

#[test]
fn round_dice_in_a_square_are_not_the_pips_of_a_four() {
    let centres = [[50.0, 50.0], [110.0, 50.0], [50.0, 110.0], [110.0, 110.0]];
    let dice = centres.map(|centre| Die { rounding: 0.7, ..Die::plain(1, centre, 36.0) });
    assert_eq!(read(&Scene::plain(160, 160, dice.into())).pips(), [1; 4]);
}

#[test]
fn a_round_one_amid_other_dice_is_no_pip_with_a_glint() {
    assert_eq!(read(&Scene::random(Kind::Small, 419)).pips(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_die_may_fill_the_frame() {
    for value in [1, 2, 6] {
        let scene = Scene::plain(100, 100, vec![Die::plain(value, [49.5; 2], 94.0)]);
        assert_eq!(read(&scene).pips(), [value as u64]);
    }
}

#[test]
fn a_small_die_is_found_in_a_large_picture() {
    let small = close_up(Die { width: 30.0, ..tilted(3) });
    let mut pixels = [28, 95, 55].repeat(1100 * 1000);
    for (row, line) in small.render().chunks(3 * small.width).enumerate() {
        pixels[3 * (1100 * (row + 480) + 470)..][..line.len()].copy_from_slice(line);
    }
    assert_eq!(read_pixels(&pixels, &[1000, 1100, 3]).pips(), [3]);
}
