//! The words of each [`Refusal`].

use isles_io::raster::Bytes;
use isles_io::text::{counted, quoted};

use super::{Asker, Refusal};
use crate::{Opt, Spelling};

impl Asker {
    fn spelled(&self, spelling: &dyn Spelling) -> String {
        match self {
            Self::Option(option) => spelling.option(*option),
            Self::Measure(name) => spelling.setting(Opt::With, name),
            Self::Test(column) => format!("{} on {column}", spelling.option(Opt::Keep)),
            Self::Column(option, column) => format!("{} on {column}", spelling.option(*option)),
            Self::Command(name) => spelling.command(name),
        }
    }
}

impl Refusal {
    pub(crate) fn spelled(&self, spelling: &dyn Spelling) -> String {
        let name = |option: Opt| spelling.option(option);
        let set = |option: Opt, value: &str| spelling.setting(option, value);
        let [each, volume] = ["each", "volume"].map(|pages| set(Opt::Pages, pages));
        let [dark, spacing, background] = [Opt::Dark, Opt::Spacing, Opt::Background].map(name);
        match self {
            Self::Padded { value } => format!(
                "its border is all {value}, which {} would take for objects: add {}",
                name(Opt::Auto),
                set(Opt::Nodata, value)
            ),
            Self::AutoOfTruth => format!(
                "{} would change the truth too: find the objects with {} first, and score its result",
                name(Opt::Auto),
                spelling.command("label")
            ),
            Self::BackgroundOfMask => format!(
                "{background} names the value that is left out by value or by label: add {} or {}",
                name(Opt::ByValue),
                name(Opt::ByLabel)
            ),
            Self::AreasCross => format!(
                "{} is above {}, so no region could be kept",
                name(Opt::MinArea),
                name(Opt::MaxArea)
            ),
            Self::NothingToSkip => format!(
                "{} is for intensities: add {} or {}",
                name(Opt::SkipMissing),
                name(Opt::Intensity),
                set(Opt::With, "intensity")
            ),
            Self::StdinTwice => {
                "standard input can be read only once, but `-` is named again".into()
            }
            Self::SecondIsFolder { example } => {
                format!("it is a folder: name each input's own file in it, as {example}")
            }
            Self::SameName { option, name: Some(same) } => {
                format!("{} has the name {} twice", name(*option), quoted(same))
            }
            Self::SameName { option, .. } => {
                format!("{} is given twice: name each, as in dna=FILE", name(*option))
            }
            Self::NameOrFile { text } => format!(
                "{} is a file, and so is what follows its `=`: put ./ before the one that you mean",
                quoted(text)
            ),
            Self::StemPattern => "`{stem/` must go on as in {stem/OLD/NEW}".into(),
            Self::StemLacks { stem, old } => {
                format!("the stem {} has no {} to replace", quoted(stem), quoted(old))
            }
            Self::EmptyFolder => {
                "the folder holds no file of a known format; if it is DICOM, dcm2niix converts it"
                    .into()
            }

            Self::Connectivity { axes, is_asked } => {
                let connectivity = name(Opt::Connectivity);
                match (axes, is_asked) {
                    (2, true) => format!("{each} gives pictures, whose {connectivity} is 4 or 8"),
                    (2, false) => format!("it is a picture, whose {connectivity} is 4 or 8"),
                    (_, true) => {
                        format!("{volume} gives a volume, whose {connectivity} is 6, 18 or 26")
                    }
                    (_, false) => format!(
                        "it is a volume, whose {connectivity} is 6, 18 or 26; {each} takes its planes singly"
                    ),
                }
            }
            Self::Pages { count, are_frames: true } => format!(
                "it has {count} frames: add {} for one of them, {each} for all as separate \
                 pictures, or {volume} to join them through time",
                set(Opt::Frame, "N")
            ),
            Self::Pages { count, .. } => format!(
                "it has {count} pages: add {volume} if they are the planes of one volume, or {each} \
                 if they are separate pictures"
            ),
            Self::NoPlane => "it has no plane".into(),
            Self::SeveralGrids { option: Opt::Frame } => format!(
                "{} makes several results, and there is room for one: give {}",
                set(Opt::Frame, "each"),
                set(Opt::Frame, "N")
            ),
            Self::SeveralGrids { .. } => {
                format!("{each} makes several results, and there is room for one")
            }
            Self::FramesOfArray => format!(
                "an array has no frames for {}: {each} takes its first axis",
                set(Opt::Frame, "each")
            ),
            Self::ChannelsNotLast => format!(
                "{} chooses along an array's last axis, which here is too long to hold channels",
                name(Opt::Channel)
            ),

            Self::NoSuchValue { option, typed, values } => {
                format!(
                    "{} {} is not among its values, which are {values}",
                    name(*option),
                    quoted(typed)
                )
            }
            Self::DarkIsHigh => format!(
                "it shows its high values as dark, so {dark} may mean either side: leave it out for \
                 the high values, or add {} for the low ones",
                name(Opt::StoredValues)
            ),
            Self::BlackOnWhite { percent } => format!(
                "{percent}% of it is one white region that reaches every edge, like paper: add \
                 {dark} for the black marks, or {} with the value of white for that region",
                name(Opt::Foreground)
            ),
            Self::ScaledAlready => {
                "it was read through its file's scale, so its ids and stored values are gone: pass the path".into()
            }
            Self::Lossy { is_second: true } => format!(
                "its compression is lossy, so it has no ids: make a mask of it first, with {} and {}",
                spelling.command("clean"),
                name(Opt::Threshold)
            ),
            Self::Lossy { .. } => format!(
                "its compression is lossy, so it has no exact values or ids: choose the foreground with {}, \
                 or give {} a {}",
                name(Opt::Threshold),
                name(Opt::Foreground),
                name(Opt::Tolerance)
            ),
            Self::NoIntensities { are_ids } => format!(
                "its pixels are {}, which are no intensities: add {}",
                if *are_ids { "ids" } else { "characters" },
                name(Opt::Intensity)
            ),
            Self::IntensityChannels { channels } => {
                format!("it has {channels}: add {} or all", set(Opt::IntensityChannel, "N,N"))
            }
            Self::TestOfMissing { option, regions } => format!(
                "{} meets NaN as the intensity of {}, over pixels that have no data: add {} to leave \
                 those pixels out",
                name(*option),
                counted(*regions, "region"),
                name(Opt::SkipMissing)
            ),

            Self::OtherFormat { extension } => format!(
                "an output ending in {} has another format than {} names",
                quoted(format!(".{extension}")),
                name(Opt::Format)
            ),
            Self::UnnamedCrs => "its coordinate system cannot be named in a file of outlines: \
                                 reproject it to one that has an EPSG code, or write .svg"
                .into(),
            Self::SeveralDrawings { option } => format!(
                "{} gives several pictures, and an SVG holds one: write .geojson",
                set(*option, "each")
            ),
            Self::SimplifiedRuns => format!(
                "{} holds runs of pixels, which have no points for {} to leave out",
                set(Opt::Format, "coco"),
                name(Opt::Simplify)
            ),
            Self::FractionalCategory => format!(
                "the categories of {} are whole numbers, and a value that {} found is none",
                set(Opt::Format, "coco"),
                name(Opt::ByValue)
            ),

            Self::NoPixelSize { option, why, advice } => {
                let (asker, numbers) = match option {
                    Opt::Spacing => {
                        (set(Opt::Spacing, "file"), "give the sizes as numbers instead".into())
                    }
                    Opt::Unit => (
                        name(Opt::Unit),
                        format!("give the size of a pixel, as in {}", set(Opt::Spacing, "0.5um")),
                    ),
                    _ => (name(*option), format!("give it in px, or add a {spacing} with a unit")),
                };
                format!("{asker}: {why}; {}", advice.unwrap_or(&numbers))
            }
            Self::UnevenPixels { asker, sides: None } => format!(
                "{} goes by lengths, and the sides of its pixels differ, but it gives no size to \
                 measure with: add {} to count every side as 1",
                asker.spelled(spelling),
                set(Opt::Spacing, "1"),
            ),
            Self::UnevenPixels { asker, sides: Some(sides) } => format!(
                "{} goes by lengths, and the sides of its pixels differ ({sides}): add {} for true \
                 lengths, or {} to count every side as 1",
                asker.spelled(spelling),
                set(Opt::Spacing, "file"),
                set(Opt::Spacing, "1")
            ),
            Self::UnevenMap { asker } => format!(
                "{} goes by distances, and the size of its pixels changes by over 1% with the \
                 latitude: reproject it, or count in pixels with {} and no {}",
                asker.spelled(spelling),
                set(Opt::Spacing, "1"),
                name(Opt::Unit)
            ),
            Self::UnevenArea { option } => format!(
                "{} counts pixels, and their size changes by over 1% with the latitude: give it \
                 in px",
                name(*option)
            ),
            Self::NoTrueFraction { why } => format!(
                "`fraction` goes by true areas, but {why}: add {} to count every pixel alike",
                set(Opt::Spacing, "1")
            ),
            Self::BareArea { option, number, unit } => {
                let sign = if *option == Opt::MinArea { ">=" } else { "<=" };
                let real = match unit {
                    Some(unit) => set(*option, &format!("{number}{unit}")),
                    None => set(Opt::Keep, &format!("'area{sign}{number}'")),
                };
                format!(
                    "{} may be in pixels or in the unit of {spacing}: give {} or {real}",
                    set(*option, number),
                    set(*option, &format!("{number}px"))
                )
            }
            Self::AreaWithoutUnit { option } => format!(
                "{} names a unit, and the size of a pixel has none: give one, as in {}",
                name(*option),
                set(Opt::Spacing, "0.5um")
            ),
            Self::AreaAxes { option: Opt::Unit, axes } => format!(
                "it is a {}, so {} must be a length, or such as {}",
                if *axes == 2 { "picture" } else { "volume" },
                name(Opt::Unit),
                if *axes == 2 { "um2 or ha" } else { "um3 or ml" }
            ),
            Self::AreaAxes { option, axes: 2 } => {
                format!("it is a picture, so {} must be an area, such as 5um2", name(*option))
            }
            Self::AreaAxes { option, .. } => {
                format!("it is a volume, so {} must be one too, such as 5um3 or 1ml", name(*option))
            }

            Self::SecondShape { theirs, ours } => {
                format!("its shape is {theirs:?}, and the input's is {ours:?}")
            }
            Self::SecondCount { what, theirs, ours } => {
                format!("it has {theirs} {what}, and the input has {ours}")
            }
            Self::SecondFrames { count } => format!(
                "it has {count} frames: add {} or {}, or {volume} if they are planes",
                set(Opt::Frame, "N"),
                set(Opt::Frame, "each")
            ),
            Self::SecondChannels { channels } => {
                format!("it has {channels}: save the one that you want as a file of its own")
            }

            Self::MixedColumns { are_axes } => format!(
                "{} cannot share a table: measure them in separate runs",
                if *are_axes {
                    "pictures and volumes"
                } else {
                    "files with different numbers of channels"
                }
            ),
            Self::MixedPixels { ours, first } => format!(
                "its pixels are {ours}, and those of the rows before {first}: add {} for true sizes, \
                 or {} to count pixels",
                set(Opt::Spacing, "file"),
                set(Opt::Spacing, "1")
            ),
            Self::MixedUnits => format!(
                "its sizes cannot be had in the unit of the rows before: measure it in a separate run, \
                 or give {spacing} as numbers"
            ),

            Self::Memory { asker, bytes, limit } => format!(
                "{} needs the whole grid in memory, about {}, {}",
                asker.spelled(spelling),
                Bytes(*bytes),
                limit.map_or("which is more than the system gives".into(), |limit| {
                    format!("and the limit is {}", Bytes(limit))
                })
            ),
            Self::Window { asker, layers, is_volume, holds_regions, bytes, limit } => format!(
                "{} needs {layers} {} in memory at once{}, about {}, and the limit is {}",
                asker.spelled(spelling),
                if *is_volume { "planes" } else { "rows" },
                if *holds_regions { " to see each region whole" } else { "" },
                Bytes(*bytes),
                Bytes(*limit)
            ),
            Self::NoSpool { cause } => format!(
                "cannot keep its regions in {}: {cause}; TMPDIR names another temporary folder",
                std::env::temp_dir().display()
            ),
            Self::MaskOfTouching { option } => format!(
                "a mask cannot hold the regions that {} gives, since they touch: use {}",
                name(*option),
                spelling.command("label")
            ),
            Self::DistanceOfWrapped => {
                format!("{} cannot go with {}", spelling.command("distance"), name(Opt::Wrap))
            }
            Self::ZeroIsAnId => format!(
                "0 is an id, so the pixels of no region need another value: name one with \
                 {background}, or add {}",
                name(Opt::Renumber)
            ),
            Self::NoFiller => format!(
                "dropped pixels need a value, and it has no no-data value: name one with {background}"
            ),
        }
    }
}
