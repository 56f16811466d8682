//! `--max-memory` against the peak that the system saw.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::sandbox::{Run, Sandbox};

const LIMIT_MIB: i64 = 24;
const REFUSED: &str = "needs more memory than the limit of 24 MiB";

/// A PBM in which the even rows repeat one byte, and the odd rows another.
fn pattern([rows, cols]: [usize; 2], bytes: [u8; 2]) -> Vec<u8> {
    let mut file = format!("P4 {cols} {rows}\n").into_bytes();
    (0..rows).for_each(|row| file.resize(file.len() + cols / 8, bytes[row % 2]));
    file
}

fn checks(shape: [usize; 2]) -> Vec<u8> {
    pattern(shape, [0x55, 0xaa])
}

/// A blank TIFF of 64 MiB in one strip, whose zstd frame asks for a window of as much.
fn zstd_with_a_wide_window() -> Vec<u8> {
    const SIDE: u32 = 8192;
    const BLOCK: u32 = 1 << 17;
    let mut strip = vec![0x28, 0xb5, 0x2f, 0xfd, 0, (26 - 10) << 3];
    for left in (0..SIDE * SIDE / BLOCK).rev() {
        // A block that repeats the byte 0: its size, its kind, whether it is the last, and the byte.
        strip.extend((BLOCK << 3 | 1 << 1 | u32::from(left == 0)).to_le_bytes());
    }
    let len = strip.len() as u32;
    let fields =
        [(256_u16, SIDE), (257, SIDE), (258, 8), (259, 50_000), (262, 1), (273, 8), (279, len)];
    let mut file = [&b"II*\0"[..], &(8 + len).to_le_bytes(), &strip, &[7, 0]].concat();
    for (tag, value) in fields {
        file.extend([&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
    }
    file.extend([0; 4]);
    file
}

/// Runs under the limit, and checks that the peak is within a quarter more.
#[track_caller]
fn within_limit(sandbox: &Sandbox, arguments: &str) -> Run {
    let (run, peak_kib) = watched(sandbox, &format!("{arguments} --max-memory {LIMIT_MIB}M"));
    // Unoptimised code takes about 20 MiB more by itself.
    let allowed = LIMIT_MIB * 5 / 4 + if cfg!(debug_assertions) { 24 } else { 0 };
    assert!(peak_kib <= allowed << 10, "{arguments}: {peak_kib} KiB");
    run
}

/// A run, and its peak in KiB.
///
/// The peak that `wait4` reports includes that of the parent, and a process that has ended has no
/// other. So it is read again and again while the command runs.
fn watched(sandbox: &Sandbox, arguments: &str) -> (Run, i64) {
    let mut command = sandbox.command(arguments);
    let results = fs::File::create(sandbox.path("stdout")).unwrap();
    let mut child = command.stdout(results).stderr(Stdio::piped()).spawn().unwrap();
    let (path, mut peak_kib) = (format!("/proc/{}/status", child.id()), 0);
    let status = loop {
        let table = fs::read_to_string(&path).unwrap_or_default();
        if let Some(line) = table.lines().find(|line| line.starts_with("VmHWM")) {
            peak_kib = line.split_whitespace().nth(1).unwrap().parse().unwrap();
        }
        match child.try_wait().unwrap() {
            Some(status) => break status.code().expect("the run was ended by a signal"),
            None => std::thread::sleep(std::time::Duration::from_millis(1)),
        }
    };
    assert!(peak_kib > 0, "{arguments}: the peak was never read");
    let mut stderr = String::new();
    child.stderr.unwrap().read_to_string(&mut stderr).unwrap();
    (Run { status, stdout: fs::read_to_string(sandbox.path("stdout")).unwrap(), stderr }, peak_kib)
}

#[test]
fn the_holes_of_a_checkerboard_need_no_table() {
    let sandbox = Sandbox::new().with("checks.pbm", checks([2400, 2400]));
    let run = within_limit(&sandbox, "count checks.pbm --fill-holes --threads 2");
    assert_eq!(run.ended(0, ""), "1\n");
}

#[test]
fn a_grid_larger_than_the_limit_is_cleaned_within_it() {
    let sandbox = Sandbox::new().with("dashes.pbm", pattern([6000, 6000], [0xfe, 0xff]));
    let steps = "--fill-holes --min-area 20 --connectivity 4";
    within_limit(&sandbox, &format!("clean dashes.pbm --dark {steps} -o out.pbm")).ok();
    let white = sandbox.run("count out.pbm").ok();
    // Only the gaps in the first row and in the last column reach the border.
    assert_eq!(white, format!("{}\n", 750 + 3000 - 1));
}

#[test]
fn filters_a_split_and_outlines_stream_within_the_limit() {
    // Held, these would take 45 MiB. Every 200th row has dashes, which the blur makes 3 rows high.
    let mut dashes = pattern([4000, 1000], [0xff; 2]);
    let first = dashes.len() - 3900 * 125;
    dashes[first..].chunks_mut(200 * 125).for_each(|rows| rows[..125].fill(0x0f));
    let sandbox = Sandbox::new().with("dashes.pbm", dashes);
    let job = "dashes.pbm --smooth 0.6 --threshold 0.1 --fill-holes --split --with median";
    within_limit(&sandbox, &format!("outline {job} -o out.geojson")).ok();
    let features = fs::read_to_string(sandbox.path("out.geojson")).unwrap();
    assert_eq!(features.matches("\"Feature\"").count(), 20 * 125);
}

#[test]
fn what_the_header_cannot_tell_is_refused_by_the_limit() {
    let sandbox = Sandbox::new()
        .with("wide.pbm", checks([2, 6_000_000]))
        .with("window.tif", zstd_with_a_wide_window())
        .with("checks.pbm", checks([2000, 2000]));
    for arguments in [
        "count wide.pbm --connectivity 4",
        "label wide.pbm --connectivity 4 -o out.npy",
        "measure checks.pbm --connectivity 4",
        "clean checks.pbm --connectivity 4 --largest 5 -o out.npy",
    ] {
        assert_eq!(within_limit(&sandbox, arguments).ended(2, REFUSED), "");
    }
    within_limit(&sandbox, "count window.tif").ended(2, "24 MiB");
    assert_eq!(sandbox.list("."), ["checks.pbm", "stdout", "wide.pbm", "window.tif"]);
}

#[test]
fn the_files_round_a_refused_one_are_processed() {
    let sandbox =
        Sandbox::new().with("wide.pbm", checks([2, 6_000_000])).with("a.pbm", checks([2, 8]));
    for threads in [1, 3] {
        let arguments = format!("count a.pbm wide.pbm a.pbm --connectivity 4 --threads {threads}");
        let counts =
            within_limit(&sandbox, &arguments).ended(2, &format!("wide.pbm: it {REFUSED}"));
        assert_eq!(counts, "8\ta.pbm\n".repeat(2));
    }
}

#[test]
fn the_small_blocks_of_one_file_do_not_stay_beside_the_next() {
    let sandbox = Sandbox::new().with("dots.pbm", pattern([896, 896], [0x55, 0xff]));
    let peak_of = |files: usize| {
        let flags = "--with convex --threads 4 --max-memory 50M";
        let (run, peak) =
            watched(&sandbox, &format!("measure {}{flags}", "dots.pbm ".repeat(files)));
        run.ended(2, "more memory than the limit");
        peak
    };
    let (one, four) = (peak_of(1), peak_of(4));
    assert!(four <= one + (7 << 10), "{one} KiB for one file, and {four} for four");
}

#[test]
fn files_that_fit_only_one_at_a_time_are_all_processed() {
    let sandbox = Sandbox::new().with("a.pbm", checks([4, 400_000]));
    let run = within_limit(&sandbox, "count a.pbm a.pbm a.pbm a.pbm --connectivity 4 --threads 4");
    assert_eq!(run.ok(), "800000\ta.pbm\n".repeat(4));
}

#[test]
fn a_job_that_fits_the_limit_is_not_refused_by_its_estimate() {
    let sandbox = Sandbox::new().with("bars.pbm", pattern([2000, 2000], [0x0f; 2]));
    assert_eq!(within_limit(&sandbox, "count bars.pbm --threshold li").ok(), "250\n");
    let table = within_limit(&sandbox, "measure bars.pbm --with neighbours").ok();
    assert_eq!(table.lines().count(), 251);
}
