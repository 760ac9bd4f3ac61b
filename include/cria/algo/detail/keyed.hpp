#pragma once

#include <cria/algo/detail/agent.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// The values of a histogram.
struct Ones {};

/// Keys, each with a value, or with its negative.
template <class Keys, class Values, bool Negated = false>
struct Keyed {
    using Key = typename Keys::Item;
    static_assert(Integer<Key>, "cria: keys must be integers");
    using Tuning = Tuned<tuning::Scatter, Key>;

    /// The items that a block must have for bins of its own to pay.
    static constexpr std::size_t leastForEachBin = 2;
    /// Whether a block has room for all bins at once.
    static constexpr bool alwaysFits = false;

    Keys keys;
    Values values;
    std::size_t bins;

    /// Calls visit(key, value) for the keys that are in range, and reports the others.
    template <class Visit>
    CRIA_DETAIL_ACC void forEach(Acc const& acc, Visit visit) const {
        bool strayed = false;
        auto const checked = [&](Key key, auto... value) {
            if (isBelow(key, bins)) [[likely]]
                visit(static_cast<Wrapping<Key>>(key), valueOr1(value...));
            else strayed = true;
        };
        if constexpr (std::is_same_v<Values, Ones>) Agent::forEachItem<Tuning::run, true>(acc, checked, keys);
        else Agent::forEachItem<Tuning::run, true>(acc, checked, keys, values);
        if (strayed) reportFault(acc, Fault::keyOutOfRange);
    }

    /// The same, but each thread keeps its commonest key of late in a register, by majority vote, and visits it once.
    template <class T, class Op, class Visit>
    CRIA_DETAIL_ACC void forEachCombined(Acc const& acc, Op op, Visit visit) const {
        Wrapping<Key> hotKey = 0;
        T hotValue = zeroBytes<T>();
        int credit = -1;
        forEach(acc, [&](Wrapping<Key> key, auto given) {
            auto value = static_cast<T>(given);
            if (credit >= 0 && key == hotKey) {
                hotValue = op(hotValue, value);
                credit = 3;
                return;
            }
            if (credit <= 0) {
                T const evicted = credit == 0 ? hotValue : value;
                hotValue = value;
                value = evicted;
                key = exchanged(hotKey, key);
                if (exchanged(credit, 0) < 0) return;
            } else {
                --credit;
            }
            visit(key, value);
        });
        if (credit >= 0) visit(hotKey, hotValue);
    }

private:
    static CRIA_DETAIL_ACC unsigned valueOr1() { return 1; }
    template <class T>
    static CRIA_DETAIL_ACC T valueOr1(T value) {
        if constexpr (Negated) return operation::Sub{}(identityOf<operation::Add, T>(), value);
        else return value;
    }

    template <class T>
    static CRIA_DETAIL_ACC T exchanged(T& variable, T value) {
        T const old = variable;
        variable = value;
        return old;
    }
};

/// Calls use(keyed), for values of the type T.
template <class T, bool Negated = false, class Keys, class Values, class Use>
void withKeyed(char const* call, Keys const& keys, Values const& values, std::size_t bins, Use use) {
    static_assert(std::is_same_v<T, ItemOf<Values>>,
                  "cria: the output must have the values' element type, and not be const");
    algorithms::withSources(call, keys, values, [&]<class K, class V>(K const& keySource, V const& valueSource) {
        requireSameSize(call, "keys", keySource.size, "values", valueSource.size);
        use(Keyed<K, V, Negated>{keySource, valueSource, bins});
    });
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
