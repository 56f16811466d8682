//! The one list of a job's options. The command makes its flags from it, and Python its keywords.

use isles_io::raster::Format;

use super::{Align, Channels, Frames, Job, Pages};
use crate::steps::{STAGES, Setter};
use crate::{Connectivity, Error, Opt, Result, Threshold};

/// What there is to say of an option.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// The option.
    pub option: Opt,
    /// What it is for.
    pub group: Group,
    /// What its value is.
    pub form: Form,
    /// What help calls its value.
    pub value_name: &'static str,
    /// What it does, in a line that more paragraphs may follow. Options in it are written as flags.
    pub help: &'static str,
}

/// What an option is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Choosing the pixels of regions.
    Selecting,
    /// A step.
    Steps,
    /// Intensities and other second grids.
    SecondGrids,
    /// Reading files, and the means to use.
    Reading,
}

/// What an option's value is. [`Job::set`] takes each as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// None: the option is on if it is given.
    Switch,
    /// `yes` or `no`.
    YesNo,
    /// A whole number that is not negative.
    Count,
    /// Such a number for each axis, or one for all.
    Counts,
    /// A number that may have a fraction.
    Number,
    /// Words with commas between them.
    Words,
    /// A whole number, or else text such as `each` or `5um2`.
    CountOrText,
    /// Numbers with commas between them, or else text.
    NumbersOrText,
    /// A test of a column. It may be given many times.
    Test,
    /// A second grid.
    Grid,
    /// A second grid that may have a name, as in `dna=FILE`. It may be given many times.
    Grids,
}

macro_rules! infos {
    ($group:ident: $($option:ident $form:ident $value_name:literal $help:literal;)*) => {
        [$(OptionInfo {
            option: Opt::$option,
            group: Group::$group,
            form: Form::$form,
            value_name: $value_name,
            help: $help,
        },)*]
    };
}

const SELECTING: &[OptionInfo] = &infos! { Selecting:
    Auto Switch ""
        "Find compact objects, such as nuclei, colonies or coins, in a raw picture or volume\n\n\
         It chooses the polarity, filters, threshold, split and least area for each grid, and a flag \
         that is given overrides its choice. It tells the flags that give the same regions: on a \
         terminal, and in the column `flags` of `summary`.";
    Diameter Number "D" "Tell --auto the objects' usual width, in pixels";
    Threshold NumbersOrText "N|METHOD"
        "The foreground is above this intensity; `otsu`, `li` or `triangle` finds one for each grid\n\n\
         `sauvola` finds one for each pixel, and LO..HI chooses what is above LO and at most HI. N is \
         in the file's own range, with black as 0, and colours count by their luminance. Without a \
         flag of this group, the foreground is what is not 0 in a grid that has only two values.";
    Dark Switch "" "The foreground is the other side: black, or at or below the threshold";
    Smooth Number "SIGMA" "Blur with a Gaussian before the threshold";
    Flatten Count "N"
        "Take away uneven light before the threshold, by a top-hat of N pixels, wider than the objects";
    PeakShare Number "F"
        "Raise each pixel's threshold by this share of the way to the brightest pixel in its window";
    Window Count "N" "The odd width of the window of `--threshold sauvola` or --peak-share [default: 25]";
    ByValue Switch "" "Join neighbours of equal value: palette index, intensity, colour or character";
    ByLabel Switch ""
        "The input is a label image: each value is one region, connected or not, and keeps its id";
    Background NumbersOrText "V|none"
        "By value or by label, what belongs to no region: a number, #rrggbb, a character or `none`\n\n\
         The default is 0. By value, it is none where the file declares a no-data value.";
    Foreground NumbersOrText "CHARS|V,V"
        "The foreground is these values: characters, or numbers or #rrggbb with commas between them";
    Tolerance Number "N" "Widen --foreground to the pixels whose every channel is within N of its value";
    Connectivity Count "N"
        "The neighbours of a pixel: 4 or 8, and in a volume 6, 18 or 26 [default: 8 or 26]";
    Pages Words "volume|each"
        "The pages of a TIFF or the planes of an array are one volume, or each is a picture";
    Channel Count "N" "The channel or band to read, from 0; red, green and blue are 0, 1 and 2";
    Frame CountOrText "N|each" "The time point to read, from 0, or `each`";
    Nodata NumbersOrText "V|none" "The value that marks pixels without data, in place of the file's own";
    StoredValues Switch ""
        "A pixel is the number that the file stores: no palette, white-is-zero, scale or offset";
};

