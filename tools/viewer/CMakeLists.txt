if(NOT TARGET fastpick_tool_support)
  return()
endif()

# One app, over the back end in the folder `back_end`. Tests link ${target}_app, which is all but main.
function(fastpick_add_viewer target program back_end)
  file(GLOB back_end_sources CONFIGURE_DEPENDS ${back_end}/*.c)
  add_library(${target}_app STATIC
    alpha_mask.c app.c canvas.c caps.c content_query.c demo.c drop.c edit_mode.c element_strokes.c
    event_loop.c failure.c font.c geometry.c gizmo.c ground.c guides.c hud.c import.c input.c
    journal.c keys.c measure.c options.c orbit.c painter.c patterns.c region.c region_canvas.c
    screenshot.c section.c selection.c self_check.c shrink.c snap.c stb_font.c viewer.c
    viewer_scene.c ${back_end_sources})
  fastpick_strict(${target}_app)
  target_include_directories(${target}_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target}_app PUBLIC
    fastpick::fastpick fastpick_tool_support $<TARGET_NAME_IF_EXISTS:fastpick_model> ${ARGN})

  add_executable(${target} main.c)
  fastpick_strict(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${program})
  target_link_libraries(${target} PRIVATE ${target}_app)
  if(FASTPICK_INSTALL)
    install(TARGETS ${target})
  endif()
endfunction()

set_source_files_properties(stb_font.c PROPERTIES COMPILE_OPTIONS $<IF:$<C_COMPILER_ID:MSVC>,/w,-w>)

if(WIN32)
  fastpick_add_viewer(fastpick_viewer_d3d11 fastpick-viewer-d3d11 d3d11
    d3d11 d3dcompiler dwmapi dxguid imm32 wtsapi32)
  # Windows 10, for a scale of each monitor's own.
  target_compile_definitions(fastpick_viewer_d3d11_app PUBLIC
    _WIN32_WINNT=0x0A00 WINVER=0x0A00 _CRT_SECURE_NO_WARNINGS)
  return()
endif()

find_package(SDL2 2.0.18 CONFIG QUIET)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
if(TARGET SDL2::SDL2 AND TARGET OpenGL::GL)
  fastpick_add_viewer(fastpick_viewer fastpick-viewer opengl SDL2::SDL2 OpenGL::GL)
else()
  message(STATUS "fastpick: leaving out the viewer, which needs SDL2 and OpenGL (libsdl2-dev)")
endif()
