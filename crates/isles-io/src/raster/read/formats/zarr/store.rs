//! The folder of a Zarr. Every file is opened here, and none that lies outside it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use crate::raster::memory::Limit;
use crate::raster::paths::{is_zarr, natural_order};
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::metadata::json;
use crate::raster::{Error, Result};
use crate::text::{decode, quoted};

/// Parsed JSON may take this many times the size of its text.
const GROWTH: u64 = 16;

#[derive(Clone)]
pub struct Store {
    /// With no links in it.
    root: PathBuf,
    pub limit: Limit,
}

impl Store {
    pub fn new(path: &Path, limit: Limit) -> Result<Self> {
        Ok(Self { root: path.canonicalize().map_err(Error::Io)?, limit })
    }

    /// The Zarrs in which the node at `key` lies, the nearest first, each with the node's key there.
    pub fn parents(&self, key: &Path) -> Vec<(Self, PathBuf)> {
        let path = self.root.join(key);
        let parents = path.ancestors().skip(1).filter(|folder| is_zarr(folder));
        let store = |root: &Path| {
            let key = path.strip_prefix(root).ok()?.into();
            Some((Self { root: root.into(), limit: self.limit }, key))
        };
        parents.filter_map(store).collect()
    }

    /// The file at `key`, unless there is none.
    pub fn file(&self, key: &Path) -> Result<Option<SharedFile>> {
        let fault = |what| Error::unfit(format!("{} {what}", quoted(key.display())));
        let outside = || fault("leads out of its folder, and is not followed");
        if !key.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(outside());
        }
        let path = self.root.join(key);
        let real = match path.canonicalize() {
            Ok(real) if !real.starts_with(&self.root) => return Err(outside()),
            Ok(real) if !real.is_file() => return Err(fault("in it is not a file")),
            Ok(real) => real,
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(Error::Io(error)),
            // The pixels behind a broken link are missing, and are not the fill value.
            Err(_) if path.ancestors().take_while(|part| !part.exists()).any(Path::is_symlink) => {
                return Err(fault("in it is a link to nothing"));
            }
            Err(_) => return Ok(None),
        };
        SharedFile::of_file(&real).map(Some)
    }

    /// The document at `key`, unless there is none.
    pub fn json(&self, key: &Path) -> Result<Option<Value>> {
        let Some(file) = self.file(key)? else {
            return Ok(None);
        };
        self.limit.allow(file.len.saturating_mul(GROWTH))?;
        let bytes = file.all(self.limit)?;
        let fault = |cause| Error::damaged(format!("{}: {cause}", quoted(key.display())));
        let text = decode(&bytes).map_err(|fault| fault.message().to_owned()).map_err(fault)?;
        json::parse(&text).map(Some).map_err(|error| fault(error.to_string()))
    }

    /// The arrays and groups in the group at `key`. Links are left out, since they may go round.
    pub fn members(&self, key: &Path) -> Result<Vec<PathBuf>> {
        let mut members = Vec::new();
        for entry in fs::read_dir(self.root.join(key)).map_err(Error::Io)? {
            let entry = entry.map_err(Error::Io)?;
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) && is_zarr(&entry.path()) {
                members.push(key.join(entry.file_name()));
            }
        }
        members.sort_by(|one, other| natural_order(one.as_ref(), other.as_ref()));
        Ok(members)
    }
}
