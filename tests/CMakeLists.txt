find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(priorfit_test_support STATIC support/support.cpp)
target_include_directories(priorfit_test_support PUBLIC .)
target_compile_options(priorfit_test_support PUBLIC -O1)
target_link_libraries(priorfit_test_support PUBLIC priorfit_train priorfit_internal GTest::gtest)

function(add_suite name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE priorfit_test_support GTest::gtest_main ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

add_suite(priorfit_neural_tests neural)
add_executable(priorfit_neural_probe neural/probe.cpp)
target_link_libraries(priorfit_neural_probe PRIVATE priorfit_test_support)

if(PRIORFIT_FILES)
  add_subdirectory(reference)
  add_suite(priorfit_tests unit priorfit_reference priorfit_c priorfit_io Eigen3::Eigen PkgConfig::xxhash)
endif()
