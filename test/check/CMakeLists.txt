# These build for every backend, so that other tools can be tried on them.
add_library(bugs OBJECT EXCLUDE_FROM_ALL clusterBugs.cpp meetingBugs.cpp memoryBugs.cpp orderingBugs.cpp queueBugs.cpp)
cria_enable(bugs)
add_executable(runBug EXCLUDE_FROM_ALL runBug.cpp)
target_link_libraries(runBug PRIVATE bugs)
cria_enable(runBug)
add_executable(traffic EXCLUDE_FROM_ALL traffic.cpp)
cria_enable(traffic)

if(NOT criaBackend STREQUAL "check")
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(checkSuite gallery.cpp hosts.cpp idioms.cpp oracle.cpp queueOracle.cpp reports.cpp values.cpp)
target_link_libraries(checkSuite PRIVATE bugs testSupport OpenMP::OpenMP_CXX)
cria_enable(checkSuite)
gtest_discover_tests(checkSuite DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
gtest_discover_tests(checkSuite DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX wave64. TEST_FILTER "-*OfQueues"
  PROPERTIES TIMEOUT 300 ENVIRONMENT CRIA_WARP_SIZE=64)

# The first has its hooks in spite of the property. The second loses them to a later option, and must say so.
add_executable(application application.cpp)
set_target_properties(application PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
file(CONFIGURE OUTPUT unhooked.cpp CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/application.cpp\"\n")
add_executable(unhooked ${CMAKE_CURRENT_BINARY_DIR}/unhooked.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/unhooked.cpp PROPERTIES COMPILE_OPTIONS -flto)
target_link_options(unhooked PRIVATE -flto)
add_executable(ownAllocator ownAllocator.cpp)
foreach(program application unhooked ownAllocator)
  cria_enable(${program})
endforeach()
add_dependencies(application traffic)
add_test(NAME Check.Settings COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../scripts/checkSettings.sh $<TARGET_FILE:application>
                                     $<TARGET_FILE:unhooked>)
add_test(NAME Check.LetsAProgramReplaceOperatorNew COMMAND ownAllocator)
set_tests_properties(Check.LetsAProgramReplaceOperatorNew PROPERTIES TIMEOUT 30 PASS_REGULAR_EXPRESSION "^200 after 1 signal\n$")
add_test(NAME Check.AdviceMatchesAProfiler COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compareProfiler $<TARGET_FILE:traffic>)
