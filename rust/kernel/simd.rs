//! The vector operations that the loops are made of.

/// Implement [`Simd`] methods that are each one expression of intrinsics.
macro_rules! operations {
    ($(fn $name:ident($($arg:ident: $type:ty),*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        unsafe fn $name($($arg: $type),*) $(-> $output)? {
            // SAFETY: the contract of `Simd`: the instructions exist and the pointers are valid.
            unsafe { $body }
        }
    )*};
}
pub(super) use operations;

/// A cache line of a hash table: 16 fingerprints, and then the value for each.
pub type Bucket = [[u16; 16]; 2];
/// The slot of a bucket that holds no string.
pub const LAST_SLOT: usize = 15;

/// Integer arithmetic wraps, so that every implementation gives the same bits.
///
/// # Safety
/// For every method: the processor has the instruction set, and each pointer is valid for a whole
/// vector (for `count` values, where there is a count).
pub trait Simd {
    /// How many 16-bit integers, and how many floats, a vector holds.
    const SHORTS: usize;
    const FLOATS: usize;
    const HAS_32_REGISTERS: bool;
    type Shorts: Copy;
    /// Partial sums in 32 bits. Only their total has a meaning.
    type Sums: Copy;
    type Floats: Copy;

    unsafe fn load(from: *const i16) -> Self::Shorts;
    /// Load bytes, and extend each to 16 bits.
    unsafe fn widen(from: *const i8) -> Self::Shorts;
    unsafe fn store(to: *mut i16, values: Self::Shorts);
    unsafe fn add(a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    unsafe fn relu(values: Self::Shorts) -> Self::Shorts;
    unsafe fn zero_sums() -> Self::Sums;
    /// Add the products `a[i] × b[i]` to the sums.
    unsafe fn dot(sums: Self::Sums, a: Self::Shorts, b: Self::Shorts) -> Self::Sums;
    /// The total of each of four vectors.
    unsafe fn totals(sums: [Self::Sums; 4]) -> [i32; 4];

    /// The index of the first of `values` that equals `wanted`; [`LAST_SLOT`] if none does.
    unsafe fn position(values: &[u16; 16], wanted: u16) -> usize;

    /// The value in every lane.
    unsafe fn splat(value: f32) -> Self::Floats;
    unsafe fn read(from: *const f32) -> Self::Floats;
    unsafe fn write(to: *mut f32, values: Self::Floats);
    /// `count` values, then zeros.
    unsafe fn read_some(from: *const f32, count: usize) -> Self::Floats;
    unsafe fn write_some(to: *mut f32, count: usize, values: Self::Floats);
    /// `sum + a × b` in each lane.
    unsafe fn fma(sum: Self::Floats, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    unsafe fn float_totals(sums: [Self::Floats; 4]) -> [f32; 4];
}
