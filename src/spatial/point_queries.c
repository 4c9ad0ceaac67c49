/* The queries that take a batch of points: their checks, and their spreading over jobs. */
#include "core/jobs.h"
#include "spatial/containment.h"
#include "spatial/point_kernels.h"

#include <fastpick/spatial.h>

enum { POINTS_PER_JOB = 64 };

typedef struct point_batch {
    fpki_closest_request request;
    const fpk_vec3 *points;
    void (*answer)(const fpki_closest_request *request, fpk_vec3 point, void *result);
    void *results; /* all zeros is a miss */
    size_t result_size;
    fpki_atomic has_invalid_point;
} point_batch;

static void find_closest(const fpki_closest_request *request, fpk_vec3 point, void *hit) {
    fpki_closest_search search;
    fpki_closest_start(&search, request, point);
    fpki_point_kernels_in_use()->search_closest(&search);
    fpki_closest_finish(&search, hit);
}

/* Lines and points enclose nothing, so they contain only what touches them. */
static void test_inside(const fpki_closest_request *request, fpk_vec3 point, void *result) {
    bool *inside = result;
    if (!fpki_clip_planes_keep(&request->planes, vec3d_from(point))) {
        *inside = false;
    } else if (request->mesh->corner_count == 3) {
        *inside = fpki_mesh_encloses(request->mesh, point);
    } else {
        fpk_hit hit;
        find_closest(request, point, &hit);
        *inside = hit.found;
    }
}

static void answer_range(void *data, uint32_t begin, uint32_t end) {
    point_batch *batch = data;
    for (uint32_t i = begin; i < end; i++) {
        void *result = (char *)batch->results + i * batch->result_size;
        if (f32x4_is_finite(f32x4_load3(&batch->points[i]))) {
            batch->answer(&batch->request, batch->points[i], result);
        } else {
            memset(result, 0, batch->result_size);
            (void)fpki_atomic_exchange(&batch->has_invalid_point, 1);
        }
    }
}

static fpk_status check_request(fpki_closest_request *request) {
    const fpk_status status = request->mesh != NULL
                                  ? fpki_query_check(&request->query)
                                  : fpki_scene_check(request->scene, &request->query);
    return status == FPK_OK && !(request->max_distance >= 0) ? FPK_ERROR_INVALID_ARGUMENT : status;
}

static void set_planes(fpki_closest_request *request) {
    if (request->scene != NULL) {
        fpki_clip_planes_init(&request->planes, request->scene, request->query, FPKI_MAIN_BVH);
        return;
    }
    request->planes.count = request->planes.section_count = 0;
    for (size_t i = 0; i < request->query->clip_plane_count; i++) {
        fpki_clip_planes_add(&request->planes, plane3d_from(request->query->clip_planes[i]));
    }
}

FPKI_INLINE fpk_status check_and_answer(point_batch *batch, size_t count) {
    if (count > FPK_MAX_BATCH || count > SIZE_MAX / sizeof(fpk_hit)) {
        return FPK_ERROR_TOO_LARGE;
    }
    const fpk_status status = check_request(&batch->request);
    if (count == 0) {
        return status;
    }
    if (batch->results == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (status != FPK_OK || batch->points == NULL) {
        memset(batch->results, 0, count * batch->result_size);
        return status != FPK_OK ? status : FPK_ERROR_INVALID_ARGUMENT;
    }
    set_planes(&batch->request);
    if (count <= POINTS_PER_JOB) {
        answer_range(batch, 0, (uint32_t)count);
    } else {
        fpki_for_ranges(&batch->request.query->jobs, (uint32_t)count, POINTS_PER_JOB, answer_range,
                        batch);
    }
    return fpki_atomic_load(&batch->has_invalid_point) == 0 ? FPK_OK : FPK_ERROR_INVALID_ARGUMENT;
}

/* The answers go to `hits` or to `inside`. The batch is set field by field, since clearing its
 * planes would take as long as a query. */
static fpk_status query_points(const fpk_mesh *mesh, const fpk_scene *scene, const fpk_vec3 *points,
                               size_t count, float max_distance, const fpk_query *query,
                               fpk_hit *hits, bool *inside) {
    point_batch batch;
    batch.request.mesh = mesh;
    batch.request.scene = scene;
    batch.request.query = query;
    batch.request.max_distance = max_distance;
    batch.points = points;
    batch.answer = hits != NULL ? find_closest : test_inside;
    batch.results = hits != NULL ? (void *)hits : inside;
    batch.result_size = hits != NULL ? sizeof *hits : sizeof *inside;
    batch.has_invalid_point = 0;
    return check_and_answer(&batch, count);
}

fpk_status fpk_mesh_closest_points(const fpk_mesh *mesh, const fpk_vec3 *points, size_t count,
                                   float max_distance, const fpk_query *query, fpk_hit *hits) {
    return query_points(mesh, NULL, points, count, max_distance, query, hits, NULL);
}

fpk_status fpk_scene_closest_points(const fpk_scene *scene, const fpk_vec3 *points, size_t count,
                                    float max_distance, const fpk_query *query, fpk_hit *hits) {
    return query_points(NULL, scene, points, count, max_distance, query, hits, NULL);
}

fpk_status fpk_mesh_contains(const fpk_mesh *mesh, const fpk_vec3 *points, size_t count,
                             const fpk_query *query, bool *inside) {
    return query_points(mesh, NULL, points, count, 0, query, NULL, inside);
}
