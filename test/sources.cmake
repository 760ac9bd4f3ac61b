# The tests that every backend shares.
file(GLOB suiteSources CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/algo/*.cpp ${CMAKE_CURRENT_LIST_DIR}/atomic/*.cpp ${CMAKE_CURRENT_LIST_DIR}/core/*.cpp
  ${CMAKE_CURRENT_LIST_DIR}/host/*.cpp ${CMAKE_CURRENT_LIST_DIR}/kernel/*.cpp)
list(FILTER suiteSources EXCLUDE REGEX "/(reference|trial|switchedOff)\\.cpp$")
