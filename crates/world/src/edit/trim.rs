//! Shrinking the tables once much has been removed, since a snapshot copies their gaps too.
//!
//! Only layout changes. The solver is filled afresh with all that a saved world keeps of it, so no result can tell.

use super::Editor;
use crate::base::Dim;
use scruff_solver::{ConstraintKind, Solver};

/// So few spare slots are never worth the work.
const HARMLESS_SLOTS: usize = 128;

impl<D: Dim> Editor<'_, D> {
    /// It waits until half of the slots are spare, so the removals that left them have paid for it. A churning pile
    /// leaves a third, and a trim takes as long as several steps.
    pub(super) fn trim_if_sparse(&mut self) {
        let [slots, spare] = [0, 1].map(|which| self.store.slots()[which] + self.pairs.slots()[which]);
        if spare > HARMLESS_SLOTS + slots / 2 {
            self.trim();
        }
    }

    /// The settled bodies must have been forgotten.
    #[cold]
    fn trim(&mut self) {
        self.store.trim();
        let bodies = self.store.bodies().slots();
        self.bounds.trim(bodies);
        self.islands.trim(self.store.joints().slots());
        self.agenda.forced.retain(|&body| (body as usize) < bodies);

        let former = std::mem::take(self.solver);
        self.copy_bodies(&former);
        self.copy_joints(&former);
        self.pairs.compact(self.store.shapes().slots(), &former, self.solver);
    }

    fn copy_bodies(&mut self, former: &Solver<D>) {
        self.solver.reserve_bodies(self.store.bodies().slots());
        for body in self.store.bodies().iter().map(|(key, _)| key.index) {
            self.solver.insert_body(body, *former.body(body));
            *self.solver.params_mut(body) = *former.params(body);
            self.solver.set_method(body, former.method(body));
        }
        self.islands.awake().iter().for_each(|&body| self.solver.wake(body, self.bounds.trackers()[body].dynamic));
    }

    fn copy_joints(&mut self, former: &Solver<D>) {
        self.solver.joints_mut().reserve(self.store.joints().slots());
        for joint in Vec::from_iter(self.store.joints().iter().map(|(key, _)| key.index)) {
            let scruff_solver::Joint { mounting, transmission, loads, .. } = *former.joint(joint);
            self.mount_joint(joint, mounting, transmission);
            self.solver.joint_mut(joint).loads = loads;
            self.solver.joints_mut().states_mut(joint).copy_from_slice(former.joints().states(joint));
            if let Some(seat) = former.seat(ConstraintKind::Joint, joint) {
                self.solver.link_at(ConstraintKind::Joint, joint, self.store.joint(joint).bodies, seat);
            }
        }
    }
}
