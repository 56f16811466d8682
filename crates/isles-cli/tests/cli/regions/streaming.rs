//! Grids of several slabs: what streams gives what memory gives, within a limit that memory passes.

use std::fs;

use super::column;
use super::files::{fortran_npy, npy, pbm};
use crate::sandbox::Sandbox;

/// Changes no region, but keeps a small grid from streaming.
const IN_MEMORY: &str = "--min-area 1";

/// Three slabs of scattered boxes of three intensities.
fn boxes(width: usize) -> Vec<u8> {
    let (mut random, mut pixels) = (fastrand::Rng::with_seed(5), vec![0; 2_400_000]);
    for _ in 0..4000 {
        let (first, value) = (random.usize(..pixels.len()), [20, 150, 200][random.usize(..3)]);
        let (rows, cols) = (random.usize(1..40), random.usize(1..30));
        for row in pixels[first..].chunks_mut(width).take(rows) {
            row.iter_mut().take(cols).for_each(|pixel| *pixel = value);
        }
    }
    pixels
}

#[test]
fn a_stream_gives_what_memory_gives() {
    for (shape, flags) in
        [(&[1500, 1600][..], "--threshold otsu --connectivity 4"), (&[24, 250, 400], "--by-value")]
    {
        let file = npy("|u1", shape, &boxes(shape[shape.len() - 1]));
        let sandbox = Sandbox::new();
        // With the lower limit, no slab is kept from one pass to the next.
        let [streamed, kept, held] = ["--max-memory 4M", "--threads 1", IN_MEMORY].map(|way| {
            let run = |command| sandbox.feed(&format!("{command} - {flags} {way}"), &file).ok();
            run("label -o out.npy");
            let labels = fs::read(sandbox.path("out.npy")).unwrap();
            (run("count"), run("measure --with touches_border"), labels)
        });
        assert!(held.1.lines().count() > 500);
        assert!(streamed == held && kept == held, "{flags}");
    }
}

/// What a command prints, and the file `out` that it may write.
fn results(sandbox: &Sandbox, arguments: &str) -> (String, String, Vec<u8>) {
    let run = sandbox.run(arguments);
    assert_eq!(run.status, 0, "{arguments}: {}", run.stderr);
    let output = arguments.split(' ').find(|word| word.starts_with("out."));
    (run.stdout, run.stderr, output.map_or(Vec::new(), |out| fs::read(sandbox.path(out)).unwrap()))
}

#[test]
fn a_stream_is_cleaned_as_memory_is() {
    let mut pixels = boxes(400);
    pixels.truncate(1_200_000);
    // Holes and, with --nodata, pixels that are never filled.
    (0..pixels.len()).step_by(397).for_each(|at| pixels[at] = [0, 0, 9][at % 3]);
    let sandbox = Sandbox::new()
        .with("picture.npy", npy("|u1", &[3000, 400], &pixels))
        .with("volume.npy", npy("|u1", &[12, 250, 400], &pixels));
    let mask = "picture.npy --threshold 99 --fill-holes --drop-border --min-area 20";
    for arguments in [
        &format!("clean {mask} -o out.pbm"),
        &format!("label {mask} --keep mean>170 -o out.npy"),
        &format!("measure {mask} --with boundary,sum --largest 50"),
        "count picture.npy --by-value --keep perimeter>60 --keep value==20",
        "clean picture.npy --by-value --largest-per-value 90 --nodata 9 -o out.tif",
        "clean volume.npy --by-value --background 0 --max-hole 3 --nodata 9 -o out.nii",
        "measure volume.npy --by-value --fill-holes --max-area 300",
        "measure picture.npy --by-label --fill-holes --largest 3 --with sum --intensity picture.npy",
        "label volume.npy --by-label --min-area 9999 --renumber -o out.npy",
    ] {
        let held = results(&sandbox, arguments);
        assert!(held.0.len() > 2 || !held.2.is_empty(), "{arguments}");
        assert!(results(&sandbox, &format!("{arguments} --max-memory 2M")) == held, "{arguments}");
    }
}

#[test]
fn a_column_major_file_streams() {
    for (shape, flags) in
        [(&[1600, 1500][..], ""), (&[400, 250, 24], ""), (&[400, 250, 24], "--pages each")]
    {
        let sandbox = Sandbox::new().with("f.npy", fortran_npy(shape, &boxes(shape[0])));
        let [streamed, held] = ["--max-memory 2M", ""].map(|way| {
            let run = |command| sandbox.run(&format!("{command} f.npy --by-value {flags} {way}"));
            (run("count").stdout, run("measure").ended(0, ""))
        });
        assert!(held.1.lines().count() > 500);
        assert!(streamed == held, "{shape:?} {flags}");
    }
}

