warpgauge_glob(sources .)
warpgauge_test(test_kernels ${sources})
target_include_directories(test_kernels PRIVATE ${PROJECT_SOURCE_DIR}/kernels/src)
target_link_libraries(test_kernels PRIVATE warpgauge::kernels)
