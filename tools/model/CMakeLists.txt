find_package(assimp CONFIG QUIET)
find_package(Iconv QUIET) # part of the C library, except on Windows
if(NOT TARGET assimp::assimp OR NOT TARGET Iconv::Iconv OR NOT TARGET fastpick_tool_support)
  message(STATUS "fastpick: the tools cannot open models without Assimp, iconv, stb and cglm "
                 "(Debian: libassimp-dev, libstb-dev, libcglm-dev)")
  return()
endif()

file(GLOB assimp_sources CONFIGURE_DEPENDS assimp/*.c)
add_library(fastpick_model STATIC EXCLUDE_FROM_ALL
  affine.c bounds.c builder.c error.c guard.c locate.c mesh.c model.c ${assimp_sources})
fastpick_strict(fastpick_model)
if(WIN32)
  target_sources(fastpick_model PRIVATE guard_win32.c)
  target_compile_definitions(fastpick_model PRIVATE _CRT_SECURE_NO_WARNINGS)
else()
  target_sources(fastpick_model PRIVATE guard_posix.c)
  target_compile_definitions(fastpick_model PRIVATE _XOPEN_SOURCE=700 _DARWIN_C_SOURCE)
endif()
target_compile_definitions(fastpick_model PUBLIC FASTPICK_HAS_MODEL FASTPICK_HAS_ASSIMP)
target_link_libraries(fastpick_model PUBLIC fastpick_tool_support PRIVATE assimp::assimp Iconv::Iconv)
