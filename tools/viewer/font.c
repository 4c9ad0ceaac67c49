#include "font.h"

#include "failure.h"

#include "support/file.h"
#include "support/text.h"

#include <limits.h>
#include <math.h>
#include <stb_easy_font.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

/* A character comes from the first font that has it. A file is read only when it is needed. */
static const char *const system_fonts[] = {
    "C:/Windows/Fonts/segoeui.ttf",
    "/System/Library/Fonts/Helvetica.ttc",
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
    "C:/Windows/Fonts/malgun.ttf",
    "C:/Windows/Fonts/msyh.ttc",
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
    "/usr/share/fonts/truetype/nanum/NanumGothic.ttf",
    "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
};

enum { MAX_GLYPHS = 512, WHITE_SIDE = 2 };

struct face {
    const char *path;
    file_contents file; /* empty if it is not there, or no font */
    bool tried;
    stbtt_fontinfo info;
};

struct glyph {
    uint32_t code;
    int left, top, width, height; /* from the pen, which is on the baseline */
    int x, y;                     /* in the atlas */
    float advance;
};

struct font {
    struct gpu *gpu;
    struct face faces[1 + COUNT_OF(system_fonts)]; /* the user's comes first */
    float scale;
    struct glyph glyphs[MAX_GLYPHS];
    size_t glyph_count;
    uint8_t *coverage; /* the atlas, filled in rows from the top */
    int side, next_x, next_y, row_end;
    bool full;
    struct gpu_texture *texture; /* NULL once the atlas has changed */
};

static uint64_t big_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8U | bytes[i];
    }
    return value;
}

/* stbtt_InitFont takes no file size, so it would read past the end of a truncated font.
 * The offsets are those of the OpenType specification's table directory. */
static bool tables_fit(const file_contents *file, size_t directory) {
    const size_t records = directory + 12;
    const size_t count = records <= file->size ? big_endian(file->bytes + directory + 4, 2) : 0;
    bool fit = records + 16 * count <= file->size;
    for (size_t i = 0; fit && i < count; i++) {
        const uint8_t *record = file->bytes + records + 16 * i;
        fit = big_endian(record + 8, 4) + big_endian(record + 12, 4) <= file->size;
    }
    return fit;
}

static const char *init_face(struct face *face) {
    const file_contents *file = &face->file;
    const bool plausible = file->size >= 16 && file->size <= INT_MAX;
    const int directory = plausible ? stbtt_GetFontOffsetForIndex(file->bytes, 0) : -1;
    if (directory >= 0 && !tables_fit(file, (size_t)directory)) {
        return "the font is cut short or damaged";
    }
    const bool opened = directory >= 0 && stbtt_InitFont(&face->info, file->bytes, directory) != 0;
    return opened ? NULL : "not a TrueType font";
}

static const char *load_face(struct face *face) {
    face->tried = true;
    const char *problem = file_read(face->path, &face->file);
    if (problem != NULL) {
        return problem;
    }
    problem = init_face(face);
    if (problem != NULL) {
        free(face->file.bytes);
        face->file = (file_contents){0};
    }
    return problem;
}

static const stbtt_fontinfo *face_with(struct font *font, uint32_t code) {
    for (struct face *face = font->faces; face < font->faces + COUNT_OF(font->faces); face++) {
        if (!face->tried && face->path != NULL) {
            load_face(face);
        }
        if (face->file.bytes != NULL && stbtt_FindGlyphIndex(&face->info, (int)code) != 0) {
            return &face->info;
        }
    }
    return NULL;
}

struct font *font_create(struct gpu *gpu, const char *path) {
    struct font *font = allocate(1, sizeof *font);
    font->gpu = gpu;
    font->faces[0].path = path;
    const char *problem = path != NULL ? load_face(&font->faces[0]) : NULL;
    if (problem != NULL) {
        fail("%s: %s", path, problem);
    }
    for (size_t i = 0; i < COUNT_OF(system_fonts); i++) {
        font->faces[i + 1].path = system_fonts[i];
    }
    return font;
}

void font_destroy(struct font *font) {
    for (size_t i = 0; i < COUNT_OF(font->faces); i++) {
        free(font->faces[i].file.bytes);
    }
    gpu_texture_destroy(font->texture);
    free(font->coverage);
    free(font);
}

static void atlas_changed(struct font *font) {
    gpu_texture_destroy(font->texture);
    font->texture = NULL;
}

static void fill(struct font *font, int x, int y, int width, int height) {
    for (int row = y; row < y + height; row++) {
        memset(font->coverage + row * font->side + x, 255, (size_t)width);
    }
}

void font_set_scale(struct font *font, float scale) {
    if (scale == font->scale && !font->full) {
        return;
    }
    font->scale = scale;
    font->side = 256 * (int)ceilf(scale);
    free(font->coverage);
    font->coverage = allocate((size_t)font->side, (size_t)font->side);
    fill(font, 0, 0, WHITE_SIDE, WHITE_SIDE);
    font->glyph_count = 0;
    font->next_x = font->row_end = WHITE_SIDE + 1;
    font->next_y = 0;
    font->full = false;
    atlas_changed(font);
}

