//! GeoTIFF's keys, and the coordinate system that they name or define.

use super::directory::Directory;
use crate::raster::Crs;
use crate::raster::tags::{self, geo_key};
use crate::raster::unit::Scale;

const DATUM: u64 = 2050;
const ANGULAR_UNIT: u64 = 2054;
const SEMI_MAJOR_AXIS: u64 = 2057;
const SEMI_MINOR_AXIS: u64 = 2058;
const INVERSE_FLATTENING: u64 = 2059;
const PRIME_MERIDIAN: u64 = 2061;
const SHIFT_TO_WGS_84: u64 = 2062;
const PROJECTION_CODE: u64 = 3074;
const METHOD: u64 = 3075;
const LINEAR_UNIT_SIZE: u64 = 3077;

const DEGREE: u64 = 9102;

/// The common methods of projection: the code, the name in well-known text, and whether that calls
/// the origin a centre.
const METHODS: [(u64, &str, bool); 12] = [
    (1, "Transverse_Mercator", false),
    (7, "Mercator_1SP", false),
    (8, "Lambert_Conformal_Conic_2SP", false),
    (9, "Lambert_Conformal_Conic_1SP", false),
    (10, "Lambert_Azimuthal_Equal_Area", true),
    (11, "Albers_Conic_Equal_Area", true),
    (12, "Azimuthal_Equidistant", true),
    (14, "Stereographic", false),
    (15, "Polar_Stereographic", false),
    (17, "Equirectangular", false),
    (24, "Sinusoidal", true),
    (28, "Cylindrical_Equal_Area", false),
];

/// The parameters: the keys that may hold one, and its names beside an origin and beside a centre.
const PARAMETERS: [(&[u64], [&str; 2]); 7] = [
    (&[3078], ["standard_parallel_1"; 2]),
    (&[3079], ["standard_parallel_2"; 2]),
    (&[3081, 3085, 3089], ["latitude_of_origin", "latitude_of_center"]),
    (&[3095, 3080, 3084, 3088], ["central_meridian", "longitude_of_center"]),
    (&[3092, 3093], ["scale_factor"; 2]),
    (&[3082, 3086, 3090], ["false_easting"; 2]),
    (&[3083, 3087, 3091], ["false_northing"; 2]),
];

pub struct GeoKeys {
    /// Each key is its number, the field that has its value or 0, a count, and the value or its place.
    keys: Vec<[u64; 4]>,
    doubles: Vec<f64>,
    texts: String,
}

impl GeoKeys {
    /// Metadata that makes no sense is no reason to refuse the pixels.
    pub fn of(directory: &Directory) -> Self {
        let numbers = directory.numbers(tags::GEO_KEYS).unwrap_or_default();
        Self {
            keys: numbers.as_chunks().0.iter().skip(1).copied().collect(),
            doubles: directory.reals(tags::GEO_DOUBLES).unwrap_or_default(),
            texts: directory.text(tags::GEO_TEXTS).unwrap_or_default(),
        }
    }

    pub fn number(&self, key: u64) -> Option<u64> {
        self.keys.iter().find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    }

    fn code(&self, key: u64) -> Option<u32> {
        self.number(key)
            .filter(|code| (1..geo_key::USER_DEFINED).contains(code))
            .map(|code| code as u32)
    }

    fn reals(&self, key: u64) -> Option<&[f64]> {
        let entry = self.keys.iter().find(|entry| entry[..2] == [key, tags::GEO_DOUBLES.into()])?;
        self.doubles.get(entry[3] as usize..)?.get(..entry[2] as usize)
    }

    fn real(&self, key: u64) -> Option<f64> {
        self.reals(key)?.first().copied()
    }

    /// The length of the file's own unit, which outranks that of its code.
    fn metres(&self) -> Option<f64> {
        Some(match self.number(geo_key::LINEAR_UNIT)? {
            geo_key::METRE => 1.0,
            9002 => 0.3048,
            9003 => 1200.0 / 3937.0,
            9005 => 0.304_797_265_4,
            9014 => 1.8288,
            9030 => 1852.0,
            9036 => 1000.0,
            9093 => 1609.344,
            9096 => 0.9144,
            1025 => 0.001,
            1033 => 0.01,
            _ => self.real(LINEAR_UNIT_SIZE).filter(|size| size.is_normal() && *size > 0.0)?,
        })
    }

