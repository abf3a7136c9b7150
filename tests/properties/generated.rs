//! Random rules files. They mix the idioms of real games with arbitrary code, on boards of one, two
//! and more pages, so as to reach every path of the fast tier.

use std::fmt;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone)]
pub struct RulesText(pub String);

/// A failing case prints as the file itself.
impl fmt::Debug for RulesText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

const PIECES: &[&str] = &["King", "Man", "Tower"];
const DIRECTIONS: &[&str] = &["n", "e", "s", "w", "ne", "nw", "se", "sw"];

/// Effects that come in more combinations than ready-made moves can have.
const MACROS: &str = "(define all-round ($1 n) ($1 ne) ($1 e) ($1 se) ($1 s) ($1 sw) ($1 w) ($1 nw))
(define snipe (if (enemy? $1) (capture $1)))
(define pinch mark (if (enemy? $1) $1 (if (friend? $1) capture)) back)
(define outflank mark (if (enemy? $1) $1 (while (enemy? $1) $1)
  (if (friend? $1) (set-flag f true) (while enemy? flip (opposite $1))) back))
";

/// In these, `D` and `E` stand for directions, `P` for a piece type and `T` for a move type.
const IDIOMS: &[&str] = &[
    "D (verify not-friend?) add",
    "D E (verify not-friend?) add",
    "D (verify empty?) E (verify not-friend?) add",
    "D (while empty? add D) (verify enemy?) add",
    "D (while empty? (set-attribute fresh false) add D) (verify not-friend?) add",
    "D (while empty? D) D (while empty? D) (verify enemy?) add",
    "D (while empty? D) D (verify not-friend?) add",
    "D (verify enemy?) (add King P)",
    "D (verify empty?) (if (in-zone? far) (add P) else add)",
    "D (verify enemy?) capture D (verify empty?) (add-partial T)",
    "D (verify not-empty?) D (verify empty?) (add-partial T)",
    "D (verify enemy?) capture E (verify empty?) add",
    "D (verify empty?) (capture E) add",
    "D (verify not-empty?) cascade D add",
    "D (verify (and last-to? enemy?)) capture E add",
    "(verify fresh) D (verify not-attacked?) D (verify empty?) add",
    "D (verify empty?) add-copy",
    "D (verify enemy?) (called from \"takes\" score) (add-step T)",
    "D (while empty? D) (verify (and enemy? (piece? P))) add",
    "D (while empty? D) (verify (not-piece? P)) add",
    "D (verify (or empty? (piece? P) (and enemy? (piece? Man)))) (if (not-piece? Man) add else (add King))",
    "(verify (and (not-piece? Tower D) (not-piece? P D) (not-friend? D))) E add",
    "D (verify not-friend?) (after (verify not-attacked?)) add",
    "D (verify not-friend?) (after (for-each neighbours (if (and enemy? lonely?) capture)) add)",
    "D (verify not-friend?) (after E (verify empty?) add)",
    "D (verify (> (height from) height)) (add-to-counter score 1) add",
    "(go last-to) D (while (not-piece? P) D) (verify (not-friend? E)) add",
    "(go last-from) (while (on-board? D) D (if enemy? (flip E) (set-position-flag seen true))) (verify empty?) add",
    "(go last-to) (while (on-board? E) E (if (piece? P) capture)) back D (verify empty?) add",
    "(go last-to) (verify (or (piece? Tower D) (piece? Types D) (piece? P D) (piece? Man D))) back E add",
    "(go last-to) (if (piece? King) D else (if (piece? P) E else (if (piece? Types) else (if (piece? Man) add)))) add",
    "D (verify empty?) (for-each Man (if (and guarded? (not-guarded? E)) capture)) add",
    "D (verify not-friend?) (all-round snipe) (if (in-zone? far) (add P) else add)",
    "D (while empty? (all-round pinch) (add-partial T) D)",
    "D (verify friend?) (all-round outflank) cascade E (change-type P) (add King Man)",
    "mark a1 (while (on-board? D) D (if (piece? P) (set-flag f true))) back E (verify (flag? f)) (all-round snipe) add",
    "D (verify empty?) (for-each (chain enemy?) capture) (after (verify (any? (chain friend?) (empty? E)))) add",
    "(set-number steps 0) D (while (and empty? (< steps 2)) add (set-number steps (+ steps 1)) D)",
    "D (verify enemy?) (add-to-reserve P 1) add",
    "(verify (>= (reserve Man) 0)) mark D (while empty? D) (verify enemy?) back E (verify empty?) add",
    "D (if (flag? f) (verify empty?) else (verify enemy?)) (set-flag f (empty? E)) add",
    "(verify (> score -1)) D (while empty? add D) (verify not-friend?) add",
];
const DROP_IDIOMS: &[&str] = &[
    "(verify empty?) (set-flag f false) D (while enemy? flip (set-flag f true) D) back (verify (flag? f)) add",
    "(verify empty?) to (go last-to) (while (friend? D) (opposite E)) (verify not-marked?) add",
    "(verify (and empty? adjacent-to-enemy?)) (set-flag f false) (all-round outflank) (verify (flag? f)) add",
    "(verify empty?) add",
    "(verify empty?) (after (for-each neighbours (if enemy? (if (not-any? (chain enemy?) (any? neighbours empty?))
       (for-each (chain enemy?) capture)))) (verify (any? (chain friend?) (any? neighbours empty?))) add)",
    "(verify (and empty? (not-empty? s))) add",
    "(verify empty?) mark (while (on-board? D) D (verify (not-piece? P))) back add",
    "far (verify not-friend?) add",
    "(verify (and empty? (not-empty? D))) add",
];
const TESTS: &[&str] = &[
    "empty?",
    "friend?",
    "enemy?",
    "not-friend?",
    "not-enemy?",
    "(empty? D)",
    "(enemy? D)",
    "(friend? D)",
    "(not-empty? D)",
    "neutral?",
    "(piece? P)",
    "fresh",
    "(on-board? D)",
    "(in-zone? far)",
    "marked?",
    "last-to?",
    "(last-from? D)",
    "(flag? f)",
    "(position-flag? seen)",
    "adjacent-to-enemy?",
    "attacked?",
    "(defended? T)",
    "goal-position?",
    "(lonely? D)",
    "(guarded? D)",
    "(can? D (verify empty?) E)",
    "(can? (after (verify not-in-check?)))",
    "(any? far enemy?)",
    "(> (count (chain friend?)) 1)",
    "(any? (chain not-empty?) (in-zone? far))",
    "(> (reserve P) 1)",
    "(> (count P friend?) 2)",
    "(as opponent (friend? D))",
    "(as owner (in-zone? far))",
    "(< (count neighbours friend?) (+ score height))",
];
const INSTRUCTIONS: &[&str] = &[
    "D",
    "D",
    "D",
    "D",
    "add",
    "add",
    "add",
    "(opposite D)",
    "b2",
    "mark",
    "back",
    "from",
    "to",
    "(go from)",
    "(go last-to)",
    "cascade",
    "capture",
    "(capture D)",
    "(flip D)",
    "change-owner",
    "(change-type P D)",
    "(create P D)",
    "(set-attribute fresh true)",
    "(set-flag f true)",
    "(set-position-flag seen true)",
    "(add P)",
    "add-copy",
    "(next-turn)",
    "(add-partial T)",
    "(set-counter score (mod (+ score 1) 3))",
];
const STACKS: &str = "(option \"stacks\" true)";
/// What some instructions become in a game with stacks.
const STACKING: [(&str, &str); 3] = [
    ("(verify not-friend?)", "(verify (not-layer? 2 enemy)) (lift (layers friend from) from) (put 1 from)"),
    ("(verify enemy?)", "(verify enemy?) (lift 2) (put 1 off)"),
    ("(verify empty?) add", "(verify (< (layers Man) 2)) add"),
];
const OPTIONS: &[&str] = &[
    STACKS,
    STACKS,
    STACKS,
    "(option \"pass turn\" forced)",
    "(option \"pass turn\" true)",
    "(option \"pass partial\" true)",
    "(option \"maximal captures\" 2)",
    "(option \"recycle captures\" true)",
    "(option \"recycle promotions\" true)",
    "(option \"discard cascades\" true)",
    "(move-priorities take)",
    "(move-priorities walk take)",
    "(turn-order White White Black Black)",
    "(turn-order White (Black White) Black)",
    "(turn-order (White take) repeat Black White)",
    "(turn-order White Black Grey)",
    "(loss-condition (White Black) (captured Tower))",
    "(loss-condition (White Black) (pieces-remaining 1 Man))",
    "(win-condition (White Black) (absolute-config P (far)))",
    "(win-condition (White Black) (relative-config Man D (not Tower) E P))",
    "(count-condition (total-piece-count 9))",
    "(win-condition (White Black) (any? (chain friend?) (and (in-zone? far) (friend? D) (friend? E))))",
    "(repetition (count 2) banned)",
    "(win-condition (White Black) (>= score 3))",
    "(clock quiet Man) (draw-condition (and (>= quiet 6) (as opponent can-move?)))",
    "(may-pass (< passes 2))",
    "(repetition (count 2) (includes score)) (loss-condition (White Black) perpetual-check)",
];

