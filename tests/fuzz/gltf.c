/* The glTF reader on any bytes. Whatever it accepts must be a model that the tools can trust. */
#include "model/gltf/gltf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char path[] = "/tmp/fastpick-fuzz-XXXXXX/m.gltf";

/* An accessor needs no data to promise a billion elements, so large allocations must fail. */
const char *__asan_default_options(void);  /* NOLINT: the name is AddressSanitizer's */
const char *__asan_default_options(void) { /* NOLINT */
    return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

static void remove_scratch(void) {
    remove(path);
    *strrchr(path, '/') = '\0';
    remove(path);
}

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static void make_scratch(void) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    require(mkdtemp(path) && atexit(remove_scratch) == 0);
    *slash = '/';
}

static void check_model(const model *loaded) {
    require(loaded->instance_count > 0);
    for (size_t i = 0; i < loaded->instance_count; i++) {
        require(loaded->instances[i].mesh < loaded->mesh_count);
        require(isfinite(loaded->instances[i].transform.m30));
    }
    for (size_t i = 0; i < loaded->mesh_count; i++) {
        const model_mesh *mesh = &loaded->meshes[i];
        require(mesh->index_count > 0 &&
                mesh->index_count % model_corner_count(mesh->topology) == 0);
        require(mesh->material.texture < loaded->texture_count ||
                mesh->material.texture == MODEL_NO_TEXTURE);
        for (size_t corner = 0; corner < mesh->index_count; corner++) {
            require(mesh->indices[corner] < mesh->vertex_count);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (strstr(path, "XXXXXX")) {
        make_scratch();
    }
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    model loaded = {0};
    model_error error = {""};
    model_builder builder = {.path = path,
                             .content = size % 2 ? MODEL_SURFACES : MODEL_GEOMETRY,
                             .result = &loaded,
                             .error = &error};
    const gltf_outcome outcome = gltf_read(&builder); /* model_load would go on to Assimp */
    if (outcome == GLTF_READ && builder_finish(&builder)) {
        check_model(&loaded);
    } else {
        require(outcome == GLTF_OTHER_FORMAT || error.message[0] != '\0');
    }
    builder_free(&builder);
    model_free(&loaded);
    return 0;
}
