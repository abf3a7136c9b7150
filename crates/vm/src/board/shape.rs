//! What the hot path knows at compile time: the width of the board and the processor's instructions.
//!
//! Data never depends on a shape, so code of any shape can work on any state of its width, and
//! [`General`] on any state at all.

/// A width and a processor.
pub(crate) trait Shape: Copy + 'static {
    /// The number of pages of 64 positions, or 0 if it is known only at run time.
    const PAGES: usize;

    /// Runs `task` in a function of its own, compiled for the processor. Mark it `#[inline(always)]`.
    fn enter<T>(self, task: impl FnOnce() -> T) -> T;

    /// A page number, in a form that tells the optimiser its range.
    #[inline(always)]
    fn page(page: usize) -> usize {
        if Self::PAGES == 0 { page } else { page % Self::PAGES }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Portable<const PAGES: usize>;

/// For code that is not worth compiling more than once.
pub(crate) type General = Portable<0>;

#[cfg(not(target_arch = "x86_64"))]
impl<const PAGES: usize> Portable<PAGES> {
    pub fn detect() -> Option<Self> {
        Some(Portable)
    }
}

impl<const PAGES: usize> Shape for Portable<PAGES> {
    const PAGES: usize = PAGES;

    #[inline(never)]
    fn enter<T>(self, task: impl FnOnce() -> T) -> T {
        task()
    }
}

/// The project's only `unsafe`. `docs/performance.md` has what it gains.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub(crate) mod x86 {
    /// Invariant: a value exists only if the processor has BMI1, BMI2 and POPCNT.
    #[derive(Clone, Copy)]
    pub struct Bmi<const PAGES: usize>(());

    impl<const PAGES: usize> Bmi<PAGES> {
        #[inline]
        pub fn detect() -> Option<Self> {
            let present = is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt");
            present.then_some(Bmi(()))
        }
    }

    impl<const PAGES: usize> super::Shape for Bmi<PAGES> {
        const PAGES: usize = PAGES;

        #[inline(always)]
        fn enter<T>(self, task: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "bmi1,bmi2,popcnt")]
            fn with_bmi<T>(task: impl FnOnce() -> T) -> T {
                task()
            }
            // SAFETY: `self` exists, so the processor has all three features.
            unsafe { with_bmi(task) }
        }
    }

    #[inline(always)]
    pub fn prefetch<T>(item: &T) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and the instruction is only a hint.
        unsafe { _mm_prefetch(std::ptr::from_ref(item).cast(), _MM_HINT_T0) }
    }
}

/// Starts to bring something into the processor's cache, so that other work is done while it comes.
#[inline(always)]
pub fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    x86::prefetch(_item);
}
