//! Picks the executor for a machine. The code is compiled once for each.

/// Evaluates `$body` with the fast tier in the given shape.
macro_rules! with_fast_vm_in {
    ($shape:expr, $machine:expr, |$vm:ident| $body:expr) => {{
        let (shape, $crate::Machine { program, state, scratch, cache, .. }) = ($shape, &mut *$machine);
        let (game, code, can_move) = (&program.game, program.compiled(), $crate::play::legal::can_move);
        let $vm = &mut $crate::execute::Vm::<$crate::fast::Fast<_>> {
            game,
            code,
            state,
            scratch,
            cache,
            shape,
            can_move,
        };
        $body
    }};
}

/// The same in the fastest shape that the machine's tier allows.
macro_rules! with_fast_vm {
    ($machine:expr, |$vm:ident| $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        use $crate::board::Bmi as Fastest;
        #[cfg(not(target_arch = "x86_64"))]
        use $crate::board::Portable as Fastest;
        let fastest = match $machine.program.game.pages {
            _ if $machine.program.tier != $crate::Tier::Fast => None,
            1 => Fastest::<1>::detect().map(|shape| with_fast_vm_in!(shape, $machine, |$vm| $body)),
            2 => Fastest::<2>::detect().map(|shape| with_fast_vm_in!(shape, $machine, |$vm| $body)),
            _ => Fastest::<0>::detect().map(|shape| with_fast_vm_in!(shape, $machine, |$vm| $body)),
        };
        fastest.unwrap_or_else(|| with_fast_vm_in!($crate::board::Portable::<0>, $machine, |$vm| $body))
    }};
}

macro_rules! on_tier {
    ($machine:expr, |$vm:ident| $body:expr, $fast:expr) => {
        if $machine.program.tier == $crate::Tier::Plain {
            let $crate::Machine { program, state, scratch, .. } = &mut *$machine;
            let $vm = &mut $crate::program::plain_vm(&program.game, state, scratch);
            $body
        } else {
            $fast
        }
    };
}

/// Evaluates `$body` on the machine's tier.
macro_rules! with_vm {
    ($machine:expr, |$vm:ident| $body:expr) => {
        on_tier!($machine, |$vm| $body, with_fast_vm!($machine, |$vm| $body))
    };
}

/// The same, for work that is not worth compiling for each shape.
macro_rules! with_general_vm {
    ($machine:expr, |$vm:ident| $body:expr) => {
        on_tier!($machine, |$vm| $body, with_fast_vm_in!($crate::board::Portable::<0>, $machine, |$vm| $body))
    };
}

/// Evaluates `$body` by one of those, and leaves the position as it was.
macro_rules! look {
    ($machine:expr, $with:ident, |$vm:ident| $body:expr) => {{
        let before = $machine.begin_look();
        let result = $with!($machine, |$vm| $body);
        $machine.end_look(&before, result)
    }};
}
