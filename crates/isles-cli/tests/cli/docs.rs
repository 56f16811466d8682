//! Every `console` block in the README and in `docs/` is a transcript that must come out the same.
//!
//! A block's `$` lines run in one shell, in a scratch copy of `examples/` that lasts for the page.
//! Standard output and standard error are merged, as on a terminal.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::sandbox::{BINARY, Run, Sandbox};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files under a folder of the repository, by their paths from its root.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    let paths = entries.map(|entry| folder.join(entry.unwrap().file_name()));
    paths
        .flat_map(|path| if root().join(&path).is_dir() { files_under(&path) } else { vec![path] })
        .collect()
}

fn transcripts(page: &str) -> impl Iterator<Item = &str> {
    page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap())
}

/// A script that prints each command of `transcript` before running it, and keeps `$?` intact.
fn script(transcript: &str) -> String {
    let mut script = String::from("exec 2>&1\n");
    let mut lines = transcript.lines();
    while let Some(line) = lines.next() {
        let Some(mut command) = line.strip_prefix("$ ").map(String::from) else {
            continue;
        };
        while command.ends_with('\\') {
            command = format!("{command}\n{}", lines.next().unwrap());
        }
        script += &format!("status=$?\ncat <<'END'\n$ {command}\nEND\n(exit $status)\n{command}\n");
    }
    script
}

#[test]
fn the_transcripts_in_the_docs_are_true() {
    let search_path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut pages = files_under(Path::new("docs"));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push("README.md".into());

    let (mut checked, mut differences) = (0, String::new());
    for page in pages {
        let copy = |sandbox: Sandbox, file: PathBuf| {
            sandbox.with(&file, fs::read(root().join(&file)).unwrap())
        };
        let sandbox = files_under(Path::new("examples")).into_iter().fold(Sandbox::new(), copy);
        for wanted in transcripts(&fs::read_to_string(root().join(&page)).unwrap_or_default()) {
            let got = Run::of(
                sandbox.program("sh").env("PATH", &search_path).args(["-c", &script(wanted)]),
            )
            .stdout;
            if got.trim_end() != wanted.trim_end() {
                differences +=
                    &format!("\n{} says:\n{wanted}\nbut the run gave:\n{got}", page.display());
            }
            checked += 1;
        }
    }
    assert!(checked > 0 && differences.is_empty(), "{differences}");
}
