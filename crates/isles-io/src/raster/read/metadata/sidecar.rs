//! The files that GIS programs keep beside a picture: a world file, GDAL's `.aux.xml` and `.msk`.
//!
//! As in GDAL, `.aux.xml` outranks the picture's own fields, which outrank the other two.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{gdal, xml};
use crate::raster::geometry::{Basis, Crs, Geometry, Transform, Turn};
use crate::raster::meaning::Scaling;
use crate::raster::memory::Limit;
use crate::raster::paths::is_gz;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::formats::tiff;
use crate::raster::read::grid_file::{Address, GridFile};
use crate::raster::read::guard::guarded;
use crate::raster::tags::{self, Field};
use crate::raster::unit::Scale;
use crate::raster::{Error, Format, Header, Result};
use crate::text::{decode_lossy, quoted};

/// What the files beside one picture say.
#[derive(Default)]
pub struct Sidecars {
    world: Option<Transform>,
    auxiliary: Auxiliary,
    /// What a `.prj` says.
    projection: Option<Crs>,
    mask: Option<(Arc<dyn GridFile>, Limit)>,
}

/// The content of an `.aux.xml`.
#[derive(Default)]
struct Auxiliary {
    transform: Option<Transform>,
    crs: Option<Crs>,
    /// For bands counted from 1, the no-data value and the scaling.
    bands: Vec<(usize, Option<String>, Option<Scaling>)>,
}

impl Sidecars {
    /// Pictures may have them all, and an ESRI grid those with its coordinate system and its bands.
    pub fn beside(file: &Path, format: Format, limit: Limit) -> Result<Self> {
        let mut found = Self::default();
        if !format.is_picture() && format != Format::Asc {
            return Ok(found);
        }
        let auxiliary = |path: &Path| Auxiliary::parse(&text(path, limit)?, limit);
        found.auxiliary = read(with_suffix(file, "aux.xml"), auxiliary)?.unwrap_or_default();
        if format.is_picture() {
            found.world = read(world_file(file), |path| world(&text(path, limit)?))?;
            found.mask =
                read(with_suffix(file, "msk"), |path| Some((mask(path, limit).ok()?, limit)))?;
        }
        if found.world.is_some() || format == Format::Asc {
            let plain = if is_gz(file) { file.with_extension("") } else { file.into() };
            let path = in_either_case("prj", |extension| plain.with_extension(extension));
            found.projection = read(path, |path| Crs::of_prj(&text(path, limit)?))?;
        }
        Ok(found)
    }

    pub fn apply(&self, mut decoder: Decoder, channel: Option<usize>) -> Result<Decoder> {
        let (header, band) = (&mut decoder.header, channel.unwrap_or(0));
        let own = self.auxiliary.bands.iter().find(|(number, ..)| *number == band + 1);
        if let Some((_, no_data, scaling)) = own {
            if let Some(text) = no_data {
                header.no_data = gdal::no_data(text, header.sample)?;
                header.invert_no_data();
            }
            header.scaling = scaling.clone().or(header.scaling.take());
        }
        self.georeference(header);
        let Some((mask, limit)) = self.mask.as_ref().filter(|_| !header.is_masked) else {
            return Ok(decoder);
        };
        // There is one mask for all bands, or one for each.
        let channel = Some(if mask.channels()?.count > 1 { band } else { 0 });
        let mask = mask.plane(Address { channel, threads: 1, ..Address::default() })?;
        if mask.header.shape != header.shape || header.is_turned {
            return Err(Error::unfit(
                "the .msk file beside it does not fit it: mend or remove that",
            ));
        }
        decoder.masked(mask, *limit)
    }

    fn georeference(&self, header: &mut Header) {
        let is_placed = header.geometry.basis == Basis::Map;
        let transform = self.auxiliary.transform.or(self.world.filter(|_| !is_placed));
        let (geometry, mut replaced) = (&mut header.geometry, Vec::new());
        if let Some(mut transform) = transform {
            // It describes the picture as it is stored.
            if header.is_turned {
                let turn = Turn::of_orientation(header.orientation);
                transform = turn.transform(transform, &turn.shape(&header.shape));
            }
            // GeoTIFF's keys may name the coordinates that a sidecar gives.
            let keys = header.kept_fields.iter_mut().find(|field| field.tag == tags::GEO_KEYS);
            let scale = if keys.is_some() { geometry.scale.clone() } else { Scale::Unnamed };
            keys.into_iter().for_each(count_from_corner);
            let crs = geometry.crs.take();
            *geometry = Geometry { crs, ..Geometry::new(Basis::Map, transform, scale) };
            replaced.extend([tags::PIXEL_SCALE, tags::TIE_POINTS, tags::TRANSFORMATION]);
        }
        let projection = self.projection.as_ref().filter(|_| geometry.crs.is_none());
        if let (Some(crs), Basis::Map) =
            (self.auxiliary.crs.as_ref().or(projection), geometry.basis)
        {
            geometry.set_crs(crs.clone());
            replaced.extend(tags::GEOREFERENCING);
        }
        header.kept_fields.retain(|field| !replaced.contains(&field.tag));
    }
}

