#include "contenders/bullet.h"

#include "harness/suite.h"

#if FASTPICK_HAS_BULLET
#include <btBulletCollisionCommon.h>

namespace bench {
namespace {

btVector3 vector_of(fpk_vec3 v) {
    return {v.x, v.y, v.z};
}

btTransform transform_of(const mat4s &matrix) {
    btTransform transform;
    transform.setFromOpenGLMatrix(matrix.raw[0]);
    return transform;
}

std::unique_ptr<btConvexShape> shape_of(const fpk_object_desc &probe) {
    if (probe.shape == FPK_SHAPE_SPHERE) {
        return std::make_unique<btSphereShape>(probe.sphere.radius);
    }
    if (probe.shape == FPK_SHAPE_CAPSULE) {
        return std::make_unique<btCapsuleShape>(probe.capsule.radius, 2 * probe.capsule.b.y);
    }
    auto box = std::make_unique<btBoxShape>(vector_of(probe.box.max));
    box->setMargin(1e-3F); // the default rounds the corners by 0.04, and 0 is far slower
    return box;
}

std::unique_ptr<btTriangleIndexVertexArray> arrays_of(const Mesh &mesh) {
    btIndexedMesh part;
    part.m_numTriangles = static_cast<int>(mesh.triangle_count());
    part.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(mesh.indices.data());
    part.m_triangleIndexStride = 3 * sizeof(uint32_t);
    part.m_numVertices = static_cast<int>(mesh.positions.size());
    part.m_vertexBase = reinterpret_cast<const unsigned char *>(mesh.positions.data());
    part.m_vertexStride = sizeof(fpk_vec3);
    auto arrays = std::make_unique<btTriangleIndexVertexArray>();
    arrays->addIndexedMesh(part);
    return arrays;
}

} // namespace

// The world comes last, since it must go before what it points to.
struct Bullet::State {
    std::unique_ptr<btConvexShape> probe;
    std::vector<std::unique_ptr<btTriangleIndexVertexArray>> arrays;
    std::vector<std::unique_ptr<btBvhTriangleMeshShape>> meshes;
    std::vector<btCollisionObject> objects;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btNullPairCache no_pairs; // sweeps need none
    btDbvtBroadphase broadphase{&no_pairs};
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

Bullet::Bullet(const World &world, const fpk_object_desc &probe)
    : state_(std::make_unique<State>()) {
    state_->probe = shape_of(probe);
    for (const Mesh &mesh : world.meshes) {
        state_->arrays.push_back(arrays_of(mesh));
        state_->meshes.push_back(
            std::make_unique<btBvhTriangleMeshShape>(state_->arrays.back().get(), true));
    }
    state_->broadphase.m_deferedcollide = true;
    state_->objects.resize(world.size());
    for (size_t i = 0; i < world.size(); i++) {
        btCollisionObject &object = state_->objects[i];
        object.setCollisionShape(state_->meshes[world.mesh_of[i]].get());
        object.setWorldTransform(transform_of(world.transforms[i]));
        state_->world.addCollisionObject(&object);
    }
    state_->broadphase.optimize();
}

float Bullet::sweep(const Sweep &sweep) const {
    const btTransform from = transform_of(sweep.start);
    const btTransform to(from.getBasis(), from.getOrigin() + vector_of(sweep.motion));
    btCollisionWorld::ClosestConvexResultCallback closest(from.getOrigin(), to.getOrigin());
    state_->world.convexSweepTest(state_->probe.get(), from, to, closest);
    return closest.m_closestHitFraction;
}

#else
namespace bench {

struct Bullet::State {};

Bullet::Bullet(const World &, const fpk_object_desc &) {
    throw Unavailable("needs Bullet, from the package libbullet-dev");
}

float Bullet::sweep(const Sweep &) const {
    throw std::logic_error("there is no Bullet to ask");
}

#endif

Bullet::~Bullet() = default;

} // namespace bench
