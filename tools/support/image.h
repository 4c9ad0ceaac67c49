/* Pictures in memory and in files, through stb. Paths are UTF-8 on every system.
 * Each function returns NULL on success, and otherwise a few words that say why not. */
#ifndef FASTPICK_TOOLS_IMAGE_H
#define FASTPICK_TOOLS_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define IMAGE_MAX_SIDE 16384U /* pixels; also the largest texture of Direct3D 11 */

typedef struct image {
    uint32_t width, height;
    uint8_t *pixels; /* red, green, blue and alpha, top row first, no padding */
} image;

/* Transparent black. On failure these three leave *picture zeroed. */
const char *image_create(uint32_t width, uint32_t height, image *picture);
/* PNG, JPEG, BMP, TGA, GIF, PSD or PNM, whatever the file's name. */
const char *image_read(const char *path, image *picture);
const char *image_decode(const void *bytes, size_t size, image *picture);

/* Whether a user can have meant a picture to go there: the name ends in .png, or is that of a pipe
 * or a device, and it does not lead to the model. `model_path` may be NULL. */
const char *image_check_output(const char *path, const char *model_path);

/* On failure, a file that was at `path` is still there, unchanged. */
const char *image_write_png(const char *path, const image *picture);

/* Zeroes *picture, which may be zeroed already. */
void image_free(image *picture);

#ifdef __cplusplus
}
#endif
#endif
