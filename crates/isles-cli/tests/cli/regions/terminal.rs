//! What a terminal is told, and a log mostly is not.

use std::fs::File;
use std::io::Read;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use super::files::pbm;
use crate::sandbox::Sandbox;

/// What a run with little to say shows on a terminal, without colours.
fn on_terminal(sandbox: &Sandbox, arguments: &str) -> String {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let terminal = ioctl_tiocgptpeer(&screen, flags).unwrap();
    let mut command = sandbox.command(arguments);
    command.stdout(terminal.try_clone().unwrap()).stderr(terminal);
    // A dumb terminal gets no progress bar, however slow the machine is.
    assert!(command.env("TERM", "dumb").status().unwrap().success());
    drop(command);
    let mut shown = String::new();
    // A terminal that has been closed ends with an error.
    let _ = File::from(screen).read_to_string(&mut shown);
    shown.replace("\r\n", "\n")
}

#[test]
fn a_terminal_gets_an_aligned_table_and_a_summary() {
    let sandbox = Sandbox::new().with("a.txt", "9 0 0 0 0 0 0\n0 0 8 0 9 9 0\n0 0 0 0 0 0 1\n");
    let arguments = "measure a.txt --threshold otsu --drop-border --min-area 2";
    assert_eq!(
        on_terminal(&sandbox, arguments),
        "file   label  area  row_start  row_stop  col_start  col_stop  centroid_row  centroid_col\n\
         a.txt      1     2          1         2          4         6          1.00          4.50\n\
         a.txt: threshold 1, 1 region of 3 (dropped 1 on the border, 1 too small)\n"
    );
    assert!(sandbox.run(arguments).ok().starts_with("file,label"));
}

#[test]
fn paper_as_foreground_gets_a_hint() {
    let page = pbm([8, 8], 8, |row, col| row > 3 || col > 3);
    let sandbox = Sandbox::new().with("page.pbm", page);
    let said = on_terminal(&sandbox, "count page.pbm");
    assert!(said.starts_with("1\nhint: page.pbm: 75% of it") && said.contains("--dark"), "{said}");
    assert_eq!(on_terminal(&sandbox, "count page.pbm --dark"), "1\n");
    assert_eq!(sandbox.run("count page.pbm").ok(), "1\n");
}

#[test]
fn a_page_that_is_nearly_white_needs_a_side() {
    let page = pbm([40, 40], 40, |row, col| row > 9 || col > 9);
    let sandbox = Sandbox::new().with("page.pbm", page);
    assert_eq!(sandbox.run("count page.pbm").ended(2, "93% of it"), "");
    assert_eq!(sandbox.run("count page.pbm --dark").ok(), "1\n");
}
