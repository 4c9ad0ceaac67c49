# A stand-alone project that takes fastpick in each way that an engine might.
cmake_minimum_required(VERSION 3.21)
project(engine LANGUAGES C)

if(ENGINE_SUBDIRECTORY)
  # The first flag repeats one of fastpick's own, which CMake must not drop for that.
  add_compile_options(-ffp-contract=off -Ofast -ffp-contract=fast -march=native)
  add_subdirectory(${ENGINE_SUBDIRECTORY} fastpick)
elseif(ENGINE_GIT_URL)
  add_compile_options(-ffast-math -march=native)
  include(FetchContent)
  FetchContent_Declare(fastpick GIT_REPOSITORY ${ENGINE_GIT_URL} GIT_TAG ${ENGINE_GIT_TAG})
  FetchContent_MakeAvailable(fastpick)
else()
  find_package(fastpick 1.0 REQUIRED)
endif()

add_executable(engine main.c)
target_link_libraries(engine PRIVATE fastpick::fastpick)

if(fastpick_SOURCE_DIR)
  get_directory_property(parts DIRECTORY ${fastpick_SOURCE_DIR} SUBDIRECTORIES)
  if(NOT parts STREQUAL "${fastpick_SOURCE_DIR}/src")
    message(FATAL_ERROR "As a subproject, fastpick must build the library alone, not: ${parts}")
  endif()

  # The golden test, on the library as this project built it. Linking with fast-math turns
  # flush-to-zero on for the process.
  set_directory_properties(PROPERTIES COMPILE_OPTIONS -O1 LINK_OPTIONS -ffast-math)
  add_subdirectory(${fastpick_SOURCE_DIR}/tests/support support)
  add_subdirectory(${fastpick_SOURCE_DIR}/tests/golden golden)
endif()
