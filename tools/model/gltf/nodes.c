#include "model/gltf/nodes.h"

/* A chain of bones or of hair may be deeper than the call stack allows. */
typedef struct stack_frame {
    const json_value *node, *children;
    uint32_t next_child;
    affine to_world;
} stack_frame;

typedef struct traversal {
    gltf_document *document;
    gltf_node_visitor *visit;
    void *context;
    stack_frame *stack; /* with room for every node */
    size_t depth;
    bool *is_on_stack;
    size_t visit_count;
} traversal;

static affine to_parent(gltf_document *document, const json_value *node) {
    double matrix[16];
    if (gltf_numbers(document, node, "matrix", 16, matrix)) {
        return affine_from_matrix(matrix);
    }
    affine_parts parts = AFFINE_IDENTITY_PARTS;
    gltf_numbers(document, node, "translation", 3, parts.translation);
    gltf_numbers(document, node, "rotation", 4, parts.rotation);
    gltf_numbers(document, node, "scale", 3, parts.scale);
    return affine_from_parts(&parts);
}

/* glTF forbids a node two parents, but some files have that, and mean it to be placed twice. */
static void enter_node(traversal *walk, const json_value *node, const affine *parent) {
    gltf_document *document = walk->document;
    if (walk->is_on_stack[json_index(node)]) {
        gltf_fail(document, node, "is its own ancestor");
        return;
    }
    if (++walk->visit_count > FPK_MAX_OBJECTS) {
        gltf_fail(document, NULL, "it places more than the limit of %u nodes", FPK_MAX_OBJECTS);
    }
    const affine own = to_parent(document, node);
    const stack_frame frame = {node, gltf_get(document, node, "children", JSON_ARRAY), 0,
                               affine_multiply(parent, &own)};
    if (!document->failed && walk->visit(walk->context, node, &frame.to_world)) {
        walk->is_on_stack[json_index(node)] = true;
        walk->stack[walk->depth++] = frame;
    }
}

static void visit_subtree(traversal *walk, const json_value *root) {
    if (root) {
        enter_node(walk, root, &AFFINE_IDENTITY);
    }
    while (walk->depth > 0 && !walk->document->failed) {
        stack_frame *top = &walk->stack[walk->depth - 1];
        if (top->next_child == json_count(top->children)) {
            walk->is_on_stack[json_index(top->node)] = false;
            walk->depth--;
            continue;
        }
        const json_value *child =
            gltf_resolve(walk->document, &top->children->items[top->next_child++], "nodes");
        if (child) {
            enter_node(walk, child, &top->to_world);
        }
    }
}

static void visit_parentless(traversal *walk) {
    gltf_document *document = walk->document;
    const json_value *nodes = gltf_get(document, document->root, "nodes", JSON_ARRAY);
    bool *has_parent = gltf_table(document, "nodes", sizeof(bool));
    for (uint32_t i = 0; has_parent && i < json_count(nodes); i++) {
        const json_value *children = gltf_get(document, &nodes->items[i], "children", JSON_ARRAY);
        for (uint32_t k = 0; k < json_count(children); k++) {
            const json_value *child = gltf_resolve(document, &children->items[k], "nodes");
            if (child) {
                has_parent[json_index(child)] = true;
            }
        }
    }
    for (uint32_t i = 0; has_parent && !document->failed && i < json_count(nodes); i++) {
        visit_subtree(walk, has_parent[i] ? NULL : &nodes->items[i]);
    }
}

void gltf_visit_nodes(gltf_document *document, const json_value *roots, gltf_node_visitor *visit,
                      void *context) {
    traversal walk = {.document = document, .visit = visit, .context = context};
    walk.stack = gltf_table(document, "nodes", sizeof *walk.stack);
    walk.is_on_stack = gltf_table(document, "nodes", sizeof *walk.is_on_stack);
    if (!walk.stack || !walk.is_on_stack) {
        return;
    }
    if (!roots) {
        visit_parentless(&walk);
    }
    for (uint32_t i = 0; roots && !document->failed && i < roots->count; i++) {
        visit_subtree(&walk, gltf_resolve(document, &roots->items[i], "nodes"));
    }
}
