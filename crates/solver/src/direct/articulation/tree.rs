//! The links of an island as trees, and the passes over them: kinematics, mass, forces and reactions.

use super::algebra::{SpatialInertia, Vector, small_turn};
use super::mass::MassMatrix;
use crate::SolverSpace;
use crate::body::Progress;
use crate::direct::node::Path;
use crate::direct::spatial::Spatial;
use scruff_math::prelude::*;
use scruff_math::{Double, Inertia, Pose, Precise, Rot};

/// The first link stands for all that stands still.
pub(super) const GROUND: usize = 0;

/// How a link can move against its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mobility {
    #[default]
    Fixed,
    Turns,
    Slides,
    /// A root with no joint. Its speeds are its centre's velocity and its spin.
    Floats,
}

/// A link's joint.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mount<S: SolverSpace> {
    pub mobility: Mobility,
    /// From the parent's centre of mass and from its own, each in that body's axes.
    pub anchors: [Vector<S>; 2],
    /// Its rotation in its parent's axes.
    pub rotation: Rot<S, Double>,
    /// Its velocity at a joint speed of 1, at its anchor and in its own axes.
    pub axis: Spatial<S>,
    /// Whether it is the joint's first body.
    pub is_reversed: bool,
    /// How far it has slid.
    pub travel: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link<S: SolverSpace> {
    pub body: u32,
    pub parent: usize,
    /// The floating link that it hangs from, or the ground.
    pub root: usize,
    pub mount: Mount<S>,
    /// The last freedom of the chain that moves it, which is its own unless it is fixed.
    pub freedom: Option<usize>,
    pub size: f64,
    pub mass: Double,
    pub local_inertia: Inertia<S, Double>,
    /// Gravity and the user's force, at its centre of mass.
    pub force: Spatial<S>,
    pub damping: [f64; 2],
    /// Of its centre of mass, as the step began and now.
    pub start: Pose<S, Double>,
    pub pose: Pose<S, Double>,
    /// Its velocity at its centre of mass, as the step began.
    pub first_velocity: Spatial<S>,
    /// Where its joint is on its parent, and on itself.
    pub anchors: [Vector<S>; 2],
    pub path: Path<S>,
    /// How far it went and turned in the last drift.
    pub shift: Spatial<S>,
    pub inertia: SpatialInertia<S>,
    pub motion: Spatial<S>,
    /// Its acceleration if no joint's speed changed.
    pub bias: Spatial<S>,
    /// The impulse that it would need in this kick, if no joint's speed changed.
    pub need: Spatial<S>,
    /// What acts on it from outside in this kick.
    pub push: Spatial<S>,
    /// For a root, the momentum that its whole tree should have.
    pub momentum: Spatial<S>,
    /// Its joint's impulse on it, about the second body's anchor: in the last kick, and in the step so far.
    pub reaction: Spatial<S>,
    pub total: Spatial<S>,
}

#[derive(Debug, Default)]
pub(super) struct Tree<S: SolverSpace> {
    /// Parents come before their children.
    pub links: Vec<Link<S>>,
    pub matrix: MassMatrix,
    /// For each freedom: its link, that link's motion at a speed of 1, and the momentum of all that this moves.
    pub owners: Vec<usize>,
    pub axes: Vec<Spatial<S>>,
    momenta: Vec<Spatial<S>>,
    /// For each freedom, the impulse of gravity and of the user's forces in this kick.
    pub pushes: Vec<f64>,
    /// By link, sums over subtrees.
    composites: Vec<SpatialInertia<S>>,
    sums: Vec<Spatial<S>>,
    push_sums: Vec<Spatial<S>>,
}

/// A link and its parent.
#[inline(always)]
fn with_parent<S: SolverSpace>(links: &mut [Link<S>], index: usize) -> (&Link<S>, &mut Link<S>) {
    let (above, rest) = links.split_at_mut(index);
    (&above[rest[0].parent], &mut rest[0])
}

