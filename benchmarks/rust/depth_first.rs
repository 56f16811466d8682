//! The usual contest solutions, as the baseline for the solvers: `depth-first mines|dice|reach FILE`.
//!
//! It is meant to be fair: one bulk read, reused buffers, a padded board that needs no edge tests,
//! an explicit stack and buffered output. It trusts its input, which must be clean.

use std::error::Error;
use std::io::{BufWriter, Write};

/// What surrounds a board, and what a visited pixel becomes.
const DONE: u8 = b'#';

#[derive(Default)]
struct Board {
    pixels: Vec<u8>,
    width: usize,
    counts: Vec<u8>,
    stack: Vec<usize>,
    seeds: Vec<usize>,
}

impl Board {
    fn load(&mut self, text: &mut &[u8], rows: usize, cols: usize) {
        self.width = cols + 2;
        self.pixels.clear();
        self.pixels.resize((rows + 2) * self.width, DONE);
        for row in self.pixels.chunks_exact_mut(self.width).skip(1).take(rows) {
            row[1..=cols].copy_from_slice(&text[..cols]);
            *text = &text[cols + 1..];
        }
    }

    fn mines(&mut self) -> usize {
        let Self { pixels, width, counts, stack, .. } = self;
        let around = |at: usize| {
            let (up, down) = (at - *width, at + *width);
            [up - 1, up, up + 1, at - 1, at + 1, down - 1, down, down + 1]
        };
        counts.clear();
        counts.resize(pixels.len(), 0);
        for at in (0..pixels.len()).filter(|&at| pixels[at] == b'*') {
            around(at).into_iter().for_each(|next| counts[next] += 1);
        }
        let mut openings = 0;
        for seed in 0..pixels.len() {
            if counts[seed] != 0 || pixels[seed] != b'.' {
                continue;
            }
            openings += 1;
            pixels[seed] = DONE;
            stack.push(seed);
            while let Some(at) = stack.pop() {
                for next in around(at) {
                    if std::mem::replace(&mut pixels[next], DONE) == b'.' && counts[next] == 0 {
                        stack.push(next);
                    }
                }
            }
        }
        openings + pixels.iter().filter(|&&pixel| pixel == b'.').count()
    }

    /// Visits the 4-connected pixels equal to the seed's, and gives their number. Neighbours that
    /// are `other` go on the list of seeds.
    fn fill(&mut self, seed: usize, other: u8) -> usize {
        let Self { pixels, width, stack, seeds, .. } = self;
        let (inside, mut area) = (std::mem::replace(&mut pixels[seed], DONE), 0);
        stack.push(seed);
        while let Some(at) = stack.pop() {
            area += 1;
            for next in [at - *width, at - 1, at + 1, at + *width] {
                if pixels[next] == inside {
                    pixels[next] = DONE;
                    stack.push(next);
                } else if pixels[next] == other {
                    seeds.push(next);
                }
            }
        }
        area
    }

    fn dice(&mut self, dice: &mut Vec<usize>) {
        dice.clear();
        for first in 0..self.pixels.len() {
            if !matches!(self.pixels[first], b'*' | b'X') {
                continue;
            }
            let mut pips = 0;
            self.seeds.push(first);
            while let Some(seed) = self.seeds.pop() {
                let kind = self.pixels[seed];
                if kind != DONE {
                    pips += usize::from(kind == b'X');
                    self.fill(seed, if kind == b'X' { b'*' } else { b'X' });
                }
            }
            dice.push(pips);
        }
        dice.sort_unstable();
    }

    fn reach(&mut self) -> usize {
        let Some(start) = self.pixels.iter().position(|&pixel| pixel == b'@') else {
            return 0;
        };
        self.pixels[start] = b'.';
        self.fill(start, b'@')
    }
}

/// Reads a number and the one character after it.
fn number(text: &mut &[u8]) -> usize {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let value =
        text[..digits].iter().fold(0, |value, digit| 10 * value + usize::from(digit - b'0'));
    *text = text.get(digits + 1..).unwrap_or_default();
    value
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, problem, path] = &arguments[..] else {
        return Err("usage: depth-first PROBLEM FILE".into());
    };
    let file = std::fs::read(path)?;
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    let (mut text, mut board, mut dice) = (&file[..], Board::default(), Vec::new());
    for case in 1.. {
        let (first, second) = (number(&mut text), number(&mut text));
        if first == 0 {
            break;
        }
        let (rows, cols) = if problem == "mines" { (first, second) } else { (second, first) };
        board.load(&mut text, rows, cols);
        match problem.as_str() {
            "mines" => writeln!(out, "{}", board.mines())?,
            "reach" => writeln!(out, "{}", board.reach())?,
            _ => {
                board.dice(&mut dice);
                writeln!(out, "Throw {case}")?;
                for (nth, pips) in dice.iter().enumerate() {
                    write!(out, "{}{pips}", if nth == 0 { "" } else { " " })?;
                }
                out.write_all(b"\n\n")?;
            }
        }
    }
    Ok(out.flush()?)
}
