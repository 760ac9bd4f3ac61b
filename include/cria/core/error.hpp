#pragma once

#include <stdexcept>

namespace cria {

/// Names the call, the values, the limit and, if there is one, the vendor's error.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace cria
