//! Where `--picture PATH` puts the pictures of a run.
//!
//! | PATH | One input | Inputs `a.txt` and `b.txt` |
//! | --- | --- | --- |
//! | `out.png` | `out.png` | `out-a.png`, `out-b.png` |
//! | `{stem}-seen.png` | `a-seen.png` | `a-seen.png`, `b-seen.png` |
//! | `check/` | `check/a.png` | `check/a.png`, `check/b.png` |
//!
//! An input's later cases or pages add `-2`, `-3` and so on. A made-up name that would hit an input
//! or another picture of the run gets `_2`, `_3` and so on. Any other file under a made-up name is
//! replaced only if it is a picture that isles drew.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use isles_io::output::{OVERWRITES_INPUT, OutputFile};
use isles_io::raster::{self, ReadFiles, is_own_picture, write_rgb_png};

use crate::draw::Canvas;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::outputs::{self, location, locations};

/// The longest part of an input's name that goes into a picture's name, in bytes.
const MAX_STEM: usize = 200;

/// The pictures of one run. Threads may share it.
pub struct PictureFiles<'a> {
    /// Where the inputs lie, and the other files of the run, which may not exist yet.
    inputs: HashSet<PathBuf>,
    spared: HashSet<PathBuf>,
    /// The files that all those are made of.
    parts: ReadFiles,
    folder: PathBuf,
    /// The name of each input's first picture. These are settled at the start, so that they do not
    /// depend on which input is done first.
    firsts: HashMap<&'a Path, OsString>,
    /// The one picture whose whole name the user gave.
    named: Option<PathBuf>,
    /// The names in use, in lower case since many file systems ignore case.
    taken: Mutex<HashSet<String>>,
    /// The names of later pictures, so that a file which is tried again keeps them.
    laters: Mutex<HashMap<(OsString, usize), OsString>>,
}

impl<'a> PictureFiles<'a> {
    /// PATH is a file if it ends in `.png`, and a folder if it is one or has no extension.
    pub fn new(path: &Path, inputs: &'a [FileArg]) -> Outcome<Self> {
        let pictures = Self::name_firsts(path, inputs)?;
        for first in inputs.iter().filter_map(|input| pictures.firsts.get(input.as_ref())) {
            pictures.check(&pictures.folder.join(first))?;
        }
        Ok(pictures)
    }

