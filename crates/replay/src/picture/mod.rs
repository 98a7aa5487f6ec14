//! One moment as SVG.

mod camera;
mod caption;
mod order;
mod plane;
mod solids;
mod space;
mod svg;

use crate::meshes::Meshes;
use crate::moment::Moment;
use crate::{Thing, framing, palette};
use camera::Camera;
use caption::Caption;
use scruff_math::prelude::*;
use scruff_world::{BodyId, BodyType, Dim, JointType, World};
use solids::Solid;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use svg::{Color, Path, Pixels, Text};

const BACKGROUND: Color = Color::from_bits(0x161C28);
const INK: Color = Color::from_bits(0xE9EEF7);
const HIGHLIGHT: Color = Color::from_bits(palette::FAILURE);
/// What is larger than this radius needs no ring to be found (px).
const LARGEST_RING: f32 = 70.0;

/// A drawing of a world as it is now. `Display` writes it as SVG.
///
/// ```
/// # use scruff_replay::Picture;
/// # use scruff_world::{Body, D3, Shape, World};
/// let mut world = World::<D3>::new();
/// let ball = world.add(Body::dynamic().shape(Shape::ball(0.5)))?;
///
/// let svg = Picture::new(&world).name(ball, "ball").caption("Before the drop").to_string();
/// assert!(svg.starts_with("<svg"));
/// # Ok::<(), scruff_world::Error>(())
/// ```
#[must_use]
pub struct Picture {
    moment: Moment,
    meshes: Meshes,
    size: [f32; 2],
    angles: [f32; 2],
    caption: String,
    names: BTreeMap<BodyId, String>,
    highlights: BTreeSet<Thing>,
}

impl Picture {
    /// Frames what can move in `world`, and the static shapes near that. Up is against gravity.
    pub fn new<D: Dim>(world: &World<D>) -> Self {
        let mut meshes = Meshes::default();
        let moment = Moment::of(world, &mut meshes);
        let (caption, names, highlights) = Default::default();
        Self { moment, meshes, size: [960.0, 540.0], angles: framing::ANGLES, caption, names, highlights }
    }

