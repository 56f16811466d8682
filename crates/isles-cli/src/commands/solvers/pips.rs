//! The answer to a throw, whether it was text or a photograph, and the tally of many throws.

use super::Bounds;
use crate::console::Console;
use crate::failure::Outcome;
use crate::table::{Columns, Field};

/// Prints a throw as the contest does.
pub(super) fn print_pips(
    console: &mut Console,
    number: usize,
    pips: &[impl itoa::Integer],
) -> Outcome {
    console.print("Throw ")?;
    console.print_number(number)?;
    console.print("\n")?;
    for (index, &count) in pips.iter().enumerate() {
        if index > 0 {
            console.print(" ")?;
        }
        console.print_number(count)?;
    }
    console.print("\n\n")
}

/// A die in a table.
pub(super) struct DieRow {
    pub value: u64,
    pub bounds: Bounds,
    pub doubt: f64,
}

/// A row for each die of a throw, which `is_sure` or not as a whole.
pub(super) fn table_of(dice: &[DieRow], is_sure: bool) -> Columns {
    let each = |field: fn(&DieRow) -> Field| dice.iter().map(field).collect();
    vec![
        ("die", (1..=dice.len()).map(Field::from).collect()),
        ("value", each(|die| die.value.into())),
        ("row_start", each(|die| die.bounds.row_start.into())),
        ("row_stop", each(|die| die.bounds.row_stop.into())),
        ("col_start", each(|die| die.bounds.col_start.into())),
        ("col_stop", each(|die| die.bounds.col_stop.into())),
        ("doubt", each(|die| Field::Estimate(die.doubt))),
        ("sure", vec![Field::Flag(is_sure); dice.len()]),
    ]
}

/// How often each value from 1 to 6 has come up.
#[derive(Default)]
pub(super) struct Tally([u64; 6]);

impl Tally {
    /// Counts a throw, and gives the number of its dice that have no such value.
    pub fn add(&mut self, pips: &[u64]) -> usize {
        for (value, count) in (1..).zip(&mut self.0) {
            *count += pips.iter().filter(|&&pips| pips == value).count() as u64;
        }
        pips.iter().filter(|pips| !(1..=6).contains(*pips)).count()
    }

    pub fn table(&self) -> Columns {
        vec![
            ("value", (1..=6_u8).map(Field::from).collect()),
            ("count", self.0.map(Field::from).into()),
        ]
    }

    /// Pearson's test of whether the six values are equally likely, in words.
    pub fn fairness(&self) -> String {
        let dice: u64 = self.0.iter().sum();
        let expected = dice as f64 / 6.0;
        if expected < 5.0 {
            return format!("the chi-squared test of fairness needs 30 dice, and has {dice}");
        }
        let statistic: f64 =
            self.0.iter().map(|&count| (count as f64 - expected).powi(2) / expected).sum();
        let chance = match chance_of_more(statistic) {
            ..0.001 => "< 0.001".into(),
            chance => format!("= {chance:.3}"),
        };
        format!("{dice} dice: chi-squared = {statistic:.2} with 5 degrees of freedom, p {chance}")
    }
}

/// The upper tail of the chi-squared distribution with 5 degrees of freedom, from the power series
/// of the incomplete gamma function. Beyond 60 it is too small to be shown.
fn chance_of_more(statistic: f64) -> f64 {
    let half = statistic.min(60.0) / 2.0;
    let gamma_of_3_5 = 1.875 * std::f64::consts::PI.sqrt();
    let (mut term, mut below) = (half.powf(2.5) * (-half).exp() / gamma_of_3_5, 0.0);
    for index in 0..200 {
        below += term;
        term *= half / (3.5 + f64::from(index));
    }
    1.0 - below
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are those of `scipy.stats.chisquare`.
    #[test]
    fn the_test_of_fairness_is_pearsons() {
        for (counts, words) in [
            (
                [5, 8, 9, 8, 10, 20],
                "60 dice: chi-squared = 13.40 with 5 degrees of freedom, p = 0.020",
            ),
            ([9, 11, 10, 8, 12, 10], "= 1.00 with 5 degrees of freedom, p = 0.963"),
            ([5; 6], "p = 1.000"),
            ([0, 0, 0, 0, 0, 9000], "p < 0.001"),
            ([4; 6], "needs 30 dice, and has 24"),
        ] {
            assert!(Tally(counts).fairness().ends_with(words), "{}", Tally(counts).fairness());
        }
    }
}
