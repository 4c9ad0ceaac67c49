if(NOT TARGET fastpick_model)
  message(STATUS "fastpick: leaving out the command, which needs jsmn, stb and cglm "
                 "(libjsmn-dev, libstb-dev, libcglm-dev)")
  return()
endif()

add_executable(fastpick_cli
  answers.c camera.c closest.c columns.c contours.c fields.c flags.c info.c lines.c main.c
  options.c pick.c plane.c render.c report.c rows.c section.c shade.c spreadsheet.c svg.c table.c
  terminal.c values.c world.c)
fastpick_strict(fastpick_cli)
set_target_properties(fastpick_cli PROPERTIES OUTPUT_NAME fastpick PDB_NAME fastpick_cli)
target_link_libraries(fastpick_cli PRIVATE fastpick_model fastpick::fastpick)

if(FASTPICK_INSTALL)
  install(TARGETS fastpick_cli)
endif()
