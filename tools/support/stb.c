/* stb's own code, compiled apart from ours so that it is spared our warnings. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif

#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#define STBI_NO_HDR
#define STBI_NO_PIC
#define STBI_FAILURE_USERMSG

#include <stb_image.h>
#include <stb_image_write.h>
