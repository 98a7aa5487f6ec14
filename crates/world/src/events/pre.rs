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
    pub(super) changed: bool,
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
        check::not_negative("friction", friction)
            .map(|_| self.change(Interaction::Collision, |arbiter| arbiter.friction = friction))
    }

    /// Sets a collision's restitution, until the shapes part.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<(), Error> {
        check::within("restitution", restitution, 0.0, 1.0)?;
        self.change(Interaction::Collision, |arbiter| arbiter.restitution = restitution);
        Ok(())
    }

    /// Sets the size of a fluid's overlap (m³; m² in 2D), for this step.
    pub fn set_overlap(&mut self, overlap: f32) -> Result<(), Error> {
        check::not_negative("overlap", overlap)
            .map(|_| self.change(Interaction::Fluid, |arbiter| arbiter.volume = overlap))
    }

    /// Sets the centroid of a fluid's overlap in the world (m), for this step.
    pub fn set_centroid(&mut self, centroid: impl Into<D::Point>) -> Result<(), Error> {
        let centroid = check::vector("centroid", D::vector_in(centroid))?;
        self.change(Interaction::Fluid, |arbiter| arbiter.meeting.point = centroid);
        Ok(())
    }

    fn change(&mut self, kind: Interaction, change: impl Fn(&mut Arbiter<D>)) {
        if self.arbiter().interaction() == kind {
            self.changed = true;
            self.arbiters.iter_mut().for_each(change);
        }
    }
}
