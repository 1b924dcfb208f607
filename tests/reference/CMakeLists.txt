find_library(lightgbm_library _lightgbm REQUIRED)
find_path(lightgbm_headers LightGBM/c_api.h REQUIRED)

add_library(priorfit_reference STATIC lightgbm.cpp single_fit.cpp)
target_include_directories(priorfit_reference PUBLIC ..)
target_include_directories(priorfit_reference SYSTEM PRIVATE ${lightgbm_headers})
target_link_libraries(priorfit_reference PUBLIC priorfit priorfit_internal PRIVATE ${lightgbm_library})
