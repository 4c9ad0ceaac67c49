if(NOT FASTPICK_FUZZ)
  return()
endif()

# For a long run: test_fuzz -max_total_time=1200 -max_len=400 -len_control=0 CORPUS_FOLDER
add_executable(test_fuzz fuzz.c input.c queries.c state.c)
fastpick_strict(test_fuzz)
target_compile_options(test_fuzz PRIVATE -fsanitize=fuzzer)
target_link_options(test_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(test_fuzz PRIVATE fastpick_test_support fastpick_private_headers)
add_test(NAME fuzz COMMAND test_fuzz -seed=1 -runs=5000 -max_len=400 -len_control=0)
set_tests_properties(fuzz PROPERTIES TIMEOUT 300)

if(NOT TARGET fastpick_model)
  return()
endif()

# For a long run: test_fuzz_gltf -max_total_time=1200 CORPUS_FOLDER, with some glTF files there
add_executable(test_fuzz_gltf gltf.c)
fastpick_strict(test_fuzz_gltf)
target_compile_definitions(test_fuzz_gltf PRIVATE _XOPEN_SOURCE=700)
target_compile_options(test_fuzz_gltf PRIVATE -fsanitize=fuzzer)
target_link_options(test_fuzz_gltf PRIVATE -fsanitize=fuzzer)
target_link_libraries(test_fuzz_gltf PRIVATE fastpick_model)
add_test(NAME fuzz_gltf
  COMMAND test_fuzz_gltf -seed=1 -runs=5000 -seed_inputs=${CMAKE_CURRENT_SOURCE_DIR}/seed.gltf)
set_tests_properties(fuzz_gltf PROPERTIES TIMEOUT 300)
