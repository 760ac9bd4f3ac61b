#pragma once

#include "common/fail.hpp"

#include <algorithm>
#include <cstdlib>
#include <sys/mman.h>

// Memory is followed in words of 4 bytes, with a mask for the bytes that matter.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

inline constexpr std::size_t wordBytes = 4;
inline constexpr unsigned wholeWord = 15;

struct Range {
    std::uintptr_t begin = 0;
    std::size_t bytes = 0;

    [[nodiscard]] bool holds(std::uintptr_t address, std::size_t size) const {
        return address - begin < bytes && size <= bytes - (address - begin);
    }
};

/// Calls visit(word, mask) for the words of a range of bytes.
template <class Visitor>
[[gnu::always_inline]] inline void forEachWordOf(std::size_t offset, std::size_t bytes, Visitor visit) {
    for (std::size_t const end = offset + bytes; offset < end;) {
        std::size_t const count = std::min(wordBytes - offset % wordBytes, end - offset);
        visit(offset / wordBytes, ((1U << count) - 1) << offset % wordBytes);
        offset += count;
    }
}

/// A T for each word of some memory, all zero at first. Only the pages that are used take memory.
template <class T>
class PerWord {
public:
    /// Huge pages are faster, unless few words are used.
    PerWord(std::size_t bytes, bool isBusy) : size_{ceilDiv(bytes, wordBytes)} {
        void* const start = isSmall() ? std::calloc(size_ + 1, sizeof(T))
                                      : mmap(nullptr, size_ * sizeof(T), PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == nullptr || start == MAP_FAILED)
            fail("check has no memory to follow a buffer of ", bytes, " bytes");
        if (isBusy && !isSmall()) madvise(start, size_ * sizeof(T), MADV_HUGEPAGE);
        data_ = static_cast<T*>(start);
    }
    PerWord(PerWord const&) = delete;
    PerWord& operator=(PerWord const&) = delete;
    ~PerWord() {
        if (isSmall()) std::free(data_);
        else munmap(data_, size_ * sizeof(T));
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    T& operator[](std::size_t word) const { return data_[word]; }

private:
    [[nodiscard]] bool isSmall() const { return size_ * sizeof(T) <= 65536; }

    std::size_t size_;
    T* data_;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