/// What the file at `path` says, if there is one. It may change any result, so it must be sound.
fn read<T>(path: Option<PathBuf>, parse: impl Fn(&Path) -> Option<T>) -> Result<Option<T>> {
    let Some(path) = path else {
        return Ok(None);
    };
    let fault =
        || Error::unfit(format!("{} beside it cannot be read: mend or remove it", name(&path)));
    parse(&path).map(Some).ok_or_else(fault)
}

fn mask(path: &Path, limit: Limit) -> Result<Arc<dyn GridFile>> {
    let is_tiff = |start: &[u8]| Format::Tiff.expect_signature(start);
    guarded(|| (tiff::READING.open)(SharedFile::open(path, is_tiff)?.0, limit))
}

/// Makes GeoTIFF's keys say that pixels are areas, as the transform of a sidecar does.
fn count_from_corner(keys: &mut Field) {
    let entry = |value| {
        Field::unsigned(keys.tag, tags::SHORT, &[tags::geo_key::RASTER_TYPE, 0, 1, value]).bytes
    };
    let (area, point) = (entry(1), entry(2));
    keys.bytes
        .chunks_exact_mut(8)
        .filter(|key| *key == point)
        .for_each(|key| key.copy_from_slice(&area));
}

impl Auxiliary {
    fn parse(text: &str, limit: Limit) -> Option<Self> {
        let document = xml::parse(text, limit)?;
        let root = document.root_element();
        let transform = match xml::text_of(root, "GeoTransform") {
            Some(text) => {
                let [x, x_col, x_row, y, y_col, y_row] = six_numbers(text.split(','))?;
                Some(Transform::flat([x_col, x_row, x], [y_col, y_row, y]))
            }
            None => None,
        };
        let bands = xml::children(root, "PAMRasterBand").map(|band| {
            let number =
                |name| xml::text_of(band, name).map(|text| text.trim().parse()).transpose();
            let unit = xml::text_of(band, "UnitType");
            let scaling = Scaling::new(number("Scale").ok()?, number("Offset").ok()?, unit);
            let no_data = xml::text_of(band, "NoDataValue").map(String::from);
            Some((xml::attribute(band, "band")?, no_data, scaling))
        });
        let crs = match xml::text_of(root, "SRS").filter(|text| !text.trim().is_empty()) {
            Some(text) => Some(Crs::of_text(text)?),
            None => None,
        };
        Some(Self { transform, crs, bands: bands.collect::<Option<_>>()? })
    }
}

/// The steps of x and y along a row, those down a column, and the centre of the first pixel.
fn world(text: &str) -> Option<Transform> {
    let [x_col, y_col, x_row, y_row, x, y] = six_numbers(text.split_whitespace())?;
    Some(Transform::flat([x_col, x_row, x], [y_col, y_row, y]).counted_from_centre())
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
    let number = |word: &str| word.trim().replace(',', ".").parse().ok();
    let numbers: Vec<f64> = words.take(6).map(number).collect::<Option<_>>()?;
    numbers.try_into().ok()
}

fn text(path: &Path, limit: Limit) -> Option<String> {
    limit.allow(fs::metadata(path).ok()?.len()).ok()?;
    Some(decode_lossy(&fs::read(path).ok()?).into_owned())
}

fn world_file(picture: &Path) -> Option<PathBuf> {
    let names = world_extensions(picture);
    names.iter().find_map(|name| in_either_case(name, |name| picture.with_extension(name)))
}

/// `tfw`, `tifw` and `wld` for `a.tif`.
pub fn world_extensions(picture: &Path) -> Vec<String> {
    let own = picture.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let ends = own.chars().take(1).chain(own.chars().last());
    vec![ends.chain(['w']).collect(), own + "w", "wld".into()]
}

fn with_suffix(picture: &Path, suffix: &str) -> Option<PathBuf> {
    in_either_case(suffix, |suffix| picture.with_added_extension(suffix))
}

fn in_either_case(extension: &str, path: impl Fn(&str) -> PathBuf) -> Option<PathBuf> {
    [extension, &extension.to_ascii_uppercase()].map(path).into_iter().find(|path| path.is_file())
}

fn name(path: &Path) -> String {
    quoted(path.file_name().unwrap_or_default().to_string_lossy())
}

/// Whether a world file or a `.prj` says what `geometry` does.
pub fn agrees_with(path: &Path, geometry: &Geometry) -> bool {
    let Some(text) = text(path, Limit(1 << 20)).filter(|_| geometry.is_georeferenced()) else {
        return false;
    };
    let Some(world) = world(&text) else {
        let both = Crs::of_prj(&text).zip(geometry.crs.as_ref());
        return both.is_some_and(|(old, new)| old.is_same(new));
    };
    // The numbers of a world file are rounded. A step's error adds up across the grid.
    let step = world.step(0).min(world.step(1));
    let is_near = |row: usize, col: usize| {
        let most = step * if col == 3 { 1e-3 } else { 1e-6 };
        (world.0[row][col] - geometry.affine.0[row][col]).abs() <= most
    };
    [0, 1, 3].into_iter().all(|col| is_near(0, col) && is_near(1, col))
}
