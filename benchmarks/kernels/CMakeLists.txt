warpgauge_benchmark(bench_histogram histogram.cu)
target_link_libraries(bench_histogram PRIVATE warpgauge::kernels)

warpgauge_benchmark(bench_histogram_tuning histogram_tuning.cu)
target_include_directories(bench_histogram_tuning PRIVATE ${PROJECT_SOURCE_DIR}/kernels/src)
target_link_libraries(bench_histogram_tuning PRIVATE warpgauge::kernels)
