//! A decision in words.

use crate::{Decision, GroupId, Interaction, Reason, Refusal};

impl Decision {
    /// One line that gives the outcome and its rule, then each refusal that led there. `names` are the shapes',
    /// in the order given to [`decide`](crate::decide). The wording may change between releases.
    pub fn describe(&self, names: [&str; 2], group_name: &dyn Fn(GroupId) -> String) -> String {
        let [a, b] = names;
        let outcome = match self.reason() {
            Reason::SameBody => Some(format!("no interaction: `{a}` and `{b}` are on the same body")),
            Reason::Disabled([true, true]) => Some(format!("no interaction: `{a}` and `{b}` are disabled")),
            Reason::Disabled([first, _]) => {
                Some(format!("no interaction: `{}` is disabled", if first { a } else { b }))
            }
            Reason::IgnoredByGroup(group) => {
                Some(format!("no interaction: `{a}` and `{b}` are ignored by their common group {}", group_name(group)))
            }
            Reason::FiltersAgree(Interaction::Sensor) => Some(agreement(Interaction::Sensor, self.sensors, names)),
            Reason::FiltersAgree(Interaction::Fluid) => Some(agreement(Interaction::Fluid, self.fluids, names)),
            Reason::FiltersAgree(Interaction::Collision) => {
                Some(format!("collision: the collision filters of `{a}` and `{b}` agree"))
            }
            Reason::NeitherDynamic => Some(format!("no interaction: neither `{a}` nor `{b}` is on a dynamic body")),
            Reason::JointForbids => {
                Some(format!("no collision: a joint between the bodies of `{a}` and `{b}` has `collide` off"))
            }
            // The last refusal says it.
            Reason::CollisionFiltersRefuse => None,
        };
        let mut refusals: Vec<_> = self.refusals().map(|refusal| refusal.describe(names)).collect();
        let first = outcome.or_else(|| refusals.pop());
        first.into_iter().chain(refusals).collect::<Vec<_>>().join("; ")
    }
}

fn agreement(kind: Interaction, is_of_kind: [bool; 2], [a, b]: [&str; 2]) -> String {
    let cause = match is_of_kind {
        [true, true] => format!("`{a}` and `{b}` are both {kind}s"),
        [true, false] => format!("`{a}` is a {kind}"),
        [false, _] => format!("`{b}` is a {kind}"),
    };
    format!("{kind}: {cause}, and the {kind} filters of `{a}` and `{b}` agree")
}

impl Refusal {
    fn describe(&self, names: [&str; 2]) -> String {
        let clause = |side: usize| {
            let (group, mask) = (bits(self.groups[side]), bits(self.masks[1 - side]));
            format!("the group of `{}` ({group}) is not in the mask of `{}` ({mask})", names[side], names[1 - side])
        };
        let clauses: Vec<_> = (0..2).filter(|&side| self.shut_out()[side]).map(clause).collect();
        format!("no {}: {}", self.kind, clauses.join(", and "))
    }
}

/// Layers as one would write them in code: binary if that is short, as a complement if that is.
fn bits(layers: u64) -> String {
    const SHORT: u64 = 0xffff;
    match (layers, !layers) {
        (0, _) => "0".to_owned(),
        (_, 0) => "!0".to_owned(),
        (..=SHORT, _) => format!("{layers:#b}"),
        (_, missing @ ..=SHORT) => format!("!{missing:#b}"),
        _ => format!("{layers:#x}"),
    }
}
