//! The one way out: results to standard output, messages to standard error, and the exit status.
//!
//! Every message passes through here and is made harmless, so no file name or cell can steer the
//! terminal.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use isles::job::Subject;
use isles_io::text::{Diagnostic, harmless};

use crate::draw::Sketch;
use crate::failure::{AsFlags, Failure, Outcome};
use crate::file_arg::FileArg;
use crate::memory::{self, RAISE_LIMIT};

/// The exit statuses. The worst one met wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    CheckFailed = 1,
    BadInput = 2,
}

/// Makes a run that meets a limit of the system end with a message and the status of bad input.
pub fn catch_limits() {
    memory::catch_aborts(Status::BadInput as i32);
    // With any handler, a write past the limit on file sizes fails as on a full disk.
    #[cfg(unix)]
    {
        static UNREAD: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, &UNREAD);
    }
}

/// Standard output, standard error and the exit status of a run.
pub struct Console {
    out: BufWriter<StdoutLock<'static>>,
    status: Status,
}

impl Console {
    pub fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            status: Status::Success,
        }
    }

    /// Prints results.
    #[inline]
    pub fn print(&mut self, text: impl AsRef<[u8]>) -> Outcome {
        self.out.write_all(text.as_ref()).map_err(Failure::Stdout)
    }

    /// Prints a number, several times as fast as formatting does.
    #[inline]
    pub fn print_number(&mut self, number: impl itoa::Integer) -> Outcome {
        self.print(itoa::Buffer::new().format(number))
    }

    /// Lets `write!` and `writeln!` print results.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Outcome {
        self.out.write_fmt(text).map_err(Failure::Stdout)
    }

    /// Draws among the results, in colour if they go to a terminal that wants it.
    pub fn show(&mut self, sketch: &Sketch) -> Outcome {
        // Making the stream switches a Windows console to escape sequences, if it knows them.
        let is_coloured =
            AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
        self.print(sketch.render(is_coloured))
    }

    /// Draws on standard error, for when the results are meant for another program.
    pub fn show_aside(&mut self, sketch: &Sketch) {
        let is_coloured = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        self.aside(format_args!("{}", sketch.render(is_coloured)));
    }

    /// Runs `work` on each input in turn. A bad file is reported, and the rest are processed.
    pub fn each_input(
        &mut self,
        inputs: &[FileArg],
        mut work: impl FnMut(&mut Self, &FileArg) -> Outcome,
    ) -> Outcome {
        for input in inputs {
            let outcome = work(self, input);
            self.report(input, outcome)?;
        }
        Ok(())
    }

    /// Reports a fault of `input`, and passes on any failure that ends the run.
    pub fn report(&mut self, input: &FileArg, outcome: Outcome) -> Outcome {
        let (message, hint) = match outcome {
            Err(Failure::Input { fault, hint }) => (fault.in_file(input.name()).to_string(), hint),
            Err(Failure::Job(error)) => {
                let hint = error.is_over_limit().then_some(RAISE_LIMIT);
                let message = error.about(Subject::File(input.name().into())).spelled(&AsFlags);
                // A fault in a text file shows its line below the message.
                (Vec::from_iter(message.lines().map(harmless)).join("\n"), hint)
            }
            outcome => {
                // An abort in the work on a later file must not take these results with it. If they
                // fail to go out, `finish` reports that.
                let _ = self.out.flush();
                return outcome;
            }
        };
        let refusal = memory::take_refusal();
        self.error(
            refusal.map_or(message, |it| Diagnostic::new(it).in_file(input.name()).to_string()),
        );
        if let Some(hint) = refusal.and(Some(RAISE_LIMIT)).or(hint) {
            self.hint(hint);
        }
        Ok(())
    }

    /// Sends out the results so far.
    pub fn flush(&mut self) -> Outcome {
        self.out.flush().map_err(Failure::Stdout)
    }

    /// Sums up a piece of work, in a line that keeps in the background.
    pub fn summary(&mut self, text: &str) {
        let style = Style::new().dimmed();
        self.aside(format_args!("{style}{}{style:#}\n", harmless(text)));
    }

    /// Says what the user might want to do.
    pub fn hint(&mut self, text: &str) {
        self.say("hint", AnsiColor::Cyan, harmless(text));
    }

    /// Says that something in `input` deserves a look. The exit status stays as it is.
    pub fn warn(&mut self, input: &FileArg, warning: &Diagnostic) {
        self.say("warning", AnsiColor::Yellow, warning.in_file(input.name()));
    }

    /// The same for something that belongs to no input.
    pub fn warn_of_setting(&mut self, text: &str) {
        self.say("warning", AnsiColor::Yellow, harmless(text));
    }

    /// Reports a check that failed at a line and column of `input`. Editors and CI systems pick up
    /// lines that start with such a position.
    pub fn fail_check(&mut self, input: &FileArg, (line, column): (usize, usize), message: &str) {
        self.status = self.status.max(Status::CheckFailed);
        let (name, message) = (harmless(input.name()), harmless(message));
        self.aside(format_args!("{name}:{line}:{column}: {message}\n"));
    }

    /// Says why an answer for `input` is only a bound or a guess, which fails a check too.
    pub fn doubt(&mut self, input: &FileArg, message: &str) {
        self.status = self.status.max(Status::CheckFailed);
        self.say("doubt", AnsiColor::Yellow, Diagnostic::new(message).in_file(input.name()));
    }

    /// Prints the help or the version that was asked for, or what is wrong with the arguments.
    pub fn explain_usage(&mut self, usage: &clap::Error) -> Outcome {
        if !usage.use_stderr() {
            return usage.print().map_err(Failure::Stdout);
        }
        self.status = Status::BadInput;
        // The text quotes the arguments, and a file name among them can hold anything.
        for line in usage.to_string().lines() {
            match line.strip_prefix("error: ") {
                Some(message) => self.error(harmless(message)),
                None => self.aside(format_args!("{}\n", harmless(line))),
            }
        }
        Ok(())
    }

    /// Ends the run. A reader that has closed its pipe has seen enough, which is no error.
    pub fn finish(mut self, outcome: Outcome) -> ExitCode {
        let flushed = self.flush();
        match outcome.and(flushed) {
            Ok(()) => {}
            Err(Failure::Stdout(error)) if error.kind() == ErrorKind::BrokenPipe => {}
            Err(Failure::Stdout(error)) => {
                self.error(format_args!("cannot write the results: {error}"))
            }
            Err(Failure::Fatal(message)) => self.abandon(harmless(&message)),
            Err(Failure::Input { fault, .. }) => self.abandon(fault),
            Err(Failure::Job(error)) => self.abandon(harmless(&error.spelled(&AsFlags))),
        }
        ExitCode::from(self.status as u8)
    }

    /// Says what ended the run.
    fn abandon(&mut self, message: impl Display) {
        match memory::take_refusal() {
            Some(refusal) => {
                self.error(format_args!("{message}: {refusal}"));
                self.hint(RAISE_LIMIT);
            }
            None => self.error(message),
        }
    }

    fn error(&mut self, message: impl Display) {
        self.status = Status::BadInput;
        self.say("error", AnsiColor::Red, message);
    }

    fn say(&mut self, kind: &str, colour: AnsiColor, message: impl Display) {
        let style = colour.on_default().bold();
        self.aside(format_args!("{style}{kind}:{style:#} {message}\n"));
    }

    /// Writes to standard error, after the results so far, without colours if they are unwanted.
    fn aside(&mut self, text: fmt::Arguments<'_>) {
        // Results that fail to go out stay in the buffer, and `finish` reports them.
        let _ = self.out.flush();
        // Nowhere is left to report that standard error has failed.
        let _ = anstream::stderr().write_all(text.to_string().as_bytes());
    }
}
