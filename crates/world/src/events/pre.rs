//! What a pre listener is asked inside the step, and what it may answer.

use super::arbiter::Arbiter;
use crate::base::{Dim, Error, Interactor, check};
use scruff_filter::Interaction;

/// A pre listener's answer. An ignored arbiter applies no force, but still begins and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// They interact, and nobody is asked again until they have parted.
    Accept,
    /// They do not, and nobody is asked again until they have parted.
    Ignore,
    /// They interact in this step.
    AcceptOnce,
    /// They do not in this step.
    IgnoreOnce,
}

impl Answer {
    pub(super) fn lasts(self) -> bool {
        matches!(self, Self::Accept | Self::Ignore)
    }

    pub(super) fn ignores(self) -> bool {
        matches!(self, Self::Ignore | Self::IgnoreOnce)
    }
}

/// What a pre listener is asked about. Its changes hold for all the arbiters.
///
/// # Errors
///
/// A setter gives [`Error::OutOfRange`] for a number that a shape could not have either.
#[derive(Debug)]
pub struct Pre<D: Dim> {
    pub(super) interactors: [Interactor; 2],
    pub(super) user_data: [u64; 2],
    pub(super) arbiters: Vec<Arbiter<D>>,
    pub(super) changes: Changes,
}

/// What a pre listener has set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Changes {
    pub material: bool,
    pub max_impulse: bool,
    pub overlap: bool,
}

impl<D: Dim> Pre<D> {
    /// The shapes, bodies or compounds that the selectors matched, in their order.
    pub fn interactors(&self) -> [Interactor; 2] {
        self.interactors
    }

    /// Their user data.
    pub fn interactor_user_data(&self) -> [u64; 2] {
        self.user_data
    }

    /// The first of [`Pre::arbiters`].
    pub fn arbiter(&self) -> &Arbiter<D> {
        &self.arbiters[0]
    }

    /// The arbiters of one kind between the two; at least one.
    pub fn arbiters(&self) -> &[Arbiter<D>] {
        &self.arbiters
    }

    /// Sets a collision's friction, until the shapes part.
    pub fn set_friction(&mut self, friction: f32) -> Result<(), Error> {
        check::not_negative("friction", friction)?;
        self.changes.material |= self.change(Interaction::Collision, |arbiter| arbiter.friction = friction);
        Ok(())
    }

    /// Sets a collision's restitution, until the shapes part.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<(), Error> {
        check::within("restitution", restitution, 0.0, 1.0)?;
        self.changes.material |= self.change(Interaction::Collision, |arbiter| arbiter.restitution = restitution);
        Ok(())
    }

    /// Sets a collision's greatest impulse (N s), until the shapes part, in place of their own
    /// [`max_impulse`](crate::Shape::max_impulse). It may be infinite.
    pub fn set_max_impulse(&mut self, impulse: f32) -> Result<(), Error> {
        check::strength("max_impulse", impulse)?;
        self.changes.max_impulse |= self.change(Interaction::Collision, |arbiter| arbiter.max_impulse = impulse);
        Ok(())
    }

    /// Sets the size of a fluid's overlap (m³; m² in 2D), for this step.
    pub fn set_overlap(&mut self, overlap: f32) -> Result<(), Error> {
        check::not_negative("overlap", overlap)?;
        self.changes.overlap |= self.change(Interaction::Fluid, |arbiter| arbiter.volume = overlap);
        Ok(())
    }

    /// Sets the centroid of a fluid's overlap in the world (m), for this step.
    pub fn set_centroid(&mut self, centroid: impl Into<D::Point>) -> Result<(), Error> {
        let centroid = check::vector("centroid", D::vector_in(centroid))?;
        self.changes.overlap |= self.change(Interaction::Fluid, |arbiter| arbiter.meeting.point = centroid);
        Ok(())
    }

    /// Changes the arbiters if they are of this kind, and says whether they are.
    fn change(&mut self, kind: Interaction, change: impl Fn(&mut Arbiter<D>)) -> bool {
        let is_of_kind = self.arbiter().interaction() == kind;
        self.arbiters.iter_mut().filter(|_| is_of_kind).for_each(change);
        is_of_kind
    }
}
