cmake_minimum_required(VERSION 3.25)
project(priorfit VERSION 0.1.0 LANGUAGES CXX)

option(PRIORFIT_DEVELOP "Build the tests, benchmarks and examples too" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-maybe-uninitialized -fno-semantic-interposition)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
add_subdirectory(src)
include(cmake/install.cmake)

if(PRIORFIT_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
