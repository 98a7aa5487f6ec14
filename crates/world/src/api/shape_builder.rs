//! Describing a shape.

use crate::base::{Cold, Dim, Pose, Tag, Tags};
use crate::edit::Shape;
use crate::store::{FaceMaterials, Fluid, Material, ShapeSpec};
use scruff_filter::{GroupId, InteractionFilter};
use scruff_geom::{Geometry, GeometryError};
use scruff_math::{D2, D3};

impl<D: Dim> Shape<D> {
    /// A shape of any geometry.
    pub fn new(geometry: Geometry<D>) -> Self {
        Self::of(Ok(geometry))
    }

    fn of(geometry: Result<Geometry<D>, GeometryError>) -> Self {
        let spec = ShapeSpec {
            pose: scruff_math::Pose::default(),
            material: Material::default(),
            sensor: false,
            enabled: true,
            extras: Cold::default(),
            filter: InteractionFilter::default(),
            density: 1.0,
            group: None,
            tags: Tags::default(),
            user_data: 0,
        };
        Self { geometry, spec }
    }

    /// A disc or a sphere.
    #[doc(alias("circle", "sphere"))]
    pub fn ball(radius: f32) -> Self {
        Self::of(Geometry::ball(radius))
    }

    /// A box that reaches `half_extents` each way.
    #[doc(alias("box", "rectangle"))]
    pub fn cuboid(half_extents: impl Into<D::Point>) -> Self {
        Self::of(Geometry::cuboid(D::vector_in(half_extents)))
    }

    /// The points within `radius` of a segment that reaches `half_height` each way along y.
    pub fn capsule(half_height: f32, radius: f32) -> Self {
        Self::of(Geometry::capsule(half_height, radius))
    }

    /// An ellipse or an ellipsoid.
    pub fn ellipsoid(radii: impl Into<D::Point>) -> Self {
        Self::of(Geometry::ellipsoid(D::vector_in(radii)))
    }

    /// The convex hull of `points`, which may repeat or lie inside.
    pub fn convex(points: impl IntoIterator<Item = impl Into<D::Point>>) -> Self {
        Self::of(Geometry::convex(points.into_iter().map(D::vector_in)))
    }

    /// All that lies behind the origin, seen from `normal`. It cannot be on a dynamic body.
    pub fn half_space(normal: impl Into<D::Point>) -> Self {
        Self::of(Geometry::half_space(D::vector_in(normal)))
    }

    /// Grows a box or a hull by `radius` all round, which rounds its corners.
    pub fn rounded(self, radius: f32) -> Self {
        Self { geometry: self.geometry.and_then(|geometry| geometry.rounded(radius)), ..self }
    }

    /// Stretches its geometry by a factor along each of its own axes, and mirrors it by a negative one. A mesh, chain
    /// or heightfield still shares its data: see [`Geometry::scaled`].
    pub fn scaled(self, factors: impl Into<D::Point>) -> Self {
        Self { geometry: self.geometry.and_then(|geometry| geometry.scaled(D::vector_in(factors))), ..self }
    }

    /// Where it is in its body's frame.
    pub fn at(mut self, position: impl Into<D::Point>) -> Self {
        self.spec.pose.position = D::vector_in(position);
        self
    }

    /// How it is turned in its body's frame.
    pub fn rotation(mut self, rotation: impl Into<D::Orientation>) -> Self {
        self.spec.pose.rotation = D::rotation_in(rotation.into());
        self
    }

    /// Its position and rotation in its body's frame, at once.
    pub fn pose(mut self, pose: Pose<D>) -> Self {
        self.spec.pose = pose.0;
        self
    }

    /// Its density (kg/m³; kg/m² in 2D); 1 by default. Sensors and fluids weigh like any other shape.
    pub fn density(mut self, density: f32) -> Self {
        self.spec.density = density;
        self
    }

    /// Its whole surface material.
    pub fn material(mut self, material: Material) -> Self {
        self.spec.material = material;
        self
    }

    /// See [`Material::friction`](field@Material::friction).
    pub fn friction(mut self, friction: f32) -> Self {
        self.spec.material.friction = friction;
        self
    }

