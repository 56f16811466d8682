//! Totals as bytes, for the way from one process to another of the same build.

use bytemuck::Pod;

use crate::lists::{filled, reserve};
use crate::{Error, Result};

/// Writes fields or reads them, so that a type lists its fields once for both.
pub(crate) enum Wire<'a> {
    Out(Vec<u8>),
    In(&'a [u8]),
}

impl Wire<'_> {
    pub fn field<T: Pod>(&mut self, field: &mut T) -> Result<()> {
        let field = bytemuck::bytes_of_mut(field);
        match self {
            Self::Out(bytes) => {
                reserve(bytes, field.len())?;
                bytes.extend_from_slice(field);
            }
            Self::In(bytes) => {
                field.copy_from_slice(bytes.split_off(..field.len()).ok_or(DAMAGED)?)
            }
        }
        Ok(())
    }

    /// A list, each item of which takes a byte or more.
    pub fn list<T: Clone + Default>(
        &mut self,
        items: &mut Vec<T>,
        mut fields: impl FnMut(&mut T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut len = items.len();
        self.field(&mut len)?;
        match self {
            Self::In(bytes) if len > bytes.len() => return Err(DAMAGED),
            Self::In(_) => *items = filled(T::default(), len)?,
            Self::Out(_) => {}
        }
        items.iter_mut().try_for_each(|item| fields(item, self))
    }

    /// One of a few `choices`, or none.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        one: &mut Option<T>,
        choices: &[T],
    ) -> Result<()> {
        let mut at = choices.iter().position(|&choice| Some(choice) == *one).unwrap_or(usize::MAX);
        self.field(&mut at)?;
        *one = choices.get(at).copied();
        Ok(())
    }
}

pub(crate) const DAMAGED: Error =
    Error::Value { name: "subtotals", expected: "whole, and of the same measures" };
