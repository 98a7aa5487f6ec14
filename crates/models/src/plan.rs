//! A model as every reader leaves it: a forest of links, and what acts between them.

use crate::actuator::Actuator;
use crate::mass::Mass;
use crate::pose::{Frame, Rotation, Vector, between, frame, narrowed, turn};
use scruff_world::{BodyType, D3, Drive, Geometry, InteractionFilter, JointAxis, Shape};
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(Default)]
pub(crate) struct Plan {
    /// Each comes after its parent.
    pub links: Vec<Link>,
    pub ties: Vec<Tie>,
    pub actuators: Vec<Actuator>,
    /// The links whose joints have a position, in the file's order.
    pub coordinates: Vec<usize>,
    pub collides_with_itself: bool,
    /// The link that holds the air or water that it is in. All its instances in a world share that.
    pub medium: Option<usize>,
    /// The link that was put under it as a floor.
    pub ground: Option<usize>,
    pub up: Vector,
    pub gravity: Vector,
    pub notes: Vec<String>,
    /// Each with its CRC-32.
    pub files: Vec<(PathBuf, u32)>,
}

/// A body.
pub(crate) struct Link {
    pub name: String,
    pub body_type: BodyType,
    /// In the model's frame, at the start.
    pub pose: Frame,
    /// `None` for a root.
    pub mount: Option<Mount>,
    pub mass: Mass,
    pub parts: Vec<Part>,
    pub gravity_scale: f64,
    /// Linear and angular, in N s/m and N m s/rad.
    pub damping: [f64; 2],
    /// Whether it is not in the file, and only carries one of a body's several joints.
    pub is_carrier: bool,
}

/// A shape.
pub(crate) struct Part {
    pub name: Option<String>,
    pub geometry: Geometry<D3>,
    /// In its link's frame.
    pub pose: Frame,
    pub shape: Shape<D3>,
    /// That of its shape.
    pub filter: InteractionFilter,
}

/// How a link hangs from its parent.
#[derive(Clone)]
pub(crate) struct Mount {
    pub name: String,
    pub parent: usize,
    pub freedom: Freedom,
    /// On the parent and on the link. They coincide at a position of zero, and x is the axis.
    pub frames: [Frame; 2],
    /// Its position at the start.
    pub start: f64,
    pub drive: Drive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Freedom {
    Fixed,
    Hinge,
    Slider,
    Ball,
}

/// A joint besides those of the forest.
pub(crate) struct Tie {
    pub name: String,
    pub links: [usize; 2],
    pub kind: TieKind,
}

pub(crate) enum TieKind {
    /// The first link's joint follows the second's.
    Mimic {
        ratio: f64,
        offset: f64,
    },
    /// At a point in the model's frame.
    Ball(Vector),
    Weld,
    Exclude,
    /// It lies beside the second link's joint, and carries an actuator for which that has no room.
    Beside,
}

impl Plan {
    /// As in robotics.
    pub fn with_z_up() -> Self {
        Self { up: Vector::z(), gravity: -9.81 * Vector::z(), ..Self::default() }
    }

    /// Adds a link at its place under `mount`. It is static if it is fixed to what is.
    pub fn hang(&mut self, mut link: Link, mount: Mount) -> usize {
        let parent = &self.links[mount.parent];
        link.pose = parent.pose * mount.placement(mount.start);
        if mount.freedom == Freedom::Fixed && parent.body_type == BodyType::Static {
            link.body_type = BodyType::Static;
        } else {
            link.mount = Some(mount);
        }
        self.add(link)
    }

    pub fn add(&mut self, link: Link) -> usize {
        self.links.push(link);
        self.links.len() - 1
    }

    /// The links that have a joint, each with its index and that.
    pub fn mounts(&self) -> impl Iterator<Item = (usize, &Mount)> {
        self.links.iter().enumerate().filter_map(|(index, link)| Some((index, link.mount.as_ref()?)))
    }

    /// Gives the second of two things with one name the ending `.2`, and so on.
    pub fn make_names_unique(&mut self) {
        make_unique(self.links.iter_mut().map(|link| &mut link.name));
        make_unique(self.links.iter_mut().flat_map(|link| &mut link.parts).filter_map(|part| part.name.as_mut()));
        let mounts = self.links.iter_mut().filter_map(|link| Some(&mut link.mount.as_mut()?.name));
        make_unique(mounts.chain(self.ties.iter_mut().map(|tie| &mut tie.name)));
        make_unique(self.actuators.iter_mut().map(|actuator| &mut actuator.name));
    }
}

fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in names {
        while let Some(count) = uses.get_mut(name) {
            *count += 1;
            *name = format!("{name}.{count}");
        }
        uses.insert(name.clone(), 1);
    }
}

impl Link {
    /// A dynamic one with nothing on it.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            body_type: BodyType::Dynamic,
            pose: Frame::identity(),
            mount: None,
            mass: Mass::default(),
            parts: Vec::new(),
            gravity_scale: 1.0,
            damping: [0.0; 2],
            is_carrier: false,
        }
    }

    pub fn carrier(name: String) -> Self {
        Self { is_carrier: true, ..Self::new(name) }
    }

    pub fn fixed(name: impl Into<String>, pose: Frame, parts: Vec<Part>) -> Self {
        Self { body_type: BodyType::Static, pose, parts, ..Self::new(name) }
    }
}

impl Part {
    pub fn new(geometry: Geometry<D3>, pose: Frame) -> Self {
        Self {
            name: None,
            shape: Shape::new(geometry.clone()).pose(narrowed(&pose)),
            geometry,
            pose,
            filter: InteractionFilter::new(),
        }
    }

    pub fn dressed(self, dress: impl FnOnce(Shape<D3>) -> Shape<D3>) -> Self {
        Self { shape: dress(self.shape), ..self }
    }
}

impl Mount {
    /// The link is at `placement` in its parent's frame when the position is `rest`. The joint lies through `anchor`
    /// along the unit `axis`, in the link's frame.
    pub fn new(
        name: String,
        parent: usize,
        freedom: Freedom,
        placement: Frame,
        [anchor, axis]: [Vector; 2],
        rest: f64,
    ) -> Self {
        let own = frame(anchor, between(Vector::x(), axis));
        let frames = [placement * own * freedom.motion(-rest), own];
        Self { name, parent, freedom, frames, start: rest, drive: Drive::free() }
    }

    /// The link's pose in its parent's frame.
    pub fn placement(&self, position: f64) -> Frame {
        self.frames[0] * self.freedom.motion(position) * self.frames[1].inverse()
    }
}

impl Freedom {
    pub fn has_position(self) -> bool {
        matches!(self, Self::Hinge | Self::Slider)
    }

    /// What its drive acts on.
    pub fn axis(self) -> JointAxis {
        match self {
            Self::Slider => JointAxis::Travel,
            Self::Ball => JointAxis::Rotation,
            Self::Hinge | Self::Fixed => JointAxis::Angle,
        }
    }

    fn motion(self, position: f64) -> Frame {
        match self {
            Self::Hinge => frame(Vector::zeros(), turn(Vector::x(), position)),
            Self::Slider => frame(Vector::x() * position, Rotation::identity()),
            Self::Fixed | Self::Ball => Frame::identity(),
        }
    }
}
