add_executable(history_calibration calibration.cpp ${PROJECT_SOURCE_DIR}/tests/history/simulation.cpp)
target_include_directories(history_calibration PRIVATE ${PROJECT_SOURCE_DIR}/tests/history)
target_link_libraries(history_calibration PRIVATE warpgauge_history)
warpgauge_warnings(history_calibration)
