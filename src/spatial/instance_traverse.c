#include "spatial/instance_traverse.h"

typedef struct entry {
    fpki_node_ref ref;
    float key;
} entry;

/* What a walk opens: the objects of a scene, or else the pieces of a shape. */
typedef struct descent {
    fpki_guide *guide;
    const fpk_mesh *mesh;
    const fpki_object *objects;
    const fpki_eye *eye; /* NULL unless back faces are culled */
    uint32_t ignore_layers;
} descent;

/* Pushes the lanes that the guide wants, with the smallest key on top. Returns their number. */
FPKI_INLINE uint32_t push_ranked(fpki_guide *guide, const fpki_bvh_node *node, uint32_t lanes,
                                 entry *top) {
    float keys[FPKI_BVH_WIDTH];
    uint32_t count = 0;
    for (lanes = guide->rank_boxes(guide, node, lanes, keys); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        uint32_t place = count++;
        for (; place > 0 && top[place - 1].key < keys[lane]; place--) {
            top[place] = top[place - 1];
        }
        top[place] = (entry){node->children[lane], keys[lane]};
    }
    return count;
}

static void offer_piece(const descent *traversal, const fpki_primitive *primitive) {
    if (primitive->count >= 3) {
        const vec3d normal = fpki_primitive_normal(primitive);
        const double share =
            traversal->eye == NULL
                ? vec3d_sum_norm(normal)
                : vec3d_dot(normal, fpki_direction_to_eye(traversal->eye, primitive->corners[0]));
        if (!(share > 0)) {
            return;
        }
    }
    traversal->guide->visit_piece(traversal->guide, primitive);
}

/* A node around a leaf's primitives, so that a guide ranks them as it does any boxes. */
static void box_primitives(fpki_leaf leaf, uint32_t corners, fpki_bvh_node *node) {
    const f32x8 margin = f32x8_splat(FPKI_SLAB_MARGIN);
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8 low = f32x8_load(leaf.rows + axis * leaf.count);
        f32x8 high = low;
        for (size_t corner = 1; corner < corners; corner++) {
            const f32x8 row = f32x8_load(leaf.rows + (3 * corner + axis) * leaf.count);
            low = f32x8_min(low, row);
            high = f32x8_max(high, row);
        }
        f32x8_store(node->planes[axis][0], f32x8_sub(low, f32x8_mul(f32x8_abs(low), margin)));
        f32x8_store(node->planes[axis][1], f32x8_madd(f32x8_abs(high), margin, high));
    }
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        node->children[lane] = lane;
    }
}

/* The primitives that have a corner on the kept side of each cut, or within rounding of it. A
 * slanted cut passes through many primitives' boxes, and misses the primitives. */
static uint32_t uncut_lanes(const fpki_clip_planes *clip, const fpk_mesh *mesh, fpki_leaf leaf) {
    const float margin = 4 * FPKI_SLAB_MARGIN * mesh->local_bounds.max_abs_coord;
    uint32_t lanes = (1U << leaf.count) - 1;
    for (const fpki_cull_plane *cull_plane = clip->cull_planes;
         cull_plane < clip->cull_planes + clip->count; cull_plane++) {
        f32x8 highest = f32x8_splat(-INFINITY);
        for (size_t corner = 0; corner < mesh->corners; corner++) {
            const float *x = leaf.rows + 3 * corner * leaf.count;
            highest = f32x8_max(highest, fpki_cull_plane_eval(cull_plane, x, x + leaf.count,
                                                              x + 2 * leaf.count,
                                                              cull_plane->high_offset + margin));
        }
        lanes &= ~fpki_negative_lanes(highest);
    }
    return lanes;
}

static void open_leaf(const descent *traversal, fpki_node_ref ref) {
    const uint32_t corners = traversal->mesh->corners;
    const fpki_leaf leaf = fpki_leaf_at(traversal->mesh->storage.leaves, corners, ref);
    const fpki_clip_planes *clip = traversal->guide->clip;
    const uint32_t lanes =
        clip != NULL ? uncut_lanes(clip, traversal->mesh, leaf) : (1U << leaf.count) - 1;
    if (lanes == 0) {
        return;
    }
    fpki_bvh_node node;
    box_primitives(leaf, corners, &node);
    entry ranked[FPKI_BVH_WIDTH];
    uint32_t count = push_ranked(traversal->guide, &node, lanes, ranked);
    while (count > 0 && ranked[count - 1].key < traversal->guide->limit) {
        const uint32_t lane = ranked[--count].ref;
        fpki_primitive primitive;
        primitive.count = corners;
        primitive.primitive = fpki_leaf_primitive_id(leaf, corners, lane);
        for (uint32_t i = 0; i < corners; i++) {
            primitive.corners[i] = vec3d_from(fpki_leaf_corner(leaf, lane, i));
        }
        offer_piece(traversal, &primitive);
    }
}

