# vcpkg has stb's headers at the top of include/, the others in stb/. That folder holds nothing
# else, so a cross compiler can share the host's.
find_path(FASTPICK_STB_DIR stb_image.h
  PATHS /usr/local/include /usr/include
  PATH_SUFFIXES stb
  DOC "The folder that holds stb_image.h"
  CMAKE_FIND_ROOT_PATH_BOTH)
fastpick_find_headers(FASTPICK_CGLM_DIR cglm/struct.h cglm_dir)
if(NOT FASTPICK_STB_DIR OR NOT cglm_dir)
  message(STATUS "fastpick: leaving out the tools, which need stb and cglm "
                 "(Debian: libstb-dev, libcglm-dev)")
  return()
endif()

add_library(fastpick_tool_support STATIC EXCLUDE_FROM_ALL
  aabb.c arguments.c buffer.c clock.c console.c file.c image.c number.c parse.c stb.c
  text.c vector.c view.c)
fastpick_strict(fastpick_tool_support)
target_include_directories(fastpick_tool_support
  PUBLIC ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR}/include)
target_include_directories(fastpick_tool_support SYSTEM PUBLIC ${FASTPICK_STB_DIR} ${cglm_dir})
# stb's PNG encoder shifts signed values on purpose.
set_source_files_properties(stb.c PROPERTIES
  COMPILE_OPTIONS "$<IF:$<C_COMPILER_ID:MSVC>,/w,-w;-fno-sanitize=shift>")

if(WIN32)
  target_sources(fastpick_tool_support PRIVATE file_win32.c)
  target_compile_definitions(fastpick_tool_support PRIVATE _CRT_SECURE_NO_WARNINGS)
  target_link_libraries(fastpick_tool_support PRIVATE shell32)
else()
  target_sources(fastpick_tool_support PRIVATE file_posix.c)
  target_compile_definitions(fastpick_tool_support PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
  target_link_libraries(fastpick_tool_support PUBLIC m)
endif()
