#include "contenders/embree.h"

#include "contenders/embree_rays.h"
#include "harness/require.h"

#include <atomic>

namespace bench {
namespace {

using Device = std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)>;
using Scene = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

// Each matrix is aligned to one cache line, so that a ray loads only one line for it.
struct alignas(64) AlignedMatrix {
    mat4s matrix;
};

Device create_device(const std::string &isa) {
    std::string config = "threads=1";
    if (!isa.empty() && isa != "neon") {
        config += ",max_isa=" + (isa == "portable" ? "sse2" : isa);
    }
    Device device(rtcNewDevice(config.c_str()), rtcReleaseDevice);
    require(device != nullptr, "Embree gave no device");
    return device;
}

// Embree reads the caller's buffers in place. They are filled off the clock.
class Embree final : public Picker {
  public:
    Embree(const World &world, Usage usage, const std::string &isa)
        : world_(world), usage_(usage), device_(create_device(isa)) {
        rtcSetDeviceMemoryMonitorFunction(device_.get(), count_bytes, &allocated_);
        for (const Mesh &mesh : world.meshes) {
            vertices_.push_back(mesh.positions);
            vertices_.back().emplace_back(); // it reads the last vertex as 16 bytes
        }
        if (world.kind == Kind::Instances) {
            for (size_t i = 0; i < world.meshes.size(); ++i) {
                parts_.emplace_back(rtcNewScene(device_.get()), rtcReleaseScene);
                attach(parts_.back().get(), triangles(i));
                commit(parts_.back().get());
            }
            transforms_.resize(world.size());
        } else if (world.kind == Kind::Spheres) {
            spheres_.resize(world.size());
        }
        copy_objects(all_objects(world));
        allocated_ = 0;
    }

    [[nodiscard]] std::string name() const override {
        if (usage_ == Usage::Static) {
            return "Embree";
        }
        return world_.kind == Kind::Mesh ? "Embree REFIT" : "Embree LOW";
    }

    void build() override {
        scene_.reset(rtcNewScene(device_.get()));
        if (usage_ == Usage::Dynamic) {
            rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_DYNAMIC);
            rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_LOW);
        }
        if (world_.kind == Kind::Instances) {
            attach_instances();
        } else {
            attach(scene_.get(), tuned(world_.kind == Kind::Mesh ? triangles(0) : spheres()));
        }
        commit(scene_.get());
    }

    void discard() override {
        scene_.reset();
    }

    // Rays read an instance array's transforms from the caller's buffer, so those count, at their
    // smallest. Vertices, indices and spheres are copied into the BVH.
    [[nodiscard]] size_t bytes() const override {
        auto total = static_cast<size_t>(allocated_.load());
#ifdef RTC_GEOMETRY_INSTANCE_ARRAY
        total += transforms_.size() * 12 * sizeof(float);
#endif
        return total;
    }

    Work prepare_update(const Moved &moved) override {
        if (world_.kind == Kind::Mesh) {
            const std::vector<fpk_vec3> &positions = world_.meshes[0].positions;
            std::copy(positions.begin(), positions.end(), vertices_[0].begin());
        }
        copy_objects(moved);
        return [this, moved] {
            if (world_.kind == Kind::Instances) {
                update_instances(moved);
            } else if (world_.kind == Kind::Spheres) {
                rtcCommitGeometry(rtcGetGeometry(scene_.get(), 0));
            } else {
                update_buffer(RTC_BUFFER_TYPE_VERTEX);
            }
            commit(scene_.get());
        };
    }

    [[nodiscard]] Answer pick(const fpk_ray &ray) const override {
        return embree_pick(scene_.get(), world_.kind, ray);
    }

    [[nodiscard]] std::vector<Cast> casts(Job job, const Rays &rays) const override {
        return embree_casts(device_.get(), scene_.get(), world_.kind, job, rays);
    }

  private:
    static bool count_bytes(void *total, ssize_t bytes, bool /*post*/) {
        *static_cast<std::atomic<ssize_t> *>(total) += bytes;
        return true;
    }

    static void attach(RTCScene scene, RTCGeometry geometry) {
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }

    void commit(RTCScene scene) const {
        without_denormals([scene] { rtcCommitScene(scene); });
        require(rtcGetDeviceError(device_.get()) == RTC_ERROR_NONE, "Embree reported an error");
    }

    void copy_objects(const Moved &moved) {
        for (const uint32_t i : moved) {
            if (world_.kind == Kind::Spheres) {
                spheres_[i] = {world_.position(i), world_.sphere_radius};
            } else {
                transforms_[i].matrix = world_.transforms[i];
            }
        }
    }

    [[nodiscard]] RTCGeometry tuned(RTCGeometry geometry) const {
        if (usage_ == Usage::Dynamic) {
            rtcSetGeometryBuildQuality(geometry, world_.kind == Kind::Mesh ? RTC_BUILD_QUALITY_REFIT
                                                                           : RTC_BUILD_QUALITY_LOW);
        }
        return geometry;
    }

    [[nodiscard]] RTCGeometry triangles(size_t index) const {
        const Mesh &mesh = world_.meshes[index];
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   vertices_[index].data(), 0, sizeof(fpk_vec3),
                                   mesh.positions.size());
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   mesh.indices.data(), 0, 3 * sizeof(uint32_t),
                                   mesh.triangle_count());
        return geometry;
    }

    // Its own spheres give the faster rays, but only user geometry gets its fast builder.
    RTCGeometry spheres() {
        if (usage_ == Usage::Dynamic) {
            RTCGeometry user = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_USER);
            rtcSetGeometryUserPrimitiveCount(user, static_cast<unsigned>(spheres_.size()));
            rtcSetGeometryUserData(user, spheres_.data());
            rtcSetGeometryBoundsFunction(user, bound_sphere, nullptr);
            rtcSetGeometryIntersectFunction(user, intersect_sphere);
            return user;
        }
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_SPHERE_POINT);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                   spheres_.data(), 0, sizeof(fpk_sphere), spheres_.size());
        return geometry;
    }

    void update_buffer(RTCBufferType type) {
        RTCGeometry geometry = rtcGetGeometry(scene_.get(), 0);
        rtcUpdateGeometryBuffer(geometry, type, 0);
        rtcCommitGeometry(geometry);
    }

