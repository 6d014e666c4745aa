# Linked statically where that can be, so that the program runs on machines that have no SQLite.
find_path(WARPGAUGE_SQLITE_INCLUDE sqlite3.h REQUIRED)
find_library(WARPGAUGE_SQLITE_LIBRARY NAMES libsqlite3.a sqlite3 REQUIRED)

warpgauge_glob(sources .)
add_library(warpgauge_history OBJECT ${sources})
target_include_directories(warpgauge_history SYSTEM PRIVATE ${WARPGAUGE_SQLITE_INCLUDE})
target_link_libraries(warpgauge_history PUBLIC warpgauge_core ${WARPGAUGE_SQLITE_LIBRARY})
warpgauge_warnings(warpgauge_history)
target_link_libraries(warpgauge PRIVATE warpgauge_history)
