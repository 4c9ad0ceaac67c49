find_package(PkgConfig)
pkg_check_modules(CRITERION IMPORTED_TARGET criterion)

foreach(part support library golden fuzz camera select pool cli viewer examples packaging abi)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
