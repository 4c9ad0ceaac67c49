/* The filters that the viewer's queries start from. */
#ifndef FASTPICK_VIEWER_CONTENT_QUERY_H
#define FASTPICK_VIEWER_CONTENT_QUERY_H

#include "viewer_scene.h"

/* A query that ignores the gizmo, and heeds the locks, the section and the masks. It points into
 * the scene. */
fpk_query content_query(const struct viewer_scene *scene);

#endif
