//! The command line and the Python call that give the page's table.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, is_separator};

use isles::Spelling;
use isles::job::{Form, OptionInfo};
use isles_io::text::is_harmful;

use super::settings::Order;
use crate::failure::AsFlags;

/// Each option that is set, with its values.
fn given<'a>(order: &'a Order<'_>) -> impl Iterator<Item = (OptionInfo, Vec<&'a OsStr>)> {
    OptionInfo::all().filter_map(|info| {
        let set = order.options.iter().filter(|(option, _)| *option == info.option);
        let values = Vec::from_iter(set.map(|(_, value)| value.as_os_str()));
        (!values.is_empty()).then_some((info, values))
    })
}

pub fn command(order: &Order<'_>) -> String {
    let mut words = Vec::new();
    for (info, values) in given(order) {
        let flag = AsFlags.option(info.option);
        words.extend(values.into_iter().map(|value| match info.form {
            Form::Switch => flag.clone(),
            _ if value.as_encoded_bytes().starts_with(b"-") => format!("{flag}={}", word(value)),
            _ => format!("{flag} {}", word(value)),
        }));
    }
    let measures = Vec::from_iter(order.measuring.measures().iter().map(|it| it.name()));
    words.extend((!measures.is_empty()).then(|| format!("--with {}", measures.join(","))));
    let file = word(order.file.as_ref().as_os_str());
    if order.file.argument().starts_with('-') {
        words.extend(["--".into(), file]);
    } else {
        words.insert(0, file);
    }
    format!("isles measure {}", words.join(" "))
}

/// One word of a POSIX shell, or on Windows of PowerShell.
fn word(value: &OsStr) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-./:+".contains(it);
    let is_plain = |it: char| is_plain(it) || it == ',' && !cfg!(windows);
    match value.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.into(),
        _ if cfg!(windows) => {
            // PowerShell takes the curved quotes for straight ones.
            let is_quote = |it| matches!(it, '\'' | '\u{2018}'..='\u{201b}');
            let twice = |it| std::iter::repeat_n(it, 1 + usize::from(is_quote(it)));
            format!("'{}'", String::from_iter(value.to_string_lossy().chars().flat_map(twice)))
        }
        Some(text) if !text.contains(is_harmful) => format!("'{}'", text.replace('\'', r"'\''")),
        _ => {
            let byte = |&byte: &u8| match char::from(byte) {
                plain if is_plain(plain) => plain.to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("$'{}'", String::from_iter(value.as_encoded_bytes().iter().map(byte)))
        }
    }
}

pub fn python(order: &Order<'_>) -> String {
    let mut arguments = vec![string(order.file.as_ref().as_os_str())];
    for (info, values) in given(order) {
        let text = values[0].to_string_lossy();
        let value = match info.form {
            Form::Switch => "True".into(),
            Form::YesNo => {
                let is_yes = ["yes", "true"].iter().any(|word| text.eq_ignore_ascii_case(word));
                if is_yes { "True" } else { "False" }.into()
            }
            Form::Count | Form::Number => number(&text).unwrap_or(format!("float({text:?})")),
            Form::Counts => list(text.split(',').filter_map(number)),
            Form::CountOrText if text.bytes().all(|it| it.is_ascii_digit()) => {
                number(&text).unwrap_or(string(values[0]))
            }
            // In a grid of characters, 01 is not 1.
            Form::NumbersOrText if number(&text).is_some_and(|it| it == text) => text.into(),
            Form::Test if values.len() > 1 => list(values.into_iter().map(string)),
            Form::Grids => grids(&values),
            _ => string(values[0]),
        };
        arguments.push(format!("{}={value}", info.option.name()));
    }
    let measures = order.measuring.measures();
    if !measures.is_empty() {
        arguments
            .push(format!("extra={}", list(measures.iter().map(|it| string(it.name().as_ref())))));
    }
    format!("isles.measure({})", arguments.join(", "))
}

fn number(text: &str) -> Option<String> {
    let whole = text.trim().parse::<i128>().ok().map(|whole| whole.to_string());
    let float = text.trim().parse::<f64>().ok().filter(|float| float.is_finite());
    whole.or(float.map(|float| format!("{float:?}")))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

/// One file, or a dict of those that were given as `NAME=FILE`.
fn grids(values: &[&OsStr]) -> String {
    let entry = |value: &&OsStr| {
        let (name, file) = value.to_str()?.split_once('=')?;
        (!name.contains(is_separator) && !Path::new(value).exists())
            .then(|| format!("{}: {}", string(name.as_ref()), string(file.as_ref())))
    };
    match values.iter().map(entry).collect::<Option<Vec<_>>>() {
        Some(entries) => format!("{{{}}}", entries.join(", ")),
        None => string(values[0]),
    }
}

/// A string of Python. A byte that is no text is written as `os.fsdecode` gives it.
fn string(value: &OsStr) -> String {
    let mut text = String::from('"');
    for chunk in value.as_encoded_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '"' | '\\' => write!(text, "\\{character}"),
                _ if is_harmful(character) => write!(text, "\\U{:08x}", u32::from(character)),
                _ => write!(text, "{character}"),
            };
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\udc{byte:02x}")));
    }
    text + "\""
}
