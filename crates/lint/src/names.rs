//! Lints on flags and numbers, which need no declaration, so that a slip makes a new one.

use rustc_hash::FxHashSet;
use zrf_rules::code::{Condition, Instruction, Number, Part, Test};
use zrf_rules::{Id, Names};
use zrf_syntax::{Span, did_you_mean};

use crate::evidence::Evidence;
use crate::{Lint, Variant};

/// Where the names of one kind are read, and which of them are ever set.
struct Flags<I> {
    read: Vec<(I, Span)>,
    set: Vec<bool>,
}

impl<I: Id> Flags<I> {
    fn new(names: &Names<I>) -> Self {
        Flags { read: Vec::new(), set: vec![false; names.len()] }
    }

    /// `twin` says whether a flag of the other kind is set under a name.
    fn judge(&self, names: &Names<I>, twin: impl Fn(&str) -> Option<String>, evidence: &mut Evidence) {
        for &(flag, span) in self.read.iter().filter(|(flag, _)| !self.set[flag.index()]) {
            evidence.judge(Lint::FlagNeverSet, span, true, || {
                let name = &names[flag];
                let set = names.ids().filter(|other| self.set[other.index()]).map(|other| &names[other]);
                let hint = twin(name).or_else(|| did_you_mean(name, set));
                (
                    format!("the {} `{name}` is never set, so it is always false", I::NOUN),
                    hint.unwrap_or_else(|| "set it earlier in the block, or remove the test".to_owned()),
                )
            });
        }
    }

    fn is_set(&self, names: &Names<I>, name: &str) -> bool {
        names.find(name).is_some_and(|flag| self.set[flag.index()])
    }
}

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    flags(variant, evidence);
    numbers(variant, evidence);
}

fn flags(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    let (mut flags, mut placed) = (Flags::new(&rules.flags), Flags::new(&rules.position_flags));
    variant.visit_code(&mut |part, span| match part {
        Part::Instruction(Instruction::SetFlag(flag, _)) => flags.set[flag.index()] = true,
        Part::Instruction(Instruction::SetPositionFlag(flag, ..)) => placed.set[flag.index()] = true,
        Part::Condition(Condition::Flag(flag)) => flags.read.push((*flag, span)),
        Part::Condition(Condition::Test(Test::PositionFlag(flag), _)) => placed.read.push((*flag, span)),
        _ => {}
    });
    // A statement that reads only flags that are set is cleared; one that reads any other is not.
    let reads = || {
        let plain = flags.read.iter().map(|&(flag, span)| (flags.set[flag.index()], span));
        plain.chain(placed.read.iter().map(|&(flag, span)| (placed.set[flag.index()], span)))
    };
    let suspects: FxHashSet<Span> = reads().filter(|&(is_set, _)| !is_set).map(|(_, span)| span).collect();
    for (_, span) in reads().filter(|(_, span)| !suspects.contains(span)) {
        evidence.clear(Lint::FlagNeverSet, span);
    }
    let other =
        |is_set: bool, test: &str, name: &str| is_set.then(|| format!("did you mean ({test} {name})?"));
    flags.judge(
        &rules.flags,
        |name| other(placed.is_set(&rules.position_flags, name), "position-flag?", name),
        evidence,
    );
    placed.judge(
        &rules.position_flags,
        |name| other(flags.is_set(&rules.flags, name), "flag?", name),
        evidence,
    );
}

fn numbers(variant: Variant, evidence: &mut Evidence) {
    let names = &variant.rules.variables;
    let (mut set, mut is_read) = (Vec::new(), vec![false; names.len()]);
    variant.visit_code(&mut |part, span| match part {
        Part::Instruction(Instruction::SetNumber(number, _)) => set.push((*number, span)),
        Part::Number(Number::Variable(number)) => is_read[number.index()] = true,
        _ => {}
    });
    for (number, span) in set {
        evidence.judge(Lint::NumberNeverRead, span, !is_read[number.index()], || {
            let (name, read) = (&names[number], names.ids().filter(|other| is_read[other.index()]));
            let hint = did_you_mean(name, read.map(|other| &names[other]));
            (
                format!("the number `{name}` is set, but never read"),
                hint.unwrap_or_else(|| "use it later in the block, or remove this".to_owned()),
            )
        });
    }
}
