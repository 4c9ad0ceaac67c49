#ifndef FASTPICK_TOOLS_MODEL_LOCATE_H
#define FASTPICK_TOOLS_MODEL_LOCATE_H

/* Finds a file that a model names, though the name may have backslashes, %20 for a space, the
 * wrong case, or folders that only its author had. Returns a path from malloc, or NULL. */
char *locate_file(const char *model_path, const char *name);

#endif
