#include "contenders/ours.h"

#include "harness/require.h"

#include <algorithm>
#include <new>

namespace bench {
namespace {

// The most that the library asks for. A release is not told the alignment.
constexpr std::align_val_t alignment{64};

fpk_allocator counting_allocator(ByteCounter &counter) {
    const auto allocate = [](void *context, size_t size, size_t /*alignment*/) {
        static_cast<ByteCounter *>(context)->add(static_cast<ptrdiff_t>(size));
        return operator new(size, alignment, std::nothrow);
    };
    const auto release = [](void *context, void *memory, size_t size) {
        static_cast<ByteCounter *>(context)->add(-static_cast<ptrdiff_t>(size));
        operator delete(memory, alignment);
    };
    return {allocate, release, &counter};
}

} // namespace

fpk_mesh_desc desc_of(const Mesh &mesh) {
    fpk_mesh_desc desc{};
    desc.positions = mesh.positions.data();
    desc.vertex_count = mesh.positions.size();
    if (mesh.indexed) {
        desc.indices = mesh.indices.data();
        desc.index_count = mesh.indices.size();
    }
    return desc;
}

MeshHandle create_mesh(const fpk_mesh_desc &desc) {
    fpk_mesh *mesh = nullptr;
    require_ok(fpk_mesh_create(&desc, &mesh));
    return {mesh, fpk_mesh_release};
}

SceneHandle create_scene(fpk_jobs jobs, fpk_allocator allocator) {
    fpk_scene_desc desc{};
    desc.allocator = allocator;
    desc.jobs = jobs;
    fpk_scene *scene = nullptr;
    require_ok(fpk_scene_create(&desc, &scene));
    return {scene, fpk_scene_destroy};
}

Fastpick::Fastpick(const World &world, Usage usage, fpk_jobs jobs)
    : world_(world), usage_(usage), jobs_(jobs), objects_(world.transforms.size()) {
    if (world.kind == Kind::Instances) {
        build_meshes();
    }
}

std::string Fastpick::name() const {
    return "fastpick";
}

void Fastpick::build_meshes() {
    for (const Mesh &mesh : world_.meshes) {
        fpk_mesh_desc desc = desc_of(mesh);
        desc.allocator = allocator_;
        desc.deformable = world_.kind == Kind::Mesh && usage_ == Usage::Dynamic;
        desc.jobs = jobs_;
        meshes_.push_back(create_mesh(desc));
    }
}

void Fastpick::build_scene() {
    scene_ = create_scene(jobs_, allocator_);
    fpk_object_desc desc{};
    desc.shape = world_.kind == Kind::Spheres ? FPK_SHAPE_SPHERE : FPK_SHAPE_MESH;
    desc.sphere.radius = world_.sphere_radius;
    for (size_t i = 0; i < objects_.size(); ++i) {
        desc.mesh = meshes_.empty() ? nullptr : meshes_[world_.mesh_of[i]].get();
        desc.transform = world_.transforms[i].raw[0];
        desc.user_data = i;
        require_ok(fpk_scene_add(scene(), &desc, &objects_[i]));
    }
    require_ok(fpk_scene_commit(scene()));
}

void Fastpick::build() {
    if (world_.kind == Kind::Mesh) {
        build_meshes();
    } else {
        build_scene();
    }
}

void Fastpick::discard() {
    scene_.reset();
    if (world_.kind == Kind::Mesh) {
        meshes_.clear();
    }
}

ByteCounter Fastpick::build_counted() {
    allocator_ = counting_allocator(counter_);
    build();
    return counter_;
}

Work Fastpick::prepare_update(const Moved &moved) {
    if (world_.kind == Kind::Mesh) {
        return [this] {
            require_ok(fpk_mesh_update(meshes_[0].get(), world_.meshes[0].positions.data(), 0));
        };
    }
    pending_objects_.clear();
    pending_positions_.clear();
    pending_transforms_.clear();
    for (const uint32_t i : moved) {
        pending_objects_.push_back(objects_[i]);
        if (world_.kind == Kind::Spheres) {
            pending_positions_.push_back(world_.position(i));
        } else {
            pending_transforms_.push_back(world_.transforms[i]);
        }
    }
    return [this] {
        const fpk_object *objects = pending_objects_.data();
        const size_t count = pending_objects_.size();
        require_ok(
            world_.kind == Kind::Spheres
                ? fpk_scene_set_positions(scene(), objects, count, &pending_positions_[0].x, 0)
                : fpk_scene_set_transforms(scene(), objects, count, pending_transforms_[0].raw[0],
                                           0));
        require_ok(fpk_scene_commit(scene()));
    };
}

Answer Fastpick::pick(const fpk_ray &ray) const {
    fpk_hit hit;
    require_ok(scene_ ? fpk_scene_pick(scene(), &ray, nullptr, &hit)
                      : fpk_mesh_pick(meshes_[0].get(), &ray, nullptr, &hit));
    return answer_of(hit);
}

Answer Fastpick::any_hit(const fpk_ray &ray) const {
    bool occluded = false;
    require_ok(scene_ ? fpk_scene_occluded(scene(), &ray, nullptr, &occluded)
                      : fpk_mesh_occluded(meshes_[0].get(), &ray, nullptr, &occluded));
    return {occluded ? 0 : INFINITY};
}

Cast Fastpick::batches(const Rays &rays, size_t length) const {
    auto hits = std::make_shared<std::vector<fpk_hit>>(rays.size());
    const auto run = [this, &rays, hits, length] {
        fpk_query query{};
        query.jobs = jobs_;
        for (size_t first = 0; first < rays.size(); first += length) {
            const size_t count = std::min(length, rays.size() - first);
            fpk_hit *out = &(*hits)[first];
            require_ok(
                scene_ ? fpk_scene_pick_batch(scene(), &rays[first], count, &query, out)
                       : fpk_mesh_pick_batch(meshes_[0].get(), &rays[first], count, &query, out));
        }
    };
    const auto answers = [hits] {
        Answers result(hits->size());
        std::transform(hits->begin(), hits->end(), result.begin(), answer_of);
        return result;
    };
    return {name(), run, answers};
}

std::vector<Cast> Fastpick::casts(Job job, const Rays &rays) const {
    if (job == Job::Single) {
        return {cast_each(name(), rays, [this](const fpk_ray &ray) { return pick(ray); })};
    }
    if (job == Job::AnyHit) {
        return {cast_each(name(), rays, [this](const fpk_ray &ray) { return any_hit(ray); })};
    }
    return {batches(rays, rays.size())};
}

} // namespace bench