impl<S: SolverSpace> Link<S> {
    /// Its own freedoms.
    #[inline(always)]
    pub fn freedoms(&self) -> std::ops::Range<usize> {
        let end = self.freedom.map_or(0, |last| last + 1);
        end - match self.mount.mobility {
            Mobility::Fixed => 0,
            Mobility::Floats => Spatial::<S>::LEN,
            _ => 1,
        }..end
    }

    /// At its centre of mass.
    #[inline(always)]
    pub fn velocity(&self) -> Spatial<S> {
        Spatial::new(self.motion.velocity_at(self.pose.position), self.motion.angular())
    }

    /// Its motion against its parent.
    #[inline(always)]
    fn own_motion(&self, axes: &[Spatial<S>], speeds: &[f64]) -> Spatial<S> {
        match (self.mount.mobility, self.freedom) {
            (Mobility::Floats, _) => Spatial::from_slice(&speeds[self.freedoms()]).motion_through(self.pose.position),
            (Mobility::Turns | Mobility::Slides, Some(freedom)) => axes[freedom].times(speeds[freedom]),
            _ => Spatial::default(),
        }
    }

    /// Puts it where its joint says, and finds its axes and its inertia there.
    #[inline(always)]
    fn place(&mut self, parent: &Self, axes: &mut [Spatial<S>]) {
        let (mount, own) = (&self.mount, self.freedoms());
        if mount.mobility == Mobility::Floats {
            for (index, axis) in axes[own].iter_mut().enumerate() {
                let mut unit = Spatial::default();
                unit[index] = 1.0;
                *axis = unit.motion_through(self.pose.position);
            }
            self.anchors = [self.pose.position; 2];
        } else {
            let (rotation, anchor) = (
                parent.pose.rotation * mount.rotation,
                parent.pose.position + parent.pose.rotation.rotate(mount.anchors[0]),
            );
            self.anchors = [anchor; 2];
            if mount.mobility == Mobility::Turns {
                let axle = S::rotate_angular(rotation, mount.axis.angular());
                axes[own.start] = Spatial::new(-S::spin_cross(axle, anchor), axle);
            } else if mount.mobility == Mobility::Slides {
                let direction = rotation.rotate(mount.axis.linear());
                axes[own.start] = Spatial::new(direction, Linear::zero());
                self.anchors[1] += direction * Double(mount.travel);
            }
            self.pose = Pose::new(self.anchors[1] - rotation.rotate(mount.anchors[1]), rotation);
        }
        self.inertia = SpatialInertia::new(
            self.mass,
            self.pose.position,
            S::rotate_inertia(self.pose.rotation, self.local_inertia),
        );
    }

    /// The force of its damping, at its centre of mass.
    fn drag(&self, momentum: &Spatial<S>) -> Spatial<S> {
        let own = momentum.force_through(-self.pose.position);
        Spatial::new(own.linear() * Double(-self.damping[0]), own.angular() * Double(-self.damping[1]))
    }
}

impl<S: SolverSpace> Tree<S> {
    /// Finds every link's pose from those of the roots and from the joints.
    #[inline(always)]
    pub fn place(&mut self) {
        self.axes.resize(self.matrix.len(), Spatial::default());
        for index in 1..self.links.len() {
            let (parent, link) = with_parent(&mut self.links, index);
            link.place(parent, &mut self.axes);
        }
    }

    /// Moves each freedom by its shift.
    #[inline(always)]
    pub fn drift(&mut self, shifts: &[f64]) {
        for index in 1..self.links.len() {
            let (parent, link) = with_parent(&mut self.links, index);
            let (shifts, mount) = (&shifts[link.freedoms()], &mut link.mount);
            match mount.mobility {
                Mobility::Fixed => {}
                Mobility::Turns => {
                    mount.rotation =
                        mount.rotation * Rotation::from_small_turn(mount.axis.angular() * Double(shifts[0]))
                }
                Mobility::Slides => mount.travel += shifts[0],
                Mobility::Floats => {
                    let shift = Spatial::<S>::from_slice(shifts);
                    let rotation = Rot::<S, Double>::from_small_turn(shift.angular()) * link.pose.rotation;
                    link.pose = Pose::new(link.pose.position + shift.linear(), rotation);
                }
            }
            link.place(parent, &mut self.axes);

            let (travel, before) = (link.pose.position - link.start.position, link.path.progress);
            let rotation = link.pose.rotation * link.start.rotation.inverse();
            let turn = small_turn::<S>(rotation * before.rotation.inverse());
            link.shift = Spatial::new(travel - before.travel, turn);
            link.path = Path { progress: Progress { rotation, travel }, turn: link.path.turn + turn };
        }
    }

