//! Why a job stops in place of giving a doubtful result, and what would settle it.

use crate::{Error, Opt};

/// The part of a job that asks for something, such as the whole grid in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Asker {
    /// An option.
    Option(Opt),
    /// The measure of this name.
    Measure(&'static str),
    /// A test of this column.
    Test(String),
    /// This option, which names this column.
    Column(Opt, String),
    /// The command or function of this name.
    Command(&'static str),
}

/// A job's reason to stop. Its message names the option that settles it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the words of the message")]
pub enum Refusal {
    /// A border of one value, as registering leaves, would be taken for objects.
    Padded { value: String },
    /// The truth of a score would be searched for objects, as a raw picture is.
    AutoOfTruth,
    /// A background was named for a mask.
    BackgroundOfMask,
    /// The least area is above the greatest.
    AreasCross,
    /// Missing intensities are to be skipped, but none are measured.
    NothingToSkip,
    /// Two grids are both to come from standard input.
    StdinTwice,
    /// A second grid is a folder of files.
    SecondIsFolder { example: String },
    /// Two second grids of one option have the same name, or none.
    SameName { option: Opt, name: Option<String> },
    /// The text may be a file's name, or a name and a file.
    NameOrFile { text: String },
    /// The name of a file has `{stem/` and no `OLD/NEW}` after that.
    StemPattern,
    /// The stem of an input lacks the part that is to be replaced.
    StemLacks { stem: String, old: String },
    /// A folder holds nothing to read.
    EmptyFolder,

    /// The connectivity is not for a grid of so many axes.
    Connectivity { axes: usize, is_asked: bool },
    /// Nothing says what the pages, or the frames, of a file are.
    Pages { count: usize, are_frames: bool },
    /// A volume has no page to work on.
    NoPlane,
    /// There are several grids where one is wanted.
    SeveralGrids { option: Opt },
    /// Each frame was asked of an array, which names no axes.
    FramesOfArray,
    /// A channel was chosen of an array whose last axis holds none.
    ChannelsNotLast,

    /// The option's value is none that the grid's pixels can have.
    NoSuchValue { option: Opt, typed: String, values: String },
    /// The grid shows its high values as dark, so that "dark" has two meanings.
    DarkIsHigh,
    /// A picture in black and white seems to show black marks on white paper.
    BlackOnWhite { percent: u64 },
    /// Exact values were asked of a picture whose compression changes them.
    Lossy { is_second: bool },
    /// Ids or stored values were asked of pixels that were read through their file's scale.
    ScaledAlready,
    /// Intensities were asked of a grid that has none of its own.
    NoIntensities { are_ids: bool },
    /// The intensities have several channels.
    IntensityChannels { channels: String },
    /// A test met regions whose intensity is NaN.
    TestOfMissing { option: Opt, regions: usize },

    /// The file gives no size of a pixel. `advice` is for where numbers would not do either.
    NoPixelSize { option: Opt, why: String, advice: Option<&'static str> },
    /// A length was asked for in pixels whose sides differ.
    UnevenPixels { asker: Asker, sides: Option<String> },
    /// Distances were asked for on a map whose pixels change their size with the latitude.
    UnevenMap { asker: Asker },
    /// A limit that is counted in pixels has a unit, on such a map.
    UnevenArea { option: Opt },
    /// A share of such a map is wanted, and the true areas of its pixels are not known.
    NoTrueFraction { why: String },
    /// A limit beside a spacing may be in pixels, or in the `unit` of area if there is one.
    BareArea { option: Opt, number: String, unit: Option<String> },
    /// A limit or a table has a unit, and the size of a pixel has none.
    AreaWithoutUnit { option: Opt },
    /// A limit or a unit is an area for a volume, or a volume for a picture.
    AreaAxes { option: Opt, axes: usize },

    /// A second grid has another shape.
    SecondShape { theirs: Vec<usize>, ours: Vec<usize> },
    /// A second grid has another number of pages, or of frames.
    SecondCount { what: &'static str, theirs: usize, ours: usize },
    /// A second grid has frames, which the input has not.
    SecondFrames { count: usize },
    /// A second grid of regions has several channels.
    SecondChannels { channels: String },

    /// Pictures and volumes, or grids with different channels, are to share a table.
    MixedColumns { are_axes: bool },
    /// Grids whose pixels differ in size are to share a table of sizes in pixels.
    MixedPixels { ours: String, first: String },
    /// Sizes with a unit and without one are to share a table.
    MixedUnits,

    /// An output's extension is that of another format than the one named.
    OtherFormat { extension: String },
    /// The outlines of a map are to name a coordinate system that cannot be put into words.
    UnnamedCrs,
    /// Several pictures are to share one drawing.
    SeveralDrawings { option: Opt },
    /// COCO's run lengths are to be simplified.
    SimplifiedRuns,
    /// A value that is no whole number is to be a category of COCO's.
    FractionalCategory,

    /// A grid must be held in more memory than the limit, or with none than the system gives.
    Memory { asker: Asker, bytes: u64, limit: Option<u64> },
    /// The layers of a stream that must be seen at once do not fit.
    Window {
        asker: Asker,
        layers: usize,
        is_volume: bool,
        holds_regions: bool,
        bytes: u64,
        limit: u64,
    },
    /// The temporary file of a stream cannot be written or read.
    NoSpool { cause: String },
    /// A mask is to be written of regions that touch.
    MaskOfTouching { option: Opt },
    /// Distances are to be measured across wrapped edges.
    DistanceOfWrapped,
    /// Labels are to be written in which 0 is both an id and the background.
    ZeroIsAnId,
    /// Pixels were dropped, and there is no value to give them.
    NoFiller,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}
