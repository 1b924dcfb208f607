find_package(GTest CONFIG REQUIRED)
include(GoogleTest)
add_subdirectory(reference)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(priorfit_tests ${unit_sources})
target_compile_options(priorfit_tests PRIVATE -O1)
target_link_libraries(priorfit_tests PRIVATE priorfit_reference priorfit_c GTest::gtest_main PkgConfig::xxhash)
gtest_discover_tests(priorfit_tests DISCOVERY_MODE PRE_TEST)
