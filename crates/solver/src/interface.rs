//! What the owner of a [`Solver`] does between steps: keep its records, and say which of them take part.
//!
//! Bodies and joints have indices that the caller chooses. Contacts and immersions get theirs from the solver.
//! A body takes part in steps while it is *awake*, and a constraint while it is *linked*.

use crate::Method;
use crate::{BodyParams, BodyState, ConstraintKind, Contact, Immersion, Joint, Joints, Seat, Solver, SolverSpace};

/// Bodies.
impl<S: SolverSpace> Solver<S> {
    /// Makes room for bodies up to this count. They start out at the origin, with no mass, and not awake.
    pub fn reserve_bodies(&mut self, count: usize) {
        if self.states.len() < count {
            self.states.resize(count, BodyState::default());
            self.params.resize(count, BodyParams::default());
            self.graph.reserve_bodies(count);
        }
    }

    /// Puts a body with no mass at an index that is new, or whose last body is not awake.
    pub fn insert_body(&mut self, body: u32, state: BodyState<S>) {
        self.reserve_bodies(body as usize + 1);
        (*self.body_mut(body), *self.params_mut(body)) = (state, BodyParams::default());
        self.set_method(body, Method::PLAIN);
    }

    /// The method of a body's last step, which is the likelier for the next.
    pub fn method(&self, body: u32) -> Method {
        self.graph.members()[body as usize].method
    }

    /// Restores what [`Solver::method`] gave.
    pub fn set_method(&mut self, body: u32, method: Method) {
        self.graph.set_method(body, method);
    }

    /// Has an awake body take at least `method` in the coming step, if its island is small.
    pub fn request_method(&mut self, body: u32, method: Method) {
        self.graph.request_method(body, method);
    }

    /// Whether the direct solver took a body's last step.
    #[inline]
    pub fn is_exact(&self, body: u32) -> bool {
        self.method(body) == Method::DIRECT
    }

    /// Whether an awake dynamic body has a linked joint.
    #[inline]
    pub fn has_joints(&self, body: u32) -> bool {
        self.graph.members()[body as usize].joints > 0
    }

    /// Just after a step, whether a body of the direct solver was part of a limp ragdoll on the ground.
    #[inline]
    pub fn is_limp(&self, body: u32) -> bool {
        self.graph.members()[body as usize].is_limp
    }

    /// Just after a step, whether an awake body's island was more than a small one.
    #[inline]
    pub fn is_crowded(&self, body: u32) -> bool {
        self.graph.members()[body as usize].is_crowded
    }

    /// Every body's pose and motion, by index.
    #[inline(always)]
    pub fn bodies(&self) -> &[BodyState<S>] {
        &self.states
    }

    /// Where a body is and how it moves.
    #[inline(always)]
    pub fn body(&self, body: u32) -> &BodyState<S> {
        &self.states[body as usize]
    }

    /// As [`Solver::body`].
    #[inline(always)]
    pub fn body_mut(&mut self, body: u32) -> &mut BodyState<S> {
        &mut self.states[body as usize]
    }

    /// How a body answers forces.
    #[inline(always)]
    pub fn params(&self, body: u32) -> &BodyParams<S> {
        &self.params[body as usize]
    }

    /// As [`Solver::params`].
    #[inline(always)]
    pub fn params_mut(&mut self, body: u32) -> &mut BodyParams<S> {
        &mut self.params[body as usize]
    }
}

/// Contacts and immersions.
impl<S: SolverSpace> Solver<S> {
    /// Keeps a contact, which is not linked yet, and gives its index.
    #[inline]
    pub fn add_contact(&mut self, contact: Contact<S>) -> u32 {
        add(&mut self.contacts, &mut self.free_contacts, contact)
    }

    /// Unlinks a contact, and frees its index.
    #[inline]
    pub fn remove_contact(&mut self, id: u32) {
        self.unlink(ConstraintKind::Contact, id);
        self.free_contacts.push(id);
    }

    /// A contact manifold.
    #[inline(always)]
    pub fn contact(&self, id: u32) -> &Contact<S> {
        &self.contacts[id as usize]
    }

    /// As [`Solver::contact`].
    #[inline(always)]
    pub fn contact_mut(&mut self, id: u32) -> &mut Contact<S> {
        &mut self.contacts[id as usize]
    }

    /// Keeps an immersion, which is not linked yet, and gives its index.
    pub fn add_immersion(&mut self, immersion: Immersion<S>) -> u32 {
        add(&mut self.immersions, &mut self.free_immersions, immersion)
    }

    /// Unlinks an immersion, and frees its index.
    pub fn remove_immersion(&mut self, id: u32) {
        self.unlink(ConstraintKind::Fluid, id);
        self.free_immersions.push(id);
    }