static bool find_room(struct font *font, struct glyph *glyph) {
    if (font->next_x + glyph->width >= font->side) {
        font->next_x = 0;
        font->next_y = font->row_end;
    }
    const int bottom = font->next_y + glyph->height + 1;
    if (bottom > font->side || glyph->width >= font->side || font->glyph_count == MAX_GLYPHS) {
        font->full = true; /* the next frame starts afresh */
        glyph->width = glyph->height = 0;
        return false;
    }
    glyph->x = font->next_x;
    glyph->y = font->next_y;
    font->next_x += glyph->width + 1;
    font->row_end = bottom > font->row_end ? bottom : font->row_end;
    return true;
}

static struct glyph bake(struct font *font, const stbtt_fontinfo *face, uint32_t code) {
    const float factor = stbtt_ScaleForMappingEmToPixels(face, 13 * font->scale);
    struct glyph glyph = {0};
    int right = 0;
    int bottom = 0;
    int advance = 0;
    stbtt_GetCodepointBitmapBox(face, (int)code, factor, factor, &glyph.left, &glyph.top, &right,
                                &bottom);
    stbtt_GetCodepointHMetrics(face, (int)code, &advance, NULL);
    glyph.width = right - glyph.left;
    glyph.height = bottom - glyph.top;
    glyph.advance = roundf((float)advance * factor);
    if (find_room(font, &glyph)) {
        stbtt_MakeCodepointBitmap(face, font->coverage + glyph.y * font->side + glyph.x,
                                  glyph.width, glyph.height, font->side, factor, factor, (int)code);
    }
    return glyph;
}

/* stb_easy_font draws ASCII with rectangles, on a grid of 12 rows whose baseline is the 7th. */
static struct glyph bake_plain(struct font *font, uint32_t code) {
    char text[] = {(char)(code >= ' ' && code <= '~' ? code : '?'), '\0'};
    const int zoom = (int)fmaxf(roundf(font->scale), 1);
    const int width = stb_easy_font_width(text) * zoom;
    struct glyph glyph = {.top = -8 * zoom, .width = width + zoom, .height = 12 * zoom};
    glyph.advance = (float)glyph.width;
    float quads[32][4][4]; /* x, y, z and a colour for each corner, clockwise from the top left */
    const int count = stb_easy_font_print(0, 1, text, NULL, quads, sizeof quads);
    const bool placed = find_room(font, &glyph);
    for (int i = 0; placed && i < count; i++) {
        const float *from = quads[i][0];
        const float *to = quads[i][2];
        fill(font, glyph.x + (int)from[0] * zoom, glyph.y + (int)from[1] * zoom,
             (int)(to[0] - from[0]) * zoom, (int)(to[1] - from[1]) * zoom);
    }
    return glyph;
}

static struct glyph glyph_of(struct font *font, uint32_t code) {
    for (size_t i = 0; i < font->glyph_count; i++) {
        if (font->glyphs[i].code == code) {
            return font->glyphs[i];
        }
    }
    const stbtt_fontinfo *face = face_with(font, code);
    struct glyph glyph = face != NULL ? bake(font, face, code) : bake_plain(font, code);
    glyph.code = code;
    if (font->glyph_count < MAX_GLYPHS) {
        font->glyphs[font->glyph_count++] = glyph;
    }
    atlas_changed(font);
    return glyph;
}

static void add_glyph(const struct font *font, struct geometry *quads, struct glyph glyph,
                      fpk_vec2 pen, rgba color) {
    struct vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const int x = i == 1 || i == 2 ? glyph.width : 0;
        const int y = i >= 2 ? glyph.height : 0;
        corners[i] = (struct vertex){
            .position = {pen.x + (float)(glyph.left + x), pen.y + (float)(glyph.top + y), 0},
            .uv = {(float)(glyph.x + x) / (float)font->side,
                   (float)(glyph.y + y) / (float)font->side},
            .color = color};
    }
    geometry_add_quad(quads, corners);
}

float font_write(struct font *font, struct geometry *quads, fpk_vec2 at, const char *text,
                 rgba color, float room) {
    const bool too_wide = quads != NULL && font_write(font, NULL, at, text, color, room) > room;
    const float dots = too_wide ? font_write(font, NULL, at, "...", color, room) : 0;
    const fpk_vec2 start = {roundf(at.x), roundf(at.y + 0.8F * FONT_HEIGHT * font->scale)};
    float width = 0;
    while (*text != '\0' && width <= room) {
        const struct glyph glyph = glyph_of(font, text_take_character(&text));
        if (too_wide && width + glyph.advance + dots > room) {
            return width +
                   font_write(font, quads, (fpk_vec2){at.x + width, at.y}, "...", color, INFINITY);
        }
        if (quads != NULL) {
            add_glyph(font, quads, glyph, (fpk_vec2){start.x + width, start.y}, color);
        }
        width += glyph.advance;
    }
    return width;
}

fpk_vec2 font_white(const struct font *font) {
    const float middle = WHITE_SIDE / 2.0F / (float)font->side;
    return (fpk_vec2){middle, middle};
}

const struct gpu_texture *font_texture(struct font *font) {
    if (font->texture == NULL) {
        const uint32_t side = (uint32_t)font->side;
        uint8_t *pixels = allocate((size_t)side * side, 4);
        for (size_t i = 0; i < (size_t)side * side; i++) {
            memset(pixels + 4 * i, 255, 3);
            /* Light text on a dark panel looks thin unless its edges are brightened. */
            pixels[4 * i + 3] = (uint8_t)(255 * powf((float)font->coverage[i] / 255, 0.8F));
        }
        font->texture = gpu_texture_create(font->gpu, &(image){side, side, pixels});
        free(pixels);
    }
    return font->texture;
}
