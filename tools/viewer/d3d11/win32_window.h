/* What the Direct3D renderer needs of its window. */
#ifndef FASTPICK_VIEWER_WIN32_WINDOW_H
#define FASTPICK_VIEWER_WIN32_WINDOW_H

#include "window.h"

#include <windows.h>

HWND window_handle(const struct window *window);

#endif
