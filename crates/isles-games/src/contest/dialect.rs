//! What differs between the contests: the header and the alphabet.

use isles_io::text::rows::Alphabet;

use crate::cell::{DIE, EMPTY, MINE, PIP, START, WALL};
use crate::game::{Game, Start};
use crate::level::{USUAL_WALLS, special_characters};

/// What the line before each grid holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Header {
    RowsCols,
    WidthHeight,
    /// The side of a square.
    Size,
}

impl Header {
    /// The header as documentation writes it.
    pub fn pattern(self) -> &'static str {
        match self {
            Self::RowsCols => "rows cols",
            Self::WidthHeight => "width height",
            Self::Size => "size",
        }
    }

    /// The rows and columns that the first and the last number of a header announce.
    pub fn shape(self, first: usize, last: usize) -> [usize; 2] {
        match self {
            Self::RowsCols | Self::Size => [first, last],
            Self::WidthHeight => [last, first],
        }
    }
}

pub(super) struct Dialect {
    pub header: Header,
    pub alphabet: Alphabet,
    /// The bytes that stand for themselves, so that rows of them need no translation.
    pub verbatim: Option<[u8; 3]>,
}

impl Dialect {
    pub fn of(game: &Game) -> Self {
        let itself = |cell| (char::from(cell), cell);
        let (header, cells) = match game {
            Game::Mines => (Header::RowsCols, [MINE, EMPTY, EMPTY]),
            Game::Dice => (Header::WidthHeight, [EMPTY, DIE, PIP]),
            Game::Reach(_) => (Header::WidthHeight, [EMPTY, WALL, START]),
        };
        let mut dialect =
            Self { header, alphabet: Alphabet::new(cells.map(itself)), verbatim: Some(cells) };
        match game {
            Game::Dice => dialect.alphabet = dialect.alphabet.with_alias('x', PIP),
            Game::Reach(rules) if rules.allow_any_alphabet() => {
                dialect.alphabet =
                    Alphabet::new(special_characters(rules, USUAL_WALLS)).or_else(EMPTY);
                dialect.verbatim = None;
            }
            Game::Reach(rules) => {
                if let Start::Mark(mark) = rules.start
                    && rules.start != Start::default()
                {
                    dialect.alphabet = Alphabet::new([itself(WALL), (mark, START), itself(EMPTY)]);
                    dialect.verbatim = None;
                }
            }
            Game::Mines => {}
        }
        dialect
    }
}
