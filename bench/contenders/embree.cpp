#include "contenders/embree.h"

#include "contenders/embree_geometry.h"
#include "harness/require.h"

namespace bench {
namespace {

class Embree final : public Picker {
  public:
    Embree(const World &world, const Setup &setup, const std::string &isa)
        : name_(setup_name(setup, world.kind)), device_(create_device(isa)),
          geometries_(make_geometries(device_.get(), world, setup)),
          numbering_(geometries_->numbering()) {
    }

    [[nodiscard]] std::string name() const override {
        return name_;
    }

    void build() override {
        scene_ = geometries_->build();
    }

    void discard() override {
        scene_.reset();
    }

    ByteCounter build_counted() override {
        const auto monitor = [](void *counter, ssize_t bytes, bool /*post*/) {
            static_cast<ByteCounter *>(counter)->add(bytes);
            return true;
        };
        counter_.add(static_cast<ptrdiff_t>(geometries_->shared_bytes()));
        rtcSetDeviceMemoryMonitorFunction(device_.get(), monitor, &counter_);
        build();
        return counter_;
    }

    Work prepare_update(const Moved &moved) override {
        return geometries_->prepare_update(scene_.get(), moved);
    }

    [[nodiscard]] Answer pick(const fpk_ray &ray) const override {
        return embree_pick(scene_.get(), numbering_, ray);
    }

    [[nodiscard]] std::vector<Cast> casts(Job job, const Rays &rays) const override {
        std::vector<Cast> casts = embree_casts(device_.get(), scene_.get(), numbering_, job, rays);
        for (Cast &cast : casts) {
            cast.name = name_ + ", " + cast.name;
        }
        return casts;
    }

  private:
    std::string name_;
    ByteCounter counter_;
    Device device_;
    std::unique_ptr<Geometries> geometries_;
    Numbering numbering_;
    EmbreeScene scene_{nullptr, rtcReleaseScene};
};

} // namespace

Device create_device(const std::string &isa) {
    std::string config = "threads=1";
    if (!isa.empty() && isa != "neon") {
        config += ",max_isa=" + (isa == "portable" ? "sse2" : isa);
    }
    Device device(rtcNewDevice(config.c_str()), rtcReleaseDevice);
    require(device != nullptr, "Embree gave no device");
    return device;
}

std::string embree_version() {
    return "Embree " RTC_VERSION_STRING;
}

std::unique_ptr<Picker> make_embree(const World &world, const Setup &setup,
                                    const std::string &isa) {
    return std::make_unique<Embree>(world, setup, isa);
}

} // namespace bench
