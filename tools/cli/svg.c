#include "svg.h"

#include "support/file.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In millimetres of paper. */
#define MARGIN 5.0
#define STROKE_WIDTH 0.25
#define SHEET_WIDTH 420.0
#define SHEET_HEIGHT 297.0

static void append_number(byte_buffer *text, const char *before, number value) {
    char digits[NUMBER_TEXT_SIZE];
    buffer_append_text(text, before);
    buffer_append(text, digits, number_write(value, digits));
}

static text_spelling spell_for_xml(const char **text) {
    static const char markup[] = "&<>";
    static const text_spelling entities[] = {{"&amp;"}, {"&lt;"}, {"&gt;"}};
    const char *start = *text;
    const char *special = strchr(markup, *start);
    const text_spelling plain = text_spell_for_terminal(text);
    const uint32_t code = text_take_character(&start);
    if (code == 0xFFFE || code == 0xFFFF) { /* good UTF-8, but not allowed in XML */
        return (text_spelling){"&#xFFFD;"};
    }
    return special ? entities[special - markup] : plain;
}

void svg_begin_group(svg_drawing *drawing, size_t object, const char *name, vec3s color) {
    buffer_print(&drawing->body, "<g id=\"object-%u\" fill=\"#%02lx%02lx%02lx\">\n<title>",
                 (unsigned)object, lroundf(255 * color.x), lroundf(255 * color.y),
                 lroundf(255 * color.z));
    while (*name) {
        const text_spelling next = spell_for_xml(&name);
        buffer_append_text(&drawing->body, next.text);
    }
    buffer_append_text(&drawing->body, "</title>\n");
}

void svg_end_group(svg_drawing *drawing) {
    buffer_append_text(&drawing->body, "</g>\n");
}

void svg_begin_path(svg_drawing *drawing, bool filled) {
    buffer_append_text(&drawing->body, filled ? "<path d=\"" : "<path fill=\"none\" d=\"");
}

void svg_add_point(svg_drawing *drawing, svg_point point, bool starts_contour) {
    const bool first = drawing->point_count++ == 0;
    drawing->left = first ? point.x.value : fmin(drawing->left, point.x.value);
    drawing->right = first ? point.x.value : fmax(drawing->right, point.x.value);
    drawing->top = first ? point.y.value : fmin(drawing->top, point.y.value);
    drawing->bottom = first ? point.y.value : fmax(drawing->bottom, point.y.value);
    append_number(&drawing->body, starts_contour ? "M" : "L", point.x);
    append_number(&drawing->body, " ", point.y);
}

void svg_close_contour(svg_drawing *drawing) {
    buffer_append_text(&drawing->body, "Z");
}

void svg_end_path(svg_drawing *drawing) {
    buffer_append_text(&drawing->body, "\"/>\n");
}

double svg_fitting_scale(const svg_drawing *drawing) {
    const double units_per_millimetre =
        fmax((drawing->right - drawing->left) / (SHEET_WIDTH - 2 * MARGIN),
             (drawing->bottom - drawing->top) / (SHEET_HEIGHT - 2 * MARGIN));
    const double largest = units_per_millimetre > 0 ? 1 / units_per_millimetre : 1;
    const double power = pow(10, floor(log10(largest)));
    if (5 * power <= largest) {
        return 5 * power;
    }
    return 2 * power <= largest ? 2 * power : power;
}

static void append_size(byte_buffer *text, const char *before, double value) {
    append_number(text, before, (number){value, number_float_tolerance(value)});
}

/* The nonzero rule fills the parts of a solid that overlap, as the library's caps do. */
const char *svg_write(const svg_drawing *drawing, double scale, const char *path) {
    const double margin = MARGIN / scale;
    const double width = drawing->right - drawing->left + 2 * margin;
    const double height = drawing->bottom - drawing->top + 2 * margin;
    byte_buffer file = {.failed = drawing->body.failed};
    buffer_append_text(&file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                              "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    append_size(&file, " width=\"", width * scale);
    append_size(&file, "mm\" height=\"", height * scale);
    append_size(&file, "mm\" viewBox=\"", drawing->left - margin);
    append_size(&file, " ", drawing->top - margin);
    append_size(&file, " ", width);
    append_size(&file, " ", height);
    append_size(&file, "\" stroke=\"black\" stroke-width=\"", STROKE_WIDTH / scale);
    buffer_append_text(
        &file, "\" stroke-linejoin=\"round\" stroke-linecap=\"round\" fill-rule=\"nonzero\">\n");
    buffer_append(&file, drawing->body.bytes, drawing->body.size);
    buffer_append_text(&file, "</svg>\n");
    const char *problem = file.failed ? "out of memory" : file_replace(path, file.bytes, file.size);
    free(file.bytes);
    return problem;
}

void svg_free(svg_drawing *drawing) {
    free(drawing->body.bytes);
}
