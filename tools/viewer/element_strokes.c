#include "element_strokes.h"

#include "palette.h"

struct drawn_mesh {
    const struct prototype *prototype;
    const mat4s *transform;
    size_t corner_count;
    bool on_top;
    struct geometry *strokes;
};

static vec3s vertex_at(const struct drawn_mesh *mesh, uint32_t vertex) {
    return glms_mat4_mulv3(*mesh->transform, to_cglm(mesh->prototype->positions[vertex]), 1);
}

/* A dot, if the two vertices are one. */
static void add_edge(const struct drawn_mesh *mesh, uint32_t from, uint32_t to, rgba color,
                     float width) {
    geometry_add_stroke(mesh->strokes, vertex_at(mesh, from), vertex_at(mesh, to),
                        (struct pen){color, width, mesh->on_top});
}

static void add_wireframe(const struct drawn_mesh *mesh, bool has_dots) {
    const uint32_t *corners = mesh->prototype->corners;
    const size_t count = mesh->prototype->index_count;
    for (size_t i = 0; i < count && mesh->corner_count == 3; i++) {
        add_edge(mesh, corners[i], corners[i - i % 3 + (i + 1) % 3],
                 WITH_ALPHA(COLOR_PANEL, mesh->on_top ? 0x28U : 0x50U), 1);
    }
    for (size_t i = 0; i < count && has_dots; i++) {
        add_edge(mesh, corners[i], corners[i], COLOR_PANEL, 2.5F);
    }
}

static void add_element(const struct drawn_mesh *mesh, fpk_element_kind kind, fpk_element element) {
    if (kind == FPK_ELEMENT_VERTEX) {
        add_edge(mesh, element.index, element.index, COLOR_SELECTED, 5);
    } else if (kind == FPK_ELEMENT_EDGE) {
        add_edge(mesh, element.index, element.second, COLOR_SELECTED, 2.5F);
    } else {
        const uint32_t *corners = mesh->prototype->corners + mesh->corner_count * element.index;
        if (mesh->corner_count == 2) {
            add_edge(mesh, corners[0], corners[1], COLOR_SELECTED, 2.5F);
            return;
        }
        const vec3s face[] = {vertex_at(mesh, corners[0]), vertex_at(mesh, corners[1]),
                              vertex_at(mesh, corners[2])};
        geometry_add_filled_triangle(
            mesh->strokes, face,
            (struct pen){WITH_ALPHA(COLOR_SELECTED, mesh->on_top ? 0x90U : 0xFFU), 0,
                         mesh->on_top});
    }
}

static void add_elements(const struct drawn_mesh *mesh, fpk_element_kind kind,
                         const struct element_list *list) {
    for (size_t i = 0; i < list->count; i += list->count / MAX_DRAWN_ELEMENTS + 1) {
        add_element(mesh, kind, list->items[i]);
    }
}

static void add_selected(const struct drawn_mesh *mesh, const struct app *app) {
    if (app->gesture != GESTURE_REGION || app->press.shift) {
        add_elements(mesh, app->edit.kind, &app->edit.selected);
    }
    add_elements(mesh, app->edit.kind, &app->edit.in_region);
}

void element_strokes_build(const struct app *app, struct geometry *strokes) {
    if (app->edit.object == 0) {
        return;
    }
    const size_t index = viewer_scene_index(&app->scene, app->edit.object);
    const struct prototype *prototype = viewer_scene_prototype(&app->scene, index);
    static const size_t corner_counts[] = {[FPK_TRIANGLES] = 3, [FPK_LINES] = 2, [FPK_POINTS] = 1};
    const struct drawn_mesh mesh = {prototype, &app->scene.instances[index].transform,
                                    corner_counts[prototype->topology], app->selection.x_ray,
                                    strokes};
    /* Faces go under the wireframe, and edges and vertices over it. */
    const bool are_faces = app->edit.kind == FPK_ELEMENT_PRIMITIVE;
    if (are_faces) {
        add_selected(&mesh, app);
    }
    if (prototype->index_count <= mesh.corner_count * MAX_DRAWN_ELEMENTS) {
        add_wireframe(&mesh, app->edit.kind == FPK_ELEMENT_VERTEX && mesh.corner_count > 1);
    }
    if (!are_faces) {
        add_selected(&mesh, app);
    }
}
