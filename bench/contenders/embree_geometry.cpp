#include "contenders/embree_geometry.h"

#include "harness/require.h"

namespace bench {
namespace {

RTCBuildQuality build_quality(Quality quality) {
    constexpr std::array<RTCBuildQuality, 4> qualities = {
        RTC_BUILD_QUALITY_MEDIUM, RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_HIGH,
        RTC_BUILD_QUALITY_REFIT};
    return qualities.at(static_cast<size_t>(quality));
}

RTCSceneFlags scene_flags(const Setup &setup) {
    return (setup.robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE) |
           (setup.compact ? RTC_SCENE_FLAG_COMPACT : RTC_SCENE_FLAG_NONE) |
           (setup.dynamic ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE);
}

template <typename Item>
void share(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const Item *items,
           size_t count, size_t stride = sizeof(Item)) {
    rtcSetSharedGeometryBuffer(geometry, type, 0, format, items, 0, stride, count);
}

class Triangles final : public Geometries {
  public:
    // Embree reads the last vertex as 16 bytes, so one more follows it.
    Triangles(RTCDevice device, const World &world, const Setup &setup, const Mesh &mesh)
        : Geometries(device, world, setup), mesh_(mesh), vertices_(mesh.positions.size() + 1) {
        Triangles::copy({});
    }

    [[nodiscard]] Numbering numbering() const override {
        return {Kind::Mesh};
    }

  private:
    [[nodiscard]] uint32_t geometry_count() const override {
        return 1;
    }

    RTCGeometry create(uint32_t /*id*/) override {
        RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
        share(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices_.data(),
              mesh_.positions.size());
        share(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh_.indices.data(),
              mesh_.triangle_count(), 3 * sizeof(uint32_t));
        return geometry;
    }

    std::vector<uint32_t> copy(const Moved & /*moved*/) override {
        std::copy(mesh_.positions.begin(), mesh_.positions.end(), vertices_.begin());
        return {0};
    }

    void mark_changed(RTCGeometry geometry, uint32_t /*id*/) override {
        rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    }

    const Mesh &mesh_;
    std::vector<fpk_vec3> vertices_;
};

void read_object(const World &world, uint32_t object, fpk_sphere &item) {
    item = {world.position(object), world.sphere_radius};
}

// A geometry for each region, over a buffer with an item for each object.
template <typename Item> class ByRegion : public Geometries {
  public:
    ByRegion(RTCDevice device, const World &world, const Setup &setup)
        : Geometries(device, world, setup), partition_(world, setup.regions), items_(world.size()) {
        ByRegion::copy(all_objects(world));
    }

    [[nodiscard]] Numbering numbering() const override {
        return {world_.kind, &partition_};
    }

  protected:
    [[nodiscard]] uint32_t geometry_count() const override {
        return partition_.region_count();
    }

    std::vector<uint32_t> copy(const Moved &moved) override {
        for (const uint32_t object : moved) {
            read_object(world_, object, items_[partition_.slot_of(object)]);
        }
        return partition_.regions_of(moved);
    }

    Partition partition_;
    std::vector<Item> items_;
};

// Sphere points give the faster rays, but only user geometry gets the LOW and REFIT builders.
class Spheres final : public ByRegion<fpk_sphere> {
  public:
    using ByRegion::ByRegion;

  private:
    RTCGeometry create(uint32_t id) override {
        fpk_sphere *spheres = &items_[partition_.first_slot(id)];
        if (!setup_.user_spheres) {
            RTCGeometry points = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_SPHERE_POINT);
            share(points, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, spheres, partition_.size(id));
            return points;
        }
        RTCGeometry user = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryUserPrimitiveCount(user, partition_.size(id));
        rtcSetGeometryUserData(user, spheres);
        rtcSetGeometryBoundsFunction(user, bound_sphere, nullptr);
        rtcSetGeometryIntersectFunction(user, intersect_sphere);
        return user;
    }

    void mark_changed(RTCGeometry geometry, uint32_t /*id*/) override {
        if (!setup_.user_spheres) {
            rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
        }
    }
};

// A scene for each mesh. These are built off the clock, so they are never of a lower quality.
class InstancedMeshes {
  public:
    InstancedMeshes(RTCDevice device, const World &world, const Setup &setup) {
        const Setup own{.quality = setup.quality == Quality::High ? Quality::High : Quality::Medium,
                        .robust = setup.robust};
        for (const Mesh &mesh : world.meshes) {
            buffers_.push_back(std::make_unique<Triangles>(device, world, own, mesh));
            owners_.push_back(buffers_.back()->build());
            scenes.push_back(owners_.back().get());
        }
    }

    std::vector<RTCScene> scenes;

