//! A hash of what the rules say, once each position has been replaced by its image. Where that is the hash of the rules as
//! they are, the image is a symmetry. A direction or a zone counts by the positions that it stands for, and not by its name.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::mem::discriminant;

use zrf_rules::code::{
    self, Block, Condition, Effect, Instruction, Layer, Number, Part, Place, Query, Set, Starts, Test, walk,
};
use zrf_rules::goal::{Area, EndCondition, Goal, Occupant, PatternItem, trace_pattern};
use zrf_rules::{Board, Direction, Id, PieceType, Player, Pos, Rules};

#[derive(PartialEq)]
pub(super) struct Signature {
    /// By type: its moves and drops.
    pub pieces: Vec<u64>,
    formulas: Vec<u64>,
    goals: Vec<u64>,
    /// A piece that is carried off to one is taken.
    dummies: u64,
    /// By type: whether some rule names it.
    pub named: Vec<bool>,
}

struct Reader<'a> {
    rules: &'a Rules,
    image: &'a [Pos],
    /// By direction: a step, and a step back.
    steps: Vec<[u64; 2]>,
    zones: Vec<u64>,
    tables: Vec<u64>,
    neighbours: u64,
    /// It is part of any code that may depend on the order of positions or of blocks, which no image keeps.
    order: u64,
    named: Vec<bool>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The hash of some items, in whatever order they come.
fn unordered(items: impl IntoIterator<Item = impl Hash>) -> u64 {
    items.into_iter().map(hash).fold(0, u64::wrapping_add)
}

impl Signature {
    pub fn new(rules: &Rules, image: &[Pos]) -> Signature {
        let mut reader = Reader::new(rules, image);
        let of_piece = |piece: PieceType| {
            let lists = [&rules.piece(piece).moves, &rules.piece(piece).drops];
            hash(lists.map(|blocks| unordered(blocks.iter().map(|block| reader.block(block)))))
        };
        let pieces = rules.piece_types.ids().map(of_piece).collect();
        let mut formulas = Vec::new();
        for formula in &rules.formulas {
            formula.walk(&mut |part, _| formulas.push(reader.part(part)));
        }
        // The order of conditions matters only where their results differ.
        let alike = |a: &EndCondition, b: &EndCondition| (a.result, &a.players) == (b.result, &b.players);
        let of_goals =
            |conditions: &[EndCondition]| unordered(conditions.iter().map(|it| reader.goal(&it.goal)));
        let goals = rules.end_conditions.chunk_by(alike).map(of_goals).collect();
        let resets = rules.clock.iter().flat_map(|clock| clock.reset_by.iter().copied());
        reader.name(resets.chain(rules.promotion.map(|promotion| promotion.from)));
        let dummies = rules.board.positions.ids().filter(|&at| rules.board.is_dummy(at));
        Signature {
            pieces,
            formulas,
            goals,
            dummies: unordered(dummies.map(|at| image[at.index()])),
            named: reader.named,
        }
    }
}

