// Radix select by one team, on a level of a tournament tree (filter.hpp). It finds a bound that at
// least k entries pass, and at most `capacity`, and collects those that pass.
//
// A bound is a (code, position) pair. No two entries are equal in that order, so such a bound
// exists however many keys tie, and it admits the earliest of them.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/plan/select_shape.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

// The keys of a level that may still be among the first k: all of them, or those in the listed
// chunks.
struct Candidates {
  const char* keys;
  int64_t stride;
  uint32_t length;         // of the level
  uint32_t count;          // of candidates; a short last chunk counts in full
  bool is_whole;           // whether all keys are candidates, so that `chunks` is unused
  const uint32_t* chunks;  // where each starts; one that starts before the level wraps round
  int chunk_log2;

  // Turns each candidate's number into its position in the level. A number with no key gives a
  // position of at least `length`.
  template <int Count>
  ORDO_FUNCTION void locate(uint32_t (&numbers)[Count]) const {
    if (is_whole) return;
    ORDO_UNROLL
    for (uint32_t& i : numbers) {
      const uint32_t within = i & ((1U << chunk_log2) - 1);
      i = i < count ? chunks[i >> chunk_log2] + within : length;
    }
  }
};

template <class Team, class Codec>
class RadixSelect {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;

 public:
  ORDO_FUNCTION RadixSelect(const Team& team, const Codec& codec, int team_size, int k,
                            int capacity)
      : team_(team),
        codec_(codec),
        team_size_(team_size),
        k_(static_cast<uint32_t>(k)),
        capacity_(static_cast<uint32_t>(capacity)),
        header_(reinterpret_cast<FilterHeader<Code>*>(team.scratch())),
        bins_(reinterpret_cast<uint32_t*>(header_ + 1)) {}

  // The scratch after the histogram, which is the caller's to use.
  ORDO_FUNCTION uint32_t* spare() const { return bins_ + bins(); }

  // Calls keep(slot, code, position) for each survivor, in any order, and returns their number
  // after a barrier. At least k candidates, or all, must have codes up to `limit`, which is lowered
  // for the next level. If too many pass, the collection is repeated with a tighter bound, so the
  // last call for a slot is the one that counts.
  template <class Keep>
  ORDO_FUNCTION uint32_t run(const Candidates& candidates, Code& limit, const Keep& keep) const {
    Bound<Code> bound{limit};
    // Below the top level, the limit from the level above is usually tight enough.
    bool is_loose = candidates.is_whole && candidates.count > capacity_;
    uint32_t count = 0;
    ORDO_NO_UNROLL
    do {
      if (without_jump(is_loose)) bound = tighten(candidates, limit);
      count = collect(candidates, bound, keep);
      is_loose = count > capacity_;
    } while (is_loose);
    limit = bound.code;
    return count;
  }

 private:
  // Finds the bound. A window holds the k-th entry, and each pass builds a histogram of the window
  // and shrinks it to one bin: by code, and then by position once one code is left. It stops when
  // at most `capacity` entries lie up to the window's end, which at the latest is when the window
  // holds the k-th alone.
  ORDO_FUNCTION Bound<Code> tighten(const Candidates& candidates, Code limit) const {
    Range<Code> codes{0, limit};
    Range<Code> positions{0, candidates.length - 1};
    uint32_t before = 0;  // entries ahead of the window
    // If at least k threads have a key, the k-th code is at most the greatest of the threads' least
    // codes, which narrows the first window.
    bool trusts_threads = candidates.is_whole && k_ <= static_cast<uint32_t>(team_.size());
    ORDO_NO_UNROLL
    while (true) {
      clear_counters<radix_select_bins_per_thread / 4>(team_, bins_, team_size_);
      codes = occupied(candidates, codes, trusts_threads);
      trusts_threads = false;

      // A value below the window wraps to a large offset, so one comparison tests both ends.
      const bool is_tie = codes.low == codes.high;
      Range<Code> window = is_tie ? positions : codes;
      const Code span = window.high - window.low;
      const int shift = larger(bit_length(span) - highest_bit(bins()), 0);
      sweep(candidates, [&](Code code, uint32_t position) {
        const Code offset = (is_tie ? Code{position} : code) - window.low;
        if (offset <= span && (!is_tie || code == codes.low))
          team_.add_scratch(bins_ + static_cast<uint32_t>(offset >> shift), 1);
      });

      const int bin = bin_of(k_ - before);
      window.low += static_cast<Code>(bin) << shift;
      window.high = window.low + smaller<Code>(window.high - window.low, (Code{1} << shift) - 1);
      if (is_tie) {
        positions = window;
      } else {
        codes = window;
      }
      // The exclusive scan does not keep the end of the last bin, so that bin takes another pass.
      if (bin + 1 < bins() && before + bins_[bin + 1] <= capacity_) {
        return {codes.high, static_cast<uint32_t>(positions.high)};
      }
      before += bins_[bin];
      team_.barrier();  // the bins are about to be cleared
    }
  }

