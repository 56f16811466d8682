//! `isles dice` on a photograph: reading it, passing on the warnings, and marking the dice.

use std::io::Read;

use isles::{Grid, PhotoDie, PhotoThrow};
use isles_games::Window;
use isles_io::raster::{Error, Format, Options, Picture, Raster, Section};
use isles_io::text::Diagnostic;
use serde::Serialize;

use super::pips::{DieRow, print_pips, table_of};
use super::{Answer, Answers, Bounds, Place};
use crate::console::Console;
use crate::draw::{Canvas, Glyph, Rgb, Sketch};
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::table::Columns;

/// What shows through transparent pixels: a grey that white dice and black dice both stand out on.
const BACKDROP: [u8; 3] = [128; 3];

/// The longer side of a sketch, in cells.
const SKETCH_SIDE: usize = 39;
/// A marked picture's longer side is brought into this range, where the marks are legible.
const PICTURE_SIDES: (usize, usize) = (320, 1600);

const BADGE_RADIUS: f32 = 11.0;
const SURE: Rgb = Rgb::hex(0x16a34a);
const WARNED: Rgb = Rgb::hex(0xea580c);

/// Whether a file that starts with `head` is for the picture readers to decode or to refuse.
pub(super) fn is_picture(head: &[u8], input: &FileArg) -> bool {
    let is_text = |format| matches!(format, Format::Text | Format::Csv | Format::Map);
    match Format::recognise(head, None) {
        Ok(format) => !is_text(format),
        Err(Error::UnknownFormat) => {
            Format::from_extension(input.as_ref()).is_some_and(|format| !is_text(format))
        }
        Err(_) => true,
    }
}

/// Answers each page of a picture file as one throw.
pub(super) fn solve(answers: &mut Answers<'_>, window: Window<'_>) -> Outcome {
    let mut bytes = Vec::new();
    window.into_reader().read_to_end(&mut bytes)?;
    let raster = Raster::from_bytes(bytes, None, Options::default()).map_err(Failure::input)?;
    if matches!(raster.format(), Format::Text | Format::Map) {
        return Err(Failure::input("it is text, not a photograph"));
    }
    for page in 0..raster.pages() {
        let reader = raster.reader(Section::Page(page)).map_err(Failure::input)?;
        if reader.header().shape.len() != 2 {
            return Err(Failure::input("it is a volume, not a photograph")
                .with_hint("save a colour array as a PNG"));
        }
        let mut warnings = reader.header().warnings.clone();
        let picture = reader.read_picture(BACKDROP).map_err(Failure::input)?;
        let throw =
            isles::dice_photo(&Grid::new(&picture.rgb, &[picture.height, picture.width, 3])?)?;
        warnings.extend(throw.dice().is_empty().then(|| "no dice were found".into()));
        let (doubts, input) = (throw.doubts(), answers.input);
        // The verdict must stand even if nobody reads the answer.
        let presented = answers.present(&Photo { picture, throw });
        let place =
            if raster.pages() > 1 { format!("throw {}: ", page + 1) } else { String::new() };
        for warning in warnings {
            answers.console.warn(input, &Diagnostic::new(format!("{place}{warning}")));
        }
        for doubt in doubts {
            answers.console.doubt(input, &format!("{place}{doubt}"));
        }
        presented?;
    }
    Ok(())
}

fn middle(die: &PhotoDie) -> [usize; 2] {
    [die.rows(), die.cols()].map(|span| span.start.midpoint(span.end))
}

#[derive(Serialize)]
struct ThrowJson<'a> {
    pips: &'a [u64],
    sure: bool,
    dice: Vec<DieJson>,
    left_out: Vec<Place>,
}

#[derive(Serialize)]
struct DieJson {
    value: u64,
    r#box: Bounds,
    doubt: f64,
    warnings: Vec<&'static str>,
}

fn rounded_doubt(die: &PhotoDie) -> f64 {
    (die.doubt() * 100.0).round() / 100.0
}

fn colour(die: &PhotoDie) -> Rgb {
    if die.warnings().is_empty() { SURE } else { WARNED }
}

/// A photograph and the dice in it.
struct Photo {
    picture: Picture,
    throw: PhotoThrow,
}

impl Photo {
    fn long_side(&self) -> usize {
        self.picture.height.max(self.picture.width).max(1)
    }

    /// The row or column of a drawing with this long side on which one of the photograph's falls.
    fn scaled(&self, position: usize, long_side: usize) -> usize {
        position * long_side / self.long_side()
    }

    fn scaled_shape(&self, long_side: usize) -> [usize; 2] {
        [self.picture.height, self.picture.width].map(|side| self.scaled(side, long_side).max(1))
    }

