// A tile sort's fallback for skewed keys, which would crowd a bucket of its linear map.
//
// The sorted keys of a sample cut a row's range into intervals, so the map follows any
// distribution. An interval spends most of its buckets on the keys strictly inside it, by
// interpolation, and the rest on the keys equal to its upper edge, by position. A key that is
// sampled many times gets the buckets of all the intervals that end at it.
//
// Keys of few bits, such as small integers or rounded floats, leave gaps between their values. The
// copies of each are spread by position over the buckets of the gap that follows it.
#pragma once

#include <ordo/detail/kernels/sample_sort/linear_map.hpp>
#include <ordo/detail/tile/sample.hpp>

namespace ordo::ORDO_DETAIL {

// The threads that build a sampled map take its intervals in turn. This one starts with `first`.
struct MapBuilders {
  int first;
  int step;
};

struct MapSample {
  int length;  // of the keys from which it is drawn
  uint32_t seed;
};

template <class Team, class Codec>
class SampledMap {
  using Code = typename Codec::Code;
  // The host measures distances between codes, which raises no floating-point exception.
  using Measure = std::conditional_t<is_host<Team>, IntegerCodec<Code>, Codec>;
  using Real = typename Measure::Real;

  // Samples that one or two instructions read.
  struct alignas(16) Block {
    Code codes[least_sampled_intervals];
  };

 public:
  // The map has up to `intervals` intervals. It lies in the team's scratch, at a multiple of 16
  // bytes, and takes sampled_map_bytes().
  ORDO_FUNCTION SampledMap(const Team& team, char* memory, int intervals, int buckets)
      : team_(team),
        depth_(highest_bit(intervals)),
        width_(buckets >> depth_),
        last_(buckets - 1),
        tree_(reinterpret_cast<Code*>(memory)) {}

  // Draws a key from each of equal parts of the row, by code_at(its place), and sorts them by
  // ranking. Ends with a barrier.
  template <class CodeAt>
  ORDO_FUNCTION void build(MapBuilders builders, const Codec& codec, Range<Code> codes,
                           uint32_t position_span, MapSample sample, const CodeAt& code_at) {
    const auto for_intervals = [&](const auto& f) {
      ORDO_NO_UNROLL
      for (int i = builders.first; i < intervals_; i += builders.step) f(i);
    };
    for_intervals([&](int i) {
      const uint32_t part = all_ones<uint32_t> >> depth_;
      const uint32_t at = scaled(sample.length, i * part + scaled(part, mix_bits(sample.seed + i)));
      samples_[i] = i < intervals_ - 1 ? code_at(static_cast<int>(at)) : codes.high;
      repeats_[i] = 0;
    });
    team_.barrier();
    bool is_frequent = false;
    for_intervals([&](int i) { is_frequent |= place_edge(samples_[i]) >= 3; });
    // Where some keys are frequent, others that were drawn only once are likely to be so too.
    inner_ = team_.any(is_frequent) ? width_ / 2 : width_ * 3 / 4;
    for_intervals([&](int i) {
      measure(i, i == 0 ? codes.low : edges_[i - 1], gap_between_values(codec),
              1 / (static_cast<float>(position_span) + 1));
    });
    team_.barrier();
  }

  // Sets buckets[j] to the bucket of codes[j], for j < count. Its position_of(j) is in
  // 0..position_span; a GPU may call that for j >= count too. A group's searches of the tree run
  // together, so that their reads overlap.
  template <int Slots, class PositionOf>
  ORDO_FUNCTION void find_buckets(int count, const Code (&codes)[Slots],
                                  const PositionOf& position_of, uint32_t (&buckets)[Slots]) const {
    constexpr uint32_t bytes = sizeof(Code);
    // Nodes go by their offset in the team's scratch, which a load takes as it is.
    const auto tree = static_cast<uint32_t>(reinterpret_cast<char*>(tree_) - team_.scratch());
    uint32_t to_left = 0 - tree;
    uint32_t to_right = bytes - tree;
    forget_value(to_left);
    forget_value(to_right);
    for_groups<Team, 4>(count, buckets, [&](int first, auto group) {
      constexpr int size = decltype(group)::value;
      Code items[size];
      uint32_t nodes[size];
      const Code root = tree_[1];
      ORDO_UNROLL
      for (int k = 0; k < size; ++k) {
        items[k] = codes[first + k];
        nodes[k] = tree + (root < items[k] ? 3 : 2) * bytes;
      }
      ORDO_NO_UNROLL
      for (int level = 1; level < depth_; ++level) {
        ORDO_UNROLL
        for (int k = 0; k < size; ++k) {
          const Code edge = load<Code>(team_.scratch() + nodes[k]);
          nodes[k] = doubled_plus(nodes[k], edge < items[k] ? to_right : to_left);
        }
      }
      ORDO_UNROLL
      for (int k = 0; k < size; ++k) {
        const uint32_t interval = nodes[k] / bytes - (tree / bytes + intervals_);
        buckets[first + k] = bucket_of(interval, items[k], position_of(first + k));
      }
    });
  }

