# The buggy kernels build for every backend, so that other tools can be tried on them.
add_library(bugs OBJECT EXCLUDE_FROM_ALL meetingBugs.cpp orderingBugs.cpp)
cria_enable(bugs)
add_executable(runBug EXCLUDE_FROM_ALL runBug.cpp)
target_link_libraries(runBug PRIVATE bugs)
cria_enable(runBug)

if(criaBackend STREQUAL "check")
  add_executable(checkSuite gallery.cpp oracle.cpp reports.cpp)
  target_link_libraries(checkSuite PRIVATE bugs testSupport)
  cria_enable(checkSuite)
  gtest_discover_tests(checkSuite DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
  gtest_discover_tests(checkSuite DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX wave64.
    PROPERTIES TIMEOUT 300 ENVIRONMENT CRIA_WARP_SIZE=64)
endif()