#[test]
fn otsus_threshold_of_wide_pixels_streams() {
    let (mut random, levels) = (fastrand::Rng::with_seed(1), boxes(1600));
    // The extremes lie in different slabs.
    let greys: Vec<_> = (levels.iter().zip(0..))
        .map(|(&level, at)| f32::from(level) + (random.u8(..40) as i32 + at / 50_000) as f32)
        .collect();
    let mut floats = greys.clone();
    (floats[5], floats[2_000_000]) = (f32::NAN, f32::INFINITY);
    let integers = |scale: i32| greys.iter().map(move |&grey| (grey as i32 - 99) * scale);
    let of_integers = |scale| {
        let bytes: Vec<_> = integers(scale).flat_map(i32::to_le_bytes).collect();
        ("<i4", bytes, f64::from(isles::otsu(integers(scale)).unwrap()))
    };
    let threshold = f64::from(isles::otsu(floats.iter().copied()).unwrap());
    let of_floats = ("<f4", bytemuck::cast_slice(&floats).to_vec(), threshold);
    for (kind, bytes, threshold) in [of_floats, of_integers(1), of_integers(100_000)] {
        let sandbox = Sandbox::new().with("a.npy", npy(kind, &[1500, 1600], &bytes));
        let [found, given] = ["otsu --max-memory 6M".into(), threshold.to_string()]
            .map(|threshold| sandbox.run(&format!("measure a.npy --threshold={threshold}")).ok());
        assert!(found.lines().count() > 500 && found == given, "{kind} at {threshold}");
    }
}

#[test]
fn what_cannot_stream_is_refused_by_name_when_it_would_pass_the_limit() {
    let sandbox =
        Sandbox::new().with("dots.pbm", pbm([3000, 1000], 4, |row, col| row == 0 && col % 4 == 0));
    let run = |command| sandbox.run(&format!("{command} dots.pbm --max-memory 2M"));
    assert_eq!(run("count").ok(), "187500\n");
    for (command, name) in [
        ("count --fill-holes --join 2", "--join needs the whole grid"),
        ("label -o out.npy --wrap all", "--wrap needs"),
        ("measure --with holes,parent", "--with parent needs"),
        ("count --keep area>1 --keep parent>0", "--keep on parent needs"),
        ("count --picture out.png", "--picture needs"),
        ("count --smooth 1 --threshold li", "--threshold needs"),
        ("outline --simplify 1 -o out.fgb", "`isles outline` needs"),
    ] {
        assert_eq!(run(command).ended(2, name), "");
    }
    assert_eq!(sandbox.list("."), ["dots.pbm"]);
}

/// The plan sees only the header, and so not that every fourth pixel is a region to be numbered.
#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_a_message_and_no_abort() {
    use crate::sandbox::{BINARY, Run};

    let dots = pbm([1200, 1200], 2, |row, col| row == 0 && col % 2 == 0);
    let sandbox = Sandbox::new().with("dots.pbm", dots);
    let script = r#"ulimit -v 90000; exec "$0" count dots.pbm --threads 1 --picture out.png"#;
    Run::of(sandbox.program("sh").args(["-c", script, BINARY])).ended(2, "memory");
    assert_eq!(sandbox.list("."), ["dots.pbm"]);
}

#[test]
fn pillars_that_meet_in_the_last_plane_are_one_region() {
    let mut plane = vec![0_u8; 50 * 50];
    (plane[0], plane[49]) = (1, 1);
    let mut pixels = plane.repeat(1000);
    pixels[999 * 2500..][..50].fill(1);
    let sandbox = Sandbox::new().with("pillars.npy", npy("|u1", &[1000, 50, 50], &pixels));
    let csv = sandbox.run("measure pillars.npy --max-memory 2M").ok();
    assert_eq!(column(&csv, "area"), "2048");
}

#[test]
fn only_the_last_slab_can_tell_that_everything_is_foreground() {
    let mut ones = pbm([3000, 1000], 1, |_, _| true);
    let csv = Sandbox::new().feed("measure -", &ones).ended(0, "everything is foreground");
    assert_eq!(column(&csv, "area"), "3000000");
    *ones.last_mut().unwrap() = 1;
    let run = Sandbox::new().feed("count -", &ones);
    assert!(!run.stderr.contains("everything"));
    assert_eq!(run.ended(2, "99% of it"), "");
}
