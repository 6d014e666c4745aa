# Each folder of benchmarks that has something to build.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT TARGET warpgauge::kernels)
  list(FILTER lists EXCLUDE REGEX "/kernels/CMakeLists.txt$")
endif()
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
