add_library(fastpick_distance_judge STATIC judge_distance.c judge_flat.c judge_program.c)
fastpick_strict(fastpick_distance_judge)
target_link_libraries(fastpick_distance_judge PUBLIC fastpick_test_support)

# An oracle suite that may include judge_distance.h.
function(fastpick_add_spatial_suite name)
  fastpick_add_oracle_suite(${name} ${ARGN})
  target_link_libraries(test_oracle_${name} PRIVATE fastpick_distance_judge)
endfunction()

fastpick_add_spatial_suite(distance_judge judge_self_check.c)
fastpick_add_spatial_suite(sweeps sweeps.c)
fastpick_add_spatial_suite(sweep_cases sweep_cases.c)
fastpick_add_spatial_suite(distances distances.c pair_scene.c)
fastpick_add_spatial_suite(overlaps overlaps.c pair_scene.c)
