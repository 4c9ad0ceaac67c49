/* The public selection of a mesh's vertices, edges and primitives. */
#include "core/jobs.h"
#include "core/memory.h"
#include "select/element_listing.h"
#include "select/element_pixels.h"
#include "select/element_samples.h"
#include "select/element_visibility.h"
#include "select/visible_view.h"

enum {
    LEAVES_PER_TASK = 1024,
    /* The tests that a region is prepared for. It is not the size of the mesh, since a small brush
     * on a large one must stay cheap. */
    REGION_TESTS = 1024
};

static bool is_selected_without_occlusion(const fpki_element_query *query,
                                          const fpki_element_ref *ref) {
    fpki_primitive element;
    fpki_element_get(&query->elements, ref->leaf, ref->slot, &element);
    switch (query->mode) {
    case FPK_SELECT_TOUCHING:
        return fpki_element_touches(query, &element);
    case FPK_SELECT_ENCLOSED:
        return fpki_element_is_enclosed(query, &element);
    default:
        return fpki_any_sample_counts(query, ref, &element);
    }
}

/* Marks elements in the modes that ignore occlusion: TOUCHING, ENCLOSED and VISIBLE with x_ray. A
 * leaf that is wholly in the region stays marked as such. */
static void mark_without_occlusion(void *data, uint32_t begin, uint32_t end) {
    const fpki_element_query *query = data;
    const bool asks = fpki_element_query_asks_accept(query);
    for (uint32_t i = begin; i < end; i++) {
        fpki_listed_leaf *listed = &query->leaves[i];
        if (listed->selected == FPKI_WHOLE_LEAF && !asks) {
            continue;
        }
        fpki_element_ref ref = {fpki_read_listed_leaf(query, i), 0,
                                listed->selected == FPKI_WHOLE_LEAF};
        listed->selected = 0;
        for (uint64_t rest = fpki_leaf_elements(query, ref.leaf); rest != 0; rest &= rest - 1) {
            ref.slot = fpki_lowest_bit(rest);
            listed->selected |= (uint64_t)is_selected_without_occlusion(query, &ref) << ref.slot;
        }
    }
}

/* Returns a bound on the marked elements. Counting them would only pay for edges, since the others
 * go in a bitset once they are many. */
static uint64_t marked_bound(const fpki_element_query *query) {
    if (query->elements.kind != FPK_ELEMENT_EDGE) {
        return (uint64_t)query->leaf_count * FPKI_MAX_LEAF_PRIMITIVES *
               (query->elements.kind == FPK_ELEMENT_VERTEX ? query->elements.mesh->corner_count
                                                           : 1);
    }
    uint64_t count = 0;
    for (uint32_t i = 0; i < query->leaf_count; i++) {
        const fpki_listed_leaf *listed = &query->leaves[i];
        count += listed->selected == FPKI_WHOLE_LEAF
                     ? 3 * fpki_mesh_leaf(query->elements.mesh, listed->ref).count
                     : fpki_count_bits(listed->selected);
    }
    return count;
}

/* The commonest case of add_marked. */
FPKI_INLINE void add_all_vertices(fpki_leaf leaf, uint64_t *bits) {
    const size_t first = fpki_leaf_vertex_numbers_offset(leaf);
    for (uint32_t vertex = 0; vertex < leaf.vertex_count; vertex++) {
        fpki_bitset_set(bits, fpki_leaf_number_at(leaf, first + vertex));
    }
}

static void add_marked(const fpki_element_query *query, fpki_element_set *set) {
    for (uint32_t i = 0; i < query->leaf_count; i++) {
        uint64_t slots = query->leaves[i].selected;
        const fpki_leaf leaf = fpki_read_listed_leaf(query, i);
        if (slots == FPKI_WHOLE_LEAF && set->is_dense &&
            fpki_elements_are_all_vertices(query, leaf)) {
            add_all_vertices(leaf, set->words);
            continue;
        }
        if (slots == FPKI_WHOLE_LEAF) {
            slots = fpki_leaf_elements(query, leaf);
        }
        fpki_add_leaf_elements(&query->elements, leaf, slots, set);
    }
}

/* Shortens the list, so that add_marked does not read leaves that have nothing to add. */
static void drop_unmarked_leaves(fpki_element_query *query) {
    fpki_listed_leaf *leaves = query->leaves;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = query->leaf_count; i < count; i++) {
        leaves[kept] = leaves[i];
        kept += leaves[i].selected != 0;
    }
    query->leaf_count = kept;
}

typedef struct element_output {
    fpk_element *elements;
    size_t capacity;
    size_t *count;
} element_output;

/* Lists the marked elements, with the picked triangles if asked. Returns false if memory ran out.
 */
static bool write_answer(const fpki_element_query *query, bool picks_pixels,
                         const element_output *output) {
    const uint64_t additions =
        marked_bound(query) + (picks_pixels ? fpki_picked_pixel_count(query) : 0);
    fpki_element_set set;
    if (!fpki_mesh_elements_make_set(&query->elements, &query->context->scene->allocator, additions,
                                     &set)) {
        return false;
    }
    add_marked(query, &set);
    const bool succeeded = !picks_pixels || fpki_add_picked_triangles(query, &set);
    if (succeeded) {
        *output->count = fpki_element_set_list(&set, output->elements, output->capacity);
    }
    fpki_element_set_release(&set);
    return succeeded;
}

