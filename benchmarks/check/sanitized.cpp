#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>
#include <vector>

// The streaming loops of costs.cpp under the real ThreadSanitizer. It prints the seconds of one.
// usage: criaSanitized SIZE ELEMENT_BYTES WIDTH
namespace {

template <class T>
[[gnu::noinline]] void stencil(T const* in, T* out, std::size_t size, std::size_t width) {
    for (std::size_t i = 0; i < size - width; ++i) {
        T sum = 0;
        for (std::size_t k = 0; k < width; ++k) sum = static_cast<T>(sum + in[i + k]);
        out[i] = sum;
    }
}

template <class T>
void measure(std::size_t size, std::size_t width) {
    std::vector<T> const in(size, 1);
    std::vector<T> out(size);
    std::clock_t const start = std::clock();
    std::thread{[&] { stencil(in.data(), out.data(), size, width); }}.join();
    std::printf("%g\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    auto const number = [&](int which) { return std::strtoul(argv[which], nullptr, 10); };
    if (number(2) == 1) measure<unsigned char>(number(1), number(3));
    else measure<float>(number(1), number(3));
}
