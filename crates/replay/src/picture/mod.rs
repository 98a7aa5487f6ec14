//! One moment as SVG.

mod camera;
mod order;
mod plane;
mod polygon;
mod solids;
mod space;
mod svg;

use crate::meshes::Meshes;
use crate::moment::Moment;
use camera::Camera;
use scruff_math::prelude::*;
use scruff_world::{BodyId, BodyType, Dim, World};
use solids::Solid;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use svg::{Color, Path, Pixels, Text};

const BACKGROUND: Color = Color::from_bits(0x161C28);
const JOINT: Color = Color::from_bits(0xE9EEF7);
const HIGHLIGHT: Color = Color::from_bits(0xFF4D5E);
/// The height of a line of the caption (px).
const LINE_HEIGHT: f32 = 20.0;
/// A little more than the mean width of a letter in it (px).
const LETTER_WIDTH: f32 = 7.4;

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
    highlights: BTreeSet<BodyId>,
}

impl Picture {
    /// Frames what can move in `world`, and the static shapes near that.
    pub fn new<D: Dim>(world: &World<D>) -> Self {
        let mut meshes = Meshes::default();
        let moment = Moment::of(world, &mut meshes);
        let (caption, names, highlights) = Default::default();
        Self { moment, meshes, size: [960.0, 540.0], angles: [0.56, 0.42], caption, names, highlights }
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

    /// Text for its lower edge; none by default.
    pub fn caption(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// Names a body. A browser shows the name when the pointer rests on it.
    pub fn name(mut self, body: BodyId, name: impl Into<String>) -> Self {
        self.names.insert(body, name.into());
        self
    }

    /// Draws a body in red, with its contacts and a ring around it.
    pub fn highlight(mut self, body: BodyId) -> Self {
        self.highlights.insert(body);
        self
    }

    /// The caption's lines, broken between words where they can be, as many as fit in a third of the height.
    fn caption_lines(&self) -> Vec<String> {
        let width = (self.size[0] / LETTER_WIDTH) as usize - 4;
        let mut lines = Vec::new();
        for paragraph in self.caption.lines() {
            let letters: Vec<char> = paragraph.chars().collect();
            let mut rest = &letters[..];
            while !rest.is_empty() {
                let space = rest.get(..width).map(|line| line.iter().rposition(|&letter| letter == ' '));
                let (line, after) = rest.split_at(space.map_or(rest.len(), |space| space.map_or(width, |at| at + 1)));
                lines.push(line.iter().collect());
                rest = after;
            }
        }
        lines.truncate((self.size[1] / 3.0 / LINE_HEIGHT) as usize);
        lines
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
        let (mut lines, mut dots) = (Path::default(), Path::default());
        for joint in &self.moment.joints {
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
        lines.stroke(out, JOINT, weight)?;
        dots.stroke(out, JOINT, 3.5 * weight)
    }

    /// A ring finds a body that is small or hidden.
    fn draw_rings(&self, out: &mut fmt::Formatter<'_>, solids: &[Solid<'_>], camera: &Camera) -> fmt::Result {
        for &body in &self.highlights {
            let own = solids.iter().filter(|solid| self.moment.bodies[solid.body].id == body);
            let Some(bounds) = own.map(Solid::bounds).reduce(|all, one| all.union(&one)) else { continue };
            let (center, reach) = (camera.project(bounds.center()), bounds.half_extents().length() * camera.scale);
            let [x, y, radius] = [center[0], center[1], reach + 14.0].map(Pixels::of);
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
            if contact.bodies.iter().any(|body| self.highlights.contains(body)) {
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
        let ([width, height], lines) = (self.size, self.caption_lines());
        let foot = if lines.is_empty() { 0.0 } else { (lines.len() as f32 + 0.8) * LINE_HEIGHT };
        let mut solids = solids::place(self);
        let camera = Camera::framing(self, &mut solids, [width, height - foot]);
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
        if !lines.is_empty() {
            writeln!(out, r##"<rect y="{}" width="{width}" height="{foot}" fill="#0f131c"/>"##, height - foot)?;
        }
        for (index, line) in lines.iter().enumerate() {
            let y = height - foot + (index as f32 + 1.15) * LINE_HEIGHT;
            write!(out, r#"<text x="16" y="{y}" font-family="system-ui,sans-serif" font-size="13" "#)?;
            writeln!(out, r#"fill="{JOINT}">{}</text>"#, Text(line))?;
        }
        writeln!(out, "</g></svg>")
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Picture").field("size", &self.size).finish_non_exhaustive()
    }
}
