if(NOT TARGET fastpick_cli OR NOT FASTPICK_HAS_ASSIMP)
  return()
endif()
find_program(FASTPICK_JQ jq)
if(NOT CRITERION_FOUND OR NOT FASTPICK_JQ OR NOT EXISTS /usr/share/assimp/models)
  message(STATUS "fastpick: leaving out the command's tests, which need Criterion, jq and "
                 "Assimp's test models (libcriterion-dev, jq, assimp-testmodels)")
  return()
endif()

fastpick_add_suite(test_tools SOURCES framing.c loader.c polygons.c numbers.c
  LIBRARIES fastpick_model)
target_compile_definitions(test_tools PRIVATE _XOPEN_SOURCE=700)

add_executable(pixel_reader pixel_reader.c)
fastpick_strict(pixel_reader)
target_link_libraries(pixel_reader PRIVATE fastpick_tool_support)

set(suites pick render tables cuts usage files damage corpus)
find_program(FASTPICK_GLTFPACK gltfpack)
find_program(FASTPICK_DRACO_TRANSCODER draco_transcoder)
if(FASTPICK_GLTFPACK AND FASTPICK_DRACO_TRANSCODER)
  list(APPEND suites compressed)
else()
  message(STATUS "fastpick: leaving out the tests of compressed glTF (gltfpack, draco)")
endif()
if(FASTPICK_INSTALL AND PROJECT_IS_TOP_LEVEL)
  list(APPEND suites manual)
endif()
foreach(suite ${suites})
  add_test(NAME cli_${suite}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.sh
            $<TARGET_FILE:fastpick_cli> $<TARGET_FILE:pixel_reader>)
  set_tests_properties(cli_${suite} PROPERTIES TIMEOUT 600)
endforeach()
set_tests_properties(cli_corpus PROPERTIES COST 40) # slow, so CTest starts it early
