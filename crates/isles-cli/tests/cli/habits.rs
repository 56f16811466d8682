//! What every command does alike: several files, statuses, pipes and safe text.

use std::process::Stdio;

use crate::sandbox::{Run, Sandbox};

fn boards() -> Sandbox {
    Sandbox::new()
        .with("one.in", "1\n1\n.\n")
        .with("two.in", "2\n1\n*\n2\n*.\n..\n")
        .with("bad.in", "1 1\n.\n1 2\n.?\n")
}

#[test]
fn a_bad_file_is_reported_and_the_rest_are_answered() {
    let run = boards().run("mines one.in absent.in bad.in two.in");
    assert!(run.stderr.starts_with("error: absent.in: "), "{run:?}");
    assert_eq!(
        run.ended(2, "error: bad.in:4:2: expected `*` or `.`, found `?`\n 4 | .?\n   |  ^\n"),
        "==> one.in <==\nCase #1: 1\n==> bad.in <==\n1\n==> two.in <==\nCase #1: 0\nCase #2: 3\n"
    );
}

#[test]
fn no_file_and_a_dash_are_standard_input() {
    assert_eq!(boards().feed("mines", ".*\n").ok(), "1\n");
    assert_eq!(
        boards().feed("mines one.in -", ".*\n").ok(),
        "==> one.in <==\nCase #1: 1\n==> - <==\n1\n"
    );
    boards().feed("dice", "").ended(2, "<stdin>: expected a grid, but the file is empty");
}

#[test]
fn a_warning_leaves_the_status_alone() {
    let run = Sandbox::new().feed("reach", "1 1\n@\n0 0\nmore\n");
    assert_eq!(run.ended(0, "warning: <stdin>:4:1: the text after `0 0` was left unread"), "1\n");
}

#[test]
fn help_is_a_result_and_bad_usage_is_an_error() {
    for command in ["", "mines", "dice", "reach"] {
        assert!(
            Sandbox::new().run(&format!("{command} --help")).ok().contains("Examples:\n  isles ")
        );
    }
    assert_eq!(Sandbox::new().run("").ended(2, "Usage:"), "");
    Sandbox::new().run("mines --click").ended(2, "--clicks");
}

#[test]
fn the_short_help_of_count_fits_one_screen_and_the_long_one_has_the_rest() {
    let help = |flag| Sandbox::new().run(&format!("count {flag}")).ok().to_owned();
    let (short, long) = (help("-h"), help("--help"));
    assert!(short.lines().count() <= 24, "{short}");
    assert!(short.lines().all(|line| line.len() <= 80), "{short}");
    assert!(short.contains("--auto") && short.contains("--picture") && !short.contains("--wrap"));
    assert!(long.contains("--wrap") && long.contains("Examples:"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox =
        Sandbox::new().with("many.in", "1 1\n.\n".repeat(100_000)).with("level.txt", "@#K");
    let unread = |arguments| {
        let (_, writer) = std::io::pipe().unwrap();
        Run::of(sandbox.command(arguments).stdin(Stdio::null()).stdout(writer))
    };
    assert_eq!(unread("mines many.in").ok(), "");
    unread("reach level.txt --require K").ended(1, "cannot be reached");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["mines one.in", "mines one.in bad.in", "--help"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        Run::of(boards().command(arguments).stdout(full)).ended(2, "cannot write the results");
    }
}

#[cfg(unix)]
#[test]
fn names_and_pixels_cannot_steer_the_terminal() {
    let name = "\x1b]0;title\x07\u{9b}\".txt";
    let sandbox = Sandbox::new().with(name, "@#\x1b[2J\n");
    for arguments in [
        "mines N N",
        "reach N N --require \x1b --show",
        "reach N --from \x1b --to 9,9",
        "reach --N",
    ] {
        // Standard error drops escape sequences by itself unless it takes colours.
        let run =
            Run::of(sandbox.command(&arguments.replace('N', name)).env("CLICOLOR_FORCE", "1"));
        let text = run.stdout + &run.stderr;
        assert!(text.contains("txt"), "{text:?}");
        assert!(
            !["\x1b]", "\x1b[2J", "\x07", "\u{9b}"].iter().any(|bad| text.contains(bad)),
            "{text:?}"
        );
    }
    assert_eq!(
        sandbox.with(name, "@#").run(&format!("reach {name} --wall # --format jsonl")).json()[0]["file"],
        name
    );
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let is_coloured = |variables: &[&str]| {
        let sandbox = boards();
        let mut command = sandbox.command("mines one.in --show");
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).ok().contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_sketch_keeps_out_of_json_and_a_large_one_is_skipped() {
    let run = boards().run("mines one.in --show --format jsonl");
    assert_eq!(
        run.ended(0, "a<\n"),
        "{\"file\":\"one.in\",\"case\":1,\"rows\":1,\"cols\":1,\"mines\":0,\"clicks\":1,\"openings\":1,\"islands\":0}\n"
    );
    assert_eq!(boards().feed("mines --show", ".".repeat(251)).ended(0, "use --picture"), "1\n");
}

#[test]
fn each_solver_names_its_files_and_draws() {
    for (solver, grid, answer) in
        [("mines", ".", "1\n"), ("dice", "X", "Throw 1\n1\n\n"), ("reach", "@", "1\n")]
    {
        let sandbox = Sandbox::new().with("a", grid).with("none", "0 0\n").with("bad", "?");
        let run = |flags| sandbox.run(&format!("{solver} {flags}"));
        assert_eq!(
            run("a none bad a").ended(2, "bad:1:1:"),
            format!("==> a <==\n{answer}==> none <==\n==> a <==\n{answer}")
        );
        let shown = run("a --show --picture a.png").ok();
        assert!(shown.len() > answer.len() && shown.ends_with(answer));
        assert!(!sandbox.picture("a.png").is_empty());
    }
}