/// One of the patterns, with its blanks filled in.
fn filled(patterns: &'static [&'static str]) -> impl Strategy<Value = String> {
    let blanks = (select(DIRECTIONS), select(DIRECTIONS), select(PIECES), select(&["walk", "take"][..]));
    (select(patterns), blanks).prop_map(|(pattern, (first, second, piece, move_type))| {
        pattern
            .replace('D', first)
            .replace('E', second)
            .replace('P', piece)
            .replace("T)", &format!("{move_type})"))
    })
}

fn condition() -> impl Strategy<Value = String> {
    let pair = (select(&["and", "or"][..]), filled(TESTS), filled(TESTS));
    prop_oneof![4 => filled(TESTS), 1 => pair.prop_map(|(word, a, b)| format!("({word} {a} (not {b}))"))]
}

fn code() -> impl Strategy<Value = String> {
    let simple =
        prop_oneof![4 => filled(INSTRUCTIONS), 1 => condition().prop_map(|test| format!("(verify {test})"))];
    let statement = simple.prop_recursive(2, 8, 3, |inner| {
        let body = || vec(inner.clone(), 0..3).prop_map(|statements| statements.join(" "));
        prop_oneof![
            (condition(), body(), body()).prop_map(|(test, yes, no)| format!("(if {test} {yes} else {no})")),
            (select(&["after", "for-each neighbours", "for-each Tower", "as opponent"][..]), body())
                .prop_map(|(form, body)| format!("({form} {body})")),
            condition().prop_map(|test| format!("(set-flag f {test})")),
            (condition(), select(&["", "add", "capture"][..]), select(DIRECTIONS))
                .prop_map(|(test, body, step)| format!("(while {test} {body} {step})")),
        ]
    });
    vec(statement, 1..6).prop_map(|statements| statements.join(" ") + " add")
}