const SECOND_GRIDS: &[OptionInfo] = &infos! { SecondGrids:
    Intensity Grids "[NAME=]FILE"
        "Measure and test the intensities of this file, in place of the input's own\n\n\
         With a NAME, its columns are `mean_NAME` and so on, and it may be repeated. Here as in any other \
         file's name, {stem} stands for the name of each input without its extension, and \
         {stem/OLD/NEW} for that with its last OLD replaced.";
    IntensityChannel NumbersOrText "N,N|all|grey"
        "Give each column of intensities once for each of these channels; `grey` is the luminance";
    SkipMissing Switch "" "Leave NaN and pixels with no data out of the intensities";
    Within Grid "FILE"
        "Give the column `within`: the id in this label image that covers most of each region, or 0";
    Children Grids "NAME=FILE"
        "Give `count_NAME` and `area_NAME` for the regions of this mask or label image that are within \
         each; repeat it for more";
    Inside Grid "FILE"
        "Only pixels that are not 0 in this file can be foreground, count towards a threshold, or be \
         grown into\n\n\
         By label, the pixels that regions have stay.";
    Minus Grid "FILE" "After the steps, take away the pixels that are not 0 in this file; ids stay";
    Align Words "index|nearest"
        "Lay second grids on the input pixel for pixel, or sample them at the centres of its pixels\n\n\
         `index` ignores their geometry. `nearest` needs one coordinate system, and outside a second \
         grid there is no data.";
};

const READING: &[OptionInfo] = &infos! { Reading:
    Spacing NumbersOrText "SIZES|file"
        "A pixel's size, as R,C or P,R,C or one number, perhaps with a unit; `file` for the file's own\n\n\
         Areas, lengths and positions in a table, and distances, are then in its unit. Boxes stay in \
         pixels, and limits on areas name their unit, as in 20px or 5um2.";
    Unit Words "UNIT"
        "Give the table in this unit, such as um, mm2, ha or ml; with no --spacing, by the file's own\n\n\
         A length converts everything, also distances such as that of --grow. A unit of area or \
         volume converts only those. The column `area_unit` names it.";
    InputFormat Words "FORMAT" "The format of the input, if its content and extension do not tell";
    Header YesNo "yes|no" "Whether the first row of each text grid names the columns, and so holds no pixels";
    Index YesNo "yes|no" "Whether the first column of each text grid names the rows, and so holds no pixels";
    Threads Count "N" "The most threads to use [default: one for each core]";
    MaxMemory CountOrText "SIZE"
        "The most memory to use, such as 500M or 32G [default: 3/4 of the machine's or the \
         container's, and at most 8G]";
};

impl OptionInfo {
    /// Every option that [`Job::set`] takes, in the order of the help.
    pub fn all() -> impl Iterator<Item = Self> {
        let steps = STAGES.iter().flat_map(|stage| stage.options).map(|step| Self {
            option: step.option,
            group: Group::Steps,
            form: match step.setter {
                Setter::Switch(_) => Form::Switch,
                Setter::Count(_) => Form::Count,
                Setter::Area(_) => Form::CountOrText,
                Setter::Counts(_) => Form::Counts,
                Setter::Length(_) => Form::Number,
                Setter::Axes(_) | Setter::Word(_) => Form::Words,
                Setter::Condition(_) => Form::Test,
            },
            value_name: step.value_name,
            help: step.help,
        });
        SELECTING.iter().copied().chain(steps).chain(SECOND_GRIDS.iter().chain(READING).copied())
    }

