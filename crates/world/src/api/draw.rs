//! Debug drawing: the world as lines.

use super::shape::ShapeRef;
use super::vehicle::VehicleRef;
use super::world::World;
use crate::base::Dim;
use crate::store::BodyType;
use scruff_math::Vect;

/// The length of a contact's normal (m).
const NORMAL_LENGTH: f32 = 0.2;

/// What a line shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugStyle {
    /// A solid shape of a static body.
    Static,
    /// A solid shape of a kinematic body or a character.
    Kinematic,
    /// A solid shape of a dynamic body that is awake.
    Dynamic,
    /// A solid shape of a dynamic body that sleeps.
    Asleep,
    /// A sensor.
    Sensor,
    /// A fluid.
    Fluid,
    /// A joint: from each body's origin to its anchor, and between the anchors.
    Joint,
    /// A contact's normal, from its point.
    Contact,
    /// A vehicle's wheel, with one spoke.
    Wheel,
}

impl DebugStyle {
    /// A colour to draw it in, as sRGB.
    pub fn color(self) -> [u8; 3] {
        match self {
            Self::Static => [110, 160, 110],
            Self::Kinematic => [90, 130, 220],
            Self::Dynamic => [235, 160, 70],
            Self::Asleep => [140, 140, 140],
            Self::Sensor => [220, 210, 80],
            Self::Fluid => [70, 190, 220],
            Self::Joint => [190, 110, 210],
            Self::Contact => [230, 70, 70],
            Self::Wheel => [200, 200, 210],
        }
    }
}

/// Something that [`World::debug_draw`] can draw on.
pub trait DebugDraw<D: Dim> {
    /// Draws a line between two points in the world (m).
    fn line(&mut self, from: D::Point, to: D::Point, style: DebugStyle);

    /// Whether to draw things of this style; all by default. Those left out cost next to nothing.
    fn wants(&self, _style: DebugStyle) -> bool {
        true
    }
}

/// One line of [`World::debug_lines`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine<D: Dim> {
    /// Where it starts (m).
    pub from: D::Point,
    /// Where it ends (m).
    pub to: D::Point,
    /// What it shows.
    pub style: DebugStyle,
}

impl<D: Dim> DebugDraw<D> for Vec<DebugLine<D>> {
    fn line(&mut self, from: D::Point, to: D::Point, style: DebugStyle) {
        self.push(DebugLine { from, to, style });
    }
}

impl<D: Dim> World<D> {
    /// Draws every shape's outline, then every wheel and joint, then every contact, but nothing that is disabled.
    pub fn debug_draw(&self, canvas: &mut impl DebugDraw<D>) {
        (D::entries().draw)(self, canvas);
    }

    /// All that [`World::debug_draw`] draws, as a list.
    pub fn debug_lines(&self) -> Vec<DebugLine<D>> {
        let mut lines = Vec::new();
        self.debug_draw(&mut lines);
        lines
    }

    pub(super) fn draw(&self, canvas: &mut dyn DebugDraw<D>) {
        for shape in self.shapes().filter(ShapeRef::is_active) {
            let (style, pose) = (style_of(shape), shape.pose().0);
            if canvas.wants(style) {
                let place = |point| pose.transform(point).into();
                shape.geometry().outline(|from, to| canvas.line(place(from), place(to), style));
            }
        }
        if canvas.wants(DebugStyle::Wheel) {
            let is_enabled = |vehicle: &VehicleRef<D>| self.body(vehicle.chassis()).is_ok_and(|body| body.is_enabled());
            for wheel in self.vehicles().filter(is_enabled).flat_map(|vehicle| vehicle.wheels()) {
                wheel.outline(|from, to| canvas.line(from, to, DebugStyle::Wheel));
            }
        }
        if canvas.wants(DebugStyle::Joint) {
            self.draw_joints(canvas);
        }
        if canvas.wants(DebugStyle::Contact) {
            self.draw_contacts(canvas);
        }
    }

    fn draw_joints(&self, canvas: &mut dyn DebugDraw<D>) {
        for (key, joint) in self.parts.store.joints().iter().filter(|(_, joint)| joint.is_active && joint.spec.holds())
        {
            let poses = joint.bodies.map(|body| self.parts.solver.body(body).pose);
            let frames = self.parts.solver.joint(key.index).mounting.frames;
            let anchors = [0, 1].map(|side| poses[side].transform(frames[side].position));
            let path = [poses[0].position, anchors[0], anchors[1], poses[1].position];
            path.windows(2).for_each(|ends| canvas.line(ends[0].into(), ends[1].into(), DebugStyle::Joint));
        }
    }

    fn draw_contacts(&self, canvas: &mut dyn DebugDraw<D>) {
        let length = NORMAL_LENGTH * self.parts.store.settings().length_unit;
        for body in self.bodies().filter(|body| body.body_type() == BodyType::Dynamic) {
            for arbiter in body.arbiters() {
                // A pair of dynamic bodies is drawn from the lesser.
                let [own, other] = arbiter.bodies();
                if own < other || !self.parts.bounds.trackers()[other.0.index].is_loose() {
                    for point in arbiter.points() {
                        let (position, normal): (Vect<D>, Vect<D>) = (point.position.into(), point.normal.into());
                        canvas.line(point.position, (position - normal * length).into(), DebugStyle::Contact);
                    }
                }
            }
        }
    }
}

fn style_of<D: Dim>(shape: ShapeRef<'_, D>) -> DebugStyle {
    let body = shape.record().body;
    match shape.parts.store.body(body).spec.body_type {
        _ if shape.fluid().is_some() => DebugStyle::Fluid,
        _ if shape.is_sensor() => DebugStyle::Sensor,
        BodyType::Static => DebugStyle::Static,
        BodyType::Kinematic => DebugStyle::Kinematic,
        BodyType::Dynamic if shape.parts.bounds.trackers().is_asleep(body) => DebugStyle::Asleep,
        BodyType::Dynamic => DebugStyle::Dynamic,
    }
}
