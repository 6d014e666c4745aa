# The programs that time a kernel's candidates, and fit its cost model to them.
include_directories(${PROJECT_SOURCE_DIR}/kernels/src)

add_library(cost_fitting STATIC cost_fitting.cpp)
warpgauge_warnings(cost_fitting)

foreach(source conv2d_costs.cpp dgemm_costs.cpp fit_gemm_costs.cpp gemm_tilings.cu groupnorm_costs.cpp)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cost_fitting warpgauge_core warpgauge::kernels)
  warpgauge_warnings(${name})
endforeach()

warpgauge_benchmark(bench_histogram_tuning histogram_tuning.cu)
target_link_libraries(bench_histogram_tuning PRIVATE warpgauge::kernels)
