#include "contenders/embree_rays.h"

#include "contenders/tutorial.h"
#include "harness/require.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace bench {
namespace {

// Both versions take the same things, in another order. A single ray gets the defaults.
#if FASTPICK_EMBREE_MAJOR >= 4
template <typename Call, typename Query> void trace(Call call, RTCScene scene, Query *query) {
    call(scene, query, nullptr);
}

template <typename Call, typename Packet>
void trace_coherent(Call call, const int *valid, RTCScene scene, Packet *packet) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    call(valid, scene, packet, &arguments);
}
#else
template <typename Call, typename Query> void trace(Call call, RTCScene scene, Query *query) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    call(scene, &context, query);
}

template <typename Call, typename Packet>
void trace_coherent(Call call, const int *valid, RTCScene scene, Packet *packet) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    call(valid, scene, &context, packet);
}
#endif

// Where a hit, single or in a packet, says which member of an instance array it is on.
template <typename Hit> const auto &member_of(const Hit &hit) {
#ifdef RTC_GEOMETRY_INSTANCE_ARRAY
    return hit.instPrimID[0];
#else
    return hit.instID[0]; // never used
#endif
}

// `read` takes one ray's value from a field of the hit.
template <typename Query, typename Read>
Answer answer_of(Numbering numbering, const Query &query, Read read) {
    const auto &hit = query.hit;
    if (read(hit.geomID) == RTC_INVALID_GEOMETRY_ID) {
        return {}; // the rest of the hit is not set
    }
    const float t = read(query.ray.tfar);
    if (numbering.kind == Kind::Mesh) {
        return {t, 0, read(hit.primID)};
    }
    if (numbering.kind == Kind::Spheres) {
        return {t, numbering.partition->object_at(read(hit.geomID), read(hit.primID)), 0};
    }
    const uint32_t instance = read(hit.instID[0]);
    const uint32_t object = numbering.partition == nullptr
                                ? instance
                                : numbering.partition->object_at(instance, read(member_of(hit)));
    return {t, object, read(hit.primID)};
}

RTCRay embree_ray(const fpk_ray &ray) {
    const auto &[origin, t_min, direction, t_max] = ray;
    return {origin.x,    origin.y, origin.z, t_min, direction.x, direction.y,
            direction.z, 0,        t_max,    ~0U,   0,           0};
}

Answer any_hit(RTCScene scene, const fpk_ray &ray) {
    RTCRay query = embree_ray(ray);
    trace(rtcOccluded1, scene, &query);
    return {query.tfar < 0 ? 0 : INFINITY};
}

template <typename RayPacket> void set_lane(RayPacket &packet, size_t lane, const fpk_ray &ray) {
    packet.org_x[lane] = ray.origin.x;
    packet.org_y[lane] = ray.origin.y;
    packet.org_z[lane] = ray.origin.z;
    packet.tnear[lane] = ray.t_min;
    packet.dir_x[lane] = ray.direction.x;
    packet.dir_y[lane] = ray.direction.y;
    packet.dir_z[lane] = ray.direction.z;
    packet.tfar[lane] = ray.t_max;
    packet.mask[lane] = ~0U;
}

// The rays are laid out in packets beforehand, off the clock.
template <typename Packet, size_t width, typename Call>
Cast packet_cast(Call call, RTCScene scene, Numbering numbering, const Rays &rays) {
    require(rays.size() % width == 0, "the rays do not fill whole packets");
    auto packets = std::make_shared<std::vector<decltype(Packet::ray)>>(rays.size() / width);
    for (size_t i = 0; i < rays.size(); ++i) {
        set_lane((*packets)[i / width], i % width, rays[i]);
    }
    auto answers = std::make_shared<Answers>(rays.size());
    const auto run = [=] {
        alignas(64) std::array<int, width> valid{};
        valid.fill(-1);
        Packet query{};
        Answer *answer = answers->data();
        for (const auto &packet : *packets) {
            query.ray = packet;
            std::fill_n(query.hit.geomID, width, RTC_INVALID_GEOMETRY_ID);
            trace_coherent(call, valid.data(), scene, &query);
            for (size_t lane = 0; lane < width; ++lane) {
                *answer++ =
                    answer_of(numbering, query, [lane](const auto &field) { return field[lane]; });
            }
        }
    };
    return {"rtcIntersect" + std::to_string(width), run, [answers] { return *answers; }};
}

} // namespace

void without_denormals(const Work &work) {
#ifdef __SSE2__
    constexpr unsigned flush_to_zero = 0x8000, denormals_are_zero = 0x40;
    const unsigned before = _mm_getcsr();
    _mm_setcsr(before | flush_to_zero | denormals_are_zero);
    work();
    _mm_setcsr(before);
#else
    work();
#endif
}

void bound_sphere(const RTCBoundsFunctionArguments *arguments) {
    const auto &[c, r] =
        static_cast<const fpk_sphere *>(arguments->geometryUserPtr)[arguments->primID];
    *arguments->bounds_o = {c.x - r, c.y - r, c.z - r, 0, c.x + r, c.y + r, c.z + r, 0};
}

void intersect_sphere(const RTCIntersectFunctionNArguments *arguments) {
    const auto *spheres = static_cast<const fpk_sphere *>(arguments->geometryUserPtr);
    auto &[ray, hit] = *reinterpret_cast<RTCRayHit *>(arguments->rayhit);
    const fpk_ray ours = {
        {ray.org_x, ray.org_y, ray.org_z}, ray.tnear, {ray.dir_x, ray.dir_y, ray.dir_z}, ray.tfar};
    const Answer answer = loop_nearest<fpk_sphere>(ours, {&spheres[arguments->primID], 1});
    if (answer.found()) {
        ray.tfar = answer.t;
        hit.geomID = arguments->geomID;
        hit.primID = arguments->primID;
    }
}

Answer embree_pick(RTCScene scene, Numbering numbering, const fpk_ray &ray) {
    RTCRayHit query;
    query.ray = embree_ray(ray);
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    trace(rtcIntersect1, scene, &query);
    return answer_of(numbering, query, [](auto field) { return field; });
}

std::vector<Cast> embree_casts(RTCDevice device, RTCScene scene, Numbering numbering, Job job,
                               const Rays &rays) {
    std::vector<Cast> casts;
    if (job == Job::AnyHit) {
        casts.push_back(cast_each("rtcOccluded1", rays,
                                  [=](const fpk_ray &ray) { return any_hit(scene, ray); }));
    } else {
        casts.push_back(cast_each("rtcIntersect1", rays, [=](const fpk_ray &ray) {
            return embree_pick(scene, numbering, ray);
        }));
    }
    if (job == Job::CoherentBatch) {
        casts.push_back(packet_cast<RTCRayHit4, 4>(rtcIntersect4, scene, numbering, rays));
        if (rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) != 0) {
            casts.push_back(packet_cast<RTCRayHit8, 8>(rtcIntersect8, scene, numbering, rays));
        }
        if (rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED) != 0) {
            casts.push_back(packet_cast<RTCRayHit16, 16>(rtcIntersect16, scene, numbering, rays));
        }
    }
    for (Cast &cast : casts) {
        cast.run = [run = cast.run] { without_denormals(run); };
    }
    return casts;
}

} // namespace bench
