if(WARPGAUGE_HAS_CUDA)
  # Some 300 kernels, which only benchmarks/tune/time_tune.py needs: ./dev build bench_tune
  warpgauge_benchmark(bench_tune sgemm.cu transpose.cu)
  set_target_properties(bench_tune PROPERTIES EXCLUDE_FROM_ALL ON CUDA_ARCHITECTURES 90)
endif()
