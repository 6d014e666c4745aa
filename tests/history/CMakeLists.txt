if(TARGET warpgauge_history)
  warpgauge_test(test_history steps_test.cpp simulation.cpp)
  target_link_libraries(test_history PRIVATE warpgauge_history)
endif()