    /// Fills in the mass matrix, by the composite rigid body algorithm (Walker and Orin, 1982).
    #[inline(always)]
    pub fn weigh(&mut self) {
        let Self { links, composites, axes, momenta, .. } = self;
        composites.clear();
        composites.extend(links.iter().map(|link| link.inertia));
        momenta.resize(axes.len(), Spatial::default());
        for (index, link) in links.iter().enumerate().skip(1).rev() {
            let composite = composites[index];
            link.freedoms().for_each(|freedom| momenta[freedom] = composite.apply(&axes[freedom]));
            composites[link.parent].add(&composite);
        }
        self.matrix.fill(
            #[inline(always)]
            |freedom, ancestor| momenta[freedom].dot(&axes[ancestor]),
        );
    }

    /// All the links together, as of the last weighing.
    pub fn whole(&self) -> &SpatialInertia<S> {
        &self.composites[GROUND]
    }

    /// Finds what each link needs through a kick of `duration`, in which the freedoms have `speeds` in the mean. It
    /// gives the square of the fastest spin.
    #[inline(always)]
    pub fn find_needs(&mut self, speeds: &[f64], duration: f64) -> f64 {
        let mut fastest: f64 = 0.0;
        for index in 1..self.links.len() {
            let (parent, link) = with_parent(&mut self.links, index);
            let own = link.own_motion(&self.axes, speeds);
            (link.motion, link.bias) = (parent.motion, parent.bias);
            link.motion.add(&own, 1.0);
            if link.mount.mobility == Mobility::Floats {
                link.bias =
                    Spatial::new(-S::spin_cross(own.angular(), own.velocity_at(link.pose.position)), Linear::zero());
            } else {
                link.bias.add(&parent.motion.cross_motion(&own), 1.0);
            }
            let (momentum, mut force) = (link.inertia.apply(&link.motion), link.force);
            if link.damping != [0.0; 2] {
                force.add(&link.drag(&momentum), 1.0);
            }
            let mut need = link.inertia.apply(&link.bias);
            need.add(&link.motion.cross_force(&momentum), 1.0);
            (link.need, link.push) = (need.times(duration), force.force_through(link.pose.position).times(duration));
            fastest = link.motion.angular().length_squared().0.at_least(fastest);
        }
        fastest
    }

    /// Call it after the first [`Tree::find_needs`]. Bodies may not move quite as their joints allow, as after a push
    /// on one of them, and the first kick then shares that out. It gives their kinetic energy.
    #[inline(always)]
    pub fn take_over_momenta(&mut self) -> f64 {
        let mut energy = 0.0;
        for index in 1..self.links.len() {
            let link = &mut self.links[index];
            let given = link.first_velocity.motion_through(link.pose.position);
            let (momentum, root, mut lack) = (link.inertia.apply(&given), link.root, link.motion);
            lack.add(&given, -1.0);
            link.need.add(&link.inertia.apply(&lack), 1.0);
            self.links[root].momentum.add(&momentum, 1.0);
            energy += 0.5 * momentum.dot(&given);
        }
        energy
    }