    /// See [`Material::restitution`](field@Material::restitution).
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.spec.material.restitution = restitution;
        self
    }

    /// See [`Material::rolling_resistance`](field@Material::rolling_resistance).
    pub fn rolling_resistance(mut self, resistance: f32) -> Self {
        self.spec.material.rolling_resistance = resistance;
        self
    }

    /// Gives each face of a mesh, chain or heightfield a material and user data, in place of the shape's.
    pub fn face_materials(mut self, faces: FaceMaterials) -> Self {
        self.spec.extras.change(|extras| extras.faces = Some(faces));
        self
    }

    /// The greatest impulse (N s) that a contact with it gives along its normal, in one blow or else in one step;
    /// infinite by default. A contact that needs more [gives way](crate::Event::gave_way), and its shapes then pass
    /// through each other until they have parted.
    #[doc(alias("breakable", "destructible", "strength"))]
    pub fn max_impulse(mut self, impulse: f32) -> Self {
        self.spec.set_max_impulse(impulse);
        self
    }

    /// Whether it takes part in steps and queries, as it does by default. It adds to its body's mass either way.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.spec.enabled = enabled;
        self
    }

    /// Makes it a conveyor, whose surface moves at `velocity` (m/s) in its body's frame.
    pub fn surface_velocity(mut self, velocity: impl Into<D::Point>) -> Self {
        self.spec.extras.change(|extras| extras.surface_velocity = D::vector_in(velocity));
        self
    }

    /// Makes it hold only what meets it from the side that `up` points to, in its body's frame. Anything else
    /// passes through, with no event.
    pub fn one_way(mut self, up: impl Into<D::Point>) -> Self {
        self.spec.extras.change(|extras| extras.one_way = Some(D::vector_in(up)));
        self
    }

    /// Whether it only reports what overlaps it; false by default.
    pub fn sensor(mut self, sensor: bool) -> Self {
        self.spec.sensor = sensor;
        self
    }

    /// Makes it a fluid. A heightfield then holds all that is under its surface.
    pub fn fluid(mut self, fluid: Fluid<D>) -> Self {
        self.spec.extras.change(|extras| extras.fluid = Some(fluid));
        self
    }

    /// What it senses, floats in and collides with; everything by default.
    pub fn filter(mut self, filter: InteractionFilter) -> Self {
        self.spec.filter = filter;
        self
    }

    /// Its interaction group, in place of its body's.
    pub fn group(mut self, group: GroupId) -> Self {
        self.spec.group = Some(group);
        self
    }

    /// One more tag.
    pub fn tag(mut self, tag: Tag) -> Self {
        self.spec.tags.set(tag, true);
        self
    }

    /// A number of your own, which events repeat; 0 by default.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.spec.user_data = user_data;
        self
    }
}

impl Shape<D2> {
    /// A simple outline, concave or not, in either winding.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<<D2 as Dim>::Point>>) -> Self {
        Self::of(Geometry::polygon(points.into_iter().map(D2::vector_in)))
    }

    /// Static geometry that is solid on the right, walking along `points` with y up: ground runs from left to right.
    /// With y down, as on a screen, it runs from right to left. It cannot be on a dynamic body.
    pub fn chain(points: impl IntoIterator<Item = impl Into<<D2 as Dim>::Point>>, closed: bool) -> Self {
        Self::of(Geometry::chain(points.into_iter().map(D2::vector_in), closed))
    }

    /// The heightfield of the plane: ground of `width` along x, centred on the origin, through evenly spaced `heights`.
    /// It cannot be on a dynamic body.
    #[doc(alias("heightfield", "terrain"))]
    pub fn height_profile(heights: &[f32], width: f32) -> Self {
        Self::of(Geometry::height_profile(heights, width))
    }
}

impl Shape<D3> {
    /// A round cylinder that reaches `half_height` each way along y.
    pub fn cylinder(half_height: f32, radius: f32) -> Self {
        Self::of(Geometry::cylinder(half_height, radius))
    }

    /// A round cone that reaches `half_height` each way along y, with its tip up.
    pub fn cone(half_height: f32, radius: f32) -> Self {
        Self::of(Geometry::cone(half_height, radius))
    }

    /// A surface of flat polygons, which collides from both sides. For a dynamic body, decompose its [`Geometry`].
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<<D3 as Dim>::Point>>,
        faces: impl IntoIterator<Item = impl AsRef<[u32]>>,
    ) -> Self {
        Self::of(Geometry::mesh(vertices.into_iter().map(D3::vector_in), faces))
    }

    /// Ground of `size` along x and z, centred on the origin. `heights` holds rows of `columns` each, with rows
    /// along z. It cannot be on a dynamic body.
    pub fn heightfield(heights: &[f32], columns: usize, size: [f32; 2]) -> Self {
        Self::of(Geometry::heightfield(heights, columns, size))
    }
}
