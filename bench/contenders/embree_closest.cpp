#include "contenders/embree_closest.h"

#include "contenders/embree_geometry.h"
#include "contenders/vector.h"

namespace bench {
namespace {

using Float3 = Vector<float>;

// By the Voronoi region that holds the point (Ericson 2005), as Embree's tutorial does.
float squared_distance(Float3 point, Float3 a, Float3 b, Float3 c) {
    const Float3 ab = b - a, ac = c - a, ap = point - a, bp = point - b, cp = point - c;
    const auto square = [](Float3 v) { return v.dot(v); };
    const float d1 = ab.dot(ap), d2 = ac.dot(ap);
    if (d1 <= 0 && d2 <= 0) {
        return square(ap);
    }
    const float d3 = ab.dot(bp), d4 = ac.dot(bp);
    if (d3 >= 0 && d4 <= d3) {
        return square(bp);
    }
    const float d5 = ab.dot(cp), d6 = ac.dot(cp);
    if (d6 >= 0 && d5 <= d6) {
        return square(cp);
    }
    const float vc = d1 * d4 - d3 * d2;
    if (vc <= 0 && d1 >= 0 && d3 <= 0) {
        return square(ap - ab * (d1 / (d1 - d3)));
    }
    const float vb = d5 * d2 - d1 * d6;
    if (vb <= 0 && d2 >= 0 && d6 <= 0) {
        return square(ap - ac * (d2 / (d2 - d6)));
    }
    const float va = d3 * d6 - d5 * d4;
    if (va <= 0 && d4 >= d3 && d5 >= d6) {
        return square(bp - (c - b) * ((d4 - d3) / ((d4 - d3) + (d5 - d6))));
    }
    const float scale = 1 / (va + vb + vc);
    return square(ap - ab * (vb * scale) - ac * (vc * scale));
}

struct Search {
    const World &world;
    const std::vector<std::vector<Triangle>> &triangles; // of each mesh, so no index is read
    float best_square = INFINITY;
    Answer answer{};
};

Float3 in_world(const float *m, fpk_vec3 v) {
    return {m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12],
            m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13],
            m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14]};
}

template <bool instanced> bool visit_triangle(RTCPointQueryFunctionArguments *arguments) {
    Search &search = *static_cast<Search *>(arguments->userPtr);
    RTCPointQuery &query = *arguments->query;
    const uint32_t object = instanced ? arguments->context->instID[0] : 0;
    const Triangle &triangle =
        search.triangles[instanced ? search.world.mesh_of[object] : 0][arguments->primID];
    const auto corner = [&](size_t i) {
        return instanced ? in_world(arguments->context->inst2world[0], triangle[i])
                         : Float3(triangle[i]);
    };
    const float square =
        squared_distance({query.x, query.y, query.z}, corner(0), corner(1), corner(2));
    if (!(square < search.best_square)) {
        return false;
    }
    search.best_square = square;
    query.radius = std::sqrt(square);
    search.answer = {query.radius, object, arguments->primID};
    return true;
}

struct Built {
    Built(const World &world, const Setup &setup, const std::string &isa)
        : device(create_device(isa)), geometries(make_geometries(device.get(), world, setup)),
          scene(geometries->build()) {
        for (const Mesh &mesh : world.meshes) {
            triangles.emplace_back();
            for (size_t i = 0; i < mesh.triangle_count(); ++i) {
                triangles.back().push_back(mesh.triangle(i));
            }
        }
    }

    Device device;
    std::unique_ptr<Geometries> geometries;
    EmbreeScene scene;
    std::vector<std::vector<Triangle>> triangles;
};

} // namespace

Cast embree_closest_points(const World &world, const Setup &setup, const std::string &isa,
                           const Rays &points) {
    const auto built = std::make_shared<Built>(world, setup, isa);
    const auto visit = world.kind == Kind::Mesh ? visit_triangle<false> : visit_triangle<true>;
    Cast cast = cast_each(setup_name(setup, world.kind) + ", rtcPointQuery", points,
                          [built, &world, visit](const fpk_ray &ray) {
                              const fpk_vec3 point = ray.origin;
                              RTCPointQuery query{point.x, point.y, point.z, 0, INFINITY};
                              RTCPointQueryContext context;
                              rtcInitPointQueryContext(&context);
                              Search search{world, built->triangles};
                              rtcPointQuery(built->scene.get(), &query, &context, visit, &search);
                              return search.answer;
                          });
    cast.run = [run = cast.run] { without_denormals(run); };
    return cast;
}

} // namespace bench
