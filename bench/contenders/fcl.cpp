#include "contenders/fcl.h"

#include "harness/suite.h"

#if FASTPICK_HAS_FCL
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/math/bv/OBBRSS.h>
#include <fcl/narrowphase/distance_request.h>
#include <fcl/narrowphase/distance_result.h>

// The library holds this instance. Its own header would bring in all of the narrow phase.
namespace fcl {
template <typename S>
S distance(const CollisionGeometry<S> *o1, const Transform3<S> &tf1, const CollisionGeometry<S> *o2,
           const Transform3<S> &tf2, const DistanceRequest<S> &request, DistanceResult<S> &result);
} // namespace fcl

namespace bench {
namespace {

template <typename Volume> FclSetup setup_with(const char *name, const Mesh &mesh) {
    std::vector<fcl::Vector3d> points;
    for (const fpk_vec3 p : mesh.positions) {
        points.emplace_back(p.x, p.y, p.z);
    }
    std::vector<fcl::Triangle> triangles;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        triangles.emplace_back(mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]);
    }
    const auto model = std::make_shared<fcl::BVHModel<Volume>>();
    model->beginModel();
    model->addSubModel(points, triangles);
    model->endModel();
    return {name, [model](const mat4s &pose) {
                const fcl::Transform3d moved(
                    Eigen::Map<const Eigen::Matrix4f>(pose.raw[0]).cast<double>());
                fcl::DistanceResultd result;
                return static_cast<float>(
                    fcl::distance<double>(model.get(), fcl::Transform3d::Identity(), model.get(),
                                          moved, fcl::DistanceRequestd(true), result));
            }};
}

} // namespace

std::vector<FclSetup> fcl_setups(const Mesh &mesh) {
    return {setup_with<fcl::RSSd>("FCL RSS", mesh), setup_with<fcl::OBBRSSd>("FCL OBBRSS", mesh)};
}

} // namespace bench
#else
std::vector<bench::FclSetup> bench::fcl_setups(const Mesh & /*mesh*/) {
    throw Unavailable("needs FCL, from the package libfcl-dev");
}
#endif