/// A list of blocks, of which `wildness` in ten are arbitrary code.
fn blocks(
    idioms: &'static [&'static str],
    count: std::ops::Range<usize>,
    wildness: u32,
) -> impl Strategy<Value = String> {
    let block = prop_oneof![10 - wildness => filled(idioms), wildness => code()];
    let marker = select(&["", "", "", "(move-type walk)", "(move-type take)"][..]);
    vec((marker, block), count)
        .prop_map(|blocks| blocks.iter().map(|(marker, code)| format!("\n    {marker} ({code})")).collect())
}

pub fn rules() -> impl Strategy<Value = RulesText> {
    let size = select(&[(4_usize, 4_usize), (5, 5), (6, 6), (4, 18), (12, 12)][..]);
    (size, select(&[0, 0, 1, 4][..])).prop_flat_map(|((files, ranks), wildness)| {
        let pieces = vec((blocks(IDIOMS, 3..9, wildness), blocks(DROP_IDIOMS, 0..2, wildness)), PIECES.len());
        let owners = &["White", "Black", "White", "Black", "Grey"][..];
        let placed = vec(
            (select(owners), select(&["Man", "Tower", "Man", "Tower", "King"][..]), 0..files, 1..=ranks),
            6..8 + files * ranks / 4,
        );
        (pieces, placed, vec(filled(OPTIONS), 0..4), prop::bool::weighted(0.8)).prop_map(
            move |(pieces, placed, options, has_check)| {
                let file = |index: usize| char::from(b'a' + index as u8).to_string();
                let labels = |labels: Vec<String>| labels.join("/");
                let mut text = format!(
                    "{MACROS}(game (title \"Generated\") (players White Black Grey) (turn-order White Black)
  (board
    (grid (start-rectangle 0 0 9 9) (dimensions (\"{}\" (9 0)) (\"{}\" (0 9)))
      (directions (n 0 -1) (e 1 0) (s 0 1) (w -1 0) (ne 1 -1) (nw -1 -1) (se 1 1) (sw -1 1)))
    (symmetry Black (n s) (s n))
    (numbers height (b2 2) (c2 1) (c3 3))
    (zone (name far) (players White) (positions a{ranks} b{ranks} c3))
    (zone (name far) (players Black) (positions a1 b1 c2)))
  (counter score per-player)
  (condition lonely? (not-any? neighbours empty?))
  (condition guarded? (as owner (or (friend? n) (can? (set-flag g (empty? e)) s (verify (flag? g))))))
  (piece (name Types) (moves (move-type walk) (move-type take)))
  (board-setup (White (King c1) (Man off 2) (King off 1)) (Black (King c4) (Tower off 2))",
                    labels((0..files).map(file).collect()),
                    labels((1..=ranks).rev().map(|rank| rank.to_string()).collect()),
                );
                for (owner, piece, column, rank) in placed {
                    text += &format!(" ({owner} ({piece} {}{rank}))", file(column));
                }
                text += ")\n";
                for (name, (moves, drops)) in PIECES.iter().zip(pieces) {
                    text += &format!(
                        "  (piece (name {name}) (attribute fresh true) (moves{moves})\n   (drops{drops}))\n"
                    );
                }
                text += if has_check { "  (loss-condition (White Black) (checkmated King))\n" } else { "" };
                if options.iter().any(|option| option == STACKS) {
                    text =
                        STACKING.iter().fold(text, |text, (plain, stacking)| text.replace(plain, stacking));
                }
                RulesText(text + &options.join("\n") + ")\n")
            },
        )
    })
}
