add_executable(verdict_calibration calibration.cpp ${PROJECT_SOURCE_DIR}/tests/verdict/simulation.cpp)
target_include_directories(verdict_calibration PRIVATE ${PROJECT_SOURCE_DIR}/tests/verdict)
target_link_libraries(verdict_calibration PRIVATE warpgauge_core)
warpgauge_warnings(verdict_calibration)

if(WARPGAUGE_HAS_CUDA)
  warpgauge_benchmark(bench_planted planted.cu ../tool/mixed.cu)
  target_link_libraries(bench_planted PRIVATE CUDA::cublas)
endif()
