//! What both the guest and the native program run.

/// Compresses `n` KiB of text.
pub fn work(n: u16) -> String {
    let mut state: u32 = 1;
    let letter = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        b"etaoin s"[(state >> 29) as usize]
    };
    let text: Vec<u8> = std::iter::repeat_with(letter)
        .take(usize::from(n) << 10)
        .collect();
    let packed = miniz_oxide::deflate::compress_to_vec(&text, 6);
    format!("{} bytes", packed.len())
}
