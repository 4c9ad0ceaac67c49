find_package(Threads REQUIRED)

fastpick_add_suite(test_select
  SOURCES
    bad_input.c clicks.c desk.c facets.c filters.c hosts.c judge_click.c judge_geometry.c
    judge_sight.c random.c regions.c snaps.c trial.c
  LIBRARIES fastpick_test_support Threads::Threads)
target_compile_definitions(test_select PRIVATE _DEFAULT_SOURCE)
