//! Grids and lists whose sample type is known only at run time.

pub(crate) use isles_core::SampleType;

use crate::Grid;

/// Declares all that has a variant for each type of [`Sample`](crate::Sample).
macro_rules! sample_types {
    ($d:tt $($variant:ident $type:ty),*) => {
        /// A [`Grid`] of any type.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum AnyGrid<'a> {
            $($variant(Grid<'a, $type>)),*
        }

        /// The entries of a [`Column`](crate::Column), in their own type.
        #[derive(Clone, Debug, PartialEq)]
        #[allow(missing_docs)]
        pub enum Values {
            $($variant(Vec<$type>)),*
        }

        $(impl Typed for $type {
            const TYPE: SampleType = SampleType::$variant;

            fn erase_grid(grid: Grid<'_, Self>) -> AnyGrid<'_> {
                AnyGrid::$variant(grid)
            }
            fn erase_list(list: Vec<Self>) -> Values {
                Values::$variant(list)
            }
            fn grid_in(grid: AnyGrid<'_>) -> Option<Grid<'_, Self>> {
                if let AnyGrid::$variant(grid) = grid { Some(grid) } else { None }
            }
            fn list_in(values: &Values) -> Option<&[Self]> {
                if let Values::$variant(list) = values { Some(list) } else { None }
            }
            fn into_list(values: Values) -> Option<Vec<Self>> {
                if let Values::$variant(list) = values { Some(list) } else { None }
            }
        })*

        /// Evaluates `$body` with `$alias` as the type that a [`SampleType`] stands for.
        macro_rules! with_type {
            ($d sample:expr, $d alias:ident => $d body:expr) => {
                match $d sample {
                    $($crate::sample_type::SampleType::$variant => {
                        type $d alias = $type;
                        $d body
                    })*
                }
            };
        }

        /// Evaluates `$body` with what is inside an [`AnyGrid`] or [`Values`].
        macro_rules! with_typed {
            ($d kind:ident, $d erased:expr, $d inner:pat => $d body:expr) => {
                match $d erased {
                    $($crate::sample_type::$d kind::$variant($d inner) => $d body,)*
                }
            };
        }
    };
}
isles_core::for_number_types!(sample_types!($ Bool bool,));
#[expect(clippy::single_component_path_imports, reason = "it gives the macros a path")]
pub(crate) use {with_type, with_typed};

/// The way from a type to its variants.
pub(crate) trait Typed: Sized {
    const TYPE: SampleType;

    fn erase_grid(grid: Grid<'_, Self>) -> AnyGrid<'_>;
    fn erase_list(list: Vec<Self>) -> Values;
    fn grid_in(grid: AnyGrid<'_>) -> Option<Grid<'_, Self>>;
    fn list_in(values: &Values) -> Option<&[Self]>;
    fn into_list(values: Values) -> Option<Vec<Self>>;
}
