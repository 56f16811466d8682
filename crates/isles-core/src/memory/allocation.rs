//! Allocation that fails without aborting, and that wastes little where memory is limited.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Zeroable;

use crate::memory::address_space::has_room_for;
use crate::memory::huge_pages;
use crate::work::interrupt::{PIXELS_PER_CHECKPOINT, checkpoint};
use crate::{Fault, Result};

/// Fewer bytes than this are not worth the time that it takes to ask whether they can be had.
const LEAST_FORESEEN: usize = 1 << 30;

/// Fewer bytes than this may come out of the headroom that larger requests leave.
const LEAST_LARGE: usize = 32 << 10;

static MOST_SPARE: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Bounds, for the whole process, the memory that the engine holds and does not use: its pool of
/// buffers, and the room that a list takes to grow into. A list may always grow by an eighth.
pub fn limit_spare_memory(bytes: usize) {
    MOST_SPARE.store(bytes, Ordering::Relaxed);
}

#[inline]
pub(crate) fn most_spare() -> usize {
    MOST_SPARE.load(Ordering::Relaxed)
}

thread_local! {
    static IS_REFUSABLE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `request`, which asks for memory and survives a refusal. An allocator cannot tell that by
/// itself, and needs to know it where the abort that follows any other refusal cannot be caught.
#[inline]
pub fn refusable<T>(request: impl FnOnce() -> T) -> T {
    IS_REFUSABLE.set(true);
    let outcome = request();
    IS_REFUSABLE.set(false);
    outcome
}

/// Whether this thread is inside [`refusable`]. Asking allocates nothing.
pub fn is_refusable() -> bool {
    IS_REFUSABLE.get()
}

/// `vec![value; len]`, but an error if memory is short.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, len)?;
    while len - items.len() > PIXELS_PER_CHECKPOINT {
        items.resize(items.len() + PIXELS_PER_CHECKPOINT, value.clone());
        checkpoint();
    }
    items.resize(len, value);
    Ok(items)
}

/// A list of zeros, or an error if memory is short. A large one is made of pages that the system
/// clears when they are first used.
pub fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    require_room(len.saturating_mul(size_of::<T>()))?;
    let mut items = refusable(|| bytemuck::try_zeroed_vec(len)).map_err(|()| Fault::OutOfMemory)?;
    huge_pages::advise(&mut items);
    Ok(items)
}

/// `Iterator::collect`, but an error if memory is short. It makes room for as many items as the
/// iterator says that it may have, so that must be known.
#[inline]
pub fn collected<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    reserve(&mut list, items.size_hint().1.unwrap_or(usize::MAX))?;
    list.extend(items);
    if list.len() > PIXELS_PER_CHECKPOINT {
        checkpoint();
    }
    Ok(list)
}

/// `Vec::reserve`, but an error if memory is short.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() < more { grow(items, more) } else { Ok(()) }
}

fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    let len = items.len();
    let usual = len.min(most_spare() / size_of::<T>().max(1)).max(len / 8);
    let more = more.max(usual);
    require_room(more.saturating_mul(size_of::<T>()))?;
    refusable(|| items.try_reserve_exact(more)).map_err(|_| Fault::OutOfMemory)?;
    huge_pages::advise(items);
    Ok(())
}

/// Refuses a job that is going to ask for this many bytes in pieces, if it could not have them at
/// once. A system that overcommits would grant each piece, and kill the process as it filled them.
#[inline]
pub(crate) fn foresee(bytes: usize) -> Result<()> {
    if bytes >= LEAST_FORESEEN {
        let mut untouched = Vec::<u8>::new();
        reserve(&mut untouched, bytes)?;
        std::hint::black_box(untouched);
    }
    Ok(())
}

/// Refuses the last of the address space, and more than the machine's memory and swap, which Linux
/// can be set to promise.
#[inline]
fn require_room(bytes: usize) -> Result<()> {
    if (bytes >= LEAST_LARGE && !has_room_for(bytes))
        || (bytes >= LEAST_FORESEEN && machine_bytes().is_some_and(|most| bytes as u64 > most))
    {
        return Err(Fault::OutOfMemory);
    }
    Ok(())
}

#[cold]
fn machine_bytes() -> Option<u64> {
    let table = std::fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes = |field: &str| -> Option<u64> {
        let line = table.lines().find_map(|line| line.strip_prefix(field))?;
        line.split_whitespace().next()?.parse().ok()
    };
    Some((kibibytes("MemTotal:")? + kibibytes("SwapTotal:")?) << 10)
}