    fn name_firsts(path: &Path, inputs: &'a [FileArg]) -> Outcome<Self> {
        let (folder, file) = split(path)?;
        let mut pictures = Self {
            inputs: locations(inputs),
            spared: HashSet::new(),
            parts: ReadFiles::new(inputs),
            folder: folder.into(),
            firsts: HashMap::new(),
            named: None,
            taken: Mutex::new(names_in(folder, inputs)),
            laters: Mutex::default(),
        };
        let pattern = FileArg::from(path.as_os_str().to_owned());
        if pattern.has_stem() {
            let file = file.unwrap_or("{stem}.png".as_ref());
            let pattern = FileArg::from(folder.join(file).into_os_string());
            outputs::check_each(&pattern, inputs, &[])?;
            let name = |input: &'a FileArg| {
                Some((input.as_ref(), pattern.for_input(input).ok()?.as_ref().into()))
            };
            pictures.firsts = inputs.iter().filter_map(name).collect();
            let names = pictures.firsts.values().map(|name| name.to_string_lossy().to_lowercase());
            return Ok(Self {
                folder: PathBuf::new(),
                taken: Mutex::new(names.collect()),
                ..pictures
            });
        }
        if let (Some(file), [only]) = (file, inputs) {
            // The user chose this name. If it is the input's, saving fails.
            pictures.firsts.insert(only.as_ref(), file.into());
            pictures.named = Some(folder.join(file));
            return Ok(pictures);
        }
        let prefix = file.map(|file| format!("{}-", stem(Path::new(file)))).unwrap_or_default();
        for input in inputs {
            let name = pictures.claim(&format!("{prefix}{}", stem_of(input)));
            pictures.firsts.entry(input.as_ref()).or_insert(name);
        }
        Ok(pictures)
    }

    /// Refuses to save a picture under the name of one of these files.
    pub fn sparing(mut self, spared: &[FileArg]) -> Self {
        self.spared.extend(locations(spared));
        spared.iter().for_each(|file| self.parts.add(file.as_ref()));
        self
    }

    /// Saves the picture of a case or page of `input`; the first is number 1.
    pub fn save(&self, input: &FileArg, number: usize, picture: &Canvas) -> Outcome {
        let nameless = || Failure::input("its stem does not fit the {stem/OLD/NEW} of --picture");
        let first = self.firsts.get(input.as_ref()).ok_or_else(nameless)?;
        let name = match number {
            1 => first.clone(),
            _ => {
                let mut laters = self.laters.lock().unwrap_or_else(PoisonError::into_inner);
                let claim = || {
                    self.claim(&format!(
                        "{}-{number}",
                        Path::new(first).with_extension("").display()
                    ))
                };
                laters.entry((first.clone(), number)).or_insert_with(claim).clone()
            }
        };
        let path = self.folder.join(name);
        self.check(&path)?;
        self.write(input, &path, picture)
            .map_err(|error| Failure::Fatal(format!("cannot write {}: {error}", path.display())))
    }

    /// Refuses to replace a file that the user did not name and isles did not draw.
    fn check(&self, path: &Path) -> Outcome {
        if self.named.as_deref() == Some(path) || !path.exists() || is_own_picture(path) {
            return Ok(());
        }
        Err(Failure::Fatal(format!(
            "{} exists and is no picture that isles drew, so it is not replaced: give --picture \
             another name or folder",
            path.display()
        )))
    }

    fn write(&self, input: &FileArg, path: &Path, picture: &Canvas) -> io::Result<()> {
        let place = location(path);
        if self.inputs.contains(&place) {
            return Err(io::Error::other(OVERWRITES_INPUT));
        }
        if self.spared.contains(&place) {
            return Err(io::Error::other("another option names the same file"));
        }
        if self.parts.is_harmed_by(path) {
            return Err(io::Error::other(OVERWRITES_INPUT));
        }
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        let mut file = OutputFile::create(path, &[input])?;
        let [height, width] = picture.shape();
        write_rgb_png(&mut file, width, height, picture.as_bytes())?;
        file.commit()
    }

    /// The first free one of `stem.png`, `stem_2.png` and so on.
    fn claim(&self, stem: &str) -> OsString {
        let mut taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut name, mut attempt) = (format!("{stem}.png"), 1);
        while !taken.insert(name.to_lowercase()) {
            attempt += 1;
            name = format!("{stem}_{attempt}.png");
        }
        name.into()
    }
}

/// The folder that PATH names, and the file in it if it names one.
fn split(path: &Path) -> Outcome<(&Path, Option<&OsStr>)> {
    let refuse = |why| Err(Failure::Fatal(format!("--picture {}: {why}", path.display())));
    match path.extension() {
        _ if path == Path::new("-") => {
            refuse("standard output carries the results, so name a file or a folder")
        }
        _ if path.is_dir() || path.to_string_lossy().ends_with(is_separator) => Ok((path, None)),
        None => Ok((path, None)),
        Some(extension) if extension.eq_ignore_ascii_case("png") => {
            Ok((path.parent().unwrap_or(path), path.file_name()))
        }
        Some(_) => refuse(
            "pictures are PNG, so name a file that ends in `.png` or a folder that ends in `/`",
        ),
    }
}

/// The names of the inputs that lie in `folder`, in lower case.
fn names_in(folder: &Path, inputs: &[FileArg]) -> HashSet<String> {
    let folder = Path::new(".").join(folder).canonicalize().ok();
    let files = inputs.iter().filter_map(|input| input.as_ref().canonicalize().ok());
    files
        .filter(|file| file.parent() == folder.as_deref())
        .filter_map(|file| Some(file.file_name()?.to_string_lossy().to_lowercase()))
        .collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn stem_of(input: &FileArg) -> String {
    if input.is_stdin() {
        return "stdin".into();
    }
    // A board link stands in for a file, but is no good as a file's name.
    let stem = raster::stem(input.as_ref()).to_string_lossy().replace(['?', '&'], "_");
    stem[..stem.floor_char_boundary(MAX_STEM)].into()
}
