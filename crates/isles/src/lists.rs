//! Lists that grow with the job, for which a lack of memory is an error and no abort.

use crate::Result;

pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    Ok(isles_core::filled(value, len)?)
}

pub(crate) fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    reserve(&mut list, capacity)?;
    Ok(list)
}

#[inline]
pub(crate) fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    Ok(isles_core::reserve(list, more)?)
}

/// Gives a list this length, and no more room than that needs.
pub(crate) fn resize<T: Copy + Default>(list: &mut Vec<T>, len: usize) -> Result<()> {
    let more = len.saturating_sub(list.len());
    isles_core::refusable(|| list.try_reserve_exact(more))
        .map_err(|_| crate::Error::OutOfMemory)?;
    list.resize(len, T::default());
    Ok(())
}

#[inline]
pub(crate) fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    reserve(list, 1)?;
    list.push(item);
    Ok(())
}

/// `items` must know an upper bound of their number.
#[inline]
pub(crate) fn collect<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    Ok(isles_core::collected(items)?)
}
