/* Moves the vertices of a deformable mesh. Everything is checked first; after that nothing fails.
 */
#include "mesh/bounds.h"
#include "mesh/edge_pairing.h"
#include "mesh/edge_remarking.h"
#include "mesh/refit.h"
#include "mesh/reinsert.h"
#include "mesh/repair.h"
#include "mesh/subscription.h"

enum { BLOCK_SIZE = 32 };

/* A position that is not finite only makes holes, and one that no primitive uses is harmless. */
FPKI_INLINE bool is_too_large(const fpk_mesh *mesh, uint32_t number, f32x4 position) {
    if (fpki_vertex_is_usable(position) || !f32x4_is_finite(position)) {
        return false;
    }
    const uint32_t *first_users = mesh->deformation->first_users;
    return first_users == NULL || first_users[number] != first_users[number + 1];
}

/* Returns whether any coordinate of BLOCK_SIZE packed positions is beyond the limit. A NaN may
 * count as either. */
FPKI_INLINE bool exceeds_limit(const char *positions) {
    f32x8 margins = f32x8_splat(0); /* only their signs count */
    for (size_t offset = 0; offset < BLOCK_SIZE * sizeof(fpk_vec3); offset += sizeof(f32x8)) {
        const f32x8 sizes = f32x8_abs(f32x8_load(positions + offset));
        margins = f32x8_or(margins, f32x8_sub(f32x8_splat(FPK_MAX_COORDINATE), sizes));
    }
    return f32x8_signs(margins) != 0;
}

/* `numbers` is NULL if the positions are those of the vertices in order. */
static bool has_too_large(const fpk_mesh *mesh, const uint32_t *numbers, size_t count,
                          const fpki_mesh_source *moved) {
    for (size_t first = 0; first < count; first += BLOCK_SIZE) {
        const size_t length = count - first < BLOCK_SIZE ? count - first : BLOCK_SIZE;
        const char *block = moved->positions + first * moved->stride;
        if (length == BLOCK_SIZE && moved->stride == sizeof(fpk_vec3) && !exceeds_limit(block)) {
            continue;
        }
        for (size_t i = 0; i < length; i++) {
            const uint32_t number = numbers != NULL ? numbers[first + i] : (uint32_t)(first + i);
            if (is_too_large(mesh, number, f32x4_load3(block + i * moved->stride))) {
                return true;
            }
        }
    }
    return false;
}

/* `numbers` is as above, and in range. */
static fpk_status update(fpk_mesh *mesh, const uint32_t *numbers, size_t count,
                         const void *positions, size_t stride) {
    if (mesh->primitive_count > 0 && count > 0) {
        const fpki_mesh_source moved = {.positions = positions,
                                        .stride = fpki_position_stride(stride)};
        if (has_too_large(mesh, numbers, count, &moved)) {
            return FPK_ERROR_TOO_LARGE;
        }
        const bool marks_locally =
            mesh->edge_marks != NULL && numbers != NULL && fpki_remarking_pays(mesh, count);
        if (marks_locally) {
            fpki_mark_edges_around(mesh, numbers, count);
        }
        size_t reinserted_count = 0;
        if (numbers == NULL) {
            fpki_mesh_refit(mesh, &moved);
        } else if (fpki_mesh_refit_vertices(mesh, numbers, count, &moved,
                                            !fpki_update_is_large(mesh, count))) {
            reinserted_count = fpki_reinsert_strays(mesh, numbers, count);
        }
        fpki_mesh_repair(mesh, count, reinserted_count);
        fpki_mesh_compute_bounds(mesh);
        if (marks_locally) {
            fpki_pair_edges_around(mesh, numbers, count);
        } else if (mesh->edge_marks != NULL) {
            (void)fpki_mark_all_edges(mesh);
        }
    }
    fpki_subscription_notify(mesh);
    return FPK_OK;
}

fpk_status fpk_mesh_update(fpk_mesh *mesh, const void *positions, size_t position_stride) {
    if (mesh == NULL || !mesh->deformable) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = fpki_check_positions(positions, position_stride, mesh->vertex_count);
    return status == FPK_OK ? update(mesh, NULL, mesh->vertex_count, positions, position_stride)
                            : status;
}

fpk_status fpk_mesh_update_vertices(fpk_mesh *mesh, const uint32_t *vertices, size_t count,
                                    const void *positions, size_t position_stride) {
    if (mesh == NULL || !mesh->deformable || (vertices == NULL && count > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = fpki_check_positions(positions, position_stride, count);
    if (status != FPK_OK) {
        return status;
    }
    for (size_t i = 0; i < count; i++) {
        if (vertices[i] >= mesh->vertex_count) {
            return FPK_ERROR_INDEX_OUT_OF_RANGE;
        }
    }
    return update(mesh, vertices, count, positions, position_stride);
}
