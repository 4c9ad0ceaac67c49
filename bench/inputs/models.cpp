#include "inputs/models.h"

#include "harness/suite.h"
#include "inputs/scenes.h"

#ifdef FASTPICK_HAS_ASSIMP
#include "model/model.h"
#include "support/text.h"
#endif

#include <filesystem>

namespace bench {
namespace {

World load_packaged(const std::string &package, const std::string &file) {
    const std::string path = FASTPICK_BENCH_DATA_DIR "/" + file;
    if (!std::filesystem::exists(path)) {
        throw Unavailable("needs " + path + ", from the package " + package);
    }
    return load_model(path);
}

} // namespace

#ifdef FASTPICK_HAS_ASSIMP
World load_model(const std::string &path) {
    model file{};
    model_error error{};
    if (!model_load(path.c_str(), MODEL_GEOMETRY, &file, &error)) {
        throw std::runtime_error(path + ": " + error.message);
    }
    const std::unique_ptr<model, decltype(&model_free)> owner(&file, model_free);
    for (const model_error &warning : {file.loss_warning, file.precision_warning}) {
        if (warning.message[0] != '\0') {
            text_print(stderr, ("bench_pick: " + path + ": " + warning.message).c_str());
            std::fputc('\n', stderr);
        }
    }

    World world{.kind = Kind::Instances, .focus = file.bounds};
    std::vector<uint32_t> kept_as(file.mesh_count, UINT32_MAX);
    for (size_t i = 0; i < file.instance_count; ++i) {
        const model_instance &instance = file.instances[i];
        const model_mesh &mesh = file.meshes[instance.mesh];
        if (mesh.topology != FPK_TRIANGLES) {
            continue;
        }
        if (kept_as[instance.mesh] == UINT32_MAX) {
            kept_as[instance.mesh] = static_cast<uint32_t>(world.meshes.size());
            world.meshes.push_back({{mesh.positions, mesh.positions + mesh.vertex_count},
                                    {mesh.indices, mesh.indices + mesh.index_count}});
        }
        world.mesh_of.push_back(kept_as[instance.mesh]);
        world.transforms.push_back(model_centered_transform(&file, &instance));
    }
    if (world.size() == 0 || aabb_diagonal(file.bounds) == 0) {
        throw std::runtime_error(path + ": no triangle with an area, and rays hit nothing else");
    }
    return world;
}
#else
World load_model(const std::string &path) {
    throw Unavailable("built without Assimp, so cannot read " + path);
}
#endif

World load_bunny() {
    return load_packaged("glmark2-data", "glmark2/models/bunny.obj");
}

World load_asteroid() {
    return load_packaged("glmark2-data", "glmark2/models/asteroid-high.3ds");
}

World load_engine() {
    return load_packaged("assimp-testmodels",
                         "assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb");
}

World load_house() {
    return load_packaged("assimp-testmodels", "assimp/models/IFC/AC14-FZK-Haus.ifc");
}

World load_fine_bunny(bool quick) {
    return world_of(subdivided(subdivided(quick ? torus() : flattened(load_bunny()).meshes[0])));
}

} // namespace bench
