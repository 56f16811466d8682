//! Levels from Tiled and LDtk.

mod ldtk;
mod tiled;
mod walls;

use std::fs;

use fastrand::Rng;
use isles_io::text::Diagnostic;

use super::damage::damaged;
use super::{Reading, drawn};
use crate::{Rules, Start, Window, read_levels};

fn walls(layer: &str) -> Rules {
    Rules {
        start: Start::Object("Hero".into()),
        wall_layers: vec![layer.into()],
        ..Rules::default()
    }
}

/// Reads a file beside `others`. In each grid, the objects called `Door` are drawn as `D`.
fn read_beside(others: &[(&str, &str)], rules: &Rules, file: impl AsRef<[u8]>) -> Reading {
    let (folder, mut reading) = (tempfile::tempdir().unwrap(), Reading::default());
    for (name, content) in others {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let outcome = read_levels(Window::new(file.as_ref()).unwrap(), folder.path(), rules, |case| {
        let case = case?;
        let mut grid = drawn(case).into_bytes();
        for &[row, col] in case.features(&["Door"])?.iter().flat_map(|door| door.cells()) {
            grid[row * (case.shape()[1] + 1) + col] = b'D';
        }
        reading.grids.push(String::from_utf8(grid).unwrap());
        reading.starts.extend(case.start());
        Ok::<_, Diagnostic>(())
    });
    reading.fault = outcome.err().map(|fault| fault.message().into());
    reading
}

fn read(rules: &Rules, file: impl AsRef<[u8]>) -> Reading {
    read_beside(&[], rules, file)
}

#[test]
fn a_cut_file_is_refused_and_no_damage_causes_a_panic() {
    let mut rng = Rng::with_seed(4);
    for sample in tiled::every_encoding().into_iter().chain([ldtk::project(&ldtk::level("One"))]) {
        read(&walls("Walls"), &sample[..rng.usize(1..sample.len() - 1)])
            .assert_fault("the file is cut off or damaged");
        for _ in 0..100 {
            let reading = read(&walls("Walls"), damaged(sample.as_bytes(), &mut rng));
            assert!(reading.fault.is_some() || reading.starts.len() == 1);
        }
    }
}

#[test]
fn deep_nesting_and_other_documents_are_refused() {
    let (opens, hidden) = ("<group name='/>'>".repeat(20_000), "<group><!--</a>-->".repeat(20_000));
    for (file, fault) in [
        (format!("<map>{opens}"), "the XML is nested more than 128 deep"),
        (format!("<map>{hidden}"), "the XML is nested more than 128 deep"),
        ("[".repeat(20_000), "the file is cut off or damaged: recursion limit"),
        ("<!DOCTYPE map [<!ENTITY a 'b'>]><map/>".into(), "XML entities are not read"),
        ("<tileset/>".into(), "this is neither a Tiled map nor an LDtk project"),
        (" ".into(), "expected a level, but the file is empty"),
    ] {
        read(&walls("Walls"), file).assert_fault(fault);
    }
}
