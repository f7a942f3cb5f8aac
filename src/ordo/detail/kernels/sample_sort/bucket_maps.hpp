// The two maps with which a tile sort distributes its keys over about as many buckets as there
// are keys. A map affects only the speed: the odd-even transposition sort that follows is correct
// for any order, and is fast when the buckets are small.
#pragma once

#include <ordo/detail/backend/instructions.hpp>
#include <ordo/detail/plan/base_case.hpp>
#include <ordo/detail/tile/collectives.hpp>
#include <ordo/detail/tile/sample.hpp>

namespace ordo::ORDO_DETAIL {

// With more keys than this in a bucket of the linear map, the odd-even sort costs more than
// counting again with the sampled map.
inline constexpr uint32_t crowded = 40;

// How many items a GPU thread counts before it first checks for a crowded bucket. An earlier check
// wastes fewer serialised atomics, but catches fewer crowded tiles.
inline constexpr int probed_items = 4;

// Returns floor(value) give or take one for a value in 0..2^22, and an arbitrary number otherwise.
// Adding 2^23 leaves the integer in the low bits of the float, which avoids a conversion whose
// result could be undefined.
ORDO_FUNCTION uint32_t nearest_index(float value) {
  constexpr float shift = 8388608.0F;
  return bit_cast<uint32_t>(value + shift) - bit_cast<uint32_t>(shift);
}

// Interpolates linearly between the tile's least and greatest key. This costs a few instructions,
// and suits smooth distributions, including the narrow slice of one that a bucket of a long row
// holds. A greater key never gets a lower bucket.
template <class Team, class Codec>
class LinearMap {
  using Code = typename Codec::Code;
  using Real = typename Codec::Real;
  using Format = FloatFormat<Real>;

 public:
  // Codes beyond the range, as of padding, get the last bucket.
  ORDO_FUNCTION LinearMap(Range<Code> range, int buckets)
      : origin_(range.low), scale_(scale_for(range, buckets)), last_(buckets - 1) {}

  // False if the keys are all equal, or their range is not finite.
  ORDO_FUNCTION bool is_usable() const {
    return bit_cast<typename Format::Bits>(scale_) - 1 < Format::infinity - 1;
  }

  ORDO_FUNCTION uint32_t operator()(Code code) const {
    return smaller(nearest_index(static_cast<float>(Codec::offset(code, origin_) * scale_)), last_);
  }

 private:
  // Returns the buckets per unit of key. A GPU has no floating-point traps, so it just divides, and
  // is_usable() spots a bad range in the result. The host must raise no floating-point exception.
  // It tests bits instead, and keeps the operands harmless even when the result is discarded,
  // because a compiler may divide before it branches.
  ORDO_FUNCTION static Real scale_for(Range<Code> range, int buckets) {
    const auto steps = static_cast<Real>(buckets - 1);
    if constexpr (is_host<Team>) {
      using Bits = typename Format::Bits;
      constexpr Bits least_span = 32 * (Format::mantissa + 1);  // 2^31 times the least normal
      constexpr Code harmless = top_bit<Code>;
      const Code kept =
          Codec::is_moderate(range.low) && Codec::is_moderate(range.high) ? all_ones<Code> : 0;
      const auto span = bit_cast<Bits>(Codec::offset((range.high & kept) | (harmless & ~kept),
                                                     (range.low & kept) | (harmless & ~kept))) &
                        ~Format::sign;
      const Real scale = steps / bit_cast<Real>(larger(span, least_span));
      return span < least_span ? 0 : scale;
    } else {
      return steps / Codec::offset(range.high, range.low);
    }
  }

