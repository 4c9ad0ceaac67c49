// fastpick itself, through its public headers.
#pragma once

#include "contenders/picker.h"

#include <fastpick/fastpick.h>

namespace bench {

using MeshHandle = std::unique_ptr<fpk_mesh, decltype(&fpk_mesh_release)>;
using SceneHandle = std::unique_ptr<fpk_scene, decltype(&fpk_scene_destroy)>;

fpk_mesh_desc desc_of(const Mesh &mesh);
MeshHandle create_mesh(const fpk_mesh_desc &desc);
SceneHandle create_scene(fpk_jobs jobs = {}, fpk_allocator allocator = {});

// An object's user data is its index in the World.
inline Answer answer_of(const fpk_hit &hit) {
    return hit.found ? Answer{hit.t, static_cast<uint32_t>(hit.user_data), hit.primitive}
                     : Answer{};
}

enum class Usage { Static, Dynamic };

class Fastpick final : public Picker {
  public:
    explicit Fastpick(const World &world, Usage usage = Usage::Static, fpk_jobs jobs = {});

    [[nodiscard]] std::string name() const override;
    void build() override;
    void discard() override;
    ByteCounter build_counted() override;
    Work prepare_update(const Moved &moved) override;
    [[nodiscard]] Answer pick(const fpk_ray &ray) const override;
    [[nodiscard]] std::vector<Cast> casts(Job job, const Rays &rays) const override;

    // One call for each `length` rays.
    [[nodiscard]] Cast batches(const Rays &rays, size_t length) const;

    [[nodiscard]] fpk_mesh *mesh() const {
        return meshes_.front().get();
    }
    [[nodiscard]] fpk_scene *scene() const {
        return scene_.get();
    }
    [[nodiscard]] const std::vector<fpk_object> &objects() const {
        return objects_;
    }

  private:
    void build_meshes();
    void build_scene();
    [[nodiscard]] Answer any_hit(const fpk_ray &ray) const;

    const World &world_;
    Usage usage_;
    fpk_jobs jobs_;
    ByteCounter counter_;
    fpk_allocator allocator_{}; // timed builds keep the library's own, which asks for huge pages
    std::vector<MeshHandle> meshes_;
    SceneHandle scene_{nullptr, fpk_scene_destroy};
    std::vector<fpk_object> objects_;
    std::vector<fpk_object> pending_objects_;
    std::vector<mat4s> pending_transforms_;
    std::vector<fpk_vec3> pending_positions_;
};

} // namespace bench
