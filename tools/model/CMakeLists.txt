find_package(assimp CONFIG QUIET)
if(NOT TARGET assimp::assimp OR NOT TARGET fastpick_tool_support)
  message(STATUS "fastpick: the tools cannot open models without Assimp and stb "
                 "(Debian: libassimp-dev, libstb-dev)")
  return()
endif()

add_library(fastpick_model STATIC EXCLUDE_FROM_ALL
  error.c import.c locate.c material.c model.c plain_text.c sources.c)
fastpick_strict(fastpick_model)
target_compile_definitions(fastpick_model PUBLIC FASTPICK_HAS_MODEL)
target_link_libraries(fastpick_model PUBLIC fastpick_tool_support PRIVATE assimp::assimp)
