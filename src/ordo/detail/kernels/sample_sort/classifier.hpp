// Finds the bucket of a key among the sorted splitters of a partition pass. The bucket is the
// number of splitters less than (code, position).
//
// The range of codes is cut into equal cells, and a table gives the splitter at which each cell's
// binary search starts. The search then needs only as many steps as the cell with most splitters
// does: a step or two for uniform keys, and never more than a plain binary search. All lanes take
// the same number of steps. In scratch, and when saved to global memory, the layout is:
//
//   | header | table: 4 cells for each thread | splitters, padded to a power of two |
#pragma once

#include <ordo/detail/keys/entry.hpp>
#include <ordo/detail/plan/partition_scratch.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

// The positions of a thread's keys, which lie in stripes: the numbers that lie likewise from
// `stored` on, or if that is null `first`, and `step` more for each column.
struct TieBreaks {
  uint32_t first;
  uint32_t step = 1;
  const uint32_t* stored = nullptr;
};

template <class Code>
class Classifier {
 public:
  using Splitter = EntryOf<Code, true>;

  // `scratch` must hold classifier_bytes(threads, ...).
  ORDO_FUNCTION Classifier(char* scratch, int threads)
      : scratch_(scratch),
        threads_(threads),
        table_(reinterpret_cast<uint16_t*>(scratch + classifier_header_bytes)),
        splitters_(reinterpret_cast<Splitter*>(table_ + 4 * threads)) {}

  // Builds the table for the `count` splitters that splitter_at(i) gives in sorted order. `spare`
  // must hold classifier_build_bytes(). Ends with a barrier, after which `spare` is free.
  template <class Team, class SplitterAt>
  ORDO_FUNCTION void build(const Team& team, int count, char* spare,
                           const SplitterAt& splitter_at) {
    const int threads = threads_;
    const int slots = 1 << log2_up(count + 1);
    auto* const cells = reinterpret_cast<uint32_t*>(spare);
    // The two reductions and the scan each have their own partial results, of 4, 2 and 1 words for
    // each warp, so no barrier need separate them.
    auto* const partials = cells + 4 * threads;
    for_strided(team, slots, [&](int i) {
      splitters_[i] = i < count ? splitter_at(i) : last_entry<Splitter>();
    });
    clear_counters<1>(team, cells, threads);
    team.barrier();

    // Find the widest gap between neighbouring splitters. Its index rides in the low bits of its
    // width, so one maximum yields both.
    constexpr uint64_t place_mask = 1023;
    Range<uint64_t> widest{0, 0};
    for_strided(team, count - 1, [&](int i) {
      const uint64_t gap = splitters_[i + 1].code() - splitters_[i].code();
      widest.include((sizeof(Code) == 4 ? gap << 32 : gap & ~place_mask) | i);
    });
    const auto before_gap = static_cast<int>(
        team_range(team, widest, reinterpret_cast<Range<uint64_t>*>(partials)).high & place_mask);
    // Cells cover the codes of the splitters on either side of that gap.
    const int last = larger(count - 1, 0);
    const Range<Code> below{splitters_[0].code(), splitters_[before_gap].code()};
    const Range<Code> above{splitters_[smaller(before_gap + 1, last)].code(),
                            splitters_[last].code()};
    const Code span = (below.high - below.low) + (above.high - above.low);
    header_.shift = larger(bit_length(span) - highest_bit(4 * threads), 2);
    header_.below_origin = shifted(below.low);
    header_.gap_cell = shifted(below.high) - header_.below_origin;
    header_.above_origin = shifted(above.low) - header_.gap_cell - 1;

    // Count the splitters in each cell. The fullest cell decides the number of steps, and the
    // prefix sum is where each cell's search starts.
    Range<uint32_t> crowd{0, 0};
    for_strided(team, count, [&](int i) {
      crowd.include(team.add_scratch(cells + cell_of(splitters_[i].code()), 1) + 1);
    });
    crowd = team_range(team, crowd, reinterpret_cast<Range<uint32_t>*>(partials + 4 * most_warps));
    const int window = choose_steps(static_cast<int>(crowd.high) + 1, slots);

    scan_counters<1>(team, cells, threads, partials + 6 * most_warps);
    // No barrier is needed, since a thread reads only the counters that it scanned. A search may
    // start too early without harm, so starts are lowered to keep every probe in range.
    for_threads(team, threads, [&](int thread) {
      ORDO_UNROLL
      for (int i = 4 * thread; i < 4 * thread + 4; ++i) {
        table_[i] =
            static_cast<uint16_t>(smaller<uint32_t>(cells[i], slots - window) * sizeof(Splitter));
      }
    });
    team.barrier();
  }

  // Copies the classifier to global memory. Building one takes five barriers, so the count kernel
  // saves it and the scatter kernel loads it.
  template <class Team>
  ORDO_FUNCTION void save(const Team& team, int buckets, char* saved) const {
    if (team.rank() == 0) *reinterpret_cast<Header*>(saved) = header_;
    copy_tables(team, buckets, scratch_, saved);
  }

