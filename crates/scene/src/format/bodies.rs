//! The keys of bodies and shapes.

use super::grammar::*;

pub(super) const BODY_TYPE: Kind = Kind::Word(&["dynamic", "kinematic", "static"]);

pub(super) const BODY: Form = form(
    "body",
    &[
        key("name", TEXT, "Default: `#N`, after its index."),
        key("type", BODY_TYPE, "How it moves. Default dynamic."),
        key("position", VECTOR, "Of its origin (m)."),
        key("rotation", ROTATION, "About its origin."),
        key("velocity", VECTOR, "Of its centre of mass (m/s)."),
        key("angular_velocity", ANGULAR, "Its spin (rad/s)."),
        key("shapes", Kind::List(&SHAPE), "What it is made of."),
        key("linear_damping", NOT_NEGATIVE, "How fast it loses speed (1/s). Default 0."),
        key("angular_damping", NOT_NEGATIVE, "How fast it loses spin (1/s). Default 0."),
        key("gravity_scale", NUMBER, "Multiplies gravity for it. Default 1."),
        key("lock_rotation", Kind::ByDimension(&[BOOL, LOCKS]), "Stops it turning; in 3D also per world axis."),
        key("lock_position", LOCKS, "Stops it moving, or moving along the world axes listed."),
        key("mass", POSITIVE, "Its mass (kg), in place of its shapes'."),
        key("center_of_mass", VECTOR, "In its own frame (m), in place of its shapes'."),
        key("inertia", INERTIA, "About its centre of mass, in its own axes (kg m²), in place of its shapes'."),
        key("can_sleep", BOOL, "Whether it may sleep. Default true."),
        key("asleep", BOOL, "Whether it starts asleep. It wakes if it touches something. Default false."),
        TAGS,
        USER_DATA,
        key("bullet", BOOL, "Whether it is also swept against dynamic bodies. Default false."),
        key("compound", TEXT, "The compound that it is in."),
        key("group", TEXT, "The group of its shapes that have none of their own."),
    ],
);

const INERTIA: Kind = Kind::ByDimension(&[NOT_NEGATIVE, Kind::Tuple(&VECTOR, 3)]);
const AXES: Kind = Kind::ByDimension(&[Kind::Word(&["x", "y"]), Kind::Word(&["x", "y", "z"])]);
const LOCKS: Kind = Kind::Either(&[BOOL, Kind::List(&AXES)]);

const POINTS: Kind = Kind::List(&VECTOR);
const SIZES: Kind = Kind::Vector(Range::Positive);
const RADIUS: Key = required("radius", POSITIVE, "Its radius (m).");
const ROUNDING: Key = key("rounding", NOT_NEGATIVE, "Grows it by this radius all around (m). Default 0.");
const ROUND_SOLID: &[Key] = &[required("half_height", POSITIVE, "Half its height, along y (m)."), RADIUS];

const fn shape(name: &'static str, keys: &'static [Key]) -> Form {
    form(name, keys).and(EVERY_SHAPE)
}

