//! The files of the page, which are part of the binary.

use super::reply::Reply;

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../page/", $name))),)*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "style.css" "controls.css" "panels.css" "icon.svg"
    "api.js" "axes.js" "camera.js" "controls.js" "display.js" "dom.js" "histogram.js" "keys.js"
    "main.js" "overlay.js" "picture.js" "plot.js" "preview.js" "runner.js" "scales.js" "settings.js"
    "state.js" "status.js" "table.js" "takeaway.js" "tiles.js"
};

pub fn file(name: &str) -> Reply {
    let name = if name.is_empty() { "index.html" } else { name };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match FILES.iter().find(|file| file.0 == name) {
        Some((_, text)) => Reply::new(kind, text.as_bytes().into()),
        None => Reply::error(404, "the page has no such file"),
    }
}
