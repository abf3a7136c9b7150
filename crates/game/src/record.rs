//! A game as a tree: its moves and edits with their variations and comments, and the position that is on show.

use zrf_rules::Player;
use zrf_vm::{Move, Setup};

use crate::error::Error;
use crate::game::{Event, Game};

/// Nodes are numbered as they are made, and a number is never used again.
pub type NodeId = usize;
pub const START: NodeId = 0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Start,
    Move(Move),
    /// With the move number that follows it.
    Edit(Box<Setup>, usize),
}

/// A position, with the step that led to it.
#[derive(Clone, Debug)]
pub struct Node {
    pub step: Step,
    /// Who was to move before the step, and in which round.
    pub player: Player,
    pub round: usize,
    /// False for dice, forced passes and edits.
    pub is_choice: bool,
    /// Whether the step goes on with a chain.
    pub goes_on: bool,
    pub comment: String,
    /// Annotations such as `!?`, by their numbers in PGN.
    pub glyphs: Vec<u8>,
    pub parent: NodeId,
    /// The first is the main line.
    pub children: Vec<NodeId>,
    depth: usize,
}

#[derive(Clone)]
pub struct Record {
    /// It stands at the node `at`.
    pub(crate) game: Game,
    nodes: Vec<Node>,
    at: NodeId,
    /// As in PGN: the players, the event, the result.
    pub tags: Vec<(String, String)>,
    /// `H` for a person or `C` for the computer, for each player, if that is known.
    pub seats: String,
    /// What a session keeps with the game.
    pub session: Option<String>,
}

impl Record {
    /// The record of all that has happened in a game, at its last position.
    pub fn new(game: Game) -> Result<Record, Error> {
        let (step, player) = (Step::Start, game.rules().turns[0].actor);
        let (comment, glyphs, children, tags, seats) = Default::default();
        let start = Node {
            step,
            player,
            round: 1,
            is_choice: false,
            goes_on: false,
            comment,
            glyphs,
            parent: START,
            children,
            depth: 0,
        };
        let mut record =
            Record { game: game.restarted(), nodes: vec![start], at: START, tags, seats, session: None };
        for (index, event) in game.events.iter().enumerate() {
            match (event, game.events.get(index + 1)) {
                (Event::Move { chosen, .. }, _) => record.play(chosen.clone())?,
                (Event::SetUp { setup, .. }, Some(Event::Round(round)))
                | (Event::SetUp { setup, round }, _) => record.edit(setup.clone(), *round)?,
                (Event::Round(_), _) => {}
            }
        }
        Ok(record)
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For questions that need scratch space. The position must be left as it was.
    pub fn examined(&mut self) -> &mut Game {
        &mut self.game
    }

    pub fn into_game(self) -> Game {
        self.game
    }

    pub fn at(&self) -> NodeId {
        self.at
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }

    /// Whether there is such a node, and it has not been deleted.
    pub fn has(&self, id: NodeId) -> bool {
        id < self.nodes.len()
            && self.back_from(id).all(|id| self.nodes[self.nodes[id].parent].children.contains(&id))
    }

    /// A node and those before it, without the start.
    pub fn back_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| Some(self.nodes[id].parent)).take_while(|&id| id != START)
    }

    /// The main line after a node.
    pub fn on_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self.nodes[id].children.first().copied()).skip(1)
    }

    /// The last node of the main line.
    pub fn end(&self) -> NodeId {
        self.on_from(START).last().unwrap_or(START)
    }

    /// Each node after its parent, and each line before its variations.
    pub fn all(&self) -> Vec<NodeId> {
        let (mut all, mut open) = (Vec::new(), vec![START]);
        while let Some(id) = open.pop() {
            all.push(id);
            open.extend(self.nodes[id].children.iter().rev());
        }
        all
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Plays a move on trust. If others have been played from here, it begins a variation.
    pub fn play(&mut self, chosen: Move) -> Result<(), Error> {
        self.add(Step::Move(chosen))
    }

    pub fn edit(&mut self, setup: Setup, round: usize) -> Result<(), Error> {
        self.add(Step::Edit(Box::new(setup), round))
    }

    fn add(&mut self, step: Step) -> Result<(), Error> {
        if let Some(&known) =
            self.nodes[self.at].children.iter().find(|&&child| self.nodes[child].step == step)
        {
            return self.go_to(known);
        }
        let (game, parent, id) = (&mut self.game, self.at, self.nodes.len());
        let is_choice = match &step {
            Step::Move(chosen) => {
                let is_forced = chosen.is_pass() && game.legal_moves().is_ok_and(|moves| moves.len() == 1);
                !is_forced && !game.is_up_to_dice()
            }
            _ => false,
        };
        let (player, round, goes_on) =
            (game.machine().turn().actor, game.round(), game.machine().partial().is_some());
        take(game, &step)?;
        let (comment, glyphs, children) = Default::default();
        let depth = self.nodes[parent].depth + 1;
        self.nodes.push(Node {
            step,
            player,
            round,
            is_choice,
            goes_on,
            comment,
            glyphs,
            parent,
            children,
            depth,
        });
        self.nodes[parent].children.push(id);
        self.at = id;
        Ok(())
    }

    pub fn go_to(&mut self, target: NodeId) -> Result<(), Error> {
        let (mut way, mut fork) = (Vec::new(), target);
        while fork != self.at {
            if self.nodes[fork].depth > self.nodes[self.at].depth {
                way.push(fork);
                fork = self.nodes[fork].parent;
            } else {
                if self.game.undo().is_none() {
                    self.game.undo_edit()?;
                }
                self.at = self.nodes[self.at].parent;
            }
        }
        for id in way.into_iter().rev() {
            take(&mut self.game, &self.nodes[id].step)?;
            self.at = id;
        }
        Ok(())
    }

    /// Makes the line to a node the main line.
    pub fn promote(&mut self, id: NodeId) {
        for id in self.back_from(id).collect::<Vec<_>>() {
            let parent = self.nodes[id].parent;
            self.nodes[parent].children.sort_by_key(|&child| child != id);
        }
    }

    /// Deletes a node and all that follows it.
    pub fn delete(&mut self, id: NodeId) -> Result<(), Error> {
        let parent = self.nodes[id].parent;
        if self.back_from(self.at).any(|earlier| earlier == id) {
            self.go_to(parent)?;
        }
        self.nodes[parent].children.retain(|&child| child != id);
        Ok(())
    }
}

fn take(game: &mut Game, step: &Step) -> Result<(), Error> {
    match step {
        Step::Start => {}
        Step::Move(chosen) => game.play(chosen.clone())?,
        Step::Edit(setup, round) => {
            game.edit((**setup).clone());
            game.set_round(*round);
        }
    }
    Ok(())
}