const SHAPE: Kind = Kind::Typed(
    "shape",
    &[
        shape("ball", &[RADIUS]),
        shape("box", &[required("half_extents", SIZES, "Half its size along each axis (m)."), ROUNDING]),
        shape("capsule", &[required("half_height", NOT_NEGATIVE, "Half its segment, along y (m)."), RADIUS]),
        shape("ellipsoid", &[required("radii", SIZES, "Its radius along each axis (m).")]),
        shape("convex", &[required("points", POINTS, "It is their hull."), ROUNDING]),
        shape("halfspace", &[required("normal", Kind::Direction, "Points out of it.")]),
        shape("polygon", &[required("points", POINTS, "A simple outline, concave or not.")]).only_in(2),
        shape(
            "chain",
            &[
                required("points", POINTS, "The solid side is on the right, walking along them."),
                key("closed", BOOL, "Whether the last point joins the first. Default false."),
            ],
        )
        .only_in(2),
        shape("cylinder", ROUND_SOLID).only_in(3),
        shape("cone", ROUND_SOLID).only_in(3),
        shape(
            "mesh",
            &[
                key("vertices", POINTS, "The corners of its faces."),
                key("faces", Kind::List(&Kind::List(&INDEX)), "Indices of vertices, counter-clockwise from outside."),
                key("file", TEXT, "An OBJ or STL file, relative to the scene, in place of vertices and faces."),
                key("solid", BOOL, "Whether to split it into convex pieces. Default: if its body is ever dynamic."),
            ],
        )
        .only_in(3),
        shape("pieces", &[required("hulls", Kind::List(&POINTS), "The points of each convex piece.")]).only_in(3),
        shape(
            "heightfield",
            &[
                required("heights", Kind::List(&Kind::List(&NUMBER)), "Rows along z of columns along x (m)."),
                required("size", Kind::Tuple(&POSITIVE, 2), "Its length along x and z (m)."),
                key("holes", Kind::List(&Kind::Tuple(&INDEX, 2)), "The row and column of each missing cell."),
            ],
        )
        .only_in(3),
    ],
);

const EVERY_SHAPE: &[Key] = &[
    required("type", TEXT, "What kind of shape it is."),
    key("name", TEXT, "Default: `BODY/N`."),
    key("position", VECTOR, "In its body's frame (m)."),
    key("rotation", ROTATION, "In its body's frame."),
    key("density", NOT_NEGATIVE, "In kg/m³, or kg/m² in 2D. Default 1."),
    key("friction", NOT_NEGATIVE, "The coefficient of friction. Default 0.6."),
    key("restitution", NOT_NEGATIVE, "The share of an impact's speed that comes back. Default 0."),
    key("rolling_resistance", NOT_NEGATIVE, "The force that resists rolling, as a share of the load. Default 0."),
    key("friction_combine", COMBINE, "How a pair's friction follows from its shapes'. Default geometric_mean."),
    key("restitution_combine", COMBINE, "How a pair's restitution follows from its shapes'. Default max."),
    key("surface_velocity", VECTOR, "Makes it a conveyor (m/s, in its body's frame)."),
    key("one_way", Kind::Direction, "It holds only what comes from this side, in its body's frame."),
    TAGS,
    USER_DATA,
    key("scale", Kind::Either(&[POSITIVE, SIZES]), "Stretches it along its own axes. Default 1."),
    key("group", TEXT, "Its interaction group."),
    key("sensor", BOOL, "Whether it reports overlaps and exerts no force. Default false."),
    key("fluid", Kind::Object(&FLUID), "Makes it a fluid."),
    key("filter", FILTER, "What it interacts with."),
];

const COMBINE: Kind = Kind::Word(&["geometric_mean", "average", "min", "multiply", "max"]);

const FLUID: Form = form(
    "fluid",
    &[
        key("density", NOT_NEGATIVE, "In kg/m³, or kg/m² in 2D. Default 1."),
        key("viscosity", NOT_NEGATIVE, "How fast it slows a body of its own density (1/s). Default 1."),
        key("gravity", VECTOR, "The gravity that buoyancy works against (m/s²). Default: the world's."),
        key("current", VECTOR, "The velocity of its flow (m/s), in its body's frame."),
    ],
);

pub(super) const FILTER: Kind = Kind::Object(&form(
    "filter",
    &[
        key("collision", LAYERS, "Its layers for collisions."),
        key("sensor", LAYERS, "Its layers for sensing."),
        key("fluid", LAYERS, "Its layers for fluids."),
    ],
));

const LAYERS: Kind = Kind::Object(&form(
    "pair of layers",
    &[
        key("group", Kind::Bits, "The layers that it is on. Default 1."),
        key("mask", Kind::Bits, "The layers that it meets. Default: all 64."),
    ],
));
