cmake_minimum_required(VERSION 3.21)
project(fastpick
  VERSION 1.1.0
  DESCRIPTION "Fast, watertight ray picking and editor selection"
  LANGUAGES C)

option(FASTPICK_BUILD_CLI "Build the fastpick command" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_BUILD_VIEWER "Build the viewer" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_BUILD_BENCH "Build bench_pick" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_FUZZ "Instrument the library for libFuzzer, and build the fuzzers (Clang)" OFF)
option(FASTPICK_ASSERTIONS "Check the library's invariants in every build type, not only in Debug" OFF)
option(FASTPICK_OPTIMIZE_DEBUG "Optimise the library in Debug builds too" ON)
option(FASTPICK_WASM_SIMD "Use SIMD128 on WebAssembly" ON)
option(FASTPICK_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build fastpick as a shared library" OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # Windows finds a DLL only beside the program.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(GNUInstallDirs)
include(tools/cmake/headers.cmake)
include(tools/cmake/simde.cmake)
include(tools/cmake/strict.cmake)

# An installed program finds the shared library wherever the prefix is moved.
if(PROJECT_IS_TOP_LEVEL AND BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set(CMAKE_INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib})
endif()

add_subdirectory(src)
if(FASTPICK_INSTALL)
  include(tools/cmake/install.cmake)
endif()

# The benchmark and the header test use C++. Once any folder does, every folder that links Assimp
# must know the language, so it is enabled here.
if((FASTPICK_BUILD_BENCH OR FASTPICK_BUILD_TESTS) AND NOT CMAKE_CROSSCOMPILING)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
  endif()
endif()

if(FASTPICK_BUILD_TESTS)
  enable_testing() # before the benchmark, which has tests of its own
endif()
if(FASTPICK_BUILD_CLI OR FASTPICK_BUILD_VIEWER OR FASTPICK_BUILD_BENCH)
  add_subdirectory(tools/support)
  add_subdirectory(tools/model)
endif()
if(FASTPICK_BUILD_CLI)
  add_subdirectory(tools/cli)
endif()
if(FASTPICK_BUILD_VIEWER)
  add_subdirectory(tools/viewer)
endif()
if(FASTPICK_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(UNIX AND (FASTPICK_BUILD_BENCH OR (EMSCRIPTEN AND FASTPICK_BUILD_TESTS)))
  add_subdirectory(bench/wasm)
endif()
if(FASTPICK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
