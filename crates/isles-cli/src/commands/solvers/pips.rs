//! The answer to a throw, whether it was text or a photograph.

use crate::console::Console;
use crate::failure::Outcome;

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
