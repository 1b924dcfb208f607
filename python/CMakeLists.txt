find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
file(GLOB nanobind_folders LIST_DIRECTORIES true ${PRIORFIT_ENVIRONMENT}/lib/python3*/site-packages/nanobind)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folders})

# It links the engine itself and no Arrow. Its C++ runtime is private, so it loads beside any other.
file(GLOB sources CONFIGURE_DEPENDS extension/*.cpp)
nanobind_add_module(priorfit_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN priorfit ${sources})
set(package ${CMAKE_CURRENT_BINARY_DIR}/priorfit)
set_target_properties(priorfit_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(priorfit_python PRIVATE PRIORFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(priorfit_python PRIVATE priorfit_predict_objects priorfit_train_objects)
target_link_options(priorfit_python PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/extension/exports.map)

# Links complete the package in the build folder, where tests and benchmarks import it.
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/_native SYMBOLIC)
file(GLOB modules CONFIGURE_DEPENDS priorfit/*.py priorfit/*.pyi priorfit/compare priorfit/meta
  priorfit/report ../portfolios)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

# What the program in the build folder hands its Python commands over to.
file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/priorfit-python
  CONTENT "#!/bin/sh\nPYTHONPATH='${CMAKE_CURRENT_BINARY_DIR}' exec '${Python_EXECUTABLE}' \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
