//! The answer of `isles mines`: the clicks that clear a board, with chords or without.

use std::collections::HashSet;

use isles::{Chords, Mines, Move};
use isles_games::{Case, cell};
use isles_io::text::counted;
use serde::Serialize;

use crate::commands::solvers::{Answer, Place, one_row, region_at};
use crate::console::Console;
use crate::draw::{Canvas, Glyph, Rgb, Sketch, Tiles};
use crate::failure::Outcome;
use crate::table::{Columns, Field};

/// The colours in which Minesweeper writes the numbers 1 to 8.
const NUMBER_COLOURS: [u32; 8] =
    [0x1a4fd6, 0x1a7f37, 0xcf222e, 0x1b1f7a, 0x7d1a1a, 0x0b7a7a, 0x111111, 0x6e7781];
const MINE_GROUND: Rgb = Rgb::hex(0xc4c9d0);
const CLICK: Rgb = Rgb::hex(0xf27d0c);
const FLAG: Rgb = Rgb::hex(0xcf222e);
const CHORD: Rgb = Rgb::hex(0x8250df);

pub struct Board<'a> {
    pub case: &'a Case<'a>,
    pub mines: &'a Mines,
    pub chords: Option<&'a Chords>,
    pub lists_clicks: bool,
}

#[derive(Serialize)]
struct BoardJson {
    rows: usize,
    cols: usize,
    mines: usize,
    clicks: u64,
    openings: u64,
    islands: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    click_list: Option<Vec<[usize; 2]>>,
    #[serde(flatten)]
    chords: Option<ChordsJson>,
}

#[derive(Serialize)]
struct ChordsJson {
    chord_clicks: u64,
    proved: bool,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    r#move: &'static str,
    #[serde(flatten)]
    cell: Place,
}

impl Board<'_> {
    fn clicks(&self) -> u64 {
        self.chords.map_or_else(|| self.mines.clicks(), Chords::clicks)
    }

    fn moves(&self) -> Outcome<Vec<Move>> {
        Ok(match self.chords {
            Some(chords) => chords.moves().to_vec(),
            None => self.mines.click_list()?.into_iter().map(Move::Open).collect(),
        })
    }

    fn caption(&self) -> Outcome<String> {
        let clicks = counted(self.clicks(), "click");
        let Some(chords) = self.chords else {
            let openings = counted(self.mines.openings().count(), "opening");
            return Ok(format!(
                "{clicks}, {openings}, {}",
                counted(self.mines.islands()?.count(), "island")
            ));
        };
        let kinds = ["open", "flag", "chord"].map(|name| {
            counted(chords.moves().iter().filter(|one| one.name() == name).count(), name)
        });
        let doubt = if chords.proved() { "" } else { " (not proved)" };
        Ok(format!("{clicks}{doubt}: {}", kinds.join(", ")))
    }

    fn mine_count(&self) -> usize {
        self.case.rows().flatten().filter(|&&cell| cell == cell::MINE).count()
    }

    fn is_mine(&self, at: [usize; 2]) -> bool {
        self.case.get(at) == Some(cell::MINE)
    }

    /// An opening whose click uncovers a numbered cell.
    fn opening_beside(&self, [row, col]: [usize; 2]) -> Option<u64> {
        let around = |middle: usize| middle.saturating_sub(1)..=middle + 1;
        let mut neighbours = around(row).flat_map(|row| around(col).map(move |col| [row, col]));
        neighbours.find_map(|at| region_at(self.mines.openings(), at))
    }

    fn ground(&self, at: [usize; 2]) -> Rgb {
        let tint = |label, paleness| Rgb::of_label(label).mix(Rgb::WHITE, paleness);
        if self.is_mine(at) {
            MINE_GROUND
        } else if let Some(label) = region_at(self.mines.openings(), at) {
            tint(label, 0.3)
        } else {
            self.opening_beside(at).map_or(Rgb::WHITE, |label| tint(label, 0.72))
        }
    }
}

