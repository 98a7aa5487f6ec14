//! Random arguments: mostly ordinary, now and then extreme, stale or made up.

use crate::support::*;
use scruff::*;

const EXTREMES: [f32; 14] =
    [0.0, -0.0, 1e-40, 1e-20, 1e-7, 1e-3, 1e3, 1e6, 1e9, 1e18, f32::MAX, f32::INFINITY, f32::NAN, 1.0];

pub struct Dice {
    random: fastrand::Rng,
    /// The chance that a number is extreme.
    wildness: f32,
}

impl Dice {
    pub fn new(seed: u64, wildness: f32) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), wildness }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.random.u32(..count as u32) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn bits(&mut self) -> u64 {
        self.random.u64(..)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// `change(value)` once in `count` times, and otherwise `value`.
    pub fn perhaps<T>(&mut self, count: usize, value: T, change: impl FnOnce(T, &mut Self) -> T) -> T {
        if self.one_in(count) { change(value, self) } else { value }
    }

    pub fn number(&mut self, least: f32, greatest: f32) -> f32 {
        if self.random.f32() < self.wildness {
            self.pick(&EXTREMES) * self.pick(&[1.0, 1.0, -1.0])
        } else {
            least + (greatest - least) * self.random.f32()
        }
    }

    pub fn triple(&mut self, size: f32) -> [f32; 3] {
        [(); 3].map(|()| self.number(-size, size))
    }

    pub fn vector<D: Space>(&mut self, size: f32) -> D::Point {
        D::point(self.triple(size))
    }

    /// Somewhere in the few metres where everything happens.
    pub fn place<D: Space>(&mut self) -> D::Point {
        D::point([self.number(-3.0, 3.0), self.number(0.0, 3.0), self.number(-0.7, 0.7)])
    }

    pub fn pose<D: Space>(&mut self) -> Pose<D> {
        Pose::new(self.place::<D>(), D::turn(self.triple(2.0)))
    }

    pub fn tag(&mut self) -> Tag {
        self.pick(&[Tag::new(0), Tag::new(1), Tag::new(u16::MAX), Tag::ANY_BODY, Tag::ANY_SHAPE, Tag::ANY_COMPOUND])
    }

    pub fn selector(&mut self) -> Selector {
        let selector = Selector::from(self.tag());
        self.perhaps(4, selector, |selector, dice| selector.including(dice.tag()).excluding(Tag::new(1)))
    }

    /// The bits of one of `live`, or of an id that is gone, yet to come, or nonsense.
    pub fn id(&mut self, live: impl Iterator<Item = u64>) -> u64 {
        let live: Vec<_> = live.collect();
        match self.below(30) {
            0 => self.pick(&[u64::MAX, u64::from(u32::MAX), u64::MAX << 32]),
            1 => self.bits(),
            roll if roll < 4 || live.is_empty() => (self.below(3) as u64) << 32 | self.below(30) as u64,
            _ => self.pick(&live),
        }
    }

    pub fn body_id<D: Dim>(&mut self, world: &World<D>) -> BodyId {
        BodyId::from_bits(self.id(world.bodies().map(|body| body.id().to_bits())))
    }

    pub fn shape_id<D: Dim>(&mut self, world: &World<D>) -> ShapeId {
        ShapeId::from_bits(self.id(world.shapes().map(|shape| shape.id().to_bits())))
    }

    pub fn joint_id<D: Dim>(&mut self, world: &World<D>) -> JointId {
        JointId::from_bits(self.id(world.joints().map(|joint| joint.id().to_bits())))
    }

    pub fn character_id<D: Dim>(&mut self, world: &World<D>) -> CharacterId {
        CharacterId::from_bits(self.id(world.characters().map(|character| character.id().to_bits())))
    }

    pub fn compound_id<D: Dim>(&mut self, world: &World<D>) -> Option<CompoundId> {
        let bits = self.id(world.compounds().map(|compound| compound.id().to_bits()));
        (!self.one_in(3)).then_some(CompoundId::from_bits(bits))
    }

    pub fn group_id<D: Dim>(&mut self, world: &World<D>) -> Option<GroupId> {
        let bits = self.id(world.groups().map(|group| group.id().to_bits()));
        (!self.one_in(3)).then_some(GroupId::from_bits(bits))
    }

    pub fn body_type(&mut self) -> BodyType {
        let moving = self.pick(&[BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic]);
        self.pick(&[BodyType::Static, BodyType::Dynamic, BodyType::Dynamic, moving, moving])
    }

    pub fn filter(&mut self) -> InteractionFilter {
        InteractionFilter::default().with(self.pick(Interaction::ALL), self.below(4) as u64, self.below(4) as u64)
    }

    pub fn fluid<D: Space>(&mut self) -> Fluid<D> {
        let fluid = Fluid::new(self.number(0.5, 3.0), self.number(0.0, 5.0));
        let fluid = self.perhaps(3, fluid, |fluid, dice| fluid.current(dice.vector::<D>(1.0)));
        let fluid = self.perhaps(2, fluid, |fluid, dice| fluid.form_drag(dice.number(0.0, 2.0)));
        self.perhaps(3, fluid, |fluid, dice| fluid.gravity(dice.vector::<D>(10.0)))
    }

    pub fn material(&mut self) -> Material {
        let mut material = Material::default();
        (material.friction, material.restitution) = (self.number(0.0, 1.0), self.number(0.0, 0.8));
        material.rolling_resistance = self.number(0.0, 0.2);
        material.friction_combine = self.pick(&[None, Some(Combine::Multiply), Some(Combine::Min)]);
        material.restitution_combine = self.pick(&[None, Some(Combine::Average), Some(Combine::GeometricMean)]);
        material
    }

    pub fn geometry<D: Space>(&mut self) -> Result<Geometry<D>, GeometryError> {
        match self.below(5) {
            4 => self.heightfield(),
            0 => Geometry::ball(self.number(0.1, 0.8)),
            1 => Geometry::capsule(self.number(0.1, 0.8), self.number(0.1, 0.4)),
            2 => Geometry::half_space(D::vector_in(self.vector::<D>(1.0))),
            _ => Geometry::cuboid(D::vector_in(D::point([(); 3].map(|()| self.number(0.1, 0.8))))),
        }
    }

    /// Of 4 cells a side.
    pub fn heightfield<D: Space>(&mut self) -> Result<Geometry<D>, GeometryError> {
        let heights = Vec::from_iter((0..if D::DIM == 2 { 5 } else { 25 }).map(|_| self.number(-0.5, 0.5)));
        Geometry::from_description(&geom::Description::Heightfield {
            heights,
            columns: 5,
            size: [8.0; 2],
            holes: vec![],
        })
    }

    pub fn face_materials(&mut self, faces: usize) -> FaceMaterials {
        let palette = [(); 2].map(|()| (self.material(), self.bits()));
        FaceMaterials::new(palette, Vec::from_iter((0..faces).map(|_| self.number(0.0, 2.0) as u32)))
    }

    /// Ground or a sea, under where everything happens.
    pub fn landscape<D: Space>(&mut self) -> Result<Body<D>, Error> {
        let field = self.heightfield::<D>()?;
        let mut shape = self.perhaps(2, Shape::new(field.clone()), |shape, dice| {
            shape.face_materials(dice.face_materials(field.face_count()))
        });
        shape = self.perhaps(3, shape, |shape, dice| shape.scaled(D::point([dice.pick(&[-1.0, 0.7]), 1.5, 1.0])));
        shape = self.perhaps(3, shape, |shape, dice| shape.fluid(dice.fluid()));
        Ok(Body::new(self.pick(&[BodyType::Static, BodyType::Kinematic])).at(xy::<D>(0.0, 0.6)).shape(shape))
    }

    pub fn shape<D: Space>(&mut self) -> Shape<D> {
        let size = self.number(0.2, 0.7);
        let mut shape = match self.below(16) {
            0 => D::terrains(5.0 * size)[self.below(2)].clone(),
            1..6 => cube(size),
            _ => solids(size)[self.below(8)].clone(),
        };
        shape =
            self.perhaps(4, shape, |shape, dice| shape.at(dice.vector::<D>(0.5)).rotation(D::turn(dice.triple(2.0))));
        shape = self.perhaps(4, shape, |shape, dice| shape.material(dice.material()).density(dice.number(0.2, 5.0)));
        shape = self.perhaps(16, shape, |shape, dice| shape.scaled(D::point([dice.number(0.5, 2.0); 3])));
        shape = self.perhaps(24, shape, |shape, dice| shape.scaled(dice.vector::<D>(2.0)));
        shape = self.perhaps(8, shape, |shape, _| shape.sensor(true));
        shape =
            self.perhaps(6, shape, |shape, dice| shape.max_impulse(dice.number(0.0, 2.0))).enabled(!self.one_in(20));
        shape = self.perhaps(8, shape, |shape, dice| shape.fluid(dice.fluid()));
        shape = self.perhaps(10, shape, |shape, dice| shape.one_way(dice.vector::<D>(1.0)));
        shape = self.perhaps(10, shape, |shape, dice| shape.surface_velocity(dice.vector::<D>(1.0)));
        shape = self.perhaps(8, shape, |shape, dice| shape.filter(dice.filter()));
        self.perhaps(3, shape, |shape, dice| shape.tag(dice.tag()).user_data(dice.bits()))
    }

    pub fn body<D: Space>(&mut self) -> Body<D> {
        let shapes: Vec<_> = (0..self.pick(&[0, 1, 1, 1, 1, 1, 2, 4])).map(|_| self.shape()).collect();
        let mut body = Body::new(self.body_type()).pose(self.pose()).shapes(shapes);
        body = self.perhaps(4, body, |body, dice| {
            let speed = dice.pick(&[1.0, 5.0, 80.0]);
            body.velocity(dice.vector::<D>(speed)).angular_velocity(D::spin(dice.triple(speed)))
        });
        body =
            self.perhaps(8, body, |body, dice| body.mass(dice.number(0.1, 10.0)).center_of_mass(dice.vector::<D>(0.3)));
        body = self.perhaps(12, body, |body, dice| body.inertia(D::inertia(dice.number(0.1, 2.0))));
        body = self.perhaps(10, body, |body, dice| body.locks(Locks::from_bits_retain(dice.bits() as u8)));
        body = self.perhaps(2, body, |body, dice| body.linear_damping(dice.number(0.0, 5.0)).angular_damping(3.0));
        body = self.perhaps(3, body, |body, dice| body.tag(dice.tag()).user_data(dice.bits()));
        body = self.perhaps(10, body, |body, dice| body.gravity_scale(dice.number(-1.0, 2.0)));
        body.bullet(self.one_in(8)).asleep(self.one_in(8)).can_sleep(!self.one_in(20)).enabled(!self.one_in(20))
    }

    pub fn character<D: Space>(&mut self, world: &World<D>) -> Character<D> {
        let character = if self.one_in(4) { Character::from_body(self.body()) } else { Character::new(self.shape()) };
        let mut character = character.at(self.place::<D>()).tag(self.tag()).user_data(self.bits());
        character = self.perhaps(4, character, |character, dice| character.up(dice.vector::<D>(1.0)));
        character = self.perhaps(4, character, |character, dice| {
            let [slope, step, snap, mass, push] = [(); 5].map(|()| dice.number(0.0, 1.0));
            character.max_slope(slope).step_height(step).snap_distance(snap).mass(mass).push_force(push)
        });
        self.perhaps(4, character, |character, dice| dice.group_id(world).into_iter().fold(character, Character::group))
    }

    pub fn axis(&mut self) -> JointAxis {
        use JointAxis::*;
        self.pick(&[Angle, Angle, Travel, Travel, Swing, Steering, X, Y, Z, TurnX, TurnY, TurnZ, Rotation])
    }

    pub fn drive(&mut self) -> Drive {
        let mut drive = self.pick(&[Drive::free(), Drive::free(), Drive::soft(), Drive::locked()]);
        drive = self.perhaps(3, drive, |drive, dice| drive.limits(dice.number(-1.0, 0.1), dice.number(0.0, 1.0)));
        drive = self.perhaps(3, drive, |drive, dice| drive.motor(dice.number(-5.0, 5.0), dice.number(0.0, 50.0)));
        drive = self.perhaps(3, drive, |drive, dice| drive.spring(dice.number(0.0, 9.0), dice.number(0.0, 2.0)));
        drive =
            self.perhaps(6, drive, |drive, dice| drive.spring_damper(dice.number(0.0, 900.0), dice.number(0.0, 9.0)));
        drive = self.perhaps(8, drive, |drive, dice| drive.max_spring_force(dice.number(0.0, 50.0)));
        drive = self.perhaps(6, drive, |drive, dice| drive.target_speed(dice.number(-3.0, 3.0)));
        drive = self.perhaps(5, drive, |drive, dice| drive.force(dice.number(-20.0, 20.0)));
        drive =
            self.perhaps(5, drive, |drive, dice| drive.damping(dice.number(0.0, 5.0)).armature(dice.number(0.0, 2.0)));
        self.perhaps(6, drive, |drive, dice| drive.servo(dice.number(-1.0, 1.0), dice.number(0.0, 50.0)))
    }

    pub fn joint<D: Space>(&mut self, a: BodyId, b: BodyId) -> Joint<D> {
        let ([here, there], axis) = ([(); 2].map(|()| self.place::<D>()), self.vector::<D>(1.0));
        let mut joint = match self.below(16) {
            12 => Joint::revolute(a, b, here),
            13 | 14 => Joint::mimic(a, b, self.number(-3.0, 3.0), self.number(-0.5, 0.5)),
            0 => Joint::weld(a, b, here),
            1 => Joint::revolute(a, b, here),
            2 => Joint::prismatic(a, b, here, axis),
            3 => Joint::distance(a, b, here, there),
            4 | 9 => Joint::spherical(a, b, here),
            10 => Joint::filter(a, b),
            5 => Joint::wheel(a, b, here, axis),
            6 => Joint::target(a, b, here, self.number(0.0, 100.0)),
            7 => Joint::gear(a, b, self.number(-3.0, 3.0)),
            8 => Joint::pulley(a, b, [here, there], [(); 2].map(|()| self.place::<D>()), self.number(0.3, 3.0)),
            _ => Joint::generic(a, b, self.pose()),
        };
        joint = self.perhaps(4, joint, |joint, dice| joint.drive(dice.axis(), dice.drive()));
        joint = self.perhaps(4, joint, |joint, dice| joint.break_force(dice.number(0.0, 100.0)));
        joint = self.perhaps(8, joint, |joint, dice| joint.break_torque(dice.number(0.0, 100.0)));
        joint = self.perhaps(8, joint, |joint, dice| D::with_swing_limit(joint, dice.number(0.0, 3.0)));
        joint = self.perhaps(8, joint, |joint, dice| joint.axis(dice.vector::<D>(1.0)));
        joint = self.perhaps(12, joint, |joint, dice| joint.axes([axis, dice.vector::<D>(1.0)]));
        joint = self.perhaps(12, joint, |joint, dice| joint.up(dice.vector::<D>(1.0)));
        joint = self.perhaps(16, joint, |joint, dice| joint.swing_limits(dice.number(0.0, 3.0), dice.number(0.0, 3.0)));
        joint = self.perhaps(16, joint, |joint, dice| {
            joint.target_rotation(D::turn(dice.triple(2.0))).target_spin(D::spin(dice.triple(2.0)))
        });
        joint.enabled(!self.one_in(12)).collide(self.one_in(3)).tag(self.tag())
    }

    pub fn compound<D: Space>(&mut self, world: &World<D>) -> Compound<D> {
        let mut compound = Compound::new().tag(self.tag());
        let (first, second) = (compound.add_body(self.body()), compound.add_body(self.body()));
        let other = if self.one_in(4) { self.body_id(world) } else { second };
        compound.add_joint(self.joint(first, other));
        if self.one_in(3) {
            _ = compound.add_compound(self.compound(world));
        }
        self.compound_id(world).into_iter().fold(compound, Compound::parent)
    }

    pub fn settings<D: Space>(&mut self, settings: Settings<D>) -> Settings<D> {
        match self.below(9) {
            0 => settings.gravity(self.vector::<D>(10.0)),
            1 => settings.length_unit(self.number(0.5, 4.0)),
            2 => settings.substeps(self.pick(&[0, 1, 2, 8, u32::MAX])),
            3 => settings.sleep(!self.one_in(3)),
            4 => settings.contact_hertz(self.number(10.0, 90.0)),
            5 => settings.slop(self.number(0.001, 0.02)).bounce_threshold(self.number(0.0, 2.0)),
            6 => settings.max_speed(self.number(5.0, 500.0)).max_angular_speed(self.number(5.0, 500.0)),
            _ => Settings::new(),
        }
    }
}