  Code origin_;
  Real scale_;
  uint32_t last_;
};

// Whether a row's floats are better spread by their codes, and so by their logarithms, as
// probabilities are. That is taken to be so if the ratio of the extremes is well above the number
// of keys, but not so great as to suggest a zero or both signs.
template <class Codec>
ORDO_FUNCTION bool spans_many_scales([[maybe_unused]] Range<typename Codec::Code> range,
                                     [[maybe_unused]] int keys) {
  if constexpr (Codec::has_digits) {
    return false;
  } else {
    const auto doublings = static_cast<int>((range.high - range.low) /
                                            (FloatFormat<typename Codec::Real>::mantissa + 1));
    return doublings > highest_bit(keys) + 2 && doublings < 64;
  }
}

// The threads that build a sampled map take its intervals in turn. This one starts with `first`.
struct MapBuilders {
  int first;
  int step;
};

struct MapSample {
  int length;  // of the keys from which it is drawn
  uint32_t seed;
};

// The fallback for skewed keys. The sorted keys of a sample cut a row's range into intervals, so
// the map follows any distribution. An interval spends most of its buckets on the keys strictly
// inside it, by interpolation, and the rest on the keys equal to its upper edge, by position. A key
// that is sampled many times gets the buckets of all the intervals that end at it.
//
// Keys of few bits, such as small integers or rounded floats, leave gaps between their values. The
// copies of each are spread by position over the buckets of the gap that follows it.
template <class Team, class Codec>
class SampledMap {
  using Code = typename Codec::Code;
  // The host measures distances between codes, which raises no floating-point exception.
  using Measure = std::conditional_t<is_host<Team>, IntegerCodec<Code>, Codec>;
  using Real = typename Measure::Real;

 public:
  // The map has up to `intervals` intervals, for which `scratch` has sampled_map_bytes().
  ORDO_FUNCTION SampledMap(char* scratch, int intervals, int buckets)
      : depth_(highest_bit(intervals)),
        width_(buckets >> depth_),
        last_(buckets - 1),
        tree_(reinterpret_cast<Code*>(scratch)) {}

  // Draws a key from each of equal parts of the row, by code_at(its place), and sorts them by
  // ranking. Ends with a barrier.
  template <class CodeAt>
  ORDO_FUNCTION void build(const Team& team, MapBuilders builders, const Codec& codec,
                           Range<Code> codes, uint32_t position_span, MapSample sample,
                           const CodeAt& code_at) const {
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
    team.barrier();
    Code used_bits = 0;
    for_intervals([&](int i) {
      const Code code = samples_[i];
      int below = 0;
      for (int other = 0; other < intervals_; other += least_sampled_intervals) {
        ORDO_UNROLL
        for (int k = 0; k < least_sampled_intervals; ++k)
          below += samples_[other + k] < code ? 1 : 0;
        used_bits |= codec.decode(samples_[other]);
      }
      // Equal samples have the same count below them, and take successive ranks by an atomic.
      const int rank = below + static_cast<int>(team.add_scratch(repeats_ + below, 1)) + 1;
      edges_[rank] = code;
      if (rank < intervals_) set_in_tree(rank, code);
      if (i == 0) edges_[0] = codes.low;
    });
    team.barrier();
    for_intervals([&](int i) {
      const Code high = edges_[i + 1];
      const Code span = larger<Code>(high - edges_[i], 1);
      // A small sample says too little of the gaps.
      const Code gap = intervals_ < 64 ? 0 : smaller<Code>(used_bits & (0 - used_bits), span);
      // A negative scale marks an interval that is measured in codes.
      const bool by_codes = spans_scales(span);
      const auto distance = [&](Code below) {
        return by_codes ? -static_cast<Real>(below) : Measure::offset(high, high - below);
      };
      const Real scale = static_cast<Real>(inner()) / distance(span);
      // A repeated edge also gets the buckets of the empty intervals that follow its first.
      const int equal_buckets = static_cast<int>(repeats_[i]) * width_ - inner();
      const float per_position = 1 / (static_cast<float>(position_span) + 1);
      scales_[i] = scale;
      spreads_[2 * i] = static_cast<float>(distance(gap) * scale) * per_position;
      spreads_[2 * i + 1] = static_cast<float>(equal_buckets - 1) * per_position;
    });
    team.barrier();
  }

