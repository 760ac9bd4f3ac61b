# A user's project whose C++ settings must reach a source that becomes CUDA or HIP, or be named at configure time.
cmake_minimum_required(VERSION 3.25)
project(flags CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CUDA_ARCHITECTURES 90)
set(CMAKE_HIP_ARCHITECTURES gfx90a)
set(CMAKE_BUILD_TYPE Debug)
string(APPEND CMAKE_CXX_FLAGS " -D FROM_FLAGS=1 -O1 -ffast-math -Wall -Wpedantic -Wold-style-cast -Werror")
string(APPEND CMAKE_CXX_FLAGS_DEBUG " -DFROM_CONFIGURATION=2 -funroll-loops")
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -DUNWANTED")
set(CMAKE_CUDA_FLAGS -Xcompiler=-fno-unroll-loops)
set(CMAKE_HIP_FLAGS -fno-unroll-loops)

find_package(cria REQUIRED)
add_subdirectory(kept)
target_compile_definitions(kept PRIVATE $<$<COMPILE_LANGUAGE:CXX>:FROM_LATER=6>)

# This built with cria 0.1, and would not with any of these settings.
add_executable(lost lost.cpp)
cria_enable(lost)
target_compile_options(lost PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-D_GLIBCXX_ASSERTIONS;-mno-such-thing>"
  $<$<COMPILE_LANGUAGE:CXX>:-D$<UPPER_CASE:unwanted>>)
target_precompile_headers(lost PRIVATE hostOnly.hpp)
add_library(newer INTERFACE)
target_compile_features(newer INTERFACE cxx_std_23)
target_link_libraries(lost PRIVATE newer)
set_target_properties(lost PROPERTIES CXX_VISIBILITY_PRESET hidden)

# And this would not with its instruction set, nor with OpenMP.
add_library(hostBranch OBJECT hostBranch.cpp)
cria_enable(hostBranch)
target_compile_options(hostBranch PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-mavx2;-fopenmp>")

add_library(switchedOff OBJECT lost.cpp)
cria_enable(switchedOff)
target_compile_definitions(switchedOff PRIVATE $<$<COMPILE_LANGUAGE:CXX>:UNWANTED>)
set_target_properties(switchedOff PROPERTIES CRIA_KEEP_CXX_FLAGS OFF)
