//! One playable variant.

use std::collections::HashMap;

use zrf_syntax::Span;

use crate::code::{Block, Formula};
use crate::goal::EndCondition;
use crate::hints::Hints;
use crate::keywords::Section;
use crate::looks::{Looks, PieceLooks};
use crate::notation::Notation;
use crate::{
    Attribute, Board, Clock, Counter, CounterId, EndingName, Fen, Flag, FormulaId, Id, Interface, MoveName,
    MoveType, Names, Options, PieceType, Player, Pos, PositionFlag, Repetition, Table, Variable,
};
use crate::{Deal, Dice, Hiding};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub about: About,
    pub options: Options,
    pub interface: Interface,
    pub players: Names<Player>,
    /// Players who win and lose together. Most games have none.
    pub teams: Vec<Vec<Player>>,
    /// Never empty.
    pub turns: Vec<Turn>,
    /// The turn that follows the last.
    pub repeat_from: usize,
    pub board: Board,
    pub piece_types: Names<PieceType>,
    pub(crate) pieces: Vec<Piece>,
    /// In the order that gives them their numbers in saved games.
    pub attributes: Names<Attribute>,
    /// Those of `move-priorities` come first, highest first.
    pub move_types: Names<MoveType>,
    /// How many move types `move-priorities` lists.
    pub priorities: usize,
    /// The words of `called`.
    pub move_names: Names<MoveName>,
    pub flags: Names<Flag>,
    pub position_flags: Names<PositionFlag>,
    pub setup: Vec<Placement>,
    pub reserves: Vec<Reserve>,
    pub end_conditions: Vec<EndCondition>,
    pub ending_names: Names<EndingName>,
    pub fen: Fen,
    pub notation: Notation,
    /// The hidden type whose drops are the `choice`s. What follows the drop in such a move is the choice.
    pub chooser: Option<PieceType>,
    pub promotion: Option<Promotion>,
    /// The named conditions, which are the first formulas.
    pub conditions: Names<FormulaId>,
    pub formulas: Vec<Formula>,
    pub counter_names: Names<CounterId>,
    pub counters: Vec<Counter>,
    /// The starting values of all counters.
    pub counter_values: Vec<i32>,
    pub clock: Option<Clock>,
    pub tables: Names<Table>,
    /// By table, then position.
    pub table_values: Vec<Vec<i32>>,
    pub variables: Names<Variable>,
    pub repetition: Repetition,
    /// Decides passing in place of `"pass turn"` and the test for check.
    pub may_pass: Option<FormulaId>,
    /// Holds for a player who could not win by any series of moves.
    pub cannot_win: Option<FormulaId>,
    /// What `count-condition` compares, in place of the pieces on the board.
    pub score: Option<FormulaId>,
    /// In a game that players can leave: the counter that is 0 for each player who is still in it.
    pub eliminated: Option<CounterId>,
    /// Once a move has said whose turn is next: the counter that holds that for a player. It is the turn's number from 1,
    /// or [`OWN_TURN`](Self::OWN_TURN).
    pub next_turn: Option<CounterId>,
    pub dice: Option<Dice>,
    pub deal: Option<Deal>,
    pub hiding: Option<Hiding>,
    /// What a result is worth, where some are worth more than others.
    pub stake: Option<FormulaId>,
    pub looks: Looks,
    pub hints: Hints,
    /// Each use of something that Zillions does not have, with its keyword.
    pub extensions: Vec<(Span, String)>,
}

/// What a file says to people, and the other files that it names.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub title: String,
    pub description: String,
    pub history: String,
    pub strategy: String,
    pub solution: Option<String>,
    /// A Windows DLL, which is never loaded.
    pub engine: Option<(String, Span)>,
    /// The music and each sound, by the section that names it.
    pub audio: Vec<(Section, String)>,
    translations: HashMap<String, String>,
}

impl About {
    pub(crate) fn new(translations: HashMap<String, String>) -> About {
        About { translations, ..About::default() }
    }

    /// What `translate` calls a variant, player, piece or position.
    pub fn translated<'a>(&'a self, name: &'a str) -> &'a str {
        self.translations.get(name).map_or(name, String::as_str)
    }
}

/// A type whose pieces are marked when they promote, and are captured as what they were.
#[derive(Clone, Copy, Debug)]
pub struct Promotion {
    pub from: PieceType,
    pub mark: Attribute,
}

/// One entry of `turn-order`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// Who chooses the move.
    pub actor: Player,
    /// Whose pieces move.
    pub side: Player,
    pub move_type: Option<MoveType>,
}

