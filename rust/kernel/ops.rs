//! Running a whole stage with one instruction set.
//!
//! A call through [`Kernel`] costs some 50 instructions, which a short text would pay a dozen times.
//! So a stage that is made of several loops chooses the instruction set once, with [`with_ops`], and
//! its loops are inlined into it.

use std::marker::PhantomData;

#[cfg(target_arch = "aarch64")]
use super::arch::neon::Neon;
use super::arch::scalar::Scalar;
#[cfg(target_arch = "x86_64")]
use super::arch::{avx2::Avx2, avx512::Avx512};
use super::dispatch::{Isa, Kernel};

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

pub enum AnyOps {
    Scalar(Ops<Scalar>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Ops<Avx2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Ops<Avx512>),
    #[cfg(target_arch = "aarch64")]
    Neon(Ops<Neon>),
}

impl Kernel {
    #[inline(always)]
    pub fn ops(self) -> AnyOps {
        match self.isa() {
            Isa::Scalar => AnyOps::Scalar(Ops(PhantomData)),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => AnyOps::Avx2(Ops(PhantomData)),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => AnyOps::Avx512(Ops(PhantomData)),
            #[cfg(target_arch = "aarch64")]
            Isa::Neon => AnyOps::Neon(Ops(PhantomData)),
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
        match $kernel.ops() {
            $crate::kernel::AnyOps::Scalar($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::AnyOps::Avx2($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::AnyOps::Avx512($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::kernel::AnyOps::Neon($ops) => $ops.run(
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(crate) use with_ops;
