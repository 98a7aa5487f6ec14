//! What a scene expects, read from its file and checked while it steps.

mod bound;
mod check;
mod history;
mod quantity;
mod watch;

pub use check::{Check, Verdict};
pub(crate) use history::History;
pub(crate) use quantity::{distance, shown, turn};
pub(crate) use watch::Watch;

use crate::error::Result;
use crate::format::expectation::*;
use crate::format::values::{meaning, word};
use crate::ids::Sort;
use crate::json::{Node, NodeId};
use crate::names::Names;
use crate::spelling::quoted;
use crate::state::{PairEvent, StepView};
use bound::Bound;
use quantity::{Value, ValueType, scalar};
use scruff_world::{Interaction, Phase};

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
    Events(CountedPair, EventFilter),
}

/// Two bodies or two shapes, the lower first.
type CountedPair = (Sort, [usize; 2]);

fn pair(sort: Sort, [a, b]: [usize; 2]) -> CountedPair {
    (sort, [a.min(b), a.max(b)])
}

#[derive(Clone, Copy, Debug)]
struct EventFilter {
    phase: Phase,
    interaction: Option<Interaction>,
}

impl EventFilter {
    fn admits(self, event: &PairEvent) -> bool {
        self.phase == event.phase && self.interaction.is_none_or(|interaction| interaction == event.interaction)
    }
}

impl Expectation {
    pub fn read(node: Node, names: &Names, dimensions: usize) -> Result<Self> {
        let subject = Subject::read(node, names)?;
        let value_type = match subject {
            Subject::Body(_, quantity) | Subject::EveryBody(quantity) => quantity.value_type(dimensions),
            Subject::Joint(_, quantity) => quantity.value_type(),
            Subject::Distance(_) | Subject::Events(..) => ValueType::Number,
        };
        let over = node.get(OVER).and_then(|over| meaning(&EXTREMES, over));
        Ok(Self { node: node.id(), subject, steps: read_steps(node)?, bound: Bound::read(node, value_type)?, over })
    }

    /// Its first and last step in a run that ends at `end`. A range that passes both that and the scene's own
    /// end means "from then on".
    pub fn window(&self, end: u32, scene_end: u32) -> [u32; 2] {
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
            let when = node.get(STEP).or(node.get(STEPS)).unwrap_or(node);
            return Err(when.invalid(format!("step {first} never comes: the scene ends at step {end}")));
        }
        Ok(())
    }

    /// What it measures, in words.
    fn subject_words(&self, names: &Names) -> String {
        let name = |sort, index| quoted(&names.name(sort, index));
        let of = names.document.node(self.node).get(OF).map(Node::word).unwrap_or_default();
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
            Subject::Events((sort, [a, b]), EventFilter { phase, interaction }) => {
                let kind = interaction.map(|interaction| format!("{interaction} ")).unwrap_or_default();
                let event = word(&PHASES, phase).unwrap_or_default();
                format!("the count of {kind}{event}s between {} and {}", name(sort, a), name(sort, b))
            }
        }
    }
}

impl Subject {
    /// `None` if what it is about does not exist, and for subjects that are more than one value at one step.
    fn measure(self, view: &dyn StepView) -> Option<Value> {
        match self {
            Self::Body(body, quantity) => Some(quantity.measure(&view.body(body)?, view.first_placement(body))),
            Self::Joint(joint, quantity) => quantity.measure(view.joint(joint)),
            Self::Distance(bodies) => {
                let [a, b] = bodies.map(|body| view.body(body).map(|body| shown(&body.placement.position)));
                Some(scalar(distance(&a?, &b?)))
            }
            Self::EveryBody(_) | Self::Events(..) => None,
        }
    }

    fn read(node: Node, names: &Names) -> Result<Self> {
        if let Some(event) = node.get(EVENT) {
            let (sort, both) = match (node.get(SHAPES), node.get(BODIES)) {
                (Some(shapes), None) => (Sort::Shape, shapes),
                (None, Some(bodies)) => (Sort::Body, bodies),
                _ => return Err(node.invalid("events are counted between either `shapes` or `bodies`")),
            };
            let interaction = node.get(INTERACTION).and_then(|stated| meaning(&INTERACTIONS, stated));
            let filter = EventFilter { phase: meaning(&PHASES, event).unwrap_or(Phase::Begin), interaction };
            if filter.phase == Phase::Hit && interaction.is_some_and(|kind| kind != Interaction::Collision) {
                return Err(event.invalid("only a `collision` has hits"));
            }
            // A body may be named twice, to expect that its own shapes never meet.
            let both = names.resolve_both(sort, both)?;
            return Ok(Self::Events(pair(sort, both), filter));
        }
        let of = node.get(OF).unwrap_or(node);
        if let Some((joint, quantity)) = node.get(JOINT).zip(meaning(&JOINT_QUANTITIES, of)) {
            return Ok(Self::Joint(names.resolve(Sort::Joint, joint)?, quantity));
        }
        match (node.get(BODY), node.get(BODIES), meaning(&QUANTITIES, of)) {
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
    match (node.get(STEP), node.get(STEPS)) {
        (Some(_), Some(steps)) => Err(steps.invalid("give either `step` or `steps`, not both")),
        (Some(step), None) => Ok(Some([step.whole(); 2])),
        (None, Some(steps)) => match steps.array(Node::whole) {
            [first, last] if first > last => Err(steps.invalid("the first step comes after the last")),
            window => Ok(Some(window)),
        },
        (None, None) => Ok(None),
    }
}
