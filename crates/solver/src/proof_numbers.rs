//! Proof-number search (Allis, 1994). It always works on the line that is nearest to settling the question, and so finds long
//! forced wins in which the defence has few choices. They need not be the shortest.

use zrf_vm::Move;

use crate::explored::{Explored, NodeId, ROOT};
use crate::search::{Result, Search};

const INFINITE: u32 = u32::MAX;
const PROVED: [u32; 2] = [0, INFINITE];
const REFUTED: [u32; 2] = [INFINITE, 0];

#[derive(Clone)]
struct Node {
    /// How many positions must at least be settled to prove a win, and to refute it.
    numbers: [u32; 2],
    children: std::ops::Range<NodeId>,
    is_solvers: bool,
    /// Once it is proved: the moves to the end.
    length: u32,
}

pub(crate) struct ProofNumbers<'a> {
    pub search: Search<'a>,
    explored: Explored,
    nodes: Vec<Node>,
}

impl<'a> ProofNumbers<'a> {
    pub fn new(search: Search<'a>) -> ProofNumbers<'a> {
        let root = Node { numbers: [1, 1], children: 0..0, is_solvers: search.is_solvers_move(), length: 0 };
        ProofNumbers { explored: Explored::new(&search), nodes: vec![root], search }
    }

    /// Looks at so many more positions. Once there is a proof, it returns the win against that proof's longest defence.
    pub fn advance(&mut self, positions: u64) -> Result<Option<Vec<Move>>> {
        let until = self.search.progress.positions + positions;
        while self.search.progress.positions < until && !self.nodes[ROOT as usize].numbers.contains(&0) {
            let leaf = self.descend(|node, child| child.numbers[usize::from(!node.is_solvers)]);
            self.expand(leaf)?;
            std::iter::successors(Some(leaf), |&node| self.explored.parent(node))
                .for_each(|node| update(&mut self.nodes, node));
        }
        let along_the_proof = |node: &Node, child: &Node| match child.numbers {
            PROVED if node.is_solvers => child.length,
            PROVED => INFINITE - 1 - child.length,
            _ => INFINITE,
        };
        Ok((self.nodes[ROOT as usize].numbers == PROVED)
            .then(|| self.explored.line(self.descend(along_the_proof))))
    }

    /// Goes to the child with the least `cost` for as long as there are children.
    fn descend(&self, cost: impl Fn(&Node, &Node) -> u32) -> NodeId {
        let next = |&id: &NodeId| {
            let node = &self.nodes[id as usize];
            node.children.clone().min_by_key(|&child| cost(node, &self.nodes[child as usize]))
        };
        std::iter::successors(Some(ROOT), next).last().unwrap_or(ROOT)
    }

    fn expand(&mut self, leaf: NodeId) -> Result<()> {
        self.explored.go_to(&mut self.search, leaf)?;
        let (moves, first) = (self.search.moves()?, self.nodes.len() as NodeId);
        for index in 0..moves.len() {
            self.search.play(&moves, index)?;
            self.explored.add(&self.search, &moves, index)?;
            let numbers = self.first_numbers()?;
            self.nodes.push(Node {
                numbers,
                children: 0..0,
                is_solvers: self.search.is_solvers_move(),
                length: 0,
            });
            self.search.machine.undo();
        }
        self.nodes[leaf as usize].children = first..self.nodes.len() as NodeId;
        self.search.recycle(moves);
        Ok(())
    }

    /// A line that comes back on itself is given up, which may miss a win but never makes one up.
    fn first_numbers(&mut self) -> Result<[u32; 2]> {
        let search = &mut self.search;
        let moves = search.moves()?;
        let count = moves.len() as u32;
        search.recycle(moves);
        Ok(match count {
            0 if search.has_ended_well()? => PROVED,
            _ if count == 0
                || search.has_failed_to_check()?
                || search.machine.outcome_by_repeating()?.is_some() =>
            {
                REFUTED
            }
            _ if search.is_solvers_move() => [1, count],
            _ => [count, 1],
        })
    }
}

fn update(nodes: &mut [Node], id: NodeId) {
    let Node { children, is_solvers, .. } = nodes[id as usize].clone();
    let (children, chosen) =
        (&nodes[children.start as usize..children.end as usize], usize::from(!is_solvers));
    let mut numbers = [0; 2];
    numbers[chosen] = children.iter().map(|child| child.numbers[chosen]).min().unwrap_or(INFINITE);
    numbers[1 - chosen] =
        children.iter().fold(0, |sum: u32, child| sum.saturating_add(child.numbers[1 - chosen]));
    let lengths = children.iter().filter(|child| child.numbers == PROVED).map(|child| child.length + 1);
    let length = if is_solvers { lengths.min() } else { lengths.max() }.unwrap_or(0);
    (nodes[id as usize].numbers, nodes[id as usize].length) = (numbers, length);
}
