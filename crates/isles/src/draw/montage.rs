//! The planes of a volume side by side, each under its number. A picture is a montage of one, with none.

use super::{Canvas, Look, Map, Rgb, TextSize, Undrawable};

/// The height of a caption and the gap between planes, in pixels.
const CAPTION: usize = 22;
const GAP: usize = 4;

/// A montage in the making.
pub(crate) struct Montage {
    /// It is `None` for a picture, which needs no second canvas.
    sheet: Option<Canvas>,
    shape: [usize; 2],
    scale: usize,
    across: usize,
}

impl Montage {
    /// Room for so many planes of these rows and columns, or with `None` for a picture.
    pub fn new(shape: [usize; 2], planes: Option<usize>) -> Result<Self, Undrawable> {
        if shape.contains(&0) || planes == Some(0) {
            return Err(Undrawable::Empty);
        }
        let count = planes.unwrap_or(1);
        let extent = |across: usize| [count.div_ceil(across) * shape[0], across * shape[1]];
        let longest = |&across: &usize| extent(across).into_iter().max();
        let across = (1..=count).rev().min_by_key(longest).unwrap_or(1);
        let scale = Map::scale_for(extent(across));
        let mut montage = Self { sheet: None, shape, scale, across };
        if planes.is_some() {
            let [height, width] = montage.cell();
            let size = [count.div_ceil(across) * height, across * width - GAP];
            montage.sheet = Some(Canvas::new(size, Rgb::WHITE)?);
        }
        Ok(montage)
    }

    /// The height and the width of a plane with its caption and its gap.
    fn cell(&self) -> [usize; 2] {
        [self.shape[0] * self.scale + CAPTION, self.shape[1] * self.scale + GAP]
    }

    /// Draws the nth plane, as [`Map`] draws a picture.
    pub fn draw(
        &mut self,
        (nth, plane): (usize, usize),
        picture: &[[u8; 3]],
        marks: &[u64],
        look: Look<'_>,
    ) -> crate::Result<()> {
        let map = Map::new(self.shape, self.scale)?.draw(picture, marks, look)?;
        let [height, width] = self.cell();
        let Some(sheet) = &mut self.sheet else {
            self.sheet = Some(map);
            return Ok(());
        };
        let [top, left] = [nth / self.across * height, nth % self.across * width];
        let centre = [top + CAPTION / 2 + 1, left + (width - GAP) / 2].map(|it| it as f32);
        let caption = format!("plane {plane}");
        let fits = TextSize::Small.measure(&caption)[1] < width;
        sheet.text(
            centre,
            &if fits { caption } else { plane.to_string() },
            TextSize::Small,
            Rgb::INK,
        );
        sheet.paste([top + CAPTION, left], &map);
        Ok(())
    }

    pub fn finish(self) -> Result<Canvas, Undrawable> {
        self.sheet.ok_or(Undrawable::Empty)
    }
}
