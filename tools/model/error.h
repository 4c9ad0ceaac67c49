#ifndef FASTPICK_TOOLS_MODEL_ERROR_H
#define FASTPICK_TOOLS_MODEL_ERROR_H

#include "model/model.h"

/* Sets the message as printf would, on one line, and returns false. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
bool model_fail(model_error *error, const char *format, ...);

/* Says that some geometry may be missing, and why. Only the first reason is kept. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
void model_warn_of_loss(model_error *warning, const char *format, ...);

#endif
