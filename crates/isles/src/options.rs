//! The names of the options, and how a front end spells them in a message.

macro_rules! options {
    ($($variant:ident $name:literal,)*) => {
        /// An option: a flag of the command, a keyword in Python and a method in Rust.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Opt {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Opt {
            /// The name, as Rust spells it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

options! {
    Auto "auto",
    Diameter "diameter",
    Threshold "threshold",
    Dark "dark",
    Smooth "smooth",
    Flatten "flatten",
    PeakShare "peak_share",
    Window "window",
    ByValue "by_value",
    ByLabel "by_label",
    Background "background",
    Foreground "foreground",
    Tolerance "tolerance",
    Connectivity "connectivity",
    Pages "pages",
    Channel "channel",
    Frame "frame",
    Nodata "nodata",
    StoredValues "stored_values",

    Wrap "wrap",
    Sieve "sieve",
    Open "open",
    Close "close",
    FillHoles "fill_holes",
    MaxHole "max_hole",
    Split "split",
    SplitBy "split_by",
    SplitSize "split_size",
    SplitDepth "split_depth",
    Join "join",
    DropBorder "drop_border",
    MinArea "min_area",
    MaxArea "max_area",
    Keep "keep",
    LargestPerValue "largest_per_value",
    Largest "largest",
    Grow "grow",
    Renumber "renumber",

    Intensity "intensity",
    IntensityChannel "intensity_channel",
    SkipMissing "skip_missing",
    Within "within",
    Inside "inside",
    Minus "minus",
    Children "children",
    Align "align",

    Spacing "spacing",
    Unit "unit",
    InputFormat "input_format",
    Header "header",
    Index "index",
    Threads "threads",
    MaxMemory "max_memory",

    Against "against",
    Like "like",
    With "with",
    Of "of",
    Weight "weight",
    Share "share",
    Masks "masks",
    Iou "iou",
    PerClass "per_class",
    SurfaceTolerance "surface_tolerance",
    Picture "picture",
    Simplify "simplify",
    Format "format",
    Crs "crs",
}

/// How a front end writes options in its messages. The defaults suit Rust.
///
/// ```
/// use isles::{Choosing, Opt, Spelling, Threshold};
///
/// struct Flags;
///
/// impl Spelling for Flags {
///     fn option(&self, option: Opt) -> String {
///         format!("--{}", option.name())
///     }
/// }
///
/// let error = Choosing::new(Threshold::Otsu).flatten(1).check().unwrap_err();
/// assert_eq!(error.to_string(), "flatten must be at least 2");
/// assert_eq!(error.spelled(&Flags), "--flatten must be at least 2");
/// ```
pub trait Spelling {
    /// An option by itself, such as `--pages`.
    fn option(&self, option: Opt) -> String {
        option.name().into()
    }

    /// An option with a value, such as `--pages each`.
    fn setting(&self, option: Opt, value: &str) -> String {
        match option {
            Opt::With => format!("the measure {value}"),
            _ => format!("{} {value}", self.option(option)),
        }
    }

    /// A command or a function, such as `isles label`.
    fn command(&self, name: &str) -> String {
        format!("`{name}`")
    }

    /// An expression for the pixels that are not 0, if the front end has one.
    fn nonzero(&self) -> Option<&'static str> {
        None
    }
}

/// The spelling of an error's own `Display`.
pub(crate) struct Plain;

impl Spelling for Plain {}