impl<'a> Reader<'a> {
    fn new(rules: &'a Rules, image: &'a [Pos]) -> Reader<'a> {
        let (board, image_of) = (&rules.board, |at: Pos| image[at.index()]);
        let places =
            || rules.players.ids().flat_map(|player| board.positions.ids().map(move |at| (player, at)));
        let links = |way: Direction, step: fn(&Board, Player, Pos, Direction) -> Option<Pos>| {
            unordered(
                places()
                    .map(|(player, at)| (player, image_of(at), step(board, player, at, way).map(image_of))),
            )
        };
        let members = |zone| {
            unordered(
                rules
                    .players
                    .ids()
                    .map(|it| (it, unordered(board.zone(zone, it).iter().map(|&at| image_of(at))))),
            )
        };
        let around = |at: Pos| (image_of(at), unordered(board.neighbours(at).map(image_of)));
        Reader {
            steps: board
                .directions
                .ids()
                .map(|way| [links(way, Board::step), links(way, Board::step_back)])
                .collect(),
            zones: board.zones.ids().map(members).collect(),
            tables: rules.table_values.iter().map(|values| unordered(image.iter().zip(values))).collect(),
            neighbours: unordered(board.positions.ids().map(around)),
            order: hash(image),
            named: vec![false; rules.piece_types.len()],
            rules,
            image,
        }
    }

    fn name(&mut self, pieces: impl IntoIterator<Item = PieceType>) -> u64 {
        hash(pieces.into_iter().inspect(|piece| self.named[piece.index()] = true).collect::<Vec<_>>())
    }

    fn block(&mut self, block: &Block) -> u64 {
        let mut parts = vec![match block.starts {
            Starts::Anywhere => 0,
            Starts::At(at) => self.place(Place::At(at)),
            Starts::In(zone) => self.zones[zone.index()],
        }];
        walk(&block.body, &mut |part, _| parts.push(self.part(part)));
        hash((block.move_type, parts))
    }

    fn place(&self, place: Place) -> u64 {
        match place {
            Place::At(at) => hash(Place::At(self.image[at.index()])),
            Place::Step(way) => self.steps[way.index()][0],
            Place::StepBack(way) => self.steps[way.index()][1],
            Place::Here | Place::OffBoard | Place::Mark | Place::From | Place::To => hash(place),
        }
    }

    fn set(&mut self, set: Set) -> u64 {
        match set {
            Set::Board => 0,
            Set::Zone(zone) => self.zones[zone.index()],
            Set::Neighbours => self.neighbours,
            Set::Pieces(piece) => self.name([piece]),
            Set::Chain(formula) => hash((formula, self.neighbours)),
        }
    }

    /// Leaves out the parts within it, which a walk comes to next, but not their number.
    fn part(&mut self, part: Part) -> u64 {
        match part {
            Part::Instruction(it) => {
                hash((0, discriminant(it), it.bodies().map(<[_]>::len), self.instruction(it)))
            }
            Part::Condition(it) => hash((1, discriminant(it), self.condition(it))),
            Part::Number(it) => hash((2, discriminant(it), self.number(it))),
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> u64 {
        use Instruction::*;
        match *instruction {
            Verify(_) | If { .. } | While { .. } | From | To | Cascade | After(_) => 0,
            Go(place) | Mark(place) => self.place(place),
            GoLast(end) => hash(end),
            Queue(effect, place) => {
                if let Effect::ChangeType(piece) | Effect::Create(_, piece) = effect {
                    self.name([piece]);
                }
                hash((effect, self.place(place)))
            }
            SetAttribute(attribute, _) => hash(attribute),
            SetFlag(flag, _) => hash((flag, self.order)),
            SetPositionFlag(flag, _, place) => hash((flag, self.place(place), self.order)),
            SetNumber(variable, _) => hash((variable, self.order)),
            ForEach(set, _) => hash((self.set(set), self.order)),
            Add { ref promotions, copy, then } => hash((self.name(promotions.iter().copied()), copy, then)),
            As(who, _) => hash(who),
            Tally(tally, _, place) => {
                if let code::Tally::AddToReserve(piece) = tally {
                    self.name([piece]);
                }
                hash((tally, self.place(place)))
            }
        }
    }

    fn condition(&mut self, condition: &Condition) -> u64 {
        match *condition {
            Condition::Not(_) => 0,
            Condition::Constant(value) => value.into(),
            Condition::All(ref parts) | Condition::Any(ref parts) => hash(parts.len()),
            Condition::Can(ref body) => hash(body.len()),
            Condition::Flag(flag) => hash(flag),
            Condition::Test(test, place) => hash((discriminant(&test), self.test(test), self.place(place))),
            Condition::Named(formula, place) => hash((formula, self.place(place))),
            Condition::Exists(set, _) => self.set(set),
            Condition::As(who, _) => hash(who),
            Condition::Compare(comparison, _) => hash(discriminant(&comparison)),
        }
    }

    fn test(&mut self, test: Test) -> u64 {
        match test {
            Test::Position(at) => self.place(Place::At(at)),
            Test::InZone(zone) => self.zones[zone.index()],
            Test::State(Query::AdjacentToEnemy) => self.neighbours,
            Test::State(Query::Piece(piece)) => self.name([piece]),
            Test::OnBoard | Test::Marked | Test::PositionFlag(_) | Test::GoalPosition | Test::State(_) => {
                hash(test)
            }
        }
    }

    fn number(&mut self, number: &Number) -> u64 {
        match *number {
            Number::Passes | Number::Clock => 0,
            Number::Constant(value) => hash(value),
            Number::Arithmetic(operator, ref operands) => hash((discriminant(&operator), operands.len())),
            Number::Count(set, _) | Number::Sum(set, _) => self.set(set),
            Number::Table(table, place) => hash((self.tables[table.index()], self.place(place))),
            Number::Counter(counter, place) => hash((counter, self.place(place))),
            Number::Variable(variable) => hash(variable),
            Number::Reserve(piece) => self.name([piece]),
            Number::Layers(layer, top, place) => {
                if let Layer::Piece(piece) = layer {
                    self.name([piece]);
                }
                hash((layer, top, self.place(place)))
            }
            Number::As(who, _) => hash(who),
        }
    }

    fn goal(&mut self, goal: &Goal) -> u64 {
        let detail = match goal {
            Goal::Stalemated | Goal::Repetition | Goal::PerpetualCheck => 0,
            Goal::All(goals) | Goal::Any(goals) => unordered(goals.iter().map(|goal| self.goal(goal))),
            Goal::Not(goal) => self.goal(goal),
            Goal::PiecesRemaining(count, piece) | Goal::TotalPieceCount(count, piece) => {
                hash((count, self.name(*piece)))
            }
            Goal::Captured(pieces) | Goal::Checkmated(pieces) => self.name(pieces.iter().copied()),
            Goal::AbsoluteConfig(occupants, areas) => {
                self.name(occupants.iter().map(|occupant| occupant.piece));
                hash((occupants, unordered(areas.iter().map(|&area| self.area(area)))))
            }
            Goal::RelativeConfig(pattern) => self.pattern(pattern),
            Goal::PerpetualChase(chase) => hash((chase.chaser, chase.worth)),
            Goal::Formula(formula) => hash(formula),
        };
        hash((discriminant(goal), detail))
    }

    fn area(&self, area: Area) -> u64 {
        match area {
            Area::Position(at) => self.place(Place::At(at)),
            Area::Zone(zone) => self.zones[zone.index()],
            Area::Nowhere => 0,
        }
    }

    /// It counts by all the places where it could lie.
    fn pattern(&mut self, pattern: &[PatternItem]) -> u64 {
        let (rules, mut places) = (self.rules, Vec::new());
        for player in rules.players.ids() {
            for start in rules.board.positions.ids() {
                let mut cells = Vec::new();
                let note = |at: Pos, occupant: Occupant| {
                    self.named[occupant.piece.index()] = true;
                    cells.push((self.image[at.index()], occupant));
                    true
                };
                if trace_pattern(&rules.board, pattern, player, start, note) {
                    places.push((player, unordered(cells)));
                }
            }
        }
        unordered(places)
    }
}
