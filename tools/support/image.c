#include "support/image.h"

#include "support/file.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>

#define CHANNELS 4

static const char *check_size(int64_t width, int64_t height) {
    if (width < 1 || height < 1) {
        return "it has no pixels";
    }
    return width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE
               ? "it is larger than the limit of 16384 pixels a side"
               : NULL;
}

const char *image_create(uint32_t width, uint32_t height, image *picture) {
    *picture = (image){0};
    const char *problem = check_size(width, height);
    if (problem) {
        return problem;
    }
    uint8_t *pixels = calloc((size_t)width * height, CHANNELS);
    if (!pixels) {
        return "out of memory";
    }
    *picture = (image){width, height, pixels};
    return NULL;
}

const char *image_decode(const void *bytes, size_t size, image *picture) {
    *picture = (image){0};
    int width = 0;
    int height = 0;
    if (size > INT_MAX || !stbi_info_from_memory(bytes, (int)size, &width, &height, NULL)) {
        return "it is not a PNG, JPEG, BMP, TGA, GIF, PSD or PNM picture";
    }
    /* A BMP whose top row comes first gives a negative height. */
    const char *problem = check_size(width, llabs(height));
    if (problem) {
        return problem;
    }
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, CHANNELS);
    if (!pixels) {
        return stbi_failure_reason() ? stbi_failure_reason() : "it is damaged";
    }
    *picture = (image){(uint32_t)width, (uint32_t)height, pixels};
    return NULL;
}

const char *image_read(const char *path, image *picture) {
    *picture = (image){0};
    file_contents contents;
    const char *problem = file_read(path, &contents);
    if (!problem) {
        problem = image_decode(contents.bytes, contents.size, picture);
    }
    free(contents.bytes);
    return problem;
}

const char *image_check_output(const char *path, const char *model_path) {
    if (model_path && file_is_same(path, model_path)) {
        return "the picture would overwrite the model";
    }
    return file_has_extension(path, ".png") || file_is_stream(path)
               ? NULL
               : "a picture's name must end in .png";
}

typedef struct png_output {
    const char *path;
    const char *problem;
} png_output;

/* stb calls this once, with the whole PNG. */
static void store_png(void *context, void *bytes, int size) {
    png_output *output = context;
    output->problem = file_replace(output->path, bytes, (size_t)size);
}

const char *image_write_png(const char *path, const image *picture) {
    png_output output = {path, check_size(picture->width, picture->height)};
    if (!output.problem &&
        !stbi_write_png_to_func(store_png, &output, (int)picture->width, (int)picture->height,
                                CHANNELS, picture->pixels, 0)) {
        return "out of memory";
    }
    return output.problem;
}

void image_free(image *picture) {
    free(picture->pixels);
    *picture = (image){0};
}
