/* The classes of shape in each subtree of a scene, kept as its nodes' tags. With them a click that
 * looks for lines skips a crowd of surfaces, and a snap to vertices skips a cloud of spheres. */
#ifndef FPK_SCENE_SHAPE_CLASS_H
#define FPK_SCENE_SHAPE_CLASS_H

#include "scene/scene.h"

typedef enum fpki_shape_class {
    FPKI_CLASS_POINTS = 1,
    FPKI_CLASS_LINES = 2,
    FPKI_CLASS_FACETED = 4, /* triangles, or a box */
    FPKI_CLASS_ROUND = 8    /* a sphere or a capsule */
} fpki_shape_class;

enum { FPKI_SURFACE_CLASSES = FPKI_CLASS_FACETED | FPKI_CLASS_ROUND };

FPKI_INLINE fpki_shape_class fpki_shape_class_of(const fpki_object *object) {
    return fpki_object_is_round(object)
               ? FPKI_CLASS_ROUND
               : (fpki_shape_class)(1U << (fpki_object_corner_count(object) - 1));
}

FPKI_INLINE void fpki_note_shape_class(fpk_scene *scene, const fpki_object *object) {
    scene->shape_classes[fpki_object_bvh_kind(object)] |= (uint8_t)fpki_shape_class_of(object);
}

/* Commits one BVH, and tags the nodes that have changed. A BVH that has only ever had one class
 * pays nothing for that. Returns false if memory runs out. */
bool fpki_commit_with_shape_classes(fpk_scene *scene, fpki_bvh_kind kind);

/* Returns false if no object below a node of that BVH is of one of the classes. */
FPKI_INLINE bool fpki_node_has_shape_class(const fpk_scene *scene, fpki_bvh_kind kind,
                                           const fpki_bvh_node *node, uint32_t classes) {
    const uint32_t present = scene->shape_classes[kind];
    if ((present & ~classes) == 0 || (present & classes) == 0) {
        return (present & classes) != 0;
    }
    const fpki_dynamic_bvh *bvh = &scene->bvhs[kind];
    const uint32_t tags = bvh->states[(const fpki_layered_node *)node - bvh->nodes].tags;
    return tags == 0 || (tags & classes) != 0;
}

#endif
