//! Runs the job, and keeps its last good result.

use std::sync::{Arc, Mutex};

use isles::job::scene::{Marks, Recent};
use serde_json::{Value, json};

use super::latest::{Latest, lock};
use super::reply::{Answer, Reply};
use super::settings::{Inputs, Settings, place};
use super::spelling;
use crate::batch::notes;
use crate::table::{Field, Sheet};

#[derive(Default)]
pub struct Findings {
    runs: Latest<Recent>,
    last: Mutex<Option<Arc<Finding>>>,
    /// The share of the newest run that is done.
    progress: Mutex<f64>,
}

/// The regions of one run, and their table.
pub struct Finding {
    id: u64,
    pub marks: Marks,
    pub sheet: Sheet,
}

impl Findings {
    /// Does what `isles measure` would, and says what came of it.
    pub fn run(&self, inputs: &Inputs, settings: &Settings) -> Answer<Value> {
        let mut turn = self.runs.turn();
        *lock(&self.progress) = 0.0;
        let order = inputs.order(settings)?;
        order.job.check_measures(&order.measuring)?;
        let mut found = order.found()?;
        // A grid that streams is gone through for its marks, and again for its table.
        found.watch(true, |share| *lock(&self.progress) += share / 2.0);
        turn.state.give(&mut found);
        let made = turn.work(|| Ok((found.all_marks()?, found.table(&order.measuring)?)));
        let (report, origin) = (found.report().clone(), found.origin());
        let (place, is_over_picture) = (place(settings, &found), found.has_picture_beneath());
        turn.state.take(found);

        let (marks, sheet) = made?;
        let finding = Finding { id: turn.number, marks, sheet: Sheet::of_job(order.file, sheet)? };
        let columns = finding.sheet.headings();
        let columns = columns.map(|(name, is_same)| json!({ "name": name, "isSame": is_same }));
        let auto = report.auto.iter().map(|(option, text)| (option.name(), text));
        let summary = json!({
            "id": finding.id,
            "place": place,
            "count": finding.sheet.rows(),
            "dropped": notes::dropped(&report),
            "warnings": Vec::from_iter(notes::warnings(&report).chain(notes::hint(&report))),
            "threshold": report.threshold.map(|threshold| threshold.to_f64()),
            "auto": Vec::from_iter(auto),
            "columns": Vec::from_iter(columns),
            "isOverPicture": is_over_picture,
            "hasClasses": !finding.marks.classes().is_empty(),
            "grids": origin.grids,
            "command": spelling::command(&order),
            "python": spelling::python(&order),
        });
        *lock(&self.last) = Some(Arc::new(finding));
        Ok(summary)
    }

    pub fn progress(&self) -> f64 {
        lock(&self.progress).min(1.0)
    }

    pub fn get(&self, id: u64) -> Answer<Arc<Finding>> {
        lock(&self.last).clone().filter(|finding| finding.id == id).ok_or_else(Reply::gone)
    }
}

impl Finding {
    fn fields(&self, column: usize) -> Answer<impl Iterator<Item = Field>> {
        self.sheet.fields(column).ok_or(Reply::malformed("there is no such column"))
    }

    pub fn numbers(&self, column: usize) -> Answer<Vec<f64>> {
        Ok(isles_core::collected(self.fields(column)?.map(|field| field.number()))?)
    }

    /// The rows in the order of a column. NaN comes last, and equal rows stay in their order.
    pub fn order(&self, column: usize, is_descending: bool) -> Answer<Vec<u32>> {
        let keys = self.fields(column)?.map(|field| match field {
            Field::Text(text) => {
                // The text of a column is one character, or a colour as `#rrggbb`.
                let colour = text.strip_prefix('#').and_then(|it| u64::from_str_radix(it, 16).ok());
                colour.or(text.chars().next().map(u64::from)).map_or(f64::NAN, |code| code as f64)
            }
            field => field.number(),
        });
        let sign = if is_descending { -1.0 } else { 1.0 };
        let keys = keys.map(|key| if key.is_nan() { f64::NAN } else { sign * key + 0.0 });
        let mut rows = isles_core::collected(keys.zip(0..u32::MAX))?;
        rows.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        Ok(isles_core::collected(rows.into_iter().map(|(_, row)| row))?)
    }
}