    /// The photograph with this long side, by the nearest pixel.
    fn resized(&self, long_side: usize) -> Outcome<Canvas> {
        let Picture { width, height, rgb } = &self.picture;
        let [rows, cols] = self.scaled_shape(long_side);
        let mut canvas = Canvas::new([rows, cols], Rgb(BACKDROP))?;
        for row in 0..rows {
            for col in 0..cols {
                if let Some(&pixel) =
                    rgb.as_chunks().0.get(row * height / rows * width + col * width / cols)
                {
                    canvas.blend([row, col], Rgb(pixel), 1.0);
                }
            }
        }
        Ok(canvas)
    }

    /// Draws a box around the die with its value on a corner, and a ring around each pip.
    fn mark(&self, canvas: &mut Canvas, die: &PhotoDie, long_side: usize) {
        const LINE: usize = 2;
        let [rows, cols] = [die.rows(), die.cols()]
            .map(|span| self.scaled(span.start, long_side)..self.scaled(span.end, long_side));
        for edge in [rows.start, rows.end.saturating_sub(LINE)] {
            canvas.fill(edge..edge + LINE, cols.clone(), colour(die));
        }
        for edge in [cols.start, cols.end.saturating_sub(LINE)] {
            canvas.fill(rows.clone(), edge..edge + LINE, colour(die));
        }
        let scale = long_side as f32 / self.long_side() as f32;
        for centre in die.pip_centres() {
            let centre = centre.map(|position| (position as f32 + 0.5) * scale);
            canvas.ring(
                centre,
                die.pip_radius() as f32 * scale + LINE as f32,
                LINE as f32,
                colour(die),
            );
        }
        let corner = [rows.start, cols.start].map(|edge| (edge as f32).max(BADGE_RADIUS));
        canvas.badge(corner, BADGE_RADIUS, &die.value().to_string(), colour(die));
    }
}

impl Answer for Photo {
    fn print(&self, console: &mut Console, number: usize) -> Outcome {
        print_pips(console, number, self.throw.pips())
    }

    fn json(&self) -> Outcome<impl Serialize> {
        let describe = |die: &PhotoDie| DieJson {
            value: die.value(),
            r#box: [die.rows(), die.cols()].into(),
            doubt: rounded_doubt(die),
            warnings: die.warnings().iter().map(|warning| warning.name()).collect(),
        };
        Ok(ThrowJson {
            pips: self.throw.pips(),
            sure: self.throw.is_sure(),
            dice: self.throw.dice().iter().map(describe).collect(),
            left_out: self.throw.left_out().iter().map(|&place| place.into()).collect(),
        })
    }

    fn table(&self) -> Outcome<Columns> {
        let row = |die: &PhotoDie| DieRow {
            value: die.value(),
            bounds: [die.rows(), die.cols()].into(),
            doubt: rounded_doubt(die),
        };
        Ok(table_of(&Vec::from_iter(self.throw.dice().iter().map(row)), self.throw.is_sure()))
    }

    fn pips(&self) -> Vec<u64> {
        self.throw.pips().into()
    }

    fn shape(&self) -> [usize; 2] {
        self.scaled_shape(SKETCH_SIDE)
    }

    /// A map of the table: each die's box, with its value in the middle.
    fn sketch(&self) -> Outcome<Sketch> {
        let cell = |position| self.scaled(position, SKETCH_SIDE);
        let dice = self.throw.dice();
        Ok(Sketch::new(self.shape(), |at| {
            let spans =
                |span: std::ops::Range<usize>, at| (cell(span.start)..cell(span.end)).contains(&at);
            if let Some(die) = dice.iter().find(|die| middle(die).map(cell) == at) {
                let digit = char::from_digit(die.value() as u32, 10).unwrap_or('?');
                Glyph::new(digit).on(Rgb::WHITE).marked(!die.warnings().is_empty())
            } else if let Some(die) =
                dice.iter().find(|die| spans(die.rows(), at[0]) && spans(die.cols(), at[1]))
            {
                Glyph::new('*').on(colour(die))
            } else {
                Glyph::new('.')
            }
        }))
    }

    fn picture(&self) -> Outcome<Canvas> {
        let long_side = self.long_side().clamp(PICTURE_SIDES.0, PICTURE_SIDES.1);
        let mut canvas = self.resized(long_side)?;
        for die in self.throw.dice() {
            self.mark(&mut canvas, die, long_side);
        }
        for place in self.throw.left_out() {
            let centre = place.map(|position| self.scaled(position, long_side) as f32);
            canvas.ring(centre, BADGE_RADIUS, 2.0, WARNED);
        }
        Ok(canvas)
    }
}
