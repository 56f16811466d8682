//! Lists that give an error, and do not abort, when memory is refused.

use isles_core::reserve;

use crate::Result;

#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    reserve(items, 1)?;
    items.push(item);
    Ok(())
}

pub fn list<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (mut items, mut all) = (items.into_iter(), Vec::new());
    reserve(&mut all, items.size_hint().0)?;
    items.try_for_each(|item| push(&mut all, item))?;
    Ok(all)
}

pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    Ok(isles_core::filled(value, len)?)
}
