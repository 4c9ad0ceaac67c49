/* Prints the red, green and blue of one pixel: pixel_reader PICTURE X Y */
#include "support/image.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    image picture;
    if (count != 4 || image_read(arguments[1], &picture)) {
        return EXIT_FAILURE;
    }
    const size_t x = strtoul(arguments[2], NULL, 10);
    const size_t y = strtoul(arguments[3], NULL, 10);
    const int status = x < picture.width && y < picture.height ? EXIT_SUCCESS : EXIT_FAILURE;
    if (status == EXIT_SUCCESS) {
        const uint8_t *pixel = &picture.pixels[4 * (y * picture.width + x)];
        printf("%d %d %d\n", pixel[0], pixel[1], pixel[2]);
    }
    image_free(&picture);
    return status;
}