/// Prints a board's count as its contest does.
pub fn print_clicks(console: &mut Console, case: &Case<'_>, number: usize, clicks: u64) -> Outcome {
    if case.is_numbered() {
        console.print("Case #")?;
        console.print_number(number)?;
        console.print(": ")?;
    }
    console.print_number(clicks)?;
    console.print("\n")
}

impl Answer for Board<'_> {
    fn print(&self, console: &mut Console, number: usize) -> Outcome {
        print_clicks(console, self.case, number, self.clicks())?;
        if self.lists_clicks {
            for one in self.moves()? {
                if self.chords.is_some() {
                    write!(console, "{} ", one.name())?;
                }
                let [row, col] = one.cell();
                writeln!(console, "{row},{col}")?;
            }
        }
        Ok(())
    }

    fn json(&self) -> Outcome<impl Serialize> {
        let describe = |one: &Move| MoveJson { r#move: one.name(), cell: one.cell().into() };
        let [rows, cols] = self.shape();
        Ok(BoardJson {
            rows,
            cols,
            mines: self.mine_count(),
            clicks: self.mines.clicks(),
            openings: self.mines.openings().count(),
            islands: self.mines.islands()?.count(),
            click_list: self.lists_clicks.then(|| self.mines.click_list()).transpose()?,
            chords: self.chords.map(|chords| ChordsJson {
                chord_clicks: chords.clicks(),
                proved: chords.proved(),
                moves: chords.moves().iter().map(describe).collect(),
            }),
        })
    }

    fn table(&self) -> Outcome<Columns> {
        let mut row = vec![
            ("rows", self.shape()[0].into()),
            ("cols", self.shape()[1].into()),
            ("mines", self.mine_count().into()),
            ("clicks", self.mines.clicks().into()),
            ("openings", self.mines.openings().count().into()),
            ("islands", self.mines.islands()?.count().into()),
        ];
        if let Some(chords) = self.chords {
            row.extend([
                ("chord_clicks", chords.clicks().into()),
                ("proved", Field::Flag(chords.proved())),
            ]);
        }
        Ok(one_row(row))
    }

    fn shape(&self) -> [usize; 2] {
        self.case.shape()
    }

    fn sketch(&self) -> Outcome<Sketch> {
        let (numbers, moves) = (self.mines.numbers()?, HashSet::<Move>::from_iter(self.moves()?));
        Ok(Sketch::new(self.shape(), |at| {
            let glyph = match region_at(self.mines.openings(), at) {
                Some(label) => Glyph::of_label(label),
                None if moves.contains(&Move::Flag(at)) => Glyph::new('F'),
                None if self.is_mine(at) => Glyph::new('*'),
                None => Glyph::new((b'0' + numbers[at[0] * self.shape()[1] + at[1]]).into())
                    .on(self.ground(at)),
            };
            match [Move::Open(at), Move::Chord(at)].map(|one| moves.contains(&one)) {
                [true, true] => glyph.followed_by('#'),
                [false, true] => glyph.followed_by('+'),
                [is_opened, false] => glyph.marked(is_opened),
            }
        }))
    }

    fn picture(&self) -> Outcome<Canvas> {
        let mut tiles = Tiles::new(self.shape(), &self.caption()?, |at| self.ground(at))?;
        let cols = self.shape()[1];
        for (index, number) in self.mines.numbers()?.into_iter().enumerate() {
            let at = [index / cols, index % cols];
            if self.is_mine(at) {
                tiles.disc(at, 0.5, Rgb::INK);
            } else if number > 0 {
                let colour = Rgb::hex(NUMBER_COLOURS[usize::from(number - 1)]);
                tiles.text(at, itoa::Buffer::new().format(number), colour);
            }
        }
        for one in self.moves()? {
            match one {
                Move::Open(at) => tiles.ring(at, CLICK),
                Move::Flag(at) => tiles.flag(at, MINE_GROUND, FLAG),
                Move::Chord(at) => tiles.frame(at, CHORD),
            }
        }
        Ok(tiles.into_canvas())
    }
}
