//! Several files in one input.

use std::fs;

use tempfile::TempDir;

/// Ends each file of a bundle. A file starts with its name on a line.
const SEPARATOR: &str = "\n--next--\n";

/// A folder with the files of `bundle`. Those whose names are not plain are left out.
pub fn unpack(mut bundle: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    while !bundle.is_empty() {
        let (mut content, name);
        (content, bundle) = split(bundle, SEPARATOR);
        (name, content) = split(content, "\n");
        let Some(name) = str::from_utf8(name).ok().filter(|name| is_plain(name)) else {
            continue;
        };
        let path = folder.path().join(name);
        // One name may stand in the way of another.
        let _ = fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content));
    }
    folder
}

/// Whether `name` stays inside the folder.
fn is_plain(name: &str) -> bool {
    name.split('/').all(|part| {
        !matches!(part, "" | "." | "..")
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
    })
}

fn split<'a>(bytes: &'a [u8], mark: &str) -> (&'a [u8], &'a [u8]) {
    match bytes.windows(mark.len()).position(|window| window == mark.as_bytes()) {
        Some(at) => (&bytes[..at], &bytes[at + mark.len()..]),
        None => (bytes, &[]),
    }
}
