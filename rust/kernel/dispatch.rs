//! Choosing an instruction set at run time.

use crate::error::{Error, Result};

/// Define `fn $name(kernel, ...)`, which runs the generic `$body` with the kernel's instructions.
macro_rules! dispatch {
    (fn $name:ident($($arg:ident: $type:ty),* $(,)?) => $body:ident) => {
        /// # Safety
        /// As for the generic function that it runs.
        #[allow(clippy::too_many_arguments, unused_unsafe)]
        #[inline]
        unsafe fn $name(kernel: Kernel, $($arg: $type),*) {
            use $crate::kernel::{arch, dispatch::Isa};
            /// # Safety
            /// The same, and the processor has these instructions.
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
            unsafe fn avx2($($arg: $type),*) {
                // SAFETY: the caller's promise, and the instructions are enabled here.
                unsafe { $body::<arch::avx2::Avx2>($($arg),*) }
            }
            /// # Safety
            /// The same, and the processor has these instructions.
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx2,fma,bmi1,bmi2,popcnt")]
            unsafe fn avx512($($arg: $type),*) {
                // SAFETY: the caller's promise, and the instructions are enabled here.
                unsafe { $body::<arch::avx512::Avx512>($($arg),*) }
            }
            // SAFETY: a `Kernel` exists only for instructions that this processor has.
            unsafe {
                match kernel.isa() {
                    Isa::Scalar => $body::<arch::scalar::Scalar>($($arg),*),
                    #[cfg(target_arch = "x86_64")]
                    Isa::Avx2 => avx2($($arg),*),
                    #[cfg(target_arch = "x86_64")]
                    Isa::Avx512 => avx512($($arg),*),
                    #[cfg(target_arch = "aarch64")]
                    Isa::Neon => $body::<arch::neon::Neon>($($arg),*),
                }
            }
        }
    };
}
pub(super) use dispatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Isa {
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

    #[inline(always)]
    pub(super) fn isa(self) -> Isa {
        self.0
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