  private:
    std::vector<std::unique_ptr<Geometries>> buffers_;
    std::vector<EmbreeScene> owners_;
};

class SeparateInstances final : public Geometries {
  public:
    using Geometries::Geometries;

    [[nodiscard]] Numbering numbering() const override {
        return {Kind::Instances};
    }

  private:
    [[nodiscard]] uint32_t geometry_count() const override {
        return static_cast<uint32_t>(world_.size());
    }

    RTCGeometry create(uint32_t id) override {
        RTCGeometry instance = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, meshes_.scenes[world_.mesh_of[id]]);
        mark_changed(instance, id);
        return instance;
    }

    std::vector<uint32_t> copy(const Moved &moved) override {
        return moved;
    }

    void mark_changed(RTCGeometry geometry, uint32_t id) override {
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR,
                                &world_.transforms[id]);
    }

    InstancedMeshes meshes_{device_, world_, setup_};
};

#ifdef RTC_GEOMETRY_INSTANCE_ARRAY
// Each matrix is aligned to one cache line, so that a ray loads only one line for it.
struct alignas(64) AlignedMatrix {
    mat4s matrix;
};

void read_object(const World &world, uint32_t object, AlignedMatrix &item) {
    item.matrix = world.transforms[object];
}

class InstanceArrays final : public ByRegion<AlignedMatrix> {
  public:
    InstanceArrays(RTCDevice device, const World &world, const Setup &setup)
        : ByRegion(device, world, setup), meshes_(device, world, setup), mesh_of_(world.size()) {
        for (uint32_t object = 0; object < world.size(); ++object) {
            mesh_of_[partition_.slot_of(object)] = world.mesh_of[object];
        }
    }

    // The transforms count at their smallest, as 3 by 4 matrices.
    [[nodiscard]] size_t shared_bytes() const override {
        return items_.size() * 12 * sizeof(float);
    }

  private:
    RTCGeometry create(uint32_t id) override {
        const uint32_t first = partition_.first_slot(id), count = partition_.size(id);
        RTCGeometry array = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
        if (meshes_.scenes.size() == 1) {
            rtcSetGeometryInstancedScene(array, meshes_.scenes[0]);
        } else {
            rtcSetGeometryInstancedScenes(array, meshes_.scenes.data(), meshes_.scenes.size());
            share(array, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, &mesh_of_[first], count);
        }
        share(array, RTC_BUFFER_TYPE_TRANSFORM, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &items_[first],
              count);
        return array;
    }

    void mark_changed(RTCGeometry geometry, uint32_t /*id*/) override {
        rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_TRANSFORM, 0);
    }

    InstancedMeshes meshes_;
    std::vector<uint32_t> mesh_of_; // of each slot
};
#endif

} // namespace

EmbreeScene Geometries::build() {
    EmbreeScene scene(rtcNewScene(device_), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), scene_flags(setup_));
    // REFIT is a quality of geometries, which takes effect in a scene of LOW quality.
    rtcSetSceneBuildQuality(
        scene.get(),
        build_quality(setup_.quality == Quality::Refit ? Quality::Low : setup_.quality));
    for (uint32_t id = 0; id < geometry_count(); ++id) {
        RTCGeometry geometry = create(id);
        rtcSetGeometryBuildQuality(geometry, build_quality(setup_.quality));
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene.get(), geometry);
        rtcReleaseGeometry(geometry);
    }
    commit(scene.get());
    return scene;
}

Work Geometries::prepare_update(RTCScene scene, const Moved &moved) {
    return [this, scene, changed = copy(moved)] {
        for (const uint32_t id : changed) {
            RTCGeometry geometry = rtcGetGeometry(scene, id);
            mark_changed(geometry, id);
            rtcCommitGeometry(geometry);
        }
        commit(scene);
    };
}

void Geometries::commit(RTCScene scene) const {
    without_denormals([scene] { rtcCommitScene(scene); });
    require(rtcGetDeviceError(device_) == RTC_ERROR_NONE, "Embree reported an error");
}

std::unique_ptr<Geometries> make_geometries(RTCDevice device, const World &world,
                                            const Setup &setup) {
    if (world.kind == Kind::Mesh) {
        return std::make_unique<Triangles>(device, world, setup, world.meshes[0]);
    }
    if (world.kind == Kind::Spheres) {
        return std::make_unique<Spheres>(device, world, setup);
    }
#ifdef RTC_GEOMETRY_INSTANCE_ARRAY
    if (!setup.separate_instances) {
        return std::make_unique<InstanceArrays>(device, world, setup);
    }
#endif
    return std::make_unique<SeparateInstances>(device, world, setup);
}

} // namespace bench
