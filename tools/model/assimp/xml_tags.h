/* The tags of an XML document, in order and as they are written, for copying it with changes. A
 * conforming parser would refuse what Assimp reads, such as a name with a bare "&". */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_XML_TAGS_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_XML_TAGS_H

#include "model/assimp/words.h"

/* Names are without their namespace's prefix. */
typedef struct xml_tag {
    span whole, name;
    span attributes;
    bool closes; /* as "</model>" does */
} xml_tag;

typedef struct xml_attribute {
    span whole; /* with the space before it */
    span name, value;
} xml_attribute;

/* These step past the next one, or return false. `text` ends in a zero. */
bool xml_take_tag(span *text, xml_tag *tag);
bool xml_take_attribute(span *attributes, xml_attribute *attribute);

/* Empty if the tag lacks it. `name` is in lower case. */
span xml_value(const xml_tag *tag, const char *name);

/* Copies as much as fits, with "&" for "&amp;" and so on, and ends it with a zero. */
void xml_unescape(span value, char *text, size_t size);

#endif
