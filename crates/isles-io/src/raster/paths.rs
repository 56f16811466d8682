//! What the name of a file or a folder says, before anything is opened.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The files of which a Zarr has one at its top: that of version 3, and the two of version 2.
const ZARR_MARKS: [&str; 3] = ["zarr.json", ".zarray", ".zgroup"];

/// Whether `path` is a folder that is a grid of its own, and no collection of files.
pub fn is_zarr(path: &Path) -> bool {
    ZARR_MARKS.iter().any(|mark| path.join(mark).is_file())
}

/// The name of a grid without its extension: `scan` for `scan.nii.gz`, and `a-b` for `a.npz:b`.
/// A folder of planes has no extension.
pub fn stem(path: &Path) -> PathBuf {
    if path.is_dir() && !is_zarr(path) {
        return path.file_name().unwrap_or_default().into();
    }
    let (file, array) = split_array(path);
    let mut stem = without_gz(file).file_stem().unwrap_or_default().to_owned();
    if let Some(array) = array {
        stem.push(format!("-{}", array.replace(['/', '\\'], "-")));
    }
    stem.into()
}

pub(super) fn is_gz(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The name of the file inside, if this one ends in `.gz`.
pub(super) fn without_gz(path: &Path) -> &Path {
    path.file_stem().filter(|_| is_gz(path)).map_or(path, Path::new)
}

/// The two parts of `FILE.npz:NAME`, unless a file has that very name.
pub(super) fn split_array(path: &Path) -> (&Path, Option<&str>) {
    let parts = path.to_str().and_then(|text| {
        let colon = text.to_ascii_lowercase().rfind(".npz:")? + ".npz".len();
        Some((Path::new(&text[..colon]), Some(&text[colon + 1..])))
    });
    parts.filter(|_| !path.exists()).unwrap_or((path, None))
}

/// The order in which people count: `2` before `10`, whatever the case of the letters.
pub fn natural_order(one: &OsStr, other: &OsStr) -> Ordering {
    /// Each run of digits as its length and its digits without leading zeros, and each other byte.
    fn parts(name: &OsStr) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs =
            name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| match run[0] {
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            byte => (byte.to_ascii_lowercase(), 0, &run[..0]),
        })
    }
    parts(one).cmp(parts(other)).then_with(|| one.cmp(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_count_by_their_value() {
        let sorted = ["2.png", "10.png", "a", "a01", "a1", "A2", "a2b9", "a2b10", "a0010", "B"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|one, other| natural_order(one.as_ref(), other.as_ref()));
        assert_eq!(names, sorted);
    }

    #[test]
    fn a_stem_has_neither_extension() {
        for (path, wanted) in [("x/a.1.nii.GZ", "a.1"), ("a.zarr/", "a"), ("x/a.npz:b", "a-b")] {
            assert_eq!(stem(path.as_ref()), Path::new(wanted));
        }
    }
}
