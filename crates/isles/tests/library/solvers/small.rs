//! The bare answers for small grids are those of the solvers.

use isles::SmallGrid;
use isles::{Connectivity, Grid};

use crate::cases::for_seeds;

#[test]
fn small_grids_get_the_same_answers() {
    for_seeds(1500, |rng| {
        let side = |rng: &mut fastrand::Rng| {
            if rng.u8(..4) == 0 { rng.usize(60..67) } else { rng.usize(1..25) }
        };
        let (shape, gap) = ([side(rng), side(rng)], rng.usize(..3));
        let stride = shape[1] + gap;
        let [stars, crosses] = [0; 2].map(|_| rng.choice([0.01, 0.05, 0.2, 0.5, 0.8]).unwrap());
        let cell = |_| match (rng.f32() < stars, rng.f32() < crosses) {
            (true, _) => b'*',
            (false, true) => b'X',
            (false, false) => b'.',
        };
        let bytes: Vec<_> = (0..shape[0] * stride - gap).map(cell).collect();
        let grid = Grid::strided(&bytes, &shape, &[stride as isize, 1], 0).unwrap();
        let (small, is_small) =
            (SmallGrid { bytes: &bytes, shape, stride }, shape[0] <= 62 && shape[1] <= 64);

        let clicks = isles::mines(&grid.equal(b'*')).unwrap().clicks();
        assert_eq!(small.clicks(b'*'), is_small.then_some(clicks));

        let (mut counts, pips) =
            (vec![9], isles::dice(&grid.equal(b'*'), &grid.equal(b'X')).unwrap().pips());
        assert_eq!(small.pips(b'*', b'X', &mut counts).map(|()| counts), is_small.then_some(pips));

        let start = shape.map(|side| rng.usize(..side));
        for (connectivity, has_corners) in
            [(Connectivity::FOUR, false), (Connectivity::EIGHT, true)]
        {
            if let Ok(reach) = isles::reach(&grid.not_equal(b'*'), start, connectivity) {
                assert_eq!(small.reach(b'*', start, has_corners), is_small.then_some(reach.area()));
            }
        }
    });
}
