/* The general traversal of a scene's objects, in world space: see bvh/traverse.h. */
#ifndef FPK_SCENE_TRAVERSE_H
#define FPK_SCENE_TRAVERSE_H

#include "bvh/traverse.h"
#include "scene/scene.h"

/* Returns the new limit: `limit` to go on, a smaller one to prune, or FPKI_STOP. */
typedef float fpki_object_visitor(void *query, uint32_t slot, float limit);

static inline void fpki_prefetch_scene_leaf(const void *scene, fpki_node_ref leaf) {
    fpki_keep_calls();
    fpki_prefetch(&((const fpk_scene *)scene)->objects[fpki_proxy_slot(leaf)]);
}

/* Visits each object that passes the node test and is not on one of the filter's ignored layers,
 * and returns the final limit. The rest of the filter is the visitor's job: it must call
 * fpki_query_ignores, best after its cheaper tests, and apply section planes and back-face culling.
 */
FPKI_INLINE float fpki_scene_traverse(const fpk_scene *scene, fpki_bvh_kind kind,
                                      const fpk_query *filter, fpki_order order, float limit,
                                      fpki_node_test *test, fpki_object_visitor *visit,
                                      void *query) {
    fpki_bvh_iterator it;
    fpki_bvh_iterator_init(&it, fpki_scene_bvh(scene, kind), scene, filter->ignore_layers);
    fpki_node_ref ref = 0;
    while (fpki_bvh_next_leaf(&it, order, limit, test, query, fpki_prefetch_scene_leaf, &ref)) {
        limit = visit(query, fpki_proxy_slot(ref), limit);
    }
    return limit;
}

#endif
