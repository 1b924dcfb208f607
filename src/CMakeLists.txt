# What code that includes the private headers needs.
add_library(priorfit_internal INTERFACE)
target_include_directories(priorfit_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(priorfit_internal SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(priorfit_internal INTERFACE fmt::fmt hwy::hwy hwy::hwy_contrib nlohmann_json::nlohmann_json)
# Kernels are compiled for AVX-512, AVX2 and the baseline, or for NEON. The other targets would add
# build time and no speed, and SVE's vectors cannot be members of a class.
target_compile_definitions(priorfit_internal INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_AVX10_2|HWY_AVX3_SPR|HWY_AVX3_ZEN4|HWY_AVX3_DL|HWY_SSE4|HWY_SSSE3|HWY_ALL_SVE)")

# The objects of every source file in the given layers, as priorfit_NAME_objects.
function(add_layers name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(priorfit_${name}_objects OBJECT ${sources})
  target_link_libraries(priorfit_${name}_objects PUBLIC priorfit_internal)
endfunction()

# Those objects as the installed library priorfit::NAME.
function(add_shared_library name)
  add_library(priorfit_${name} SHARED)
  add_library(priorfit::${name} ALIAS priorfit_${name})
  set_target_properties(priorfit_${name} PROPERTIES EXPORT_NAME ${name}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(priorfit_${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(priorfit_${name} PRIVATE $<BUILD_INTERFACE:priorfit_${name}_objects>)
  target_link_options(priorfit_${name} PRIVATE LINKER:--no-undefined,-Bsymbolic-functions)
endfunction()

set(manifest_schema ${CMAKE_CURRENT_SOURCE_DIR}/model/file/manifest.fbs)
set(manifest_header ${PROJECT_BINARY_DIR}/generated/manifest_generated.h)
add_custom_command(OUTPUT ${manifest_header} DEPENDS ${manifest_schema}
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${PROJECT_BINARY_DIR}/generated ${manifest_schema})

add_layers(predict base table model)
target_sources(priorfit_predict_objects PRIVATE ${manifest_header})
target_link_libraries(priorfit_predict_objects PRIVATE flatbuffers::flatbuffers PkgConfig::xxhash
  Taskflow::Taskflow Threads::Threads utf8proc::utf8proc zstd::libzstd_shared)
add_shared_library(predict)
target_compile_features(priorfit_predict INTERFACE cxx_std_20)

# What a fit needs of portfolios/, as the rows of a C++ table.
set(portfolios ${PROJECT_SOURCE_DIR}/portfolios)
file(GLOB shipped CONFIGURE_DEPENDS RELATIVE ${portfolios} ${portfolios}/*/default.json ${portfolios}/*.json)
foreach(name IN LISTS shipped)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${portfolios}/${name})
  file(READ ${portfolios}/${name} text)
  string(APPEND shipped_rows "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/shipped_files.inc CONTENT "@shipped_rows@" @ONLY)

add_layers(train metrics features learners search meta compare)
target_link_libraries(priorfit_train_objects PRIVATE DNNL::dnnl Eigen3::Eigen ${libsvm} PkgConfig::xxhash)
target_include_directories(priorfit_train_objects SYSTEM PRIVATE ${boost_headers})
add_shared_library(train)
target_link_libraries(priorfit_train PUBLIC priorfit_predict)

if(NOT PRIORFIT_FILES)
  return()
endif()

add_layers(io io)
target_link_libraries(priorfit_io_objects PRIVATE Arrow::arrow_shared ICU::i18n ICU::uc Parquet::parquet_shared)
add_shared_library(io)
target_link_libraries(priorfit_io PUBLIC priorfit_predict)

# It carries its own C++ runtime and exports only the C functions, so it suits any host program.
add_layers(c c)
add_shared_library(c)
target_link_libraries(priorfit_c PRIVATE $<BUILD_INTERFACE:priorfit_predict_objects>)
target_link_options(priorfit_c PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)

add_library(priorfit INTERFACE)
add_library(priorfit::priorfit ALIAS priorfit)
target_link_libraries(priorfit INTERFACE priorfit_train priorfit_io)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(priorfit_cli ${cli_sources})
set_target_properties(priorfit_cli PROPERTIES OUTPUT_NAME priorfit)
target_compile_definitions(priorfit_cli PRIVATE PRIORFIT_VERSION="${PROJECT_VERSION}")
target_compile_options(priorfit_cli PRIVATE -O1)  # Nothing in it is hot, and CLI11 is slow to optimise.
target_link_libraries(priorfit_cli PRIVATE priorfit priorfit_internal CLI11::CLI11 indicators::indicators)
