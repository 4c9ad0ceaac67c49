/* When floats are too coarse. A `reach` is the largest coordinate of something, and a `size` the
 * longest side of its AABB. A file does not say its unit, so both their ratio and the reach count.
 */
#ifndef FASTPICK_TOOLS_MODEL_PRECISION_H
#define FASTPICK_TOOLS_MODEL_PRECISION_H

#include <stdbool.h>

/* Whether a mesh or a model should be measured from a point near it. */
bool is_far_from_zero(double reach, double size);

/* The same for one of a model's instances. Any model has small parts, so it takes more. */
bool instance_is_far_from_zero(double reach, double size);

/* Whether numbers that came as floats, and so cannot be mended, deserve a warning. */
bool floats_blur_model(double reach, double size);
bool floats_blur_instance(double reach, double size, double longest_edge);

#endif
