if(TARGET fastpick_viewer_d3d11 AND MINGW AND CMAKE_CROSSCOMPILING)
  add_subdirectory(d3d11)
endif()
if(NOT TARGET fastpick_viewer OR NOT CRITERION_FOUND)
  return()
endif()

find_package(X11 QUIET)
find_program(FASTPICK_XVFB_RUN xvfb-run)
find_program(FASTPICK_XDOTOOL xdotool)
find_path(FASTPICK_TEST_MODELS glTF2 PATHS /usr/share/assimp/models
  DOC "Assimp's test models")
if(NOT (X11_FOUND AND FASTPICK_XVFB_RUN AND FASTPICK_XDOTOOL AND FASTPICK_TEST_MODELS))
  message(STATUS "fastpick: leaving out the viewer's tests, which need a virtual display and "
    "models (xvfb xauth xdotool libx11-dev assimp-testmodels)")
  return()
endif()

add_executable(test_viewer
  card.c coordinates.c direct3d.c driver.c edit_mode.c errors.c flags.c gltf.c hud.c masks.c mouse.c
  pointer.c self_check.c textures.c tools.c window_states.c)
fastpick_strict(test_viewer)
target_compile_definitions(test_viewer PRIVATE _GNU_SOURCE
  OWN_VIEWER="$<TARGET_FILE:fastpick_viewer>" MODELS="${FASTPICK_TEST_MODELS}")
target_link_libraries(test_viewer PRIVATE fastpick_tool_support PkgConfig::CRITERION X11::X11)
add_dependencies(test_viewer fastpick_viewer)

# One at a time: there is one pointer. Wine reads its arguments in the locale's encoding.
add_test(NAME viewer COMMAND ${FASTPICK_XVFB_RUN} --auto-servernum
  "--server-args=-screen 0 1280x800x24 -noreset" $<TARGET_FILE:test_viewer> --jobs 1)
set_tests_properties(viewer PROPERTIES TIMEOUT 600
  ENVIRONMENT "LC_ALL=C.UTF-8;SDL_VIDEODRIVER=x11;LIBGL_ALWAYS_SOFTWARE=1")
set_property(TEST viewer APPEND PROPERTY ENVIRONMENT
  "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")
set_tests_properties(viewer PROPERTIES COST 50) # among the slowest, so CTest starts it early
