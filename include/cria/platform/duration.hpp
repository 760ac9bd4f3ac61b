#pragma once

// libstdc++ keeps durations apart from the calendar and its streams, which double the time nvcc takes for a file.
#if __has_include(<bits/chrono.h>)
#include <bits/chrono.h>
#else
#include <chrono>
#endif