    /// The unit of coordinates that are in no system.
    pub fn scale(&self) -> Scale {
        self.metres().map_or(Scale::Unnamed, Scale::of_metres)
    }

    pub fn crs(&self) -> Option<Crs> {
        let is_projected = [geo_key::PROJECTED_CODE, PROJECTION_CODE, METHOD]
            .into_iter()
            .any(|key| self.number(key).is_some());
        let is_geographic = match self.number(geo_key::MODEL) {
            Some(model) => model == geo_key::GEOGRAPHIC,
            None => self.number(geo_key::GEOGRAPHIC_CODE).is_some() && !is_projected,
        };
        let cited =
            || Crs::of_wkt(self.texts.split_once(geo_key::WKT_PREFIX)?.1.split('|').next()?);
        let opaque = || Crs::opaque(self.doubles.iter().copied().take(64).collect(), self.scale());
        if is_geographic {
            return Some(self.geographic().or_else(cited).unwrap_or_else(opaque).in_degrees());
        }
        let Some(crs) = self.code(geo_key::PROJECTED_CODE).map(Crs::of_epsg) else {
            return cited().or_else(|| self.projected()).or_else(|| is_projected.then(opaque));
        };
        Some(match self.metres() {
            Some(metres) => crs.in_unit(metres),
            None => crs,
        })
    }

    fn geographic(&self) -> Option<Crs> {
        if let Some(code) = self.code(geo_key::GEOGRAPHIC_CODE) {
            return Some(Crs::of_epsg(code));
        }
        let is_plain = self.number(ANGULAR_UNIT).is_none_or(|unit| unit == DEGREE)
            && self.real(PRIME_MERIDIAN).is_none_or(|longitude| longitude == 0.0);
        is_plain.then_some(())?;
        // EPSG numbers these datums after their geographic systems.
        if let Some(datum @ 6001..=6799) = self.code(DATUM) {
            return Some(Crs::of_epsg(datum - 2000));
        }
        let major = self.real(SEMI_MAJOR_AXIS)?;
        let flattening = self.real(INVERSE_FLATTENING).or_else(|| {
            let minor = self.real(SEMI_MINOR_AXIS)?;
            Some(if minor == major { 0.0 } else { major / (major - minor) })
        })?;
        let shift = self.reals(SHIFT_TO_WGS_84).map(|shift| format!(",TOWGS84{shift:?}"));
        Crs::of_wkt(&format!(
            "GEOGCS[\"unknown\",DATUM[\"unknown\",SPHEROID[\"unknown\",{major},{flattening}]{}],\
             PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433]]",
            shift.unwrap_or_default()
        ))
    }

    /// A projection that the keys define part by part.
    fn projected(&self) -> Option<Crs> {
        let (base, metres) = (self.geographic()?, self.metres()?);
        let base = base.wkt().filter(|text| text.contains("\"degree\""))?;
        let mut parameters = Vec::new();
        let mut method = METHODS[0].1;
        if let Some(code @ (16001..=16060 | 16101..=16160)) = self.code(PROJECTION_CODE) {
            // A zone of UTM, in the north or in the south.
            let northing = if code > 16100 { 1e7 } else { 0.0 };
            parameters.extend([
                ("latitude_of_origin", 0.0),
                ("central_meridian", f64::from(code % 100) * 6.0 - 183.0),
                ("scale_factor", 0.9996),
                ("false_easting", 5e5 / metres),
                ("false_northing", northing / metres),
            ]);
        } else {
            let &(code, name, is_centred) =
                METHODS.iter().find(|m| Some(m.0) == self.number(METHOD))?;
            method = if code == 7 && self.real(3078).is_some() { "Mercator_2SP" } else { name };
            for (keys, names) in PARAMETERS {
                let value = keys.iter().find_map(|&key| self.real(key));
                parameters.extend(value.map(|value| (names[usize::from(is_centred)], value)));
            }
        }
        let parameters =
            parameters.iter().map(|(name, value)| format!("PARAMETER[\"{name}\",{value}],"));
        let unit = if metres == 1.0 { "metre" } else { "unknown" };
        Crs::of_wkt(&format!(
            "PROJCS[\"unknown\",{base},PROJECTION[\"{method}\"],{}UNIT[\"{unit}\",{metres}]]",
            String::from_iter(parameters)
        ))
    }
}