/* Asks for what a link leads to. Most of what is pushed gets opened, so the loads overlap. */
FPKI_INLINE void fetch_ahead(const descent *traversal, const fpki_bvh *bvh, fpki_node_ref ref) {
    if (fpki_is_node(ref)) {
        fpki_prefetch_node(fpki_node_at(bvh->nodes, ref));
    } else if (traversal->mesh == NULL) {
        fpki_prefetch(&traversal->objects[fpki_proxy_slot(ref)]);
    } else {
        fpki_prefetch_node((const void *)fpki_leaf_at(traversal->mesh->storage.leaves,
                                                      traversal->mesh->corners, ref)
                               .rows);
    }
}

static void descend(const descent *traversal, const fpki_bvh *bvh) {
    fpki_guide *guide = traversal->guide;
    entry stack[FPKI_BVH_STACK_SIZE];
    stack[0] = (entry){bvh->root, -FLT_MAX};
    for (uint32_t size = bvh->root != FPKI_EMPTY_REF; size > 0;) {
        const entry next = stack[--size];
        if (!(next.key < guide->limit)) {
            continue;
        }
        if (fpki_is_node(next.ref)) {
            const fpki_bvh_node *node = fpki_node_at(bvh->nodes, next.ref);
            const uint32_t lanes =
                traversal->mesh == NULL
                    ? fpki_scene_lanes(node, traversal->ignore_layers)
                    : f32x8_le(f32x8_load(node->planes[0][0]), f32x8_load(node->planes[0][1]));
            for (uint32_t pushed = push_ranked(guide, node, lanes, stack + size); pushed > 0;
                 pushed--) {
                fetch_ahead(traversal, bvh, stack[size++].ref);
            }
        } else if (traversal->mesh == NULL) {
            guide->visit_object(guide, fpki_proxy_slot(next.ref));
        } else {
            open_leaf(traversal, next.ref);
        }
    }
}

void fpki_descend_scene(fpki_guide *guide, const fpki_select_context *view, fpki_bvh_kind kind) {
    const descent traversal = {.guide = guide,
                               .objects = view->scene->objects,
                               .ignore_layers = view->query->ignore_layers};
    descend(&traversal, &view->scene->bvhs[kind].bvh);
}

void fpki_descend_mesh(fpki_guide *guide, const fpk_mesh *mesh) {
    const descent traversal = {.guide = guide, .mesh = mesh};
    descend(&traversal, &mesh->storage.bvh);
}

fpki_primitive fpki_box_face(const fpk_box *box, uint32_t face) {
    /* Counter-clockwise from outside. Bit n of a corner says that it is at the max of axis n. */
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    fpki_primitive primitive = {.count = 4, .primitive = face};
    for (size_t i = 0; i < 4; i++) {
        const uint32_t corner = faces[face][i];
        primitive.corners[i] = (vec3d){(corner & 1) != 0 ? box->max.x : box->min.x,
                                       (corner & 2) != 0 ? box->max.y : box->min.y,
                                       (corner & 4) != 0 ? box->max.z : box->min.z};
    }
    return primitive;
}

void fpki_descend_body(fpki_guide *guide, const fpki_instance *instance) {
    if (fpki_object_is_round(instance->object)) {
        fpki_descend_patches(guide, instance);
        return;
    }
    fpki_eye eye;
    descent traversal = {.guide = guide, .mesh = instance->object->mesh};
    if (instance->culled) {
        eye = fpki_instance_eye(instance);
        traversal.eye = &eye;
    }
    if (traversal.mesh != NULL) {
        descend(&traversal, &traversal.mesh->storage.bvh);
        return;
    }
    for (uint32_t face = 0; face < 6 && guide->limit > -INFINITY; face++) {
        const fpki_primitive primitive = fpki_box_face(&instance->detail->box, face);
        offer_piece(&traversal, &primitive);
    }
}
