# The host's tests under ThreadSanitizer, on both drivers. src/gpu gets CUDA's real header, a stand-in for its runtime
# with two devices, and the CPU's kernels. Needs g++, and CUDA_INCLUDE_DIR from CUDA 12.5 to 12.9.
cmake_minimum_required(VERSION 3.25)
project(criaDrivers CXX)

include(../../cmake/warnings.cmake)
find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
include(GoogleTest)
enable_testing()

set(CMAKE_CXX_STANDARD 20)
cmake_path(SET src NORMALIZE ${PROJECT_SOURCE_DIR}/../../src)
if(NOT FOR_LINTER)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  # The sanitizer's own call stack cannot follow a fiber, so a report names only the two accesses.
  add_compile_options(-g1 -fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -Wno-tsan)
  add_link_options(-fsanitize=thread)
endif()
add_compile_definitions(CRIA_BACKEND_CPU CRIA_DETAIL_COVERS_BY_ONE_THREAD=false)
include_directories(.. ../../include ${src})
include_directories(SYSTEM ${CUDA_INCLUDE_DIR})
link_libraries(GTest::gtest_main Boost::context atomic ${CMAKE_DL_LIBS})

file(GLOB tests CONFIGURE_DEPENDS ../host/*.cpp)
file(GLOB common CONFIGURE_DEPENDS ${src}/common/*.cpp)
file(GLOB cpu CONFIGURE_DEPENDS ${src}/cpu/*.cpp)
file(GLOB gpu CONFIGURE_DEPENDS ${src}/gpu/*.cpp)
file(GLOB fake CONFIGURE_DEPENDS fake*.cpp)
set(fibers ${cpu})
list(FILTER fibers INCLUDE REGEX "/(block|crashes|fiber|taskThread|worker).cpp")
list(REMOVE_ITEM cpu ${fibers})

add_library(tests OBJECT ${tests})
add_library(common OBJECT ${common} ${fibers})
add_executable(onCpu ${cpu})
target_link_libraries(onCpu tests common OpenMP::OpenMP_CXX)
add_executable(onStandIn ${gpu} ${fake} vendorRules.cpp)
target_link_libraries(onStandIn tests common)
# The stand-in must learn the size of a kernel's arguments, which a real launch reads from the machine code.
set_source_files_properties(${src}/gpu/stream.cpp PROPERTIES COMPILE_DEFINITIONS configOf=registerAndConfigure)
set_source_files_properties(vendorRules.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The sanitizer allows no thread after a fork, does not see OpenMP's ordering, and holds freed memory back.
set(leftOut "-Soak.*:Fork.*")
gtest_discover_tests(onCpu TEST_PREFIX cpu. TEST_FILTER ${leftOut}:Devices.*
  PROPERTIES TIMEOUT 120 ENVIRONMENT OMP_NUM_THREADS=1)
# The stand-in lives in one process. With no pool of its own it is like ROCm.
set(leftOut "-Soak.MemoryStays*:Ipc.*:Buffer.AdoptsPlain*")
gtest_discover_tests(onStandIn TEST_PREFIX pools. TEST_FILTER ${leftOut} PROPERTIES TIMEOUT 120)
gtest_discover_tests(onStandIn TEST_PREFIX noPools. TEST_FILTER ${leftOut}
  PROPERTIES TIMEOUT 120 ENVIRONMENT FAKE_NO_POOLS=1)
