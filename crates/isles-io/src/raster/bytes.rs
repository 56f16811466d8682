//! Sizes in messages.

use std::fmt;

/// A number of bytes, shown in binary units.
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.max(1).ilog(1024);
        let amount = self.0 as f64 / (1u64 << (10 * power)) as f64;
        let rounded_up = (amount * 10.0).ceil() / 10.0;
        write!(f, "{rounded_up} {}", UNITS[power as usize])
    }
}