  // Reads a saved classifier into scratch. The caller must add a barrier before using it.
  template <class Team>
  ORDO_FUNCTION void load(const Team& team, int buckets, const char* saved) {
    header_ = *reinterpret_cast<const Header*>(saved);
    copy_tables(team, buckets, saved, scratch_);
  }

  // Sets buckets[j] to the number of splitters less than the thread's key j, for j < count. A GPU
  // may call code_of(j) for j >= count too.
  template <class Team, class CodeOf, int Slots>
  ORDO_FUNCTION void classify(int count, const CodeOf& code_of, const TieBreaks& ties,
                              uint32_t (&buckets)[Slots]) const {
    for_groups<Team, 32 / sizeof(Code)>(count, buckets, [&](int first, auto group) {
      constexpr int size = decltype(group)::value;
      Splitter items[size];
      uint32_t offsets[size];  // in bytes
      uint32_t positions[size];
      ORDO_UNROLL
      for (int k = 0; k < size; ++k)
        positions[k] = ties.first + (first + k) * Team::lanes * ties.step;
      if (ties.stored != nullptr) {
        ORDO_UNROLL
        for (int k = 0; k < size; ++k)
          positions[k] = ties.stored[smaller(first + k, count - 1) * Team::lanes];
      }
      ORDO_UNROLL
      for (int k = 0; k < size; ++k) {
        items[k] = Splitter::make(code_of(first + k), positions[k]);
        offsets[k] = table_[cell_of(items[k].code())];
      }
      ORDO_NO_UNROLL
      for (int level = header_.first_level, step = header_.first_step; level > 0;
           level /= 2, step = step_at(level)) {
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

  // Whether the bucket lies between two splitters with the same code, so that all its keys are
  // equal. The classifier must have been built for `buckets` buckets.
  ORDO_FUNCTION bool is_uniform(int bucket, int buckets) const {
    return bucket > 0 && bucket < buckets - 1 &&
           splitters_[bucket - 1].code() == splitters_[bucket].code();
  }

 private:
  using Signed = std::make_signed_t<Code>;

  // The parameters of cell_of() and of the search. The widest gap between splitters is collapsed
  // into one cell boundary: for floats of both signs, most codes stand for values near zero, which
  // few keys have, and would otherwise use up most of the table.
  struct Header {
    Signed below_origin = 0;
    Signed above_origin = 0;
    Signed gap_cell = 0;
    int shift = 0;
    uint16_t first_level = 0;  // a search has a step for each power of two from this down
    uint16_t first_step = 0;
  };
  static_assert(sizeof(Header) <= classifier_header_bytes);

  // The search's step at a level, which is a power of two. Multiples of 16 would send all lanes'
  // probes to one scratch bank, so the steps are 1, 2, 4, 8, 15, 30, 60 and so on.
  ORDO_FUNCTION static int step_at(int level) { return level - (level >> 4); }

  // How many neighbouring buckets the steps below `level` can tell apart.
  ORDO_FUNCTION static int reach_below(int level) { return step_at(level) + (level >= 16 ? 1 : 0); }

  // Sets the search's first step. Returns how many neighbouring buckets the search then tells
  // apart, which is at least `outcomes` and at most `slots`.
  ORDO_FUNCTION int choose_steps(int outcomes, int slots) {
    int level = 1 << log2_up(outcomes);
    if (reach_below(level) >= outcomes) level /= 2;
    const int step = smaller(step_at(level), slots - reach_below(level));
    header_.first_level = static_cast<uint16_t>(level);
    header_.first_step = static_cast<uint16_t>(step);
    return larger(step + reach_below(level), 1);
  }

  template <class Team>
  ORDO_FUNCTION void copy_tables(const Team& team, int buckets, const char* from, char* to) const {
    constexpr int first = classifier_header_bytes / sizeof(CounterBlock);
    const auto blocks = static_cast<int>(classifier_bytes(threads_, buckets, {sizeof(Code)}) /
                                         sizeof(CounterBlock));
    for_strided(team, blocks - first, [&](int i) {
      reinterpret_cast<CounterBlock*>(to)[first + i] =
          reinterpret_cast<const CounterBlock*>(from)[first + i];
    });
  }

  // Uses integer arithmetic, because the search is right only if a greater code never gets a lower
  // cell.
  ORDO_FUNCTION uint32_t cell_of(Code code) const {
    const Signed cell = larger(smaller(shifted(code) - header_.below_origin, header_.gap_cell),
                               shifted(code) - header_.above_origin);
    return static_cast<uint32_t>(larger(smaller(cell, Signed{4 * threads_ - 1}), Signed{0}));
  }

  // The shift is at least two bits, so differences of the results cannot overflow.
  ORDO_FUNCTION Signed shifted(Code code) const {
    return static_cast<Signed>(code >> header_.shift);
  }

  char* scratch_;
  int threads_;
  uint16_t* table_;  // for each cell, where its search starts
  Splitter* splitters_;
  Header header_;
};

}  // namespace ordo::ORDO_DETAIL
