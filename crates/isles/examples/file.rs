//! Counts and measures the bright objects in a file: `cargo run -p isles --example file -- FILE`.

use isles::{Job, Measuring, Select, Steps, Threshold};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a picture")?;
    let job = Job::new(Select::threshold(Threshold::Otsu)).steps(Steps::new().min_area(100));
    let mut found = job.run(isles::open(path)?)?;

    let table = found.table(&Measuring::new())?;
    let areas = table.get("area").ok_or("every table has areas")?.to_floats()?;
    println!("{} objects, of areas {areas:?}", areas.len());
    for warning in found.warnings() {
        eprintln!("warning: {warning}");
    }
    Ok(())
}
