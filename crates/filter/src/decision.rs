//! The rule that decides what a pair of shapes does.

use crate::{GroupId, GroupTree, Interaction, InteractionFilter};

/// What the decision needs to know of one shape.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Party<'a> {
    /// Any number that is equal for shapes of one body, and only for them.
    pub body: u32,
    /// Whether the shape and its body are both enabled.
    pub enabled: bool,
    /// Whether the body is dynamic.
    pub dynamic: bool,
    /// Whether the shape is a sensor.
    pub sensor: bool,
    /// Whether the shape is a fluid.
    pub fluid: bool,
    /// The first group found on the shape, its body, and the body's compounds from the inside out.
    pub group: Option<GroupId>,
    /// The shape's filter.
    pub filter: &'a InteractionFilter,
}

impl<'a> Party<'a> {
    /// A solid shape with no group, on a dynamic body.
    #[inline]
    pub fn new(body: u32, filter: &'a InteractionFilter) -> Self {
        Self { body, enabled: true, dynamic: true, sensor: false, fluid: false, group: None, filter }
    }

    /// Sets [`enabled`](field@Self::enabled).
    #[inline]
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Sets [`dynamic`](field@Self::dynamic).
    #[inline]
    pub fn dynamic(self, dynamic: bool) -> Self {
        Self { dynamic, ..self }
    }

    /// Sets [`sensor`](field@Self::sensor).
    #[inline]
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Sets [`fluid`](field@Self::fluid).
    #[inline]
    pub fn fluid(self, fluid: bool) -> Self {
        Self { fluid, ..self }
    }

    /// Sets [`group`](field@Self::group).
    #[inline]
    pub fn group(self, group: Option<GroupId>) -> Self {
        Self { group, ..self }
    }
}

/// Decides what two overlapping shapes do. The first rule that applies wins:
///
/// 1. They are on the same body, or either is disabled: nothing.
/// 2. Their groups say to ignore: nothing.
/// 3. Either is a sensor, and the sensor filters agree: a sensor.
/// 4. Neither body is dynamic: nothing.
/// 5. Either is a fluid, and the fluid filters agree: a fluid.
/// 6. The collision filters agree, and no joint forbids it: a collision.
/// 7. Otherwise nothing.
///
/// So a sensor or a fluid whose filter refuses is solid. `joint_forbids` is called only for rule 6.
#[inline]
pub fn decide(a: Party, b: Party, groups: &GroupTree, joint_forbids: impl FnOnce() -> bool) -> Decision {
    let mut refusals = [None; 3];
    let mut filters_agree = |kind: Interaction| {
        refusals[kind as usize] = Refusal::between([a.filter, b.filter], kind);
        refusals[kind as usize].is_none()
    };
    let reason = if a.body == b.body {
        Reason::SameBody
    } else if !(a.enabled && b.enabled) {
        Reason::Disabled([!a.enabled, !b.enabled])
    } else if let Some(group) = groups.ignoring(a.group, b.group) {
        Reason::IgnoredByGroup(group)
    } else if (a.sensor || b.sensor) && filters_agree(Interaction::Sensor) {
        Reason::FiltersAgree(Interaction::Sensor)
    } else if !a.dynamic && !b.dynamic {
        Reason::NeitherDynamic
    } else if (a.fluid || b.fluid) && filters_agree(Interaction::Fluid) {
        Reason::FiltersAgree(Interaction::Fluid)
    } else if !filters_agree(Interaction::Collision) {
        Reason::CollisionFiltersRefuse
    } else if joint_forbids() {
        Reason::JointForbids
    } else {
        Reason::FiltersAgree(Interaction::Collision)
    };
    Decision { reason, refusals, sensors: [a.sensor, b.sensor], fluids: [a.fluid, b.fluid] }
}

/// The rule that decided a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Nothing: the shapes are on the same body.
    SameBody,
    /// Nothing: this nearest common ancestor of their groups says to ignore.
    IgnoredByGroup(GroupId),
    /// They interact: this is the first kind that applies and that their filters agree on.
    FiltersAgree(Interaction),
    /// Nothing: they do not sense each other, and neither body is dynamic.
    NeitherDynamic,
    /// Nothing: the collision filters do not agree. [`Decision::refusals`] has the bits.
    CollisionFiltersRefuse,
    /// Nothing: a joint between their bodies does not let them collide.
    JointForbids,
    /// Nothing: the first shape or its body is disabled, or the second, or both.
    Disabled([bool; 2]),
}

/// Two filters that did not agree on a kind: one shape's group shares no layer with the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Refusal {
    /// The kind.
    pub kind: Interaction,
    /// The first shape's group for that kind, and the second's.
    pub groups: [u64; 2],
    /// The first shape's mask for that kind, and the second's.
    pub masks: [u64; 2],
}

impl Refusal {
    /// For the first shape and the second, whether the other's mask shuts it out. At least one is true.
    pub fn shut_out(&self) -> [bool; 2] {
        [self.groups[0] & self.masks[1] == 0, self.groups[1] & self.masks[0] == 0]
    }

    #[inline]
    fn between([a, b]: [&InteractionFilter; 2], kind: Interaction) -> Option<Self> {
        let refusal = || Self { kind, groups: [a.group(kind), b.group(kind)], masks: [a.mask(kind), b.mask(kind)] };
        (!a.agrees(b, kind)).then(refusal)
    }
}

/// What a pair of shapes does, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    reason: Reason,
    refusals: [Option<Refusal>; 3],
    pub(crate) sensors: [bool; 2],
    pub(crate) fluids: [bool; 2],
}

impl Decision {
    /// What the shapes do when they overlap, if anything.
    #[inline]
    pub fn interaction(&self) -> Option<Interaction> {
        match self.reason {
            Reason::FiltersAgree(kind) => Some(kind),
            _ => None,
        }
    }

    /// The rule that decided.
    #[inline]
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The kinds that applied but that the filters refused, in the order in which they were tried.
    pub fn refusals(&self) -> impl Iterator<Item = Refusal> + use<> {
        self.refusals.into_iter().flatten()
    }
}
