//! Result codes, their messages, and the barrier that keeps a panic from reaching C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. Later releases may add codes, so treat any but `EMB_RESULT_OK` as a failure.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmbResult {
    /// It succeeded.
    Ok = 0,
    /// A pointer is null, a value makes no sense, or the call came out of turn.
    Invalid = 1,
    /// A handle is null or destroyed, or belongs to another renderer or world.
    BadHandle = 2,
    /// The device lacks a feature or a format, or it was not enabled.
    Unsupported = 3,
    /// A limit was passed, or a buffer is too small.
    Limit = 4,
    /// Host or device memory ran out.
    OutOfMemory = 5,
    /// The device was lost. Destroy the renderer.
    DeviceLost = 6,
    /// Another Vulkan call failed.
    Vulkan = 7,
    /// A fault in Embrasure itself. Destroy the objects that the call was given.
    Internal = 8,
}

#[derive(Debug)]
pub(crate) struct Failure(pub EmbResult, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

pub(crate) fn invalid(message: impl Into<String>) -> Failure {
    Failure(EmbResult::Invalid, message.into())
}

impl From<embrasure::Error> for Failure {
    fn from(error: embrasure::Error) -> Self {
        use embrasure::Error;
        let code = match error {
            Error::StaleHandle(_) | Error::ForeignHandle(_) => EmbResult::BadHandle,
            Error::MissingFeature { .. } | Error::UnsupportedFormat { .. } => EmbResult::Unsupported,
            Error::Limit { .. } => EmbResult::Limit,
            Error::OutOfMemory(_) => EmbResult::OutOfMemory,
            Error::DeviceLost => EmbResult::DeviceLost,
            Error::Vulkan { .. } => EmbResult::Vulkan,
            _ => EmbResult::Invalid,
        };
        Self(code, error.to_string())
    }
}

impl From<embrasure_vision::Error> for Failure {
    fn from(error: embrasure_vision::Error) -> Self {
        let is_limit = matches!(error, embrasure_vision::Error::Limit { .. });
        Self(if is_limit { EmbResult::Limit } else { EmbResult::Invalid }, error.to_string())
    }
}

thread_local! {
    static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> EmbResult {
    // What a panic leaves half changed is behind a lock that it poisons.
    let Failure(code, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return EmbResult::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Failure(EmbResult::Internal, format!("a fault in Embrasure: {}", text.unwrap_or("no cause was given")))
        }
    };
    // A static destructor may call in after the thread's storage has gone.
    let _ = LAST_MESSAGE.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    code
}

/// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn emb_last_error() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handles::Shared;
    use crate::world::{EmbWorld, emb_create_world, emb_destroy_world};

    fn message() -> String {
        LAST_MESSAGE.with_borrow(|last| last.to_string_lossy().into())
    }

    #[test]
    fn a_panic_becomes_a_code_and_leaves_its_object_fit_only_to_destroy() {
        let mut world = EmbWorld::default();
        // SAFETY: it points to a handle.
        assert_eq!(unsafe { emb_create_world(&mut world) }, EmbResult::Ok);

        assert_eq!(guard(|| world.change(|_| panic!("index {} is out of range", 7))), EmbResult::Internal);
        assert_eq!(message(), "a fault in Embrasure: index 7 is out of range");
        assert_eq!(guard(|| world.read(|_| Ok(()))), EmbResult::Internal);
        assert!(message().contains("destroy it"), "{}", message());
        assert_eq!(emb_destroy_world(world), EmbResult::Ok);
    }

    #[test]
    fn each_thread_keeps_its_own_message() {
        guard(|| Err(invalid("here")));
        std::thread::spawn(|| guard(|| Err(invalid("there")))).join().unwrap();
        assert_eq!(message(), "here");
    }
}
