# The cpu backend for another processor, with its tests of atomics and barriers. CMAKE_CROSSCOMPILING_EMULATOR runs them.
cmake_minimum_required(VERSION 3.25)
project(criaAarch64 CXX)

set(CRIA_BACKEND cpu)
add_subdirectory(../.. cria)
include(../../cmake/warnings.cmake)
include(../sources.cmake)
find_package(GTest REQUIRED)
enable_testing()

list(FILTER suiteSources INCLUDE REGEX "/(atomic|kernel)(/[^/]*|Tests.cpp)$")
add_executable(suite ${suiteSources} ../atomic/trial.cpp)
target_include_directories(suite PRIVATE ..)
target_link_libraries(suite PRIVATE cria::cria GTest::gtest_main)
# QEMU starts no second program for a death test. On x86 it also lets an ldar pass an earlier stlr, for std::atomic too.
add_test(NAME Aarch64.AtomicsAndKernels COMMAND suite --gtest_brief=1
  --gtest_filter=-Soak.*:Large.*:Misuse.*:Exit.*:Litmus.OneOfTwoSequentiallyConsistentStoresIsSeen)
set_tests_properties(Aarch64.AtomicsAndKernels PROPERTIES TIMEOUT 600)
