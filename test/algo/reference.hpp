#pragma once

#include <vector>

namespace test {

/// The sum of finite values in unbounded integers, rounded once to nearest even.
template <class T>
T roundedSum(std::vector<T> const& terms);

} // namespace test
