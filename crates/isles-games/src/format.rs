//! Which format a file is in: by its content, then by its extension.

use isles_io::text::rows::is_numbers;
use isles_io::text::{Diagnostic, lines, moving_ai, sample};

use super::boards::{evf, link, mbf, mvf, rawvf, rmv};
use super::game::{Game, Rules};

/// The file formats of the solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Contest cases, or one grid in a contest's alphabet.
    Contest,
    /// A Minesweeper board in MBF or ABF, binary or in hex.
    Mbf,
    /// Links to Minesweeper boards, one to a line.
    Link,
    /// A Minesweeper replay in text.
    Rawvf,
    /// A replay from Minesweeper Arbiter.
    Avf,
    /// A replay from Metasweeper.
    Evf,
    /// A replay from Viennasweeper.
    Rmv,
    /// A replay from Minesweeper Clone.
    Mvf,
    /// A game level in any alphabet.
    Level,
    /// A game level in which every line is a row, and every character a cell.
    Literal,
    /// A Moving AI map.
    MovingAi,
    /// A Tiled map or world, or an LDtk project, which `read_levels` reads.
    Editor,
}

/// The signature of gzip, with its only method.
const GZIP: &[u8] = &[0x1f, 0x8b, 8];

impl Format {
    /// The format of a file for `game` that starts with `head`.
    pub fn detect(game: &Game, head: &[u8], extension: Option<&str>) -> Result<Self, Diagnostic> {
        let extension = extension.unwrap_or_default().to_ascii_lowercase();
        // MBF has no signature, and a board of 31 by 139 cells may begin in the same way.
        if head.starts_with(GZIP) && mbf::read_binary(head).is_err() {
            return Err(Diagnostic::new(
                "it is gzipped, and the solvers read only plain files: `gzip -dc FILE` unpacks it, \
                 and `-` reads that from a pipe",
            ));
        }
        Ok(match game {
            Game::Mines => return Self::of_board(head, &extension),
            Game::Reach(_) if moving_ai::is_map(head) => Self::MovingAi,
            Game::Reach(rules) if is_from_editor(head, &extension, rules) => Self::Editor,
            Game::Reach(rules) if rules.allow_any_alphabet() && !has_header(head) => Self::Level,
            Game::Reach(_) | Game::Dice => Self::Contest,
        })
    }

    fn of_board(head: &[u8], extension: &str) -> Result<Self, Diagnostic> {
        let text = sample(head);
        let first = lines(&text).find(|line| !line.is_blank()).map_or("", |line| line.text.trim());
        // A binary board may have no zero byte, and start as text does: a width of 46 is a `.`.
        let is_binary = text.contains('\0')
            || (matches!(extension, "mbf" | "abf" | "avf" | "evf" | "rmv" | "mvf")
                && text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace()));
        Ok(match extension {
            // Only a whole, valid board counts as content: MBF has no magic number.
            _ if mbf::read_binary(head).is_ok() || mbf::is_hex(&text) => Self::Mbf,
            _ if head.starts_with(rmv::SIGNATURE) => Self::Rmv,
            _ if !is_binary && (is_numbers(first) || first.starts_with(['.', '*'])) => {
                Self::Contest
            }
            _ if mvf::is_replay(head) => Self::Mvf,
            _ if evf::read(head).is_ok() && !matches!(extension, "mbf" | "abf" | "avf") => {
                Self::Evf
            }
            _ if rawvf::is_replay(&text) => Self::Rawvf,
            _ if !is_binary && lines(&text).any(|line| link::is_link(line.text)) => Self::Link,
            "mbf" | "abf" => Self::Mbf,
            "avf" => Self::Avf,
            "rawvf" => Self::Rawvf,
            "evf" => Self::Evf,
            "rmv" => Self::Rmv,
            "mvf" => Self::Mvf,
            _ if mbf::has_its_length(head) => Self::Mbf,
            _ if is_binary => {
                return Err(Diagnostic::new(
                    "this is neither text nor a whole MBF board or replay; an AVF replay is known only by the extension `.avf`",
                ));
            }
            _ => Self::Contest,
        })
    }
}

/// Whether a line is two numbers, as the header of a room is.
pub(super) fn is_header(line: &str) -> bool {
    is_numbers(line) && line.split_whitespace().count() == 2
}

fn has_header(head: &[u8]) -> bool {
    lines(&sample(head)).find(|line| !line.is_blank()).is_some_and(|line| is_header(line.text))
}

/// A level in text may start with any character, so it also takes a word of the editors', or rules
/// that name a layer.
fn is_from_editor(head: &[u8], extension: &str, rules: &Rules) -> bool {
    const WORDS: [&str; 9] = [
        "<map ",
        "\"tilewidth\"",
        "\"compressionlevel\"",
        "\"layers\"",
        "\"__header__\"",
        "\"jsonVersion\"",
        "\"levels\"",
        "\"maps\"",
        "\"layerInstances\"",
    ];
    let text = sample(head);
    matches!(extension, "tmx" | "tmj" | "ldtk" | "ldtkl" | "world")
        || text.trim_start().starts_with(['<', '{'])
            && (rules.names_layers() || WORDS.iter().any(|word| text.contains(word)))
}
