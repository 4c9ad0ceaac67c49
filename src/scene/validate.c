#include "scene/validate.h"

#include "bvh/dynamic_validate.h"
#include "scene/object_bounds.h"
#include "scene/shape_class.h"

/* Returns whether the tags of a node, and of those above it, have all of an object's. A commit
 * leaves none unknown from the root of the queries down. */
static bool is_tagged(const fpki_dynamic_bvh *bvh, fpki_location location, uint32_t wanted) {
    for (; location != FPKI_NO_LOCATION; location = bvh->states[location / FPKI_BVH_WIDTH].parent) {
        const uint32_t index = location / FPKI_BVH_WIDTH;
        if ((bvh->states[index].tags & wanted) != wanted) {
            return false;
        }
        if (fpki_dynamic_node_ref(index) == bvh->committed.root) {
            return true;
        }
    }
    return false;
}

static const char *check_proxy(const fpk_scene *scene, uint32_t slot) {
    const fpki_object *object = &scene->objects[slot];
    const fpki_dynamic_bvh *bvh = &scene->bvhs[fpki_object_bvh_kind(object)];
    const uint32_t index = scene->locations[slot] / FPKI_BVH_WIDTH;
    const uint32_t lane = scene->locations[slot] % FPKI_BVH_WIDTH;
    if (index >= bvh->node_end || bvh->states[index].cluster == FPKI_NONE ||
        bvh->nodes[index].node.children[lane] !=
            (FPKI_LEAF_BIT | fpki_proxy_id(slot, object->layer))) {
        return "an object is missing from its BVH, or is on another layer there";
    }
    if (!is_tagged(bvh, scene->locations[slot], fpki_slot_tags(scene, slot))) {
        return "a node lacks the shape class of an object below it";
    }
    fpki_aabb bounds;
    return fpki_object_world_bounds(scene, slot, &bounds) &&
                   fpki_aabb_contains(fpki_child_aabb(&bvh->nodes[index].node, lane), bounds)
               ? NULL
               : "an object is not inside its leaf's AABB";
}

static const char *check_slots(const fpk_scene *scene) {
    uint32_t object_count = 0;
    uint32_t proxy_count = 0;
    const char *fault = NULL;
    for (uint32_t slot = 0; slot < scene->slot_end && fault == NULL; slot++) {
        const bool is_in_use = scene->objects[slot].generation % 2 == 1;
        object_count += is_in_use;
        if (is_in_use && fpki_belongs_in_bvh(&scene->objects[slot])) {
            proxy_count++;
            fault = check_proxy(scene, slot);
        } else if (scene->locations[slot] != FPKI_NO_LOCATION) {
            fault = "a hidden, empty or removed object has a proxy";
        }
    }
    const bool counts_match =
        object_count == scene->object_count &&
        proxy_count == scene->bvhs[FPKI_MAIN_BVH].count + scene->bvhs[FPKI_OVERLAY_BVH].count;
    return fault == NULL && !counts_match ? "the scene's counts are wrong" : fault;
}

const char *fpki_scene_validate(const fpk_scene *scene) {
    if (scene->edited || scene->updates.first != NULL) {
        return "the scene is not committed";
    }
    const char *fault = NULL;
    for (size_t kind = 0; kind < FPKI_BVH_KINDS && fault == NULL; kind++) {
        fault = fpki_dynamic_bvh_validate(&scene->bvhs[kind], scene->slot_end);
    }
    return fault != NULL ? fault : check_slots(scene);
}
