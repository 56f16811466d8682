//! MVF, the replays of Minesweeper Clone. Only the board is read.
//!
//! Files from 0.97 on start with the program's name and the years of its copyright, whose last
//! digit tells the release. Older ones start with the board.

use isles_io::text::Diagnostic;

use super::fields::Fields;
use super::mine_list::pair_list;
use crate::case::Case;

/// The length of the name, and its first letter.
const SIGNATURE: [u8; 2] = [0x11, b'M'];
const YEAR_OFFSET: usize = 27;
/// The widths and heights of the three levels, which are all that the old files hold.
const OLD_SIZES: [[u8; 2]; 3] = [[8, 8], [16, 16], [30, 16]];
/// An old file ends in a player's name of this length, which tells it from an MBF board.
const OLD_NAME: usize = 100;

/// Whether a file is a replay by its content.
pub fn is_replay(bytes: &[u8]) -> bool {
    let goes_on = |(_, mines)| bytes.len() > 2 * mines + OLD_NAME;
    read(bytes).is_ok() && (bytes.starts_with(&SIGNATURE) || pair_list(bytes, 0).is_ok_and(goes_on))
}

pub fn read(bytes: &[u8]) -> Result<Case<'static>, Diagnostic> {
    let mut fields = Fields(bytes);
    let (offset, first) = match fields.array()? {
        SIGNATURE => match Fields(bytes).take(YEAR_OFFSET + 1)?[YEAR_OFFSET] {
            b'5' | b'8' => (97, 1),
            b'6' | b'7' => (84, 1),
            _ => return Err(Diagnostic::new("this MVF replay is from an unknown release")),
        },
        size if OLD_SIZES.contains(&size) => (0, 0),
        _ => {
            return Err(Diagnostic::new(
                "this is not an MVF replay: it starts with neither the program's name nor a standard size",
            ));
        }
    };
    let mut fields = Fields(bytes);
    fields.take(offset)?;
    pair_list(fields.0, first).map(|(case, _)| case)
}