#ifdef RTC_GEOMETRY_INSTANCE_ARRAY
    void attach_instances() {
        RTCGeometry array = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
        if (parts_.size() == 1) {
            rtcSetGeometryInstancedScene(array, parts_[0].get());
        } else {
            std::vector<RTCScene> scenes;
            for (const Scene &part : parts_) {
                scenes.push_back(part.get());
            }
            rtcSetGeometryInstancedScenes(array, scenes.data(), scenes.size());
            rtcSetSharedGeometryBuffer(array, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT,
                                       world_.mesh_of.data(), 0, sizeof(uint32_t), world_.size());
        }
        rtcSetSharedGeometryBuffer(array, RTC_BUFFER_TYPE_TRANSFORM, 0,
                                   RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, transforms_.data(), 0,
                                   sizeof(AlignedMatrix), transforms_.size());
        attach(scene_.get(), tuned(array));
    }

    void update_instances(const Moved & /*moved*/) {
        update_buffer(RTC_BUFFER_TYPE_TRANSFORM);
    }
#else
    void place(RTCGeometry instance, size_t i) const {
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &transforms_[i]);
    }

    void attach_instances() {
        for (size_t i = 0; i < transforms_.size(); ++i) {
            RTCGeometry instance = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
            rtcSetGeometryInstancedScene(instance, parts_[world_.mesh_of[i]].get());
            place(instance, i);
            attach(scene_.get(), instance);
        }
    }

    void update_instances(const Moved &moved) {
        for (const uint32_t i : moved) {
            RTCGeometry instance = rtcGetGeometry(scene_.get(), i);
            place(instance, i);
            rtcCommitGeometry(instance);
        }
    }
#endif

    const World &world_;
    Usage usage_;
    std::atomic<ssize_t> allocated_ = 0;
    std::vector<std::vector<fpk_vec3>> vertices_;
    std::vector<AlignedMatrix> transforms_;
    std::vector<fpk_sphere> spheres_;
    Device device_;
    std::vector<Scene> parts_;
    Scene scene_{nullptr, rtcReleaseScene};
};

} // namespace

std::string embree_version() {
    return "Embree " RTC_VERSION_STRING;
}

std::unique_ptr<Picker> make_embree(const World &world, Usage usage, const std::string &isa) {
    return std::make_unique<Embree>(world, usage, isa);
}

} // namespace bench
