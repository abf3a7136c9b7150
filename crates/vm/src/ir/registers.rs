//! Sets of the things that code reads and writes.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use zrf_rules::code::Place;
use zrf_rules::{Flag, Id, PositionFlag, Variable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Registers {
    flags: [u64; 2],
    position_flags: u64,
    /// Those named below, and from [`FIRST_NUMBER`] on the numbers.
    others: u64,
}

const FIRST_NUMBER: usize = 9;

const fn named(others: u64) -> Registers {
    Registers { flags: [0; 2], position_flags: 0, others }
}

impl Registers {
    pub const NONE: Registers = named(0);
    pub const HERE: Registers = named(1);
    pub const MARK: Registers = named(2);
    pub const SIDE: Registers = named(4);
    pub const FROM: Registers = named(8);
    pub const TO: Registers = named(16);
    /// The effects and cascades that are queued.
    pub const QUEUE: Registers = named(32);
    /// These two are the position itself, which code only reads.
    pub const BOARD: Registers = named(64);
    pub const LAST_MOVE: Registers = named(128);
    /// Stands for getting this far: it is live wherever something that matters is yet to come.
    pub const CONTROL: Registers = named(256);

    /// What `for-each` and `as` put back as they end, and what `can?` and `after` put back besides.
    pub const CURSOR: Registers = named(1 | 2 | 4);
    pub const DRAFT: Registers = named(8 | 16 | 32);
    pub const FLAGS: Registers = Registers { flags: [u64::MAX; 2], ..named(0) };
    /// The flags, position flags and numbers, which nothing puts back.
    pub const VARIABLES: Registers =
        Registers { flags: [u64::MAX; 2], position_flags: u64::MAX, others: u64::MAX << FIRST_NUMBER };

    pub fn flag(flag: Flag) -> Registers {
        let mut registers = Registers::NONE;
        registers.flags[flag.index() / 64] = 1 << (flag.index() % 64);
        registers
    }

    pub fn position_flag(flag: PositionFlag) -> Registers {
        Registers { position_flags: 1 << flag.index(), ..Registers::NONE }
    }

    /// The last numbers share a register.
    pub fn number(variable: Variable) -> Registers {
        named(1 << (FIRST_NUMBER + variable.index()).min(63))
    }

    /// The register of a number, unless it shares one.
    pub fn only_number(variable: Variable) -> Registers {
        Registers::number(variable) - named(1 << 63)
    }

    /// What it takes to find a place.
    pub fn of_place(place: Place) -> Registers {
        match place {
            Place::Here | Place::Step(_) | Place::StepBack(_) => Registers::HERE,
            Place::At(_) | Place::OffBoard => Registers::NONE,
            Place::Mark => Registers::MARK,
            Place::From => Registers::FROM,
            Place::To => Registers::TO | Registers::HERE,
        }
    }

    pub fn is_empty(self) -> bool {
        self == Registers::NONE
    }

    pub fn meets(self, other: Registers) -> bool {
        !(self & other).is_empty()
    }

    pub fn flags(self) -> impl Iterator<Item = Flag> {
        let bits = self.flag_bits();
        (0..128 - bits.leading_zeros() as usize).filter(move |index| bits >> index & 1 != 0).map(Flag::new)
    }

    pub fn flag_bits(self) -> u128 {
        u128::from(self.flags[1]) << 64 | u128::from(self.flags[0])
    }

    fn combined(self, other: Registers, combine: impl Fn(u64, u64) -> u64) -> Registers {
        Registers {
            flags: [combine(self.flags[0], other.flags[0]), combine(self.flags[1], other.flags[1])],
            position_flags: combine(self.position_flags, other.position_flags),
            others: combine(self.others, other.others),
        }
    }
}

impl BitOr for Registers {
    type Output = Registers;

    fn bitor(self, other: Registers) -> Registers {
        self.combined(other, |a, b| a | b)
    }
}

impl BitOrAssign for Registers {
    fn bitor_assign(&mut self, other: Registers) {
        *self = *self | other;
    }
}

impl BitAnd for Registers {
    type Output = Registers;

    fn bitand(self, other: Registers) -> Registers {
        self.combined(other, |a, b| a & b)
    }
}

impl Sub for Registers {
    type Output = Registers;

    fn sub(self, other: Registers) -> Registers {
        self.combined(other, |a, b| a & !b)
    }
}