    /// The values that it takes, if they are few, for a shell to complete.
    pub fn choices(&self) -> Vec<&'static str> {
        match self.option {
            Opt::SplitBy | Opt::Pages | Opt::Align | Opt::Header | Opt::Index => {
                self.value_name.split('|').collect()
            }
            Opt::InputFormat => Format::extensions().map(|names| names[0]).collect(),
            _ => Vec::new(),
        }
    }
}

const COUNT: &str = "a whole number that is not negative";
const LENGTH: &str = "a number that is not negative, with no unit";

impl Job<'_> {
    /// Sets an option from text, as the command takes it. A switch ignores the text.
    ///
    /// ```
    /// use isles::{Grid, Job, Opt};
    ///
    /// let mut job = Job::default();
    /// job.set(Opt::Threshold, "100..200")?;
    /// job.set(Opt::Spacing, "0.5um")?;
    /// job.set(Opt::MinArea, "0.5um2")?;
    /// assert_eq!(job.run(Grid::new(&[150, 150, 0, 150, 250], &[1, 5])?)?.count()?, 1);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn set(&mut self, option: Opt, text: &str) -> Result<()> {
        let wrong = |expected| Error::OptionValue { option, expected };
        let count = || text.trim().parse::<u64>().map_err(|_| wrong(COUNT));
        let index = || count().map(|index| index.try_into().unwrap_or(usize::MAX));
        let length = || text.parse().ok().filter(|&length| length >= 0.0).ok_or(wrong(LENGTH));
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        let yes_or_no = || match &*text.to_ascii_lowercase() {
            "yes" | "true" => Ok(true),
            "no" | "false" => Ok(false),
            _ => Err(wrong("yes or no")),
        };
        let mut steps = STAGES.iter().flat_map(|stage| stage.options);
        if let Some(step) = steps.find(|step| step.option == option) {
            match step.setter {
                Setter::Switch(set) => set(&mut self.steps),
                Setter::Count(set) => set(&mut self.steps, count()?),
                Setter::Area(_) => self.set_area(option, text.parse().map_err(wrong)?),
                Setter::Counts(set) => {
                    let expected =
                        "1, 2 or 3 whole numbers that are not negative, with commas between them";
                    set(
                        &mut self.steps,
                        list(text).filter(|it| it.len() <= 3).ok_or(wrong(expected))?,
                    );
                }
                Setter::Length(set) => set(&mut self.steps, length()?),
                Setter::Axes(set) => set(&mut self.steps, text.parse()?),
                Setter::Word(set) => set(&mut self.steps, text)?,
                Setter::Condition(set) => set(&mut self.steps, text.parse()?),
            }
            return Ok(());
        }
        let (select, reading) = (&mut self.select, &mut self.reading);
        match option {
            Opt::Threshold => {
                let threshold = text.parse()?;
                let (low, high) = text.split_once("..").unwrap_or((text, ""));
                select.integers = [low, high].map(|end| end.trim().parse().ok());
                select.threshold = Some::<Threshold>(threshold);
            }
            Opt::Auto => select.auto = true,
            Opt::Diameter => select.diameter = Some(length()?),
            Opt::PeakShare => select.peak_share = Some(length()?),
            Opt::Dark => select.dark = true,
            Opt::Smooth => select.smooth = Some(length()?),
            Opt::Flatten => select.flatten = Some(count()?),
            Opt::Window => select.window = Some(count()?),
            Opt::Masks => select.masks = true,
            Opt::PerClass => self.per_class = true,
            Opt::SurfaceTolerance => self.surface_tolerance = Some(length()?),
            Opt::ByValue => select.by_value = true,
            Opt::ByLabel => select.by_label = true,
            Opt::Background => select.background = Some(text.into()),
            Opt::Foreground if text.is_empty() => return Err(wrong("at least one value")),
            Opt::Foreground => select.foreground = Some(text.into()),
            Opt::Tolerance => select.tolerance = Some(length()?),
            Opt::Connectivity => {
                let known = text.parse().ok().and_then(|number| Connectivity::new(number).ok());
                self.connectivity =
                    Some(known.ok_or(wrong("4 or 8, or for a volume 6, 18 or 26"))?);
            }
            Opt::Pages if is("volume") => self.pages = Some(Pages::Volume),
            Opt::Pages if is("each") => self.pages = Some(Pages::Each),
            Opt::Pages => return Err(wrong("`volume` or `each`")),
            Opt::Channel => reading.channel = Some(index()?),
            Opt::Frame if is("each") => self.frames = Some(Frames::Each),
            Opt::Frame => {
                let frame =
                    index().map_err(|_| wrong("a whole number that is not negative, or `each`"));
                self.frames = Some(Frames::One(frame?));
            }
            Opt::Nodata => {
                reading.no_data = text.parse().map_err(|_| wrong("a number or `none`"))?
            }
            Opt::StoredValues => reading.stored_values = true,
            Opt::Intensity | Opt::Within | Opt::Inside | Opt::Minus | Opt::Children => {
                self.set_second(option, text)?
            }
            Opt::IntensityChannel if is("all") => self.channels = Some(Channels::All),
            Opt::IntensityChannel if is("grey") || is("gray") => {
                self.channels = Some(Channels::Grey)
            }
            Opt::IntensityChannel => {
                let is_once =
                    |all: &Vec<usize>| (1..all.len()).all(|at| !all[..at].contains(&all[at]));
                let expected =
                    "numbers from 0 with commas between them, none twice; `all`; or `grey`";
                self.channels =
                    Some(Channels::These(list(text).filter(is_once).ok_or(wrong(expected))?));
            }
            Opt::SkipMissing => self.skip_missing = true,
            Opt::Align if is("index") => self.align = Some(Align::Index),
            Opt::Align if is("nearest") => self.align = Some(Align::Nearest),
            Opt::Align => return Err(wrong("`index` or `nearest`")),
            Opt::Spacing => self.spacing = Some(text.parse().map_err(wrong)?),
            Opt::Unit => self.unit = Some(text.parse().map_err(wrong)?),
            Opt::InputFormat => {
                reading.format =
                    Some(text.parse().map_err(|_| wrong("a format, such as png, tiff or npy"))?);
            }
            Opt::Header => reading.header = Some(yes_or_no()?),
            Opt::Index => reading.index = Some(yes_or_no()?),
            Opt::Threads => self.threads = index()?,
            Opt::MaxMemory => {
                reading.memory_limit = bytes(text).ok_or(wrong("a size such as 500M or 32G"))?
            }
            _ => return Err(wrong("given to a command, since it is no setting of a job")),
        }
        Ok(())
    }

    /// The limit that [`max_memory`](Self::max_memory) has set, or the default one.
    pub fn memory_limit(&self) -> u64 {
        self.reading.memory_limit
    }
}

fn list<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

/// A number of bytes. The units are powers of 1024, however they are spelled.
fn bytes(text: &str) -> Option<u64> {
    let text = text.to_ascii_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit)?;
    let amount = amount.trim().parse::<f64>().ok().filter(|&amount| amount > 0.0)?;
    Some((amount * 1024f64.powi(power as i32)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_their_usual_spellings() {
        for text in ["1536M", "1.5G", "1.5 GiB", "1.5gb", "1610612736"] {
            assert_eq!(bytes(text), Some(3 << 29), "{text}");
        }
        for text in ["", "G", "-1G", "0", "2X", "inf", "2 Gigs"] {
            assert_eq!(bytes(text), None, "{text}");
        }
    }
}