  ORDO_FUNCTION int bins() const { return team_size_ * radix_select_bins_per_thread; }

  // Calls f(first, codes, positions) for each batch of this thread's candidates, whose item j is
  // number first + j * the team's size. One with no key has a position of at least the length.
  template <class F>
  ORDO_FUNCTION void for_batches(const Candidates& candidates, const F& f) const {
    const auto threads = static_cast<uint32_t>(team_.size());
    ORDO_NO_UNROLL
    for (uint32_t first = team_.rank(); first < candidates.count; first += threads * select_items) {
      uint32_t positions[select_items];
      Code codes[select_items];
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) positions[j] = first + j * threads;
      candidates.locate(positions);
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j)
        codes[j] = code_at(candidates, smaller(positions[j], candidates.length - 1));
      f(first, codes, positions);
    }
  }

  ORDO_FUNCTION Code code_at(const Candidates& candidates, uint32_t position) const {
    return codec_.encode(load<Bits>(candidates.keys + position * candidates.stride));
  }

  // Calls f(code, position) for each of this thread's candidates.
  template <class F>
  ORDO_FUNCTION void sweep(const Candidates& candidates, const F& f) const {
    for_batches(candidates, [&](uint32_t /*first*/, const Code* codes, const uint32_t* positions) {
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) {
        if (positions[j] < candidates.length) f(codes[j], positions[j]);
      }
    });
  }

  // Keeps the candidates that pass the bound while there is room, and returns how many passed.
  template <class Keep>
  ORDO_FUNCTION uint32_t collect(const Candidates& candidates, const Bound<Code>& bound,
                                 const Keep& keep) const {
    team_.barrier();  // all have read the last count
    if (team_.rank() == 0) header_->collected = 0;
    team_.barrier();
    for_batches(candidates, [&](uint32_t first, const Code* codes, const uint32_t* positions) {
      uint32_t passing = 0;
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j)
        passing |=
            positions[j] < candidates.length && bound.admits(codes[j], positions[j]) ? 1U << j : 0;
      if (passing == 0) return;
      // Few pass, so they are read again, from the cache.
      uint32_t slot = team_.add_scratch(&header_->collected, count_ones(passing));
      ORDO_NO_UNROLL
      for (; passing != 0 && slot < capacity_; ++slot) {
        const int j = highest_bit(passing);
        passing ^= 1U << j;
        uint32_t position[] = {first + j * team_.size()};
        candidates.locate(position);
        keep(slot, code_at(candidates, position[0]), position[0]);
      }
    });
    team_.barrier();
    return header_->collected;
  }

  // Shrinks `codes` to the range that the candidates in it occupy. With `only_best`, each thread
  // contributes only its least code. Contains a barrier.
  ORDO_FUNCTION Range<Code> occupied(const Candidates& candidates, Range<Code> codes,
                                     bool only_best) const {
    Range<Code> mine = codes;
    if (codes.low != codes.high) {
      mine = {};
      sweep(candidates, [&](Code code, uint32_t /*position*/) {
        if (code - codes.low <= codes.high - codes.low) mine.include(code);
      });
      if (only_best) mine.high = smaller(mine.low, mine.high);
    }
    return team_range(team_, mine, header_->ranges);
  }

  // Turns the bins' counts into exclusive prefix sums, and returns to every thread the bin with the
  // n-th entry, counting from 1. Begins and ends with a barrier.
  ORDO_FUNCTION int bin_of(uint32_t n) const {
    team_.barrier();
    scan_counters<radix_select_bins_per_thread / 4>(team_, bins_, team_size_, header_->sums);
    team_.barrier();
    for_strided(team_, bins(), [&](int bin) {
      if (bins_[bin] < n && (bin + 1 == bins() || bins_[bin + 1] >= n)) header_->bin = bin;
    });
    team_.barrier();
    return static_cast<int>(header_->bin);
  }

  const Team& team_;
  const Codec& codec_;
  int team_size_;
  uint32_t k_;
  uint32_t capacity_;
  FilterHeader<Code>* header_;
  uint32_t* bins_;
};

}  // namespace ordo::ORDO_DETAIL