/* Returns false if memory ran out. */
static bool run_query(fpki_element_query *query, const element_output *output) {
    static const fpki_element_listing_kernels *const kernels[] = {
        FPKI_EACH_ISA(&fpki_element_listing_kernels)};
    if (!kernels[fpki_isa_index()]->list_leaves(query)) {
        return false;
    }
    if (query->leaf_count == 0) {
        return true;
    }
    const fpk_query *filter = query->context->query;
    if (query->mode != FPK_SELECT_VISIBLE || filter->x_ray) {
        fpki_for_ranges(&filter->jobs, query->leaf_count, LEAVES_PER_TASK, mark_without_occlusion,
                        query);
        return write_answer(query, false, output);
    }
    const bool wants_triangles =
        query->elements.kind == FPK_ELEMENT_PRIMITIVE && query->elements.mesh->corner_count == 3;
    if (!fpki_mark_visible_elements(query)) {
        return false;
    }
    drop_unmarked_leaves(query);
    return write_answer(query, wants_triangles, output);
}

/* Takes the view to the instance's local space. Returns false if none of it is in the frustum. */
static FPKI_NOINLINE bool set_local_view(fpki_element_query *query) {
    const fpki_select_context *context = query->context;
    const fpki_camera_frame *frame = &context->frame;
    const fpki_instance *instance = &query->instance;
    fpki_projection screen = {.planes = {frame->x, frame->y, frame->w}};
    fpki_projection_move_center(&screen, frame->center);
    fpki_projection_to_local(&screen, &instance->transform, &query->screen);
    if (instance->culls_back_faces) {
        query->eye = fpki_instance_culling_eye(instance, context->eye);
    }
    const fpki_window window =
        query->mode == FPK_SELECT_VISIBLE
            ? fpki_select_window_in_reach(context, &query->region->window, query->reach)
            : fpki_window_grow(query->region->window, query->reach);
    fpki_clip_planes frustum;
    fpki_select_clip_planes(context, fpki_object_bvh_kind(instance->object), &window, &frustum);
    return fpki_clip_planes_to_local(&frustum, instance, &query->frustum);
}

static bool is_filtered_out(const fpki_select_context *context, uint32_t slot) {
    const fpki_object *object = &context->scene->objects[slot];
    return !fpki_belongs_in_bvh(object) ||
           (context->query->ignore_layers >> object->layer & 1) != 0 ||
           fpki_query_blocks_layer(context->query, object->layer) ||
           fpki_query_ignores(context->query, fpki_handle_of(context->scene, slot));
}

/* The query has its context, region, elements and mode. */
static fpk_status select_in_object(fpki_element_query *query, uint32_t slot,
                                   const element_output *output) {
    const fpki_select_context *context = query->context;
    const fpk_scene *scene = context->scene;
    if (query->mode != FPK_SELECT_ENCLOSED) {
        query->reach = fpki_object_draw_style(scene, slot).pixel_radius;
    }
    if (!fpki_window_has_area(&query->region->window) || is_filtered_out(context, slot) ||
        !fpki_instance_make(scene, context->query, slot, &query->instance) ||
        !set_local_view(query)) {
        return FPK_OK;
    }
    const bool succeeded = run_query(query, output);
    fpki_release(&scene->allocator, query->leaves, query->leaf_capacity, sizeof *query->leaves);
    return succeeded ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
}

fpk_status fpk_scene_select_elements(const fpk_scene *scene, fpk_object object,
                                     const fpk_camera *camera, const fpk_region *region,
                                     fpk_element_kind kind, fpk_select_mode mode,
                                     const fpk_query *query, fpk_element *elements, size_t capacity,
                                     size_t *count) {
    if (count == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *count = 0;
    if ((elements == NULL && capacity > 0) || (uint32_t)mode > FPK_SELECT_VISIBLE ||
        (uint32_t)kind > FPK_ELEMENT_VERTEX) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_select_context context;
    fpk_status status = fpki_select_context_make(scene, camera, query, &context);
    fpki_mesh_elements of_mesh;
    if (status == FPK_OK) {
        status = fpki_mesh_elements_make(scene, object, kind, &of_mesh);
    }
    fpki_region made;
    if (status == FPK_OK) {
        status = fpki_region_make(&scene->allocator, region, REGION_TESTS, &made);
    }
    if (status != FPK_OK) {
        return status;
    }
    if (mode == FPK_SELECT_VISIBLE) {
        made.window = fpki_window_intersect(made.window, fpki_window_from_rect(context.viewport));
    }
    fpki_element_query selection = {
        .context = &context, .region = &made, .elements = of_mesh, .mode = mode};
    status = select_in_object(&selection, fpki_slot_of(object),
                              &(element_output){elements, capacity, count});
    fpki_region_release(&scene->allocator, &made);
    return status;
}
