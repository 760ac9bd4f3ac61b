#include "common/failure.hpp"

#include "common/fail.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <typeinfo>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace {

std::string textOf(std::exception_ptr const& error) {
    try {
        std::rethrow_exception(error);
    } catch (std::exception const& known) {
        return known.what();
    } catch (...) {
        return "cria: a function given to enqueueHost threw something that is no std::exception";
    }
}

/// Each distinct text once, in order.
std::string textOf(std::span<std::shared_ptr<Failure> const> failures) {
    std::map<std::string, std::size_t> counts;
    std::vector<decltype(counts)::iterator> order;
    for (auto const& failure : failures) {
        auto const entry = counts.try_emplace(textOf(failure->error), 0).first;
        if (entry->second++ == 0) order.push_back(entry);
    }
    std::string text;
    for (auto const entry : order)
        text += join(text.empty() ? "" : "\n", entry->first,
                     entry->second == 1 ? "" : join(" (", entry->second, " times)"));
    return text;
}

using Thrower = void (*)(std::string const& text);

template <class... Types>
Thrower throwerAmong(std::type_info const& type) {
    Thrower found = nullptr;
    ((found = type == typeid(Types) ? [](std::string const& text) { throw Types{text}; } : found), ...);
    return found;
}

/// Null for a type of the user's own.
Thrower throwerOfItsType(std::exception_ptr const& error) {
    try {
        std::rethrow_exception(error);
    } catch (std::exception const& known) {
        return throwerAmong<Error, std::runtime_error, std::range_error, std::overflow_error, std::underflow_error,
                            std::logic_error, std::domain_error, std::invalid_argument, std::length_error,
                            std::out_of_range>(typeid(known));
    } catch (...) {
        return nullptr;
    }
}

} // namespace

bool canHoldFurtherTexts(std::exception_ptr const& first) { return throwerOfItsType(first) != nullptr; }

void throwAll(Failures const& failures) {
    if (failures.empty()) return;
    // A new one even for a single failure, since other threads may be throwing that too.
    if (Thrower const thrower = throwerOfItsType(failures[0]->error)) thrower(textOf(failures));
    Failures further;
    std::copy_if(failures.begin() + 1, failures.end(), std::back_inserter(further),
                 [](auto const& failure) { return !failure->isFinding; });
    printAll(further);
    std::rethrow_exception(failures[0]->error);
}

void printAll(Failures const& failures) noexcept {
    if (!failures.empty()) printFailure(Error{textOf(failures)});
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
