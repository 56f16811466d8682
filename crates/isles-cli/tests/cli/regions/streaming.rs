//! Grids of several slabs: what streams gives what memory gives, within a limit that memory passes.

use std::fs;

use super::column;
use super::files::{fortran_npy, npy, pbm};
use crate::sandbox::Sandbox;

/// Changes no region, but keeps the grid from streaming.
const IN_MEMORY: &str = "--min-area 1";

/// Three slabs of scattered boxes of three grey values.
fn boxes(width: usize) -> Vec<u8> {
    let (mut random, mut cells) = (fastrand::Rng::with_seed(5), vec![0; 2_400_000]);
    for _ in 0..4000 {
        let (first, value) = (random.usize(..cells.len()), [20, 150, 200][random.usize(..3)]);
        let (rows, cols) = (random.usize(1..40), random.usize(1..30));
        for row in cells[first..].chunks_mut(width).take(rows) {
            row.iter_mut().take(cols).for_each(|cell| *cell = value);
        }
    }
    cells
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

#[test]
fn a_column_major_file_streams_to_be_counted() {
    let sandbox = Sandbox::new().with("f.npy", fortran_npy(&[1600, 1500], &boxes(1600)));
    let run = |command| sandbox.run(&format!("{command} f.npy --by-value"));
    let rows = run("measure").ok().lines().count() - 1;
    assert_eq!(run("count --max-memory 2M").ok(), format!("{rows}\n"));
    run("measure --max-memory 2M").ended(2, "--max-memory");
}

#[test]
fn what_cannot_stream_is_refused_by_name_when_it_would_pass_the_limit() {
    let sandbox =
        Sandbox::new().with("dots.pbm", pbm([3000, 1000], 4, |row, col| row == 0 && col % 4 == 0));
    let run = |command| sandbox.run(&format!("{command} dots.pbm --max-memory 2M"));
    assert_eq!(run("count").ok(), "187500\n");
    for (command, name) in [
        ("count --fill-holes", "--fill-holes needs the whole grid"),
        ("label -o out.npy --largest 1", "--largest needs"),
        ("measure --with axes,holes", "--with holes needs"),
        ("count --picture out.png", "--picture needs"),
        ("clean -o out.png", "`isles clean` needs"),
    ] {
        assert_eq!(run(command).ended(2, name), "");
    }
    assert_eq!(sandbox.list("."), ["dots.pbm"]);
}

/// The plan sees only the header, and so not that every fourth cell is a region to be numbered.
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
    let mut cells = plane.repeat(1000);
    cells[999 * 2500..][..50].fill(1);
    let sandbox = Sandbox::new().with("pillars.npy", npy("|u1", &[1000, 50, 50], &cells));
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
    assert_eq!(run.ended(0, "99% of it"), "1\n");
}
