//! The inner loops, in scalar, AVX2, AVX-512 and NEON forms, chosen at run time.
//!
//! Each loop is written once, over the [`Simd`] trait. Its safe entry point, a method of
//! [`Kernel`], checks every bound that the loop relies on.

/// Define `fn $name(kernel, ...)`, which runs the generic `$body` with the kernel's instructions.
macro_rules! dispatch {
    (fn $name:ident($($arg:ident: $type:ty),* $(,)?) => $body:ident) => {
        /// # Safety
        /// As for the generic function that it runs.
        #[allow(clippy::too_many_arguments)]
        #[inline]
        unsafe fn $name(kernel: Kernel, $($arg: $type),*) {
            use $crate::kernel::{self, Isa};
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
            unsafe fn avx2($($arg: $type),*) {
                // SAFETY: the caller's promise, and the instructions are enabled here.
                unsafe { $body::<kernel::avx2::Avx2>($($arg),*) }
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx2,fma,bmi1,bmi2,popcnt")]
            unsafe fn avx512($($arg: $type),*) {
                // SAFETY: the caller's promise, and the instructions are enabled here.
                unsafe { $body::<kernel::avx512::Avx512>($($arg),*) }
            }
            // SAFETY: a `Kernel` exists only for instructions that this processor has.
            unsafe {
                match kernel.0 {
                    Isa::Scalar => $body::<kernel::scalar::Scalar>($($arg),*),
                    #[cfg(target_arch = "x86_64")]
                    Isa::Avx2 => avx2($($arg),*),
                    #[cfg(target_arch = "x86_64")]
                    Isa::Avx512 => avx512($($arg),*),
                    #[cfg(target_arch = "aarch64")]
                    Isa::Neon => $body::<kernel::neon::Neon>($($arg),*),
                }
            }
        }
    };
}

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

mod aligned;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod elementwise;
mod integer;
mod matrix;
#[cfg(target_arch = "aarch64")]
mod neon;
mod probe;
mod scalar;
#[cfg(test)]
mod tests;

pub use aligned::{Aligned, prefer_huge_pages};
pub use elementwise::AdamStep;
pub use integer::LANES;
pub use matrix::{Matrix, copy_row};
pub use probe::{Candidate, Hit, PrintTable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Isa {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Isa);

impl Kernel {
    pub const SCALAR: Self = Self(Isa::Scalar);

    /// The kernels that run here, slowest first.
    pub fn available() -> Vec<Self> {
        let mut kernels = vec![Self::SCALAR];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                kernels.push(Self(Isa::Avx2));
                if has!("avx512f") && has!("avx512bw") && has!("avx512vl") {
                    kernels.push(Self(Isa::Avx512));
                }
            }
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            kernels.push(Self(Isa::Neon));
        }
        kernels
    }

    /// The fastest kernel, or the one that the variable `CWSRS_KERNEL` names.
    pub fn chosen() -> crate::Result<Self> {
        let kernels = Self::available();
        let wanted = std::env::var("CWSRS_KERNEL").unwrap_or_default().to_lowercase();
        let found = kernels.iter().rfind(|kernel| wanted.is_empty() || kernel.name() == wanted);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
            let names = names.join(", ");
            crate::Error::Input(format!("CWSRS_KERNEL is {wanted}, but this processor has {names}"))
        })
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Isa::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Isa::Neon => "neon",
        }
    }
}

/// The indices of the bits that are set, lowest first.
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

/// Start to load the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// The vector operations that the loops are made of. Integer arithmetic wraps, so that every
/// implementation gives the same bits.
///
/// Every method needs its instruction set, and pointers that are valid for a whole vector
/// (`count` values, where there is a count).
trait Simd {
    const SHORTS: usize;
    const FLOATS: usize;
    /// Whether there are 32 vector registers rather than 16.
    const ROOMY: bool;
    type Shorts: Copy;
    type Sums: Copy;
    type Floats: Copy;

    unsafe fn load(from: *const i16) -> Self::Shorts;
    unsafe fn widen(from: *const i8) -> Self::Shorts;
    unsafe fn store(to: *mut i16, values: Self::Shorts);
    unsafe fn add(a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    unsafe fn relu(values: Self::Shorts) -> Self::Shorts;
    unsafe fn no_sums() -> Self::Sums;
    unsafe fn dot(sums: Self::Sums, a: Self::Shorts, b: Self::Shorts) -> Self::Sums;
    unsafe fn totals(sums: [Self::Sums; 4]) -> [i32; 4];

    /// The first of eight slots whose bits under `mask` equal `print`; 8 if there is none.
    unsafe fn find(slots: &[u32; 8], mask: u32, print: u32) -> usize;
    /// Each candidate's slot is in the `class` of the hit with its index. Move the words to the front
    /// of `hits` and what may grow to the front of `candidates`, and count both.
    #[inline(always)]
    unsafe fn sift(candidates: &mut [Candidate], hits: &mut [Hit]) -> (usize, usize) {
        probe::sift(candidates, hits)
    }

    unsafe fn splat(value: f32) -> Self::Floats;
    unsafe fn read(from: *const f32) -> Self::Floats;
    unsafe fn write(to: *mut f32, values: Self::Floats);
    /// `count` values, then zeros.
    unsafe fn read_some(from: *const f32, count: usize) -> Self::Floats;
    unsafe fn write_some(to: *mut f32, count: usize, values: Self::Floats);
    unsafe fn fma(sum: Self::Floats, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    unsafe fn float_totals(sums: [Self::Floats; 4]) -> [f32; 4];
}
