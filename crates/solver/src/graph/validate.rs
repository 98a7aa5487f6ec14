//! The graph's invariants, for tests.

use super::{Color, ConstraintKind, Graph, RESERVED_SLOTS};

impl Graph {
    /// Whether `body` takes part in steps.
    pub fn is_awake(&self, body: u32) -> bool {
        self.members[body as usize].slot != 0
    }

    /// Checks that lists, links, slots and colours agree, and that no colour has a dynamic body twice.
    pub fn validate(&self) -> Result<(), String> {
        let ensure = |holds: bool, what: &str| if holds { Ok(()) } else { Err(format!("constraint graph: {what}")) };
        let mut colors = vec![[0; 2]; self.members.len()];
        for (index, group) in self.groups.iter().enumerate() {
            for (place, &body) in group.bodies.iter().enumerate() {
                let member = &self.members[body as usize];
                ensure(
                    (member.group as usize, member.slot as usize) == (index, RESERVED_SLOTS + place),
                    "a body is misplaced",
                )?;
            }
            for (kind, color) in
                ConstraintKind::ALL.into_iter().flat_map(|kind| group.colors(&[kind]).map(move |color| (kind, color)))
            {
                for (place, entry) in group.list(kind, color).iter().enumerate() {
                    let link = &self.links(kind)[entry.id as usize];
                    ensure(
                        link.linked && (link.color, link.place as usize) == (color, place),
                        "a constraint is misplaced",
                    )?;
                    ensure(
                        entry.bodies.iter().any(|&body| self.members[body as usize].dynamic),
                        "a constraint moves nothing",
                    )?;
                    for body in
                        entry.bodies.map(|body| body as usize).into_iter().filter(|&body| self.members[body].dynamic)
                    {
                        ensure(self.members[body].group as usize == index, "a constraint leaves its group")?;
                        let taken = &mut colors[body][kind.palette()];
                        ensure(color == Color::OVERFLOW || *taken & color.bit() == 0, "a colour has a body twice")?;
                        *taken |= color.bit();
                    }
                }
            }
        }
        ensure(
            self.members.iter().zip(&colors).all(|(member, colors)| member.colors == *colors),
            "a body's colours are wrong",
        )?;
        let linked = |kind| self.links(kind).iter().filter(|link| link.linked).count();
        ensure(ConstraintKind::ALL.into_iter().all(|kind| linked(kind) == self.count(kind)), "a link has no entry")
    }
}
