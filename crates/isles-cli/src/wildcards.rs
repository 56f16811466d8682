//! `*` and `?` in the names of inputs, which the shells of Windows leave to the program.
//!
//! PowerShell drops the quotes round an argument, so they cannot tell a pattern from the character
//! in `--wall '*'`. Its place does: the value of a flag is never a pattern.

use std::ffi::{OsStr, OsString};

use clap::{Arg, Command};
use glob::MatchOptions;

/// The words of a command line, with each pattern that matches any file replaced by those files.
pub fn expand(root: &Command, words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let (mut expanded, mut subcommand) = (Vec::new(), None);
    let (mut is_value, mut has_flags_left) = (false, true);
    for word in words {
        let text = word.to_str().unwrap_or_default();
        match subcommand {
            None if expanded.is_empty() => {}
            None => subcommand = root.find_subcommand(text),
            Some(_) if is_value => is_value = false,
            Some(command) if has_flags_left && text.starts_with('-') => {
                has_flags_left = text != "--";
                is_value = command.get_arguments().any(|flag| awaits_value(flag, text));
            }
            Some(_) => {
                let files = matches(&word);
                if !files.is_empty() {
                    expanded.extend(files);
                    continue;
                }
            }
        }
        expanded.push(word);
    }
    expanded
}

fn awaits_value(flag: &Arg, word: &str) -> bool {
    let is_long = flag.get_long().is_some_and(|name| word.strip_prefix("--") == Some(name));
    let is_short = flag.get_short().is_some_and(|letter| word == format!("-{letter}"));
    (is_long || is_short) && flag.get_action().takes_values()
}

/// As in a Unix shell, hidden files such as `._a.png` match only a pattern that starts with a dot.
fn matches(word: &OsStr) -> Vec<OsString> {
    let Some(pattern) = word.to_str().filter(|text| text.contains(['*', '?'])) else {
        return Vec::new();
    };
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // On Windows a bracket is a character like any other.
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options).into_iter().flatten();
    // A folder that cannot be listed stays among the inputs, and is reported with them.
    found.map(|path| path.unwrap_or_else(|error| error.path().into()).into()).collect()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::commands::Cli;

    #[test]
    fn only_inputs_are_patterns() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.png", "b[1].PNG", "._a.png", "c.txt"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let inside = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
        let words = |line: &str| {
            Vec::from_iter(line.split(' ').map(|word| OsString::from(word.replace('@', &inside))))
        };
        for (typed, meant) in [
            ("isles count @*.png --dark @?.txt", "isles count @a.png @b[1].PNG --dark @c.txt"),
            ("isles count @b[1].* @*.tif -", "isles count @b[1].PNG @*.tif -"),
            ("isles reach --wall @* @*.txt --wall=@*", "isles reach --wall @* @c.txt --wall=@*"),
            ("isles label -o @*.png -- -o @a.*", "isles label -o @*.png -- -o @a.png"),
        ] {
            assert_eq!(expand(&Cli::command(), words(typed).into_iter()), words(meant));
        }
    }
}
