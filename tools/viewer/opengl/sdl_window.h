/* What the OpenGL renderer needs of its window. */
#ifndef FASTPICK_VIEWER_SDL_WINDOW_H
#define FASTPICK_VIEWER_SDL_WINDOW_H

#include <SDL.h>

struct window {
    SDL_Window *handle;
    Uint16 modifiers; /* as of the last event taken */
};

#endif
