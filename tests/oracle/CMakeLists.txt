# The suites that check the library's answers against the brute-force oracle in tests/support.
foreach(suite
    batches crossings deforming edits filters flat_kernels image_rays meshes objects origins
    pitfalls sections self_check watertight)
  fastpick_add_oracle_suite(${suite} ${suite}.c)
endforeach()
# These are slow under qemu, so CTest starts them early.
set_tests_properties(oracle_objects oracle_watertight PROPERTIES COST 40)

if(FASTPICK_HAS_ASSIMP AND EXISTS /usr/share/glmark2/models)
  fastpick_add_oracle_suite(real_meshes real_meshes.c ../spatial/contour_list.c)
  target_link_libraries(test_oracle_real_meshes PRIVATE fastpick_model)
endif()

if(UNIX AND NOT EMSCRIPTEN)
  fastpick_add_oracle_suite(guard_pages guard_pages.c)
  target_compile_definitions(test_oracle_guard_pages PRIVATE _DEFAULT_SOURCE)
endif()