  // Sets intervals[j] to the interval of codes[j], for j < count, by descending the tree. A group's
  // searches run together, so that their reads overlap.
  template <int Slots>
  ORDO_FUNCTION void find_intervals(int count, const Code (&codes)[Slots],
                                    uint32_t (&intervals)[Slots]) const {
    for_groups<Team>(count, intervals, [&](int first, auto group) {
      constexpr int size = decltype(group)::value;
      constexpr uint32_t bytes = sizeof(Code);
      Code items[size];
      uint32_t offsets[size];  // of each search's node, in bytes
      ORDO_UNROLL
      for (int k = 0; k < size; ++k) {
        items[k] = codes[first + k];
        offsets[k] = bytes;
      }
      ORDO_NO_UNROLL
      for (int level = 0; level < depth_; ++level) {
        ORDO_UNROLL
        for (int k = 0; k < size; ++k) {
          const char* const node = reinterpret_cast<const char*>(tree_) + offsets[k];
          offsets[k] =
              child_offset<bytes>(offsets[k], *reinterpret_cast<const Code*>(node) < items[k]);
        }
      }
      ORDO_UNROLL
      for (int k = 0; k < size; ++k) intervals[first + k] = offsets[k] / bytes - (1U << depth_);
    });
  }

  // Returns the bucket of a key whose interval find_intervals() gave. `position` is in
  // 0..position_span.
  ORDO_FUNCTION uint32_t operator()(uint32_t interval, Code code, uint32_t position) const {
    const Code high = edges_[interval + 1];
    const bool is_edge = code == high;
    const auto top = static_cast<float>(inner());
    const Real scale = scales_[interval];
    const bool by_codes = !Measure::has_digits && scale < 0;
    const auto below_top = static_cast<float>(
        (by_codes ? -static_cast<Real>(high - code) : Measure::offset(high, code)) * scale);
    // Beside an infinite edge, below_top is not a number.
    const float inside = below_top < top ? top - below_top : 0;
    const float spread = spreads_[2 * interval + (is_edge ? 1 : 0)];
    const uint32_t within =
        nearest_index((is_edge ? top : inside) + static_cast<float>(position) * spread);
    return smaller(interval * width_ + (within <= last_ ? within : 0), last_);
  }

 private:
  // As spans_many_scales(), for the few keys of an interval.
  ORDO_FUNCTION static bool spans_scales(Code span) {
    return spans_many_scales<Measure>({0, span}, 1);
  }

  // The buckets of an interval for the keys strictly inside it.
  ORDO_FUNCTION int inner() const { return width_ * 3 / 4; }

  // Stores the rank-th inner edge in ascending order, counting from 1.
  ORDO_FUNCTION void set_in_tree(int rank, Code edge) const {
    const int height = highest_bit(static_cast<uint32_t>(rank & -rank));
    tree_[((1 << depth_) + rank) >> (height + 1)] = edge;
  }

  int depth_;
  int intervals_ = 1 << depth_;
  int width_;  // the buckets of one interval
  uint32_t last_;
  // The inner edges, as a complete binary search tree in breadth-first (Eytzinger) order: the root
  // is node 1, and node n has children 2n and 2n + 1. The lanes of a warp descend together, and so
  // read nearby words.
  Code* tree_;
  Code* samples_ = tree_ + intervals_;
  // Each interval's buckets per unit of distance. They replace the samples.
  Real* scales_ = reinterpret_cast<Real*>(samples_);
  // Interval i holds the codes above edges_[i], up to edges_[i + 1].
  Code* edges_ = samples_ + intervals_;
  // How many intervals end at the same edge, given at the first of them.
  uint32_t* repeats_ = reinterpret_cast<uint32_t*>(edges_ + intervals_ + 1);
  // Two for each interval: the buckets per position inside it, and on its upper edge.
  float* spreads_ = reinterpret_cast<float*>(repeats_ + intervals_);
};

}  // namespace ordo::ORDO_DETAIL
