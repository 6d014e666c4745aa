warpgauge_benchmark(example_host_sort host_sort.cpp)
if(WARPGAUGE_HAS_CUDA)
  warpgauge_benchmark(example_copy copy.cu)
endif()
