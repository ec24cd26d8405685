//! Choosing an instruction set at run time, and running a loop or a whole stage with it.
//!
//! The choice costs some 50 instructions, which a short text would pay a dozen times. So a stage that
//! is made of several loops makes it once, with [`with_ops`]. Only what is inlined into that gets the
//! instructions, hence the `inline(always)` on all that it calls.

use std::marker::PhantomData;

#[cfg(target_arch = "aarch64")]
use super::arch::neon::Neon;
use super::arch::scalar::Scalar;
#[cfg(target_arch = "x86_64")]
use super::arch::{avx2::Avx2, avx512::Avx512};
use crate::error::{Error, Result};

/// The loops in instruction set `S`. One exists only if this processor has that.
pub struct Ops<S>(PhantomData<S>);

impl<S> Clone for Ops<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Ops<S> {}

impl Ops<Scalar> {
    pub const SCALAR: Self = Self(PhantomData);
}

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub enum Kernel {
    Scalar(Ops<Scalar>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Ops<Avx2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Ops<Avx512>),
    #[cfg(target_arch = "aarch64")]
    Neon(Ops<Neon>),
}

impl Kernel {
    pub const SCALAR: Self = Self::Scalar(Ops::SCALAR);

    /// The kernels that run here, slowest first.
    pub fn available() -> Vec<Self> {
        let mut kernels = vec![Self::SCALAR];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                kernels.push(Self::Avx2(Ops(PhantomData)));
                if has!("avx512f") && has!("avx512bw") && has!("avx512vl") {
                    kernels.push(Self::Avx512(Ops(PhantomData)));
                }
            }
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            kernels.push(Self::Neon(Ops(PhantomData)));
        }
        kernels
    }

    /// The fastest kernel, or the one that the variable `CWSRS_KERNEL` names.
    pub fn chosen() -> Result<Self> {
        let kernels = Self::available();
        let wanted = std::env::var("CWSRS_KERNEL").unwrap_or_default().to_lowercase();
        let found = kernels.iter().rfind(|kernel| wanted.is_empty() || kernel.name() == wanted);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
            let names = names.join(", ");
            Error::Input(format!("CWSRS_KERNEL is {wanted}, but this processor has {names}"))
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

/// Define `run`, which calls a closure in a function of its own that has these instructions.
macro_rules! run_with {
    ($set:ty $(, $features:literal)?) => {
        impl Ops<$set> {
            #[inline(always)]
            pub fn run<T>(self, stage: impl FnOnce() -> T) -> T {
                /// # Safety
                /// The processor has the instruction set.
                $(#[target_feature(enable = $features)])?
                #[inline(never)]
                unsafe fn enabled<T>(stage: impl FnOnce() -> T) -> T {
                    stage()
                }
                // SAFETY: `self` exists.
                unsafe { enabled(stage) }
            }
        }
    };
}

run_with!(Scalar);
#[cfg(target_arch = "x86_64")]
run_with!(Avx2, "avx2,fma,bmi1,bmi2,popcnt");
#[cfg(target_arch = "x86_64")]
run_with!(Avx512, "avx512f,avx512bw,avx512vl,avx2,fma,bmi1,bmi2,popcnt");
#[cfg(target_arch = "aarch64")]
run_with!(Neon);

/// Evaluate `$body` with `$ops`, the [`Ops`] of a kernel. It is compiled once for each instruction
/// set, together with whatever is inlined into it.
macro_rules! with_ops {
    ($kernel:expr, |$ops:ident| $body:expr) => {
        match $kernel {
            $crate::kernel::Kernel::Scalar($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Kernel::Avx2($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Kernel::Avx512($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::kernel::Kernel::Neon($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(crate) use with_ops;
