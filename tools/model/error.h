#ifndef FASTPICK_TOOLS_MODEL_ERROR_H
#define FASTPICK_TOOLS_MODEL_ERROR_H

#include "model/model.h"
#include "support/printf_like.h"

/* Sets the message as printf would, on one line, and returns false. */
PRINTF_LIKE(2) bool model_fail(model_error *error, const char *format, ...);

/* Says that some geometry may be missing, and why. Only the first reason is kept. */
PRINTF_LIKE(2) void model_warn_of_loss(model_error *warning, const char *format, ...);

#endif
