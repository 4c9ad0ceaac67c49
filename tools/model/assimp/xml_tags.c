#include "model/assimp/xml_tags.h"

static span without_prefix(span name) {
    const char *colon = memchr(name.start, ':', span_size(name));
    return (span){colon ? colon + 1 : name.start, name.end};
}

/* The '>' that ends a tag, or NULL. */
static const char *find_end(const char *at) {
    for (at = strpbrk(at, "\"'>"); at && *at != '>'; at = at ? strpbrk(at + 1, "\"'>") : NULL) {
        at = strchr(at + 1, *at);
    }
    return at;
}

bool xml_take_tag(span *text, xml_tag *tag) {
    const char *start = strchr(text->start, '<');
    while (start && (start[1] == '!' || start[1] == '?')) {
        const char *closer = start[2] == '[' ? "]]>" : ">";
        start = strstr(start, start[2] == '-' ? "-->" : closer);
        start = start ? strchr(start, '<') : NULL;
    }
    const char *end = start ? find_end(start) : NULL;
    if (!end) {
        return false;
    }
    tag->whole = (span){start, end + 1};
    tag->closes = start[1] == '/';
    const char *name = start + 1 + tag->closes;
    const char *name_end = name + strcspn(name, " \t\r\n/>");
    tag->name = without_prefix((span){name, name_end});
    tag->attributes = (span){name_end, end};
    text->start = end + 1;
    return true;
}

bool xml_take_attribute(span *attributes, xml_attribute *attribute) {
    const char *equals = memchr(attributes->start, '=', span_size(*attributes));
    if (!equals) {
        return false;
    }
    const span quoted = span_trimmed((span){equals + 1, attributes->end});
    const char *end = span_size(quoted) > 1
                          ? memchr(quoted.start + 1, *quoted.start, span_size(quoted) - 1)
                          : NULL;
    if (!end) {
        return false;
    }
    *attribute = (xml_attribute){{attributes->start, end + 1},
                                 without_prefix(span_trimmed((span){attributes->start, equals})),
                                 {quoted.start + 1, end}};
    attributes->start = end + 1;
    return true;
}

span xml_value(const xml_tag *tag, const char *name) {
    xml_attribute attribute;
    for (span rest = tag->attributes; xml_take_attribute(&rest, &attribute);) {
        if (word_is(attribute.name, name)) {
            return attribute.value;
        }
    }
    return (span){tag->whole.end, tag->whole.end};
}

void xml_unescape(span value, char *text, size_t size) {
    static const char *const entities[] = {"&amp;", "&apos;", "&quot;", "&lt;", "&gt;"};
    static const char characters[] = "&'\"<>";
    enum { COUNT = sizeof entities / sizeof *entities };
    for (; span_size(value) && size > 1; size--) {
        size_t i = 0;
        while (i < COUNT && !word_starts_with(value, entities[i])) {
            i++;
        }
        *text++ = *(i < COUNT ? &characters[i] : value.start);
        value.start += i < COUNT ? strlen(entities[i]) : 1;
    }
    *text = '\0';
}
