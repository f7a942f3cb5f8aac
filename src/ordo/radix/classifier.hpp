// Finds the bucket of a key among sorted splitters. A table over equal ranges of codes says where
// to start, so the search takes only as many steps as the most crowded range needs: one for uniform
// keys, and never more than a plain binary search.
#pragma once

#include <ordo/keys/entry.hpp>
#include <ordo/keys/payload.hpp>
#include <ordo/tile/collectives.hpp>

namespace ordo::detail {

// A table has one block of four cells for each of `threads` threads.
inline size_t classifier_bytes(int threads, int buckets, const ItemSizes& sizes) {
  return round_up<size_t>(4 * threads * sizeof(uint16_t) + ((sizes.code() + 4) << log2_up(buckets)),
                          16);
}

// What building one takes besides, for a moment.
inline size_t classifier_build_bytes(int threads) {
  return threads * sizeof(CounterBlock) + 7 * most_warps * sizeof(uint32_t);
}

template <class Code>
class Classifier {
 public:
  using Splitter = EntryOf<Code, true>;

  // splitter_at(i), for i < count, are in order. Ends with a barrier, after which `spare` is free.
  template <class Team, class SplitterAt>
  ORDO_FUNCTION Classifier(const Team& team, int threads, int count, char* scratch, char* spare,
                           const SplitterAt& splitter_at)
      : table_(reinterpret_cast<uint16_t*>(scratch)),
        splitters_(reinterpret_cast<Splitter*>(table_ + 4 * threads)) {
    const int slots = 1 << log2_up(count + 1);
    auto* const cells = reinterpret_cast<uint32_t*>(spare);
    auto* const partials = cells + 4 * threads;
    for_strided(team, slots, [&](int i) {
      splitters_[i] = i < count ? splitter_at(i) : last_entry<Splitter>();
    });
    clear_counters<1>(team, cells, threads);
    team.barrier();

    // A gap's low bits make room for its place.
    constexpr uint64_t place_mask = 1023;
    Range<uint64_t> widest{0, 0};
    for_strided(team, count - 1, [&](int i) {
      const uint64_t gap = splitters_[i + 1].code() - splitters_[i].code();
      widest.include((sizeof(Code) == 4 ? gap << 32 : gap & ~place_mask) | i);
    });
    const auto before_gap = static_cast<int>(
        team_range(team, widest, reinterpret_cast<Range<uint64_t>*>(partials)).high & place_mask);
    const int last = larger(count - 1, 0);
    const Range<Code> below{splitters_[0].code(), splitters_[before_gap].code()};
    const Range<Code> above{splitters_[smaller(before_gap + 1, last)].code(),
                            splitters_[last].code()};
    const Code span = (below.high - below.low) + (above.high - above.low);
    shift_ = larger(bit_length(span) - highest_bit(4 * threads), 2);
    below_origin_ = shifted(below.low);
    gap_cell_ = shifted(below.high) - below_origin_;
    above_origin_ = shifted(above.low) - gap_cell_ - 1;
    last_cell_ = 4 * threads - 1;

    Range<uint32_t> crowd{0, 0};
    for_strided(team, count, [&](int i) {
      crowd.include(team.add_scratch(cells + cell_of(splitters_[i].code()), 1) + 1);
    });
    crowd = team_range(team, crowd, reinterpret_cast<Range<uint32_t>*>(partials + 4 * most_warps));
    window_ = 1 << log2_up(static_cast<int>(crowd.high) + 1);

    scan_counters<1>(team, cells, threads, partials + 6 * most_warps);
    // A thread reads only its own share. Starting early does no harm, and keeps a window in range.
    for_threads(team, threads, [&](int thread) {
      ORDO_UNROLL
      for (int i = 4 * thread; i < 4 * thread + 4; ++i) {
        table_[i] =
            static_cast<uint16_t>(smaller<uint32_t>(cells[i], slots - window_) * sizeof(Splitter));
      }
    });
    team.barrier();
  }

  // buckets[j] becomes the number of splitters less than item(j). On a GPU item(j) is asked for, to
  // no effect, past `count` too.
  template <class Team, class Item, int Slots>
  ORDO_FUNCTION void classify(int count, const Item& item, uint32_t (&buckets)[Slots]) const {
    for_groups<Team>(count, buckets, [&](int first, auto group) {
      constexpr int size = decltype(group)::value;
      Splitter items[size];
      uint32_t offsets[size];  // in bytes
      ORDO_UNROLL
      for (int k = 0; k < size; ++k) {
        items[k] = item(first + k);
        offsets[k] = table_[cell_of(items[k].code())];
      }
      ORDO_NO_UNROLL
      for (int step = window_ / 2; step > 0; step /= 2) {
        const char* const probes = reinterpret_cast<const char*>(splitters_ + step - 1);
        ORDO_UNROLL
        for (int k = 0; k < size; ++k) {
          if (*reinterpret_cast<const Splitter*>(probes + offsets[k]) < items[k])
            offsets[k] += step * uint32_t{sizeof(Splitter)};
        }
      }
      ORDO_UNROLL
      for (int k = 0; k < size; ++k) buckets[first + k] = offsets[k] / uint32_t{sizeof(Splitter)};
    });
  }

 private:
  using Signed = std::make_signed_t<Code>;

  ORDO_FUNCTION static int bit_length(uint64_t word) {
    const auto high = static_cast<uint32_t>(word >> 32);
    return high != 0   ? highest_bit(high) + 33
           : word != 0 ? highest_bit(static_cast<uint32_t>(word)) + 1
                       : 0;
  }

  // In integers, since a result depends on its never falling as the code grows.
  ORDO_FUNCTION uint32_t cell_of(Code code) const {
    const Signed cell =
        larger(smaller(shifted(code) - below_origin_, gap_cell_), shifted(code) - above_origin_);
    return static_cast<uint32_t>(larger(smaller(cell, Signed{last_cell_}), Signed{0}));
  }

  // By two bits or more, so that differences cannot overflow.
  ORDO_FUNCTION Signed shifted(Code code) const { return static_cast<Signed>(code >> shift_); }

  uint16_t* table_;  // for each cell, where its search starts
  Splitter* splitters_;
  // The widest gap between splitters gets one cell, because most codes of floats lie round zero,
  // where few keys do.
  Signed below_origin_ = 0;
  Signed above_origin_ = 0;
  Signed gap_cell_ = 0;
  int last_cell_ = 0;
  int shift_ = 0;
  int window_ = 0;  // a power of two above the splitters of any cell
};

}  // namespace ordo::detail