    /// The impulse that is left over for each freedom. With the `former` speeds, each floating tree gets exactly the
    /// momentum that it should have, which the substeps keep only to second order.
    #[inline(always)]
    pub fn find_impulses(&mut self, impulses: &mut [f64], former: Option<&[f64]>) {
        let Self { links, sums, push_sums, pushes, axes, .. } = self;
        for sums in [&mut *sums, &mut *push_sums] {
            sums.clear();
            sums.resize(links.len(), Spatial::default());
        }
        pushes.resize(impulses.len(), 0.0);
        for (index, link) in links.iter().enumerate().skip(1).rev() {
            let (mut need, mut push) = (sums[index], push_sums[index]);
            need.add(&link.need, 1.0);
            push.add(&link.push, 1.0);
            for freedom in link.freedoms() {
                pushes[freedom] = axes[freedom].dot(&push);
                impulses[freedom] = pushes[freedom] - axes[freedom].dot(&need);
            }
            sums[link.parent].add(&need, 1.0);
            push_sums[link.parent].add(&push, 1.0);
        }
        let Some(former) = former else { return };
        sums.iter_mut().zip(&*links).for_each(|(sum, link)| *sum = link.momentum);
        links.iter().for_each(|link| sums[link.root].add(&link.push, 1.0));
        for ((&owner, momentum), speed) in self.owners.iter().zip(&self.momenta).zip(former) {
            sums[links[owner].root].add(momentum, -speed);
        }
        for (link, sum) in links.iter().zip(&*sums).filter(|(link, _)| link.mount.mobility == Mobility::Floats) {
            link.freedoms().for_each(|freedom| impulses[freedom] = axes[freedom].dot(sum));
        }
    }

    /// Ends a kick in which the speeds have changed by `changes`, and finds each joint's reaction to that.
    #[inline(always)]
    pub fn find_reactions(&mut self, changes: &[f64]) {
        let Self { links, sums, axes, .. } = self;
        sums[GROUND] = Spatial::default();
        for (index, link) in links.iter_mut().enumerate().skip(1) {
            sums[index] = sums[link.parent];
            sums[index].add(&link.own_motion(axes, changes), 1.0);
            link.reaction = link.inertia.apply(&sums[index]);
            link.reaction.add(&link.need, 1.0);
            link.reaction.add(&link.push, -1.0);
        }
        for index in (1..links.len()).rev() {
            let link = &mut links[index];
            let (reaction, push, parent, root) = (link.reaction, link.push, link.parent, link.root);
            link.reaction = reaction.force_through(-link.anchors[usize::from(!link.mount.is_reversed)]);
            link.total.add(&link.reaction, 1.0);
            links[parent].reaction.add(&reaction, 1.0);
            links[root].momentum.add(&push, 1.0);
        }
    }

    /// Gives each link its motion at `speeds`, and then gives their kinetic energy.
    #[inline(always)]
    pub fn find_motions(&mut self, speeds: &[f64]) -> f64 {
        let mut energy = 0.0;
        for index in 1..self.links.len() {
            let (parent, link) = with_parent(&mut self.links, index);
            link.motion = link.own_motion(&self.axes, speeds);
            link.motion.add(&parent.motion, 1.0);
            energy += 0.5 * link.inertia.apply(&link.motion).dot(&link.motion);
        }
        energy
    }

    /// The freedoms that move a link.
    #[inline(always)]
    pub fn chain(&self, link: usize) -> impl Iterator<Item = usize> {
        self.links[link].freedom.map_or(&[][..], |last| self.matrix.chain(last)).iter().map(|&freedom| freedom.into())
    }

    /// The greatest `(ω h)²` at which the loads of a step of `span` would swing a link, only because their arms turn
    /// with it. That is large where a light link bears a heavy load.
    pub fn geometric_stiffness(&mut self, h: f64, span: f64) -> f64 {
        let (mut worst, loads) = (0.0, &mut self.sums);
        loads.fill(Spatial::default());
        for (index, link) in self.links.iter().enumerate().skip(1).rev() {
            let arm = link.anchors[1] - self.links[link.parent].anchors[1];
            loads[link.parent][0] += (link.total.linear().length_squared() * arm.length_squared()).sqrt().0;
            if matches!(link.mount.mobility, Mobility::Fixed | Mobility::Slides) {
                let load = loads[index][0];
                loads[link.parent][0] += load;
            } else {
                let turns = link.freedoms().rev().take(S::SPINS).map(|freedom| self.matrix.inverse_pivots[freedom]);
                worst = (loads[index][0] * turns.fold(0.0, f64::at_least)).at_least(worst);
            }
        }
        worst * h * h / span
    }
}
