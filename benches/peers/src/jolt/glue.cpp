// The C calls that `glue.rs` declares. Nothing is ever freed: a process has one world.

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <optional>
#include <unordered_set>

using namespace JPH;

namespace glue {

// These are the `repr(C)` types of `glue.rs`, which explains their fields.

struct Pose {
    Float3 position;
    Float4 rotation;

    Vec3 point() const { return Vec3(position); }
    Quat turn() const { return Quat(Vec4::sLoadFloat4(&rotation)); }
};

struct Part {
    const Shape *shape;
    Pose pose;
};

struct BodyDef {
    Pose pose;
    Float3 velocity, spin;
    float friction, restitution;
    EMotionType motion;
    bool collides;
};

struct JointDef {
    uint32 bodies[2];
    Pose frame;
};

struct BodyState {
    Pose pose;
    Float3 velocity;
    bool asleep;
};

enum Layer : ObjectLayer { STILL, MOVING, GHOST, LAYERS };

// Static bodies have a tree of their own in the broad phase, as Jolt's manual advises.
struct Layers {
    static constexpr uint TREES = 2;
    ObjectLayerPairFilterTable pairs{LAYERS};
    BroadPhaseLayerInterfaceTable trees{LAYERS, TREES};
    std::optional<ObjectVsBroadPhaseLayerFilterTable> searches;

    Layers() {
        pairs.EnableCollision(MOVING, STILL);
        pairs.EnableCollision(MOVING, MOVING);
        for (Layer layer : {STILL, MOVING, GHOST})
            trees.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer != STILL));
        searches.emplace(trees, TREES, pairs, LAYERS);
    }
};

// Jolt lets the two bodies of a joint collide, unless a filter says otherwise.
class JointFilter final : public GroupFilter {
    std::unordered_set<uint64> joined;

    static uint64 key(uint64 a, uint64 b) { return std::min(a, b) << 32 | std::max(a, b); }

  public:
    void part(Body &a, Body &b) {
        if (a.GetObjectLayer() == GHOST || b.GetObjectLayer() == GHOST)
            return;
        for (Body *body : {&a, &b})
            body->SetCollisionGroup({this, body->GetID().GetIndex(), 0});
        joined.insert(key(a.GetID().GetIndex(), b.GetID().GetIndex()));
    }

    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        return joined.count(key(a.GetGroupID(), b.GetGroupID())) == 0;
    }
};

struct World {
    Layers layers;
    Ref<JointFilter> filter = new JointFilter;
    PhysicsSystem system;
    JobSystemThreadPool pool;
    TempAllocatorImpl scratch;
    Array<Body *> bodies;

    explicit World(size_t scratch_bytes) : scratch(scratch_bytes) {}

    BodyInterface &edit() { return system.GetBodyInterfaceNoLock(); }

    template <class Constraint> Constraint &join(const JointDef &joint, const TwoBodyConstraintSettings &settings) {
        Body &a = *bodies[joint.bodies[0]], &b = *bodies[joint.bodies[1]];
        auto *made = static_cast<Constraint *>(settings.Create(a, b));
        system.AddConstraint(made);
        filter->part(a, b);
        return *made;
    }
};

// Null if Jolt refuses the shape.
static const Shape *keep(const ShapeSettings &settings) {
    ShapeSettings::ShapeResult result = settings.Create();
    if (!result.IsValid())
        return nullptr;
    result.Get()->AddRef();
    return result.Get();
}

static const Shape *keep(ConvexShapeSettings &&settings, float density) {
    settings.mDensity = density;
    return keep(settings);
}

// Of a single part, Jolt makes no compound.
static Shape::ShapeResult assemble(const Part *parts, size_t count) {
    StaticCompoundShapeSettings whole;
    for (const Part *part = parts; part < parts + count; ++part)
        whole.AddShape(part->pose.point(), part->pose.turn(), part->shape);
    return whole.Create();
}

extern "C" {

World *jolt_world(uint32 bodies, uint32 pairs, uint32 threads, const Float3 &gravity, bool sleep) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    // A step reserves a constraint for each pair that there is room for, and one takes less than a kilobyte.
    auto *world = new World((size_t{pairs} + bodies + 16384) << 10);
    // The calling thread works beside the pool's.
    world->pool.Init(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(threads) - 1);
    world->system.Init(bodies, 0, pairs, pairs, world->layers.trees, *world->layers.searches, world->layers.pairs);
    world->system.SetGravity(Vec3(gravity));
    PhysicsSettings settings;
    settings.mAllowSleeping = sleep;
    world->system.SetPhysicsSettings(settings);
    world->bodies.reserve(bodies);
    return world;
}

const Shape *jolt_ball(float radius, float density) { return keep(SphereShapeSettings(radius), density); }

const Shape *jolt_box(const Float3 &half, float density) { return keep(BoxShapeSettings(Vec3(half)), density); }

