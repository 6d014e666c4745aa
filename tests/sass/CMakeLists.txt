warpgauge_test(test_sass sass_test.cpp)
target_link_libraries(test_sass PRIVATE warpgauge_sass rapidcheck)
