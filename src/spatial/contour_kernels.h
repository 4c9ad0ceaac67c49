/* The per-ISA part of fpk_scene_section: the traversals, and the cuts of a mesh's triangles. */
#ifndef FPK_SPATIAL_CONTOUR_KERNELS_H
#define FPK_SPATIAL_CONTOUR_KERNELS_H

#include "core/isa.h"
#include "scene/traverse.h"
#include "spatial/contour_ends.h"
#include "spatial/contour_plane.h"

typedef struct fpki_contour_kernels {
    /* Visits the objects that may lie within the section's tolerance, and inside `clip`. Returns
     * false if the visitor stopped it. */
    bool (*each_object)(const fpk_scene *scene, const fpk_query *query, const fpki_section *section,
                        const fpki_clip_planes *clip, fpki_object_visitor *visit, void *context);
    /* Appends a segment for each triangle that is cut, unless it is clipped away or has no length
     * in floats. Returns false if memory ran out. */
    bool (*cut_mesh)(const fpki_contour_plane *plane, fpki_contour_ends *list);
} fpki_contour_kernels;

extern const fpki_contour_kernels FPKI_EACH_ISA(fpki_contour_kernels);

FPKI_INLINE const fpki_contour_kernels *fpki_contour_kernels_in_use(void) {
    static const fpki_contour_kernels *const tables[] = {FPKI_EACH_ISA(&fpki_contour_kernels)};
    return tables[fpki_isa_index()];
}

#endif
