//! Reading and writing through a caller's pointers. Each function relies on the caller's promise for its pointer.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use crate::error::{EmbResult, Failure, Result, invalid};

/// A structure that later releases may lengthen.
///
/// # Safety
/// It is `repr(C)`, starts with a `u32` that holds its size, and is valid when all its bytes are zero.
pub(crate) unsafe trait Growing: Copy {}

/// An enumeration, which in C can hold any number.
///
/// # Safety
/// It is `repr(u32)`, and has a variant for each number below `COUNT`.
pub(crate) unsafe trait Choice: Copy {
    const COUNT: u32;
}

fn name_of<T>() -> &'static str {
    std::any::type_name::<T>().rsplit("::").next().unwrap_or_default()
}

fn null(what: &str) -> Failure {
    invalid(format!("{what} is null"))
}

/// How much of a `T` the caller knows of.
unsafe fn known_size<T: Growing>(pointer: *const T) -> Result<usize> {
    let name = name_of::<T>();
    // SAFETY: every version of the structure starts with its size.
    let size = *unsafe { pointer.cast::<u32>().as_ref() }.ok_or_else(|| null(&format!("the {name}")))? as usize;
    if size == 0 || !size.is_multiple_of(align_of::<T>()) {
        return Err(invalid(format!("{name}.struct_size is {size}; set it to sizeof({name})")));
    }
    if size > size_of::<T>() {
        let why = format!("but this library knows {}: is the header newer than it?", size_of::<T>());
        return Err(invalid(format!("{name}.struct_size is {size}, {why}")));
    }
    Ok(size)
}

/// Copies a structure in. The fields that an older header lacks are zero.
pub(crate) unsafe fn read<T: Growing>(pointer: *const T) -> Result<T> {
    let mut whole = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller has that many bytes, they fit a `T`, and zeroes are valid for the rest.
    unsafe {
        ptr::copy_nonoverlapping(pointer.cast::<u8>(), whole.as_mut_ptr().cast(), known_size(pointer)?);
        Ok(whole.assume_init())
    }
}

pub(crate) unsafe fn read_if_given<T: Growing>(pointer: *const T) -> Result<Option<T>> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { read(pointer) }).transpose()
}

/// Copies an array in, whose elements are as far apart as the first says.
pub(crate) unsafe fn read_all<T: Growing>(first: *const T, count: usize) -> Result<Vec<T>> {
    // SAFETY: the caller's promise.
    (0..count).map(|index| unsafe { read(first.byte_add(index * known_size(first)?)) }).collect()
}

/// Fills as much of a structure as the caller has, but for its size. `make` runs only if that can be done.
pub(crate) unsafe fn fill<T: Growing>(pointer: *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    // SAFETY: the caller's promise.
    let (size, skip) = (unsafe { known_size(pointer) }?, size_of::<u32>());
    let value = make()?;
    // SAFETY: both have `size` bytes.
    unsafe { ptr::copy((&raw const value).cast::<u8>().add(skip), pointer.cast::<u8>().add(skip), size - skip) };
    Ok(())
}

/// Writes a result that cannot grow. `make` runs only if there is a place for it, and a failure leaves the default.
pub(crate) unsafe fn put<T: Default>(pointer: *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    if pointer.is_null() {
        return Err(null(&format!("the pointer to receive the {}", name_of::<T>())));
    }
    // SAFETY: the caller's promise.
    unsafe {
        pointer.write(T::default());
        pointer.write(make()?);
    }
    Ok(())
}

/// A value that cannot grow.
pub(crate) unsafe fn value<T: Copy>(what: &str, pointer: *const T) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { pointer.as_ref() }.copied().ok_or_else(|| null(what))
}

pub(crate) unsafe fn slice<'a, T>(what: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(what)),
        _ if count > isize::MAX as usize / size_of::<T>() => Err(invalid(format!("{what} cannot be {count} long"))),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// Says how many `items` there are, and copies them unless `first` is null. It fails if they do not fit.
pub(crate) unsafe fn put_all<T: Copy>(items: &[T], first: *mut T, capacity: usize, count: *mut usize) -> Result {
    // SAFETY: the caller's promise.
    unsafe { put(count, || Ok(items.len())) }?;
    if first.is_null() {
        return Ok(());
    }
    if items.len() > capacity {
        return Err(Failure(EmbResult::Limit, format!("the capacity is {capacity}, but {} is needed", items.len())));
    }
    // SAFETY: the caller has room for them.
    unsafe { ptr::copy_nonoverlapping(items.as_ptr(), first, items.len()) };
    Ok(())
}

pub(crate) unsafe fn text<'a>(what: &str, pointer: *const c_char) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(what));
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|error| invalid(format!("{what} is not UTF-8: {error}")))
}

/// The header shows a `MaybeUninit<E>` as an `E`. It keeps Rust from assuming that the number is one of them.
pub(crate) unsafe fn choice<E: Choice>(given: MaybeUninit<E>) -> Result<E> {
    // SAFETY: the caller has given a number, and each one below the count is a variant.
    unsafe {
        match given.as_ptr().cast::<u32>().read() {
            number if number < E::COUNT => Ok(given.assume_init()),
            number => Err(invalid(format!("{number} is not an {}", name_of::<E>()))),
        }
    }
}

/// Zero stands for the default.
pub(crate) fn or_default<T: Default + PartialEq>(given: T, default: T) -> T {
    if given == T::default() { default } else { given }
}
