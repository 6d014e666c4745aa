find_package(Threads REQUIRED)

# Header-only use of each, so that the programs run on machines that have none of them.
foreach(header rapidjson/reader.h CLI/App.hpp fmt/core.h xxhash.h boost/math/distributions/students_t.hpp)
  string(MAKE_C_IDENTIFIER "WARPGAUGE_INCLUDE_${header}" variable)
  find_path(${variable} ${header} REQUIRED)
  list(APPEND dependency_includes ${${variable}})
endforeach()

# Everything that needs no GPU.
warpgauge_glob(sources support results stats import verdict driver report cli)
list(FILTER sources EXCLUDE REGEX "/cli/main.cpp$")
add_library(warpgauge_core STATIC ${sources})
target_include_directories(warpgauge_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(warpgauge_core SYSTEM PUBLIC ${dependency_includes})
target_compile_definitions(warpgauge_core PUBLIC WARPGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpgauge_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(cli/command.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimize
warpgauge_warnings(warpgauge_core)

add_executable(warpgauge cli/main.cpp)
target_link_libraries(warpgauge PRIVATE warpgauge_core)
warpgauge_warnings(warpgauge)