    /// Its width and height (px), each kept between 64 and 4,096; 960 by 540 by default.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: [width, height].map(|pixels| pixels.clamp(64, 4096) as f32), ..self }
    }

    /// In 3D, how far the eye is turned about the upward axis and raised above the horizon (rad). At zero it looks
    /// along -z; the default is 0.56 and 0.42. An angle that is not finite counts as zero.
    pub fn view(self, turn: f32, elevation: f32) -> Self {
        Self { angles: [turn, elevation].map(|angle| if angle.is_finite() { angle } else { 0.0 }), ..self }
    }

    /// Text for its lower edge; none by default. Its lines are wrapped, and those that do not fit are counted.
    pub fn caption(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// Names a body. A browser shows the name when the pointer rests on it.
    pub fn name(mut self, body: BodyId, name: impl Into<String>) -> Self {
        self.names.insert(body, name.into());
        self
    }

    /// Draws a body, shape or joint in red, and frames it. A body also gets its contacts, and a ring if it is small.
    pub fn highlight(mut self, thing: impl Into<Thing>) -> Self {
        self.highlights.insert(thing.into());
        self
    }

    /// Starts the group of one body's elements.
    fn open_group(&self, out: &mut fmt::Formatter<'_>, body: usize, attributes: fmt::Arguments<'_>) -> fmt::Result {
        write!(out, "<g{attributes}>")?;
        self.names.get(&self.moment.bodies[body].id).map_or(Ok(()), |name| write!(out, "<title>{}</title>", Text(name)))
    }

    /// A joint's anchors and what lies between them. In 2D also the arms from its dynamic bodies.
    fn draw_joints(&self, out: &mut fmt::Formatter<'_>, camera: &Camera) -> fmt::Result {
        let dynamic = self.moment.bodies.iter().filter(|body| body.body_type == BodyType::Dynamic);
        let origins: BTreeMap<_, _> = dynamic.map(|body| (body.id, body.pose.position)).collect();
        let mut paths = <[(Path, Path); 2]>::default();
        for joint in self.moment.joints.iter().filter(|joint| joint.joint_type != JointType::Filter) {
            let (lines, dots) = &mut paths[usize::from(self.highlights.contains(&joint.id.into()))];
            let path = joint.path.map(|point| camera.project(point));
            lines.line(&path);
            for (body, anchor) in joint.bodies.iter().zip([path[0], path[3]]) {
                dots.line(&[anchor, anchor]);
                if let Some(&origin) = origins.get(body).filter(|_| self.moment.dimensions == 2) {
                    lines.line(&[camera.project(origin), anchor]);
                }
            }
        }
        let weight = (camera.scale * self.moment.length_unit / 30.0).clamped(0.3, 1.2);
        paths.iter().zip([(INK, weight), (HIGHLIGHT, 2.5)]).try_for_each(|((lines, dots), (color, weight))| {
            lines.stroke(out, color, weight)?;
            dots.stroke(out, color, 3.5 * weight)
        })
    }

    /// A ring finds a body that is small or hidden.
    fn draw_rings(&self, out: &mut fmt::Formatter<'_>, solids: &[Solid<'_>], camera: &Camera) -> fmt::Result {
        for body in solids.chunk_by(|a, b| a.body == b.body) {
            let own = body.iter().filter(|solid| solid.is_highlighted);
            let Some(bounds) = own.map(Solid::bounds).reduce(|all, one| all.union(&one)) else { continue };
            let (center, reach) = (camera.project(bounds.center()), bounds.half_extents().length() * camera.scale);
            if reach > LARGEST_RING {
                continue;
            }
            let [x, y, radius] = [center[0], center[1], reach + 8.0].map(Pixels::of);
            writeln!(
                out,
                r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{HIGHLIGHT}" stroke-width="2"/>"#
            )?;
        }
        Ok(())
    }

    fn draw_contacts(&self, out: &mut fmt::Formatter<'_>, camera: &Camera) -> fmt::Result {
        let length = (0.25 * self.moment.length_unit * camera.scale).clamped(2.0, 14.0);
        let (mut normals, mut dots) = (Path::default(), Path::default());
        for contact in &self.moment.contacts {
            if self.moment.pairs[contact.pair].bodies.iter().any(|&body| self.highlights.contains(&body.into())) {
                let ends = [contact.point, contact.point + contact.normal * (length / camera.scale)];
                let ends = ends.map(|point| camera.project(point));
                normals.line(&ends);
                dots.line(&[ends[0], ends[0]]);
            }
        }
        normals.stroke(out, Color::WHITE, length / 12.0)?;
        dots.stroke(out, Color::WHITE, length / 3.0)
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([width, height], caption) = (self.size, Caption::new(&self.caption, self.size));
        let mut solids = solids::place(self);
        let camera = Camera::framing(self, &mut solids, [width, height - caption.height()]);
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(out, r#"viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round">"#)?;
        writeln!(out, r#"<clipPath id="card"><rect width="{width}" height="{height}" rx="12"/></clipPath>"#)?;
        writeln!(out, r#"<g clip-path="url(#card)"><rect width="{width}" height="{height}" fill="{BACKGROUND}"/>"#)?;
        if self.moment.dimensions == 2 {
            plane::draw(out, self, &solids, &camera)?;
        } else {
            space::draw(out, self, &solids, &camera)?;
        }
        self.draw_joints(out, &camera)?;
        self.draw_contacts(out, &camera)?;
        self.draw_rings(out, &solids, &camera)?;
        caption.draw(out, self.size)?;
        writeln!(out, "</g></svg>")
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Picture").field("size", &self.size).finish_non_exhaustive()
    }
}
