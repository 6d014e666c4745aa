warpgauge_benchmark(bench_histogram histogram.cu)
target_link_libraries(bench_histogram PRIVATE warpgauge::kernels)
