// A world as Embree's geometries, in the form that a set-up asks for.
#pragma once

#include "contenders/embree.h"
#include "contenders/embree_rays.h"

namespace bench {

using Device = std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)>;
using EmbreeScene = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

// On one thread, and on no ISA above `isa`, if that names one of fastpick's.
Device create_device(const std::string &isa);

// Owns the buffers that Embree reads in place. They are filled off the clock.
class Geometries {
  public:
    Geometries(RTCDevice device, const World &world, const Setup &setup)
        : device_(device), world_(world), setup_(setup) {
    }
    Geometries(const Geometries &) = delete;
    Geometries &operator=(const Geometries &) = delete;
    virtual ~Geometries() = default;

    // A new scene with all of them, committed.
    [[nodiscard]] EmbreeScene build();

    // Copies the world's changes into the buffers. The work that it returns commits them.
    Work prepare_update(RTCScene scene, const Moved &moved);

    [[nodiscard]] virtual Numbering numbering() const = 0;

    // What rays read from the buffers for each object, and Embree's monitor does not see.
    [[nodiscard]] virtual size_t shared_bytes() const {
        return 0;
    }

  protected:
    [[nodiscard]] virtual uint32_t geometry_count() const = 0;
    [[nodiscard]] virtual RTCGeometry create(uint32_t id) = 0;

    // Returns the IDs of the geometries that changed.
    virtual std::vector<uint32_t> copy(const Moved &moved) = 0;
    virtual void mark_changed(RTCGeometry geometry, uint32_t id) = 0;

    RTCDevice device_;
    const World &world_;
    Setup setup_;

  private:
    void commit(RTCScene scene) const;
};

// The meshes that a scene instances are built here, once.
std::unique_ptr<Geometries> make_geometries(RTCDevice device, const World &world,
                                            const Setup &setup);

} // namespace bench
