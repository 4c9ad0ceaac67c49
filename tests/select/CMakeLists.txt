fastpick_add_oracle_suite(selection
  facets.c judge_click.c judge_geometry.c judge_sight.c random.c trial.c)

if(CRITERION_FOUND)
  find_package(Threads REQUIRED)
  fastpick_add_suite(test_select
    SOURCES bad_input.c clicks.c desk.c filters.c hosts.c regions.c snaps.c trial.c
    LIBRARIES fastpick_test_support Threads::Threads)
  target_compile_definitions(test_select PRIVATE _DEFAULT_SOURCE)
endif()