    /// An overlap with a fluid.
    #[inline]
    pub fn immersion(&self, id: u32) -> &Immersion<S> {
        &self.immersions[id as usize]
    }

    /// As [`Solver::immersion`].
    #[inline]
    pub fn immersion_mut(&mut self, id: u32) -> &mut Immersion<S> {
        &mut self.immersions[id as usize]
    }

    /// For a narrow phase, which reads the bodies while it rewrites their contacts and immersions.
    #[inline]
    #[expect(clippy::type_complexity, reason = "three slices read better than a name for them")]
    pub fn lend_contacts(&mut self) -> (&[BodyState<S>], &mut [Contact<S>], &mut [Immersion<S>]) {
        (&self.states, &mut self.contacts, &mut self.immersions)
    }
}

/// Joints.
impl<S: SolverSpace> Solver<S> {
    /// A joint's frames, strength and load.
    #[inline]
    pub fn joint(&self, id: u32) -> &Joint<S> {
        &self.joints[id]
    }

    /// As [`Solver::joint`].
    #[inline]
    pub fn joint_mut(&mut self, id: u32) -> &mut Joint<S> {
        &mut self.joints[id]
    }

    /// Every joint, with the rows of its axes.
    #[inline]
    pub fn joints(&self) -> &Joints<S> {
        &self.joints
    }

    /// As [`Solver::joints`].
    #[inline]
    pub fn joints_mut(&mut self) -> &mut Joints<S> {
        &mut self.joints
    }

    /// Forgets the impulses that a joint would start the next step with, and any value that has overflowed.
    pub fn reset_joint_warm_start(&mut self, id: u32) {
        self.joints.reset_warm_start(id);
    }
}

/// What takes part in a step.
impl<S: SolverSpace> Solver<S> {
    /// Has `body` take part in steps. A dynamic one must have no linked constraint.
    pub fn wake(&mut self, body: u32, dynamic: bool) {
        self.graph.wake(body, dynamic);
    }

    /// Leaves `body` out of steps. A dynamic one must have no linked constraint.
    pub fn rest(&mut self, body: u32) {
        self.graph.rest(body);
    }

    /// Whether `body` takes part in steps.
    pub fn is_awake(&self, body: u32) -> bool {
        self.graph.is_awake(body)
    }

    /// Has a constraint take part in steps. One of its bodies must be dynamic, and each that is must be awake.
    /// The order of these calls decides the colours, and so the result.
    #[inline]
    pub fn link(&mut self, kind: ConstraintKind, id: u32, bodies: [u32; 2]) {
        self.graph.link(kind, id, bodies, self.layout_code(kind, id));
    }

    /// As [`Solver::link`], at a seat from [`Solver::seat`]. A colour that is taken becomes the overflow.
    pub fn link_at(&mut self, kind: ConstraintKind, id: u32, bodies: [u32; 2], seat: Seat) {
        self.graph.link_at(kind, id, bodies, self.layout_code(kind, id), seat);
    }

    /// Leaves a constraint out of steps, if it was in them.
    #[inline]
    pub fn unlink(&mut self, kind: ConstraintKind, id: u32) {
        self.graph.unlink(kind, id);
    }

    /// A constraint's place in the solving order, if it is linked.
    #[inline]
    pub fn seat(&self, kind: ConstraintKind, id: u32) -> Option<Seat> {
        self.graph.seat(kind, id)
    }

    /// How many constraints of a kind are linked.
    pub fn linked_count(&self, kind: ConstraintKind) -> usize {
        self.graph.count(kind)
    }

    /// Prefetches what linking or unlinking a constraint reads. The indices need not be valid.
    #[inline]
    pub fn prefetch_link(&self, kind: ConstraintKind, id: u32, bodies: [u32; 2]) {
        self.graph.prefetch(kind, id, bodies);
    }

    /// Checks the invariants that the step's unsafe code rests on. It looks at everything, so it is slow.
    pub fn validate(&self) -> Result<(), String> {
        self.graph.validate()
    }

    #[inline(always)]
    pub(crate) fn layout_code(&self, kind: ConstraintKind, id: u32) -> u32 {
        if kind == ConstraintKind::Joint { self.joints[id].layout().code() } else { 0 }
    }
}

/// Puts `item` in the slot that was freed last, or in a new one.
#[inline(always)]
fn add<T>(items: &mut Vec<T>, free: &mut Vec<u32>, item: T) -> u32 {
    let Some(id) = free.pop() else {
        items.push(item);
        return items.len() as u32 - 1;
    };
    items[id as usize] = item;
    id
}
