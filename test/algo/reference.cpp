#include "algo/reference.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <cmath>
#include <limits>

namespace test {

template <class T>
T roundedSum(std::vector<T> const& terms) {
    using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
    constexpr int digits = std::numeric_limits<T>::digits;
    constexpr int unit = std::numeric_limits<T>::min_exponent - digits;

    Big sum = 0;
    for (T const term : terms) {
        int const exponent = term == 0 ? unit : std::max(std::ilogb(term) + 1 - digits, unit);
        sum += Big{static_cast<long long>(std::ldexp(term, -exponent))} * (Big{1} << (exponent - unit));
    }
    if (sum == 0) return 0;

    Big const magnitude = abs(sum);
    int const dropped = std::max(static_cast<int>(msb(magnitude)) + 1 - digits, 0);
    Big const step = Big{1} << dropped;
    Big kept = magnitude / step;
    Big const twiceTheRest = magnitude % step * 2;
    if (twiceTheRest > step || (twiceTheRest == step && kept % 2 == 1)) ++kept;
    return std::ldexp(static_cast<T>(kept.template convert_to<long long>() * sum.sign()), dropped + unit);
}

template float roundedSum(std::vector<float> const&);
template double roundedSum(std::vector<double> const&);

} // namespace test
