//! A library to preload into any program. It prints the time at which each frame is handed to the X
//! server, which Mesa's software renderer does with `XShmPutImage`.

use std::ffi::{c_char, c_int, c_void};
use std::io::Write;
use std::sync::OnceLock;
use std::time::Instant;

/// All eleven arguments are passed as machine words, and are only handed on.
type Word = usize;
type PutImage =
    unsafe extern "C" fn(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word) -> c_int;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<PutImage>;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn XShmPutImage(
    a: Word,
    b: Word,
    c: Word,
    d: Word,
    e: Word,
    f: Word,
    g: Word,
    h: Word,
    i: Word,
    j: Word,
    k: Word,
) -> c_int {
    static REAL: OnceLock<(PutImage, Instant)> = OnceLock::new();
    // SAFETY: this is the real function, and it gets the caller's own arguments.
    unsafe {
        let find = || dlsym(dlopen(c"libXext.so.6".as_ptr(), 1), c"XShmPutImage".as_ptr()).unwrap();
        let (real, start) = REAL.get_or_init(|| (find(), Instant::now()));
        let now = start.elapsed();
        let result = real(a, b, c, d, e, f, g, h, i, j, k);
        let _ = std::io::stderr().write_all(format!("put {}\n", now.as_nanos()).as_bytes());
        result
    }
}
