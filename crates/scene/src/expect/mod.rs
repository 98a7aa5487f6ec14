//! What a scene expects, read from its file and checked while it steps.

mod bound;
mod check;
mod quantity;
mod watch;

pub use check::{Check, Verdict};
pub(crate) use watch::Watch;

use crate::error::Result;
use crate::json::{Node, NodeId};
use crate::names::{Names, Sort};
use crate::spelling::quoted;
use bound::Bound;
use quantity::{JointQuantity, Quantity, ValueType};
use scruff_world::Interaction;

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    node: NodeId,
    subject: Subject,
    /// The first and the last step, if they are stated.
    steps: Option<[u32; 2]>,
    bound: Bound,
    over: Option<Extreme>,
}

#[derive(Clone, Copy, Debug)]
enum Subject {
    Body(usize, Quantity),
    EveryBody(Quantity),
    Joint(usize, JointQuantity),
    Distance([usize; 2]),
    Events(Pair, EventFilter),
}

/// Two bodies or two shapes, the lower first.
type Pair = (Sort, [usize; 2]);

fn pair(sort: Sort, [a, b]: [usize; 2]) -> Pair {
    (sort, [a.min(b), a.max(b)])
}

#[derive(Clone, Copy, Debug)]
struct EventFilter {
    begins: bool,
    interaction: Option<Interaction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extreme {
    Least,
    Greatest,
}

impl Expectation {
    pub fn read(node: Node, names: &Names, dimensions: usize) -> Result<Self> {
        let subject = Subject::read(node, names, dimensions)?;
        let value_type = match subject {
            Subject::Body(_, quantity) | Subject::EveryBody(quantity) => quantity.value_type(dimensions),
            Subject::Joint(_, quantity) => quantity.value_type(),
            Subject::Distance(_) | Subject::Events(..) => ValueType::Number,
        };
        let over = node.get("over").map(|over| if over.word() == "max" { Extreme::Greatest } else { Extreme::Least });
        Ok(Self { node: node.id(), subject, steps: read_steps(node)?, bound: Bound::read(node, value_type)?, over })
    }

    /// Its first and last step in a run that ends at `end`. A range that passes both that and the scene's own
    /// end means "from then on".
    fn window(&self, end: u32, scene_end: u32) -> [u32; 2] {
        match self.steps {
            Some([first, last]) => [first, last.min(end.max(scene_end))],
            None if matches!(self.subject, Subject::Events(..)) => [0, end],
            None => [end, end],
        }
    }

    /// Refuses it if it begins after `end`, and so could never be checked.
    pub fn check_within(&self, names: &Names, end: u32) -> Result<()> {
        let ([first, _], node) = (self.window(end, end), names.document.node(self.node));
        if first > end {
            let when = node.get("step").or(node.get("steps")).unwrap_or(node);
            return Err(when.invalid(format!("step {first} never comes: the scene ends at step {end}")));
        }
        Ok(())
    }

    /// What it measures, in words.
    fn subject_words(&self, names: &Names) -> String {
        let name = |sort, index| quoted(&names.name(sort, index));
        let of = names.document.node(self.node).get("of").map(Node::word).unwrap_or_default();
        let over = match self.over {
            Some(Extreme::Least) => "the least ",
            Some(Extreme::Greatest) => "the greatest ",
            None => "",
        };
        match self.subject {
            Subject::Body(body, _) => format!("{over}{of} of {}", name(Sort::Body, body)),
            Subject::EveryBody(_) => format!("{over}{of} of every body"),
            Subject::Joint(joint, JointQuantity::Exists) => format!("whether {} exists", name(Sort::Joint, joint)),
            Subject::Joint(joint, _) => format!("{over}{of} of {}", name(Sort::Joint, joint)),
            Subject::Distance([a, b]) => format!("{over}{of} from {} to {}", name(Sort::Body, a), name(Sort::Body, b)),
            Subject::Events((sort, [a, b]), EventFilter { begins, interaction }) => {
                let kind = interaction.map(|interaction| format!("{interaction} ")).unwrap_or_default();
                let event = if begins { "begins" } else { "ends" };
                format!("the count of {kind}{event} between {} and {}", name(sort, a), name(sort, b))
            }
        }
    }
}

impl Subject {
    fn read(node: Node, names: &Names, dimensions: usize) -> Result<Self> {
        if let Some(event) = node.get("event") {
            let (sort, both) = match (node.get("shapes"), node.get("bodies")) {
                (Some(shapes), None) => (Sort::Shape, shapes),
                (None, Some(bodies)) => (Sort::Body, bodies),
                _ => return Err(node.invalid("events are counted between either `shapes` or `bodies`")),
            };
            let stated = node.get("interaction").map(Node::word);
            let interaction =
                Interaction::ALL.iter().copied().find(|kind| stated.as_deref() == Some(&kind.to_string()));
            let filter = EventFilter { begins: event.word() == "begin", interaction };
            // A body may be named twice, to expect that its own shapes never meet.
            let both = names.resolve_both(sort, both)?;
            return Ok(Self::Events(pair(sort, both), filter));
        }
        let of = node.get("of").map(Node::word).unwrap_or_default();
        if let Some((joint, quantity)) = node.get("joint").zip(JointQuantity::named(&of)) {
            return Ok(Self::Joint(names.resolve(Sort::Joint, joint)?, quantity));
        }
        match (node.get("body"), node.get("bodies"), Quantity::named(&of, dimensions)) {
            (Some(body), _, Some(quantity)) if body.text() == "*" => match names.dynamic_bodies().next() {
                Some(_) => Ok(Self::EveryBody(quantity)),
                None => Err(body.invalid("`*` names nothing: the scene starts with no dynamic body")),
            },
            (Some(body), _, Some(quantity)) => Ok(Self::Body(names.resolve(Sort::Body, body)?, quantity)),
            (None, Some(bodies), _) => Ok(Self::Distance(names.resolve_pair(Sort::Body, bodies)?)),
            _ => Err(node.invalid("this expectation has nothing to measure")),
        }
    }
}

fn read_steps(node: Node) -> Result<Option<[u32; 2]>> {
    match (node.get("step"), node.get("steps")) {
        (Some(_), Some(steps)) => Err(steps.invalid("give either `step` or `steps`, not both")),
        (Some(step), None) => Ok(Some([step.whole(); 2])),
        (None, Some(steps)) => match steps.array(Node::whole) {
            [first, last] if first > last => Err(steps.invalid("the first step comes after the last")),
            window => Ok(Some(window)),
        },
        (None, None) => Ok(None),
    }
}
