find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import vl_convert" RESULT_VARIABLE lacks_bundle OUTPUT_QUIET ERROR_QUIET)
if(lacks_bundle)
  message(FATAL_ERROR "The HTML report takes its chart library from the Python package vl-convert-python. Install it:\n"
                      "  ${Python_EXECUTABLE} -m pip install \"vl-convert-python==1.9.*\"\n"
                      "or name a Python that has it with -DPython_EXECUTABLE=PATH.")
endif()

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*)
set(template ${CMAKE_CURRENT_BINARY_DIR}/template.cpp)
add_custom_command(
  OUTPUT ${template}
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/embed.py ${template}
  DEPENDS embed.py ${page_files}
  COMMENT "Embedding the report's page"
  VERBATIM)

warpgauge_glob(sources .)
add_library(warpgauge_html OBJECT ${sources} ${template})
target_link_libraries(warpgauge_html PUBLIC warpgauge_core)
warpgauge_warnings(warpgauge_html)
target_link_libraries(warpgauge PRIVATE warpgauge_html)
