/* The public query for the vertices, edges or primitives of a mesh that a probe touches. */
#include "core/jobs.h"
#include "core/memory.h"
#include "spatial/pair_kernels.h"

#include <fastpick/spatial.h>

enum { LEAVES_PER_JOB = 512 };

typedef struct element_request {
    const fpk_scene *scene;
    const fpk_query *query;
    uint32_t slot;
    fpki_mesh_elements of_mesh;
    fpk_element *elements;
    size_t capacity;
    size_t *count;
} element_request;

/* Returns false if memory ran out. */
static bool list_touched(const fpki_element_overlap *overlap, const element_request *request) {
    uint64_t additions = 0;
    for (uint32_t i = 0; i < overlap->leaf_count; i++) {
        additions += fpki_count_bits(overlap->leaves[i].slots);
    }
    if (additions == 0) {
        return true;
    }
    fpki_element_set set;
    if (!fpki_mesh_elements_make_set(&overlap->elements, overlap->allocator, additions, &set)) {
        return false;
    }
    for (uint32_t i = 0; i < overlap->leaf_count; i++) {
        fpki_add_leaf_elements(&overlap->elements,
                               fpki_mesh_leaf(overlap->elements.mesh, overlap->leaves[i].ref),
                               overlap->leaves[i].slots, &set);
    }
    *request->count = fpki_element_set_list(&set, request->elements, request->capacity);
    fpki_element_set_release(&set);
    return true;
}

/* Returns false if the object is hidden, an overlay, filtered out or wholly cut away. */
static FPKI_NOINLINE bool unpack_object(const element_request *request, fpki_cut_instance *cut) {
    const fpki_object *object = &request->scene->objects[request->slot];
    fpki_clip_planes planes;
    fpki_clip_planes_init(&planes, request->scene, request->query, FPKI_MAIN_BVH);
    return fpki_belongs_in_bvh(object) && fpki_object_bvh_kind(object) == FPKI_MAIN_BVH &&
           (request->query->ignore_layers >> object->layer & 1) == 0 &&
           fpki_cut_instance_make(request->scene, request->query, &planes, request->slot, cut);
}

static fpk_status overlap_object(const element_request *request, const fpki_probe *probe) {
    fpki_cut_instance cut;
    if ((probe != NULL && fpki_probe_is_empty(probe)) || !unpack_object(request, &cut)) {
        return FPK_OK;
    }
    fpki_element_overlap overlap = {.allocator = &request->scene->allocator,
                                    .elements = request->of_mesh};
    (void)fpki_operand_of_instance(&cut, NULL, &overlap.object);
    fpki_operand operand;
    fpki_probe_interior interior;
    if (probe != NULL) {
        fpki_operand_of_probe(probe, &operand);
        overlap.probe = &operand;
        fpki_probe_interior_make(probe, &interior);
        fpki_local_interior_make(&interior, &cut.instance, &overlap.interior);
    }
    const fpki_pair_kernels *kernels = fpki_pair_kernels_in_use();
    bool succeeded = kernels->list_leaves_in_reach(&overlap);
    if (succeeded) {
        fpki_for_ranges(&request->query->jobs, overlap.leaf_count, LEAVES_PER_JOB,
                        kernels->mark_touched_elements, &overlap);
        succeeded = list_touched(&overlap, request);
    }
    fpki_release(overlap.allocator, overlap.leaves, overlap.leaf_capacity, sizeof *overlap.leaves);
    return succeeded ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
}

fpk_status fpk_scene_overlap_elements(const fpk_scene *scene, fpk_object object,
                                      const fpk_object_desc *probe, fpk_element_kind kind,
                                      const fpk_query *query, fpk_element *elements,
                                      size_t capacity, size_t *count) {
    if (count == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *count = 0;
    fpk_status status = (elements == NULL && capacity > 0) || (uint32_t)kind > FPK_ELEMENT_VERTEX
                            ? FPK_ERROR_INVALID_ARGUMENT
                            : fpki_scene_check(scene, &query);
    element_request request = {.scene = scene,
                               .query = query,
                               .slot = fpki_slot_of(object),
                               .elements = elements,
                               .capacity = capacity,
                               .count = count};
    if (status == FPK_OK) {
        status = fpki_mesh_elements_make(scene, object, kind, &request.of_mesh);
    }
    fpki_probe made;
    if (status == FPK_OK && probe != NULL) {
        status = fpki_probe_make(probe, &made);
    }
    return status == FPK_OK ? overlap_object(&request, probe != NULL ? &made : NULL) : status;
}
