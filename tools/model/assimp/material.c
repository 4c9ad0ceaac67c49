#include "model/assimp/material.h"

#include "model/locate.h"
#include "support/file.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

/* Most formats call an embedded texture "*3"; FBX gives it the name of the file that it was. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        const unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        if (strcmp(file_name(scene->mTextures[i]->mFilename.data), file_name(name)) == 0) {
            return scene->mTextures[i];
        }
    }
    return NULL;
}

static const char *read_embedded(const struct aiTexture *texture, image *picture) {
    if (texture->mHeight == 0) { /* a whole picture file, of mWidth bytes */
        return image_decode(texture->pcData, texture->mWidth, picture);
    }
    const char *problem = image_create(texture->mWidth, texture->mHeight, picture);
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        const struct aiTexel texel = texture->pcData[i];
        memcpy(&picture->pixels[4 * i], (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return problem;
}

static const char *read_texture(const char *model_path, const struct aiScene *scene,
                                const char *name, image *picture) {
    const struct aiTexture *embedded = find_embedded(scene, name);
    if (embedded) {
        return read_embedded(embedded, picture);
    }
    char *path = locate_file(model_path, name);
    const char *problem = path ? image_read(path, picture) : "there is no such file";
    free(path);
    return problem;
}

/* MODEL_NO_TEXTURE if memory runs out. */
static uint32_t share_texture(model_builder *builder, const struct aiScene *scene,
                              const char *name) {
    const model *owner = builder->result;
    for (uint32_t i = 0; i < owner->texture_count; i++) {
        if (strcmp(owner->textures[i].name, name) == 0) {
            return i;
        }
    }
    model_texture *added = builder_add_texture(builder, name);
    if (!added) {
        return MODEL_NO_TEXTURE;
    }
    added->problem = read_texture(builder->path, scene, name, &added->picture);
    return (uint32_t)owner->texture_count - 1;
}

static bool find_color_texture(const struct aiMaterial *material, struct aiString *name,
                               unsigned *uv_channel) {
    static const enum aiTextureType types[] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (aiGetMaterialTexture(material, types[i], 0, name, NULL, uv_channel, NULL, NULL, NULL,
                                 NULL) == aiReturn_SUCCESS &&
            name->length) {
            return true;
        }
    }
    return false;
}

const struct aiVector3D *material_uvs(const struct aiScene *scene, const struct aiMesh *source) {
    struct aiString name = {0};
    unsigned channel = 0;
    find_color_texture(scene->mMaterials[source->mMaterialIndex], &name, &channel);
    const bool exists = channel < AI_MAX_NUMBER_OF_TEXTURECOORDS && source->mTextureCoords[channel];
    return source->mTextureCoords[exists ? channel : 0];
}

bool material_read(model_builder *builder, const struct aiScene *scene, const struct aiMesh *source,
                   model_material *result) {
    *result = MODEL_PLAIN_MATERIAL;
    if (builder->content == MODEL_GEOMETRY) {
        return true;
    }
    const struct aiMaterial *material = scene->mMaterials[source->mMaterialIndex];
    struct aiString name = {0};
    const bool textured = source->mTextureCoords[0] && find_color_texture(material, &name, NULL);

    /* Exporters leave a black colour under a texture that is meant to replace it. */
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    if (!textured || color.r + color.g + color.b > 0) {
        memcpy(result->color, (float[]){color.r, color.g, color.b, color.a}, sizeof result->color);
    }
    if (!textured) {
        return true;
    }
    result->texture = share_texture(builder, scene, name.data);
    return result->texture != MODEL_NO_TEXTURE;
}