#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub notation: Option<String>,
    pub help: String,
    pub description: String,
    /// Each owner's picture, then its alternatives.
    pub images: Vec<(Player, Vec<String>)>,
    pub is_dummy: bool,
    /// One bit for each attribute that starts true.
    pub default_attributes: u64,
    pub moves: Vec<Block>,
    pub drops: Vec<Block>,
    /// The type as which it joins the reserve of the side that captures it.
    pub captured_as: Option<PieceType>,
    /// What clicking it opens, on a selection screen.
    pub opens: Option<String>,
    pub looks: PieceLooks,
    /// Whether it is set up, or some move can bring it into play.
    pub appears: bool,
    /// Its `piece` section.
    pub span: Option<Span>,
}

impl Piece {
    /// The file that it [`opens`](Self::opens), and the variant of that. A web address is no file.
    pub fn opened_file(&self) -> Option<(&str, Option<&str>)> {
        let target = self.opens.as_deref().filter(|target| !target.contains("://"))?;
        Some(target.split_once('>').map_or((target, None), |(file, title)| (file, Some(title))))
    }

    pub(crate) fn opens_rules(&self) -> bool {
        self.opened_file().is_some_and(|(file, _)| file.to_ascii_lowercase().contains(".zrf"))
    }

    /// Its `help`, in which backslashes only align the parts, or else its description.
    pub fn summary(&self) -> String {
        if self.help.trim().is_empty() {
            prose(&self.description)
        } else {
            prose(&self.help.replace('\\', " "))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub owner: Player,
    pub piece: PieceType,
    pub at: Pos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reserve {
    pub owner: Player,
    pub piece: PieceType,
    pub count: u32,
}

impl Rules {
    /// Asks for the next turn in which the player's pieces move.
    pub const OWN_TURN: i32 = -1;

    /// Whether a type stands in for something hidden, in a player's view.
    pub fn is_stand_in(&self, piece: PieceType) -> bool {
        self.hiding.as_ref().is_some_and(|hiding| hiding.is_stand_in(piece))
    }

    /// Whether a move's name is all that a saved game has of it. Zillions could not play such a game anyway.
    pub fn saves_names(&self) -> bool {
        self.options.stacks || self.dice.is_some() || self.deal.is_some() || self.hiding.is_some()
    }

    #[inline]
    pub fn piece(&self, piece: PieceType) -> &Piece {
        &self.pieces[piece.index()]
    }

    /// Whether the player is dice, which choose among their moves by chance.
    pub fn is_random(&self, player: Player) -> bool {
        self.players[player].starts_with('?')
    }

    /// Whether a random player has a turn, if only to set the board up.
    pub fn has_dice(&self) -> bool {
        self.turns.iter().any(|turn| self.is_random(turn.actor))
    }

    /// Whether the player never has a turn.
    pub fn is_neutral(&self, player: Player) -> bool {
        self.turns.iter().all(|turn| turn.actor != player)
    }

    /// The players who can win or lose, in order of first turn.
    pub fn contestants(&self) -> Vec<Player> {
        let mut contestants = Vec::new();
        for turn in &self.turns {
            if !self.is_random(turn.actor) && !contestants.contains(&turn.actor) {
                contestants.push(turn.actor);
            }
        }
        contestants
    }

    /// The next player who can win or lose and is not in the same team, whom `opponent` means.
    pub fn rival(&self, player: Player) -> Player {
        let contestants = self.contestants();
        let mut later = contestants.iter().skip_while(|&&other| other != player).skip(1).chain(&contestants);
        later.find(|other| !self.team(player).contains(other)).copied().unwrap_or(player)
    }

    /// The members of the player's team, if they are in one.
    pub fn team(&self, player: Player) -> &[Player] {
        self.teams.iter().find(|team| team.contains(&player)).map_or(&[], Vec::as_slice)
    }

    /// The next member of the player's team, or else the player.
    pub fn partner(&self, player: Player) -> Player {
        let team = self.team(player);
        team.iter()
            .position(|&member| member == player)
            .map_or(player, |index| team[(index + 1) % team.len()])
    }

    /// Once play has gone round the turn order.
    pub fn turn_before(&self, turn: usize) -> usize {
        if turn == self.repeat_from || turn == 0 { self.turns.len() - 1 } else { turn - 1 }
    }

    #[inline]
    pub fn turn_after(&self, turn: usize) -> usize {
        if turn + 1 == self.turns.len() { self.repeat_from } else { turn + 1 }
    }
}

/// A description or the like as it is meant to be read: a backslash or a blank line breaks the line,
/// other line ends do not, and a backquote is a quotation mark.
pub fn prose(text: &str) -> String {
    let source_lines = text.trim().lines().map(|line| if line.trim().is_empty() { "\\" } else { line });
    let joined = source_lines.collect::<Vec<_>>().join(" ").replace('`', "\"");
    let lines = joined.split('\\').map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

#[test]
fn prose_breaks_only_where_asked() {
    assert_eq!(prose("One\n   `two`.\\\\\n  Three\n\n  four "), "One \"two\".\n\nThree\nfour");
}
