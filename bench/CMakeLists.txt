add_executable(priorfit_bench main.cpp boosting.cpp families.cpp networks.cpp prediction.cpp workload.cpp)
target_link_libraries(priorfit_bench PRIVATE priorfit_reference priorfit_c)