 private:
  ORDO_FUNCTION uint32_t bucket_of(uint32_t interval, Code code, uint32_t position) const {
    const Code high = entry_of(edges_, interval);
    const Real scale = entry_of(scales_, interval);
    const float spread = entry_of(spreads_, code == high ? intervals_ + interval : interval);
    const auto below_top =
        static_cast<float>(distance(!Measure::has_digits && scale < 0, high, code) * scale);
    const float within =
        static_cast<float>(inner_) - below_top + static_cast<float>(position) * spread;
    return smaller(interval * width_ + nearest_index(within), last_);
  }

  // table[i], by the table's offset in the team's scratch, which saves an instruction.
  template <class T>
  ORDO_FUNCTION T entry_of(const T* table, uint32_t i) const {
    const auto start =
        static_cast<uint32_t>(reinterpret_cast<const char*>(table) - team_.scratch());
    return load<T>(team_.scratch() + (start + i * uint32_t{sizeof(T)}));
  }

  // How far a code lies below `high`: by the keys' values, or else in codes and negated.
  ORDO_FUNCTION static Real distance(bool by_codes, Code high, Code code) {
    return by_codes ? -static_cast<Real>(high - code) : Measure::offset(high, code);
  }

  // Stores a sample as the edge of its rank, and returns how many of its equals came before it.
  ORDO_FUNCTION uint32_t place_edge(Code code) const {
    uint32_t others = intervals_;
    for (int other = 0; other < intervals_; other += least_sampled_intervals) {
      const auto block = load<Block>(reinterpret_cast<const char*>(samples_ + other));
      ORDO_UNROLL
      for (const Code sampled : block.codes) others = minus_if_less(others, sampled, code);
    }
    const uint32_t below = intervals_ - others;
    // Equal samples have the same count below them, and take successive ranks by an atomic.
    const uint32_t equals = team_.add_scratch(repeats_ + below, 1);
    edges_[below + equals] = code;
    const uint32_t rank = below + equals + 1;
    if (rank < static_cast<uint32_t>(intervals_))
      tree_[(intervals_ + rank) >> (lowest_bit(rank) + 1)] = code;
    return equals;
  }

  // The lowest bit that some of the keys use. A small sample says too little of that.
  ORDO_FUNCTION Code gap_between_values(const Codec& codec) const {
    constexpr uint32_t looks = 8;
    if (intervals_ < 64) return 0;
    Code used = 0;
    ORDO_UNROLL
    for (uint32_t i = 0; i < looks; ++i) used |= codec.decode(edges_[i * ((1U << depth_) / looks)]);
    return used & (0 - used);
  }

  // Sets the scale and the spreads of interval i, which holds the codes above `low`.
  ORDO_FUNCTION void measure(int i, Code low, Code gap, float per_position) const {
    const Code high = edges_[i];
    const Code span = larger<Code>(high - low, 1);
    const bool by_codes =
        !Measure::has_digits && (spans_many_scales<Measure>({0, span}, 1) ||
                                 !is_safe_divisor(Measure::offset(high, high - span)));
    const Real scale = static_cast<Real>(inner_) / distance(by_codes, high, high - span);
    // A repeated edge also gets the buckets of the empty intervals that follow its first.
    const int equal_buckets = static_cast<int>(repeats_[i]) * width_ - inner_;
    scales_[i] = scale;
    spreads_[i] = static_cast<float>(distance(by_codes, high, high - smaller(gap, span)) * scale) *
                  per_position;
    spreads_[intervals_ + i] = static_cast<float>(equal_buckets - 1) * per_position;
  }

  const Team& team_;
  int depth_;
  int intervals_ = 1 << depth_;
  int width_;      // the buckets of one interval
  int inner_ = 0;  // those of them that are for the keys strictly inside it
  uint32_t last_;
  // All edges but the last, as a complete binary search tree in breadth-first (Eytzinger) order:
  // the root is node 1, and node n has children 2n and 2n + 1. The lanes of a warp descend
  // together, and so read nearby words.
  Code* tree_;
  Code* samples_ = tree_ + intervals_;
  // Each interval's buckets per unit of distance(). They replace the samples.
  Real* scales_ = reinterpret_cast<Real*>(samples_);
  Code* edges_ = samples_ + intervals_;  // each interval's greatest code
  // How many intervals end at the same edge, given at the first of them.
  uint32_t* repeats_ = reinterpret_cast<uint32_t*>(edges_ + intervals_);
  // The buckets per position inside each interval, and then those on the upper edge of each.
  float* spreads_ = reinterpret_cast<float*>(repeats_ + intervals_);
};

}  // namespace ordo::ORDO_DETAIL
