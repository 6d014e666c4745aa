if(TARGET warpgauge::kernels AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/kernels/CMakeLists.txt)
  add_subdirectory(kernels)
endif()
