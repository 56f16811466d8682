//! One program for every fuzz target. `FUZZ_TARGET` names the one to run.
//!
//! Any input may be refused. A panic in isles, a hang, or memory out of all proportion is a failure.
//! An input's length chooses the options, so that a failing input is an ordinary file.
#![no_main]

mod bundle;
mod games;
mod grids;

use std::alloc::System;
use std::sync::LazyLock;
use std::{env, panic, process};

use cap::Cap;
use isles_io::raster::NoData;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 1 << 30);

type Target = Box<dyn Fn(&[u8]) + Send + Sync>;

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    fail_on_our_panics();
    let name = env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target");
    match name.as_str() {
        "boards" => Box::new(games::boards),
        "contests" => Box::new(games::contests),
        "levels" => Box::new(games::levels),
        "editors" => Box::new(games::editors),
        "sidecars" => Box::new(grids::sidecars),
        "zarr" => Box::new(grids::zarr),
        "nrrd" | "metaimage" => Box::new(grids::scan),
        "tiff-text" => Box::new(grids::tiff_text),
        "options" => Box::new(options),
        "gzip" => Box::new(|bytes| grids::file(bytes, None)),
        format => {
            let format = format.parse().expect("every other target is a format");
            Box::new(move |bytes| grids::file(bytes, Some(format)))
        }
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

/// isles turns a panic under a decoder into an error. That is right for other people's decoders,
/// but must not hide a fault of our own.
fn fail_on_our_panics() {
    panic::set_hook(Box::new(|panic| {
        if !panic.location().is_some_and(|place| place.file().contains("/registry/")) {
            eprintln!("{panic}\n{}", std::backtrace::Backtrace::force_capture());
            process::abort();
        }
    }));
}

/// The values of flags and keywords.
fn options(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = text.parse::<isles::Threshold>();
    let _ = text.parse::<isles::Wrap>();
    let _ = text.parse::<isles::Condition>();
    let _ = text.parse::<isles::job::TableUnit>();
    let _ = text.parse::<NoData>();
}
