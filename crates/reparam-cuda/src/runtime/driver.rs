//! Loading the driver, and reading its errors.

use std::ffi::CStr;
use std::sync::OnceLock;

use cudarc::driver::sys::{self, CUresult};

use crate::Error;

/// Calls a function of the driver. It needs an `unsafe` block, and [`start`] to have succeeded.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::runtime::driver::check(
            stringify!($function),
            cudarc::driver::sys::$function($($argument),*) as u32,
        )
    };
}
pub(super) use call;

/// Loads the driver, and returns the major version of CUDA that it runs.
pub fn start() -> Result<u32, Error> {
    static MAJOR: OnceLock<u32> = OnceLock::new();
    if let Some(&major) = MAJOR.get() {
        return Ok(major);
    }
    // SAFETY: this loads NVIDIA's library. Without it, cudarc's functions would panic.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::NoDriver);
    }
    let mut version = 0;
    // SAFETY: the library is there, and the pointer is to a local.
    unsafe {
        call!(cuInit(0))?;
        call!(cuDriverGetVersion(&mut version))?;
    }
    Ok(*MAJOR.get_or_init(|| version as u32 / 1000))
}

pub fn check(call: &'static str, code: u32) -> Result<(), Error> {
    if code == CUresult::CUDA_SUCCESS as u32 {
        return Ok(());
    }
    Err(Error::Driver { call, name: format!("{} ({code})", name(code)), advice: advice(code) })
}

fn name(code: u32) -> String {
    type GetName = unsafe extern "C" fn(u32, *mut *const std::ffi::c_char) -> u32;
    let mut text = std::ptr::null();
    // SAFETY: the driver is loaded, and this is the signature in `cuda.h`. cudarc's takes an enum,
    // which lacks the codes of later drivers. The text is null, or static and terminated.
    unsafe {
        if let Ok(get_name) = sys::culib().get::<GetName>(c"cuGetErrorName") {
            get_name(code, &mut text);
        }
        let known = (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy());
        known.unwrap_or("an unknown error".into()).into_owned()
    }
}

fn advice(code: u32) -> &'static str {
    match code {
        2 => ": free some of the device's memory",
        3 => ": CUDA does not survive a fork, so start worker processes with \"spawn\"",
        34 => ": the toolkit's stub was loaded, so take its folder off the library path",
        100 => ": no GPU is visible, so see nvidia-smi and CUDA_VISIBLE_DEVICES",
        200 | 209 | 222 => ": update the driver, or use an NVRTC that is no newer than it",
        400 => ": the stream must be a live one of the device's primary context",
        700 | 710 | 716 | 719 => ": this or an earlier kernel faulted, so restart the process",
        803 | 804 => ": the driver's library does not match its kernel module, so reinstall it",
        _ => "",
    }
}
