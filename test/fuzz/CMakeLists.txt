# These are slow to compile, so ci/test and ci/fuzz ask for them by name.
set(kernels withBFloat16.cpp withDouble.cpp withFloat.cpp withHalf.cpp)
add_executable(fuzz EXCLUDE_FROM_ALL plan.cpp ${kernels})
target_link_libraries(fuzz PRIVATE testSupport)
cria_enable(fuzz SOURCES ${kernels})
