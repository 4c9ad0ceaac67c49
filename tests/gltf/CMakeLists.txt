if(NOT TARGET fastpick_model OR NOT CRITERION_FOUND)
  return()
endif()

fastpick_add_suite(test_gltf
  SOURCES accessors.c files.c materials.c poses.c writer.c LIBRARIES fastpick_model)
target_compile_definitions(test_gltf PRIVATE _XOPEN_SOURCE=700)

set(plain_box /usr/share/assimp/models/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb)
find_program(FASTPICK_DRACO_TRANSCODER draco_transcoder)
if(FASTPICK_HAS_ASSIMP AND FASTPICK_DRACO_TRANSCODER AND EXISTS ${plain_box})
  set(draco_box ${CMAKE_CURRENT_BINARY_DIR}/draco_box.glb)
  add_custom_command(OUTPUT ${draco_box}
    COMMAND ${FASTPICK_DRACO_TRANSCODER} -i ${plain_box} -o ${draco_box})
  target_sources(test_gltf PRIVATE ${draco_box})
  target_compile_definitions(test_gltf PRIVATE PLAIN_BOX="${plain_box}" DRACO_BOX="${draco_box}")
else()
  message(STATUS "fastpick: leaving out a test of Draco (draco, assimp-testmodels)")
endif()
