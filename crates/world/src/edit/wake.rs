//! What an edit wakes, and which cached results it makes stale.

use super::Editor;
use crate::base::Dim;
use crate::store::JointRecord;

impl<D: Dim> Editor<'_, D> {
    /// Wakes a body and its island. A kinematic one wakes what it holds.
    pub fn wake(&mut self, body: u32) {
        self.islands().wake(body);
    }

    pub fn wake_dynamic(&mut self, body: u32) {
        if self.bounds.trackers()[body].dynamic {
            self.wake(body);
        }
    }

    /// Wakes the body that `joint` joins to `body`.
    pub(super) fn wake_jointed(&mut self, joint: u32, body: u32) {
        let JointRecord { bodies: [first, second], is_active, .. } = *self.store.joint(joint);
        if is_active {
            self.wake_dynamic(if first == body { second } else { first });
        }
    }

    /// Wakes a body and all that it holds, and invalidates its pairs.
    pub fn disturb(&mut self, body: u32) {
        self.wake(body);
        for &shape in self.store.body(body).shapes.clone().iter() {
            self.disturb_shape(shape);
        }
        for &joint in self.store.body(body).joints.clone().iter() {
            self.wake_jointed(joint, body);
        }
    }

    /// Wakes what a shape holds, and invalidates its pairs.
    pub(super) fn disturb_shape(&mut self, shape: u32) {
        self.wake_held(shape);
        self.pairs.invalidate_shape(shape);
    }

    /// Wakes the bodies that a shape holds. If it is not dynamic, it may have made edges of its neighbours internal,
    /// so those bodies' other pairs are invalidated too.
    pub(super) fn wake_held(&mut self, shape: u32) {
        self.wake_wheel_bonds(self.store.shape(shape).body);
        self.for_pairs_of(shape, |editor, pair| {
            let head = *editor.pairs.head(pair);
            let side = head.side_of(shape);
            if editor.pairs.state(pair).is_bond() {
                editor.wake_dynamic(head.bodies[1 - side]);
                if !editor.bounds.trackers()[head.bodies[side]].dynamic {
                    editor.pairs.invalidate_shape_once(head.shapes[1 - side]);
                }
            }
        });
    }

    /// A level may have many shapes and many vehicles, so it does not wake them for each shape anew.
    fn wake_wheel_bonds(&mut self, body: u32) {
        if !self.agenda.shaken.contains(&body) {
            let bonds: Vec<u32> = self.store.wheel_bonds(body).collect();
            self.agenda.shaken.extend((!bonds.is_empty()).then_some(body));
            bonds.into_iter().for_each(|other| self.wake_dynamic(other));
        }
    }

    /// Has the next narrow phase collide all of a body's pairs afresh.
    pub fn invalidate_pairs(&mut self, body: u32) {
        self.store.body(body).shapes.iter().for_each(|&shape| self.pairs.invalidate_shape(shape));
    }

    /// Gives a body's shapes new fat AABBs, where they are now.
    pub fn refit(&mut self, body: u32) {
        self.bounds.refit(self.store, self.solver, body);
    }
}
