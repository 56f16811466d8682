//! Every rule on every sample type, at the ends of its range too.

use isles::{Grid, Input, Labeller, Order, Sample};

use crate::cases::for_seeds;
use crate::reference::{label, offsets};

const SHAPE: [usize; 2] = [3, 131];

fn selected(input: &Input<'_>) -> Vec<bool> {
    let mut pixels = vec![false; SHAPE[0] * SHAPE[1]];
    Labeller::new().label(input).unwrap().mark(&mut pixels, Order::RowMajor).unwrap();
    pixels
}

fn check<T: Sample>(palette: &[T]) {
    for_seeds(12, |rng| {
        let mut pick = || *rng.choice(palette).unwrap();
        let (one, other) = (pick(), pick());
        let samples: Vec<T> = (0..SHAPE[0] * SHAPE[1]).map(|_| pick()).collect();
        let grid = Grid::new(&samples, &SHAPE).unwrap();
        let known = |sample: T| sample.partial_cmp(&sample).is_some();
        let expect = |input: Input<'_>, rule: &dyn Fn(T) -> bool| {
            assert!(
                selected(&input)
                    .into_iter()
                    .eq(samples.iter().map(|&sample| known(sample) && rule(sample)))
            );
        };
        expect(grid.nonzero(), &|sample| sample != T::default());
        expect(grid.equal(one), &|sample| sample == one);
        expect(grid.not_equal(one), &|sample| sample != one);
        expect(grid.above(one), &|sample| sample > one);
        expect(grid.at_most(one), &|sample| sample <= one);
        expect(grid.between(one, other), &|sample| one <= sample && sample <= other);
        expect(grid.above(one).no_data(grid.equal(other)).unwrap(), &|sample| {
            sample > one && sample != other
        });

        let class = |&sample: &T| {
            palette.iter().position(|&entry| entry == sample && sample != one && sample != other)
        };
        let classes: Vec<u8> =
            samples.iter().map(|sample| class(sample).map_or(0, |at| at as u8 + 1)).collect();
        let labels = label(&classes, [1, SHAPE[0], SHAPE[1]], &offsets(2, false));
        let without_both = [
            grid.by_value(Some(one)).no_data(grid.equal(other)),
            grid.by_value(None).no_data(grid.equal(one)).unwrap().no_data(grid.equal(other)),
        ];
        for input in without_both {
            let regions = Labeller::new().label(&input.unwrap()).unwrap();
            assert_eq!(regions.to_vec::<u32>().unwrap(), labels);
            let values: Vec<T> =
                regions.first_pixels().unwrap().into_iter().map(|index| samples[index]).collect();
            assert_eq!(regions.measure().unwrap().values::<T>().unwrap(), values);
        }
    });
}

#[test]
fn integers() {
    macro_rules! check_all {
        ($($type:ty),*) => {$(check::<$type>(&[<$type>::MIN, !0, 0, 1, <$type>::MAX / 2 + 1, <$type>::MAX - 1, <$type>::MAX]);)*};
    }
    check_all!(u8, u16, u32, u64, i8, i16, i32, i64);
    check(&[false, true]);
}

#[test]
fn floats() {
    check(&[f32::NEG_INFINITY, -1.5, -0.0, 0.0, f32::MIN_POSITIVE, 0.5, f32::INFINITY, f32::NAN]);
    check(&[f64::NEG_INFINITY, -1.5, -0.0, 0.0, 1e-320, 0.5, f64::INFINITY, f64::NAN]);
}

#[test]
fn a_pixel_with_no_data_joins_nothing_even_if_its_sample_is_equal() {
    for_seeds(100, |rng| {
        let case = crate::cases::Case::any(rng);
        let missing: Vec<bool> = case.values.iter().map(|_| rng.u8(..4) == 0).collect();
        let missing_pixels = Grid::new(&missing, case.axes(&case.shape)).unwrap().nonzero();
        let regions =
            case.labeller().label(&case.input().no_data(missing_pixels).unwrap()).unwrap();
        let known: Vec<u8> = case
            .values
            .iter()
            .zip(&missing)
            .map(|(&value, &gone)| value * u8::from(!gone))
            .collect();
        assert_eq!(regions.to_vec::<u32>().unwrap(), label(&known, case.shape, &case.offsets));
    });
}