const Shape *jolt_capsule(float half_height, float radius, float density) {
    return keep(CapsuleShapeSettings(half_height, radius), density);
}

const Shape *jolt_hull(const Float3 *points, size_t count, float density) {
    ConvexHullShapeSettings hull;
    hull.mMaxConvexRadius = cDefaultConvexRadius;
    for (size_t point = 0; point < count; ++point)
        hull.mPoints.emplace_back(points[point]);
    return keep(std::move(hull), density);
}

const Shape *jolt_mesh(const Float3 *points, size_t point_count, const uint32 (*faces)[3], size_t face_count) {
    IndexedTriangleList triangles;
    for (size_t face = 0; face < face_count; ++face)
        triangles.emplace_back(faces[face][0], faces[face][1], faces[face][2], 0);
    return keep(MeshShapeSettings(VertexList(points, points + point_count), std::move(triangles)));
}

bool jolt_add_body(World &world, const BodyDef &def, const Part *parts, size_t count) {
    Shape::ShapeResult shape = assemble(parts, count);
    bool is_static = def.motion == EMotionType::Static;
    if (!shape.IsValid() || (!is_static && shape.Get()->MustBeStatic()))
        return false;
    Layer layer = !def.collides ? GHOST : is_static ? STILL : MOVING;
    BodyCreationSettings body(shape.Get().GetPtr(), def.pose.point(), def.pose.turn(), def.motion, layer);
    body.mLinearVelocity = Vec3(def.velocity);
    body.mAngularVelocity = Vec3(def.spin);
    body.mFriction = def.friction;
    body.mRestitution = def.restitution;
    // The rest is what the other engines do by default.
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mApplyGyroscopicForce = true;
    body.mMotionQuality = EMotionQuality::LinearCast;
    body.mAllowSleeping = def.motion == EMotionType::Dynamic;
    // Jolt's own cap would slow a small ball that rolls.
    body.mMaxAngularVelocity = 400;
    world.bodies.push_back(world.edit().CreateBody(body));
    return world.bodies.back() != nullptr;
}

void jolt_add_hinge(World &world, const JointDef &joint, const float *limits, const float *motor) {
    HingeConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = joint.frame.point();
    settings.mHingeAxis1 = settings.mHingeAxis2 = joint.frame.turn().RotateAxisX();
    settings.mNormalAxis1 = settings.mNormalAxis2 = joint.frame.turn().RotateAxisY();
    auto &hinge = world.join<HingeConstraint>(joint, settings);
    if (limits)
        hinge.SetLimits(limits[0], limits[1]);
    if (motor) {
        hinge.SetMotorState(EMotorState::Velocity);
        hinge.SetTargetAngularVelocity(motor[0]);
        hinge.GetMotorSettings().SetTorqueLimit(motor[1]);
    }
}

void jolt_add_pivot(World &world, const JointDef &joint) {
    PointConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = joint.frame.point();
    world.join<PointConstraint>(joint, settings);
}

void jolt_add_cone(World &world, const JointDef &joint, float swing, float least_twist, float most_twist) {
    SwingTwistConstraintSettings settings;
    settings.mPosition1 = settings.mPosition2 = joint.frame.point();
    settings.mTwistAxis1 = settings.mTwistAxis2 = joint.frame.turn().RotateAxisX();
    settings.mPlaneAxis1 = settings.mPlaneAxis2 = joint.frame.turn().RotateAxisY();
    settings.mPlaneHalfConeAngle = settings.mNormalHalfConeAngle = swing;
    settings.mTwistMinAngle = least_twist;
    settings.mTwistMaxAngle = most_twist;
    world.join<SwingTwistConstraint>(joint, settings);
}

// Bodies enter the broad phase in one batch, which gives it its best trees.
void jolt_finish(World &world) {
    BodyIDVector ids;
    world.system.GetBodies(ids);
    int count = int(ids.size());
    BodyInterface::AddState batch = world.edit().AddBodiesPrepare(ids.data(), count);
    world.edit().AddBodiesFinalize(ids.data(), count, batch, EActivation::Activate);
}

void jolt_push(World &world, size_t body, const Float3 &impulse) {
    world.edit().AddImpulse(world.bodies[body]->GetID(), Vec3(impulse));
}

bool jolt_step(World &world, float dt) {
    return world.system.Update(dt, 1, &world.scratch, &world.pool) == EPhysicsUpdateError::None;
}

void jolt_state(const World &world, size_t number, BodyState &state) {
    const Body &body = *world.bodies[number];
    body.GetPosition().StoreFloat3(&state.pose.position);
    body.GetRotation().GetXYZW().StoreFloat4(&state.pose.rotation);
    body.GetLinearVelocity().StoreFloat3(&state.velocity);
    state.asleep = !body.IsActive() && !body.IsStatic();
}
}

} // namespace glue
