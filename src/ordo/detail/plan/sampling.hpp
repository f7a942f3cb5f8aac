// Chooses the size of a partition pass's sample, and from it the mean length of a bucket. A larger
// sample makes the buckets more even, so their mean can be closer to a full tile while few overflow
// it. An overflow costs only time (kernels/sample_sort/base_case.hpp).
#pragma once

#include <cmath>
#include <ordo/detail/plan/sample_sort_shape.hpp>

namespace ordo::ORDO_DETAIL {

// The oversampling factor is the number of samples for each bucket. A higher one allows fuller
// tiles, but each sample costs the read of a memory sector, and must be sorted.
inline constexpr int usual_oversampling = 64;
inline constexpr int least_oversampling = 4;

// The mean bucket length, as a fraction of a tile, at which a bucket still fits when it is
// `deviations` standard normal deviations too long. A bucket's length follows a gamma distribution,
// whose quantile is taken from the Wilson-Hilferty approximation.
inline double tile_fill(double oversampling, double deviations) {
  return std::pow(1 - 1 / (9 * oversampling) + deviations / (3 * std::sqrt(oversampling)), -3);
}

// Whether so few keys leave much of the device idle, in which case emptier tiles cost nothing.
inline bool leaves_idle(int64_t keys, const DeviceLimits& device) {
  return keys <= 4 * device.threads;
}

// The sampling decisions for rows that need partition passes. `each` is an oversampling factor.
struct Sampling {
  // Ranking a sample is quadratic but needs no further launch. It beats sorting the sample up to
  // this many comparisons for each thread of the device.
  static constexpr int64_t most_rank_comparisons = 45;

  int64_t rows;
  int64_t length;
  const SampleSortShape& shape;
  const DeviceLimits& device;
  int sample_tile;  // the longest sample that one team sorts
  int pass_team_size;

  int most_fan_out() const { return most_fan_out_per_thread * pass_team_size; }

  static int64_t samples_for(int64_t buckets, int each) {
    return round_up<int64_t>(buckets * each, sample_granule);
  }

  // The mean length to plan for the last buckets. A bucket that overflows its tile takes three
  // times as long. If all buckets run at once the call waits for it, so only one in 100,000 may
  // overflow. On a busy device other work hides the delay, so one in 3000 may, or one in 150 in a
  // very large call.
  double bucket_length(int each) const {
    const int64_t waves = rows * length / (8 * device.threads);
    const double deviations = waves == 0 ? 4.3 : waves < 16 ? 3.4 : 2.5;
    return shape.base.capacity() * tile_fill(each, deviations);
  }

  // Two neighbours cost one read. If they are alike, the sample is worth only half its size, and
  // more buckets overflow; so only a busy device takes them.
  bool takes_pairs() const { return !device.is_host() && rows * length >= 8 * device.threads; }

  bool can_rank(int64_t samples) const {
    return samples <= sample_tile &&
           rank_scratch(static_cast<int>(samples), pass_team_size, shape.sizes) <=
               device.scratch_bytes &&
           samples * samples <= most_rank_comparisons * device.threads / rows;
  }

  // The size of a pass's sample. Long buckets get up to the usual oversampling even if `each` is
  // lower, since their sample is small beside them. A first pass whose buckets are partitioned
  // again makes do with half the usual, if its sample can then be ranked.
  int samples_for(const PassShape& pass, int each) const {
    const int64_t buckets = pass.segment_length / pass.bucket_length + 1;
    const int64_t half = samples_for(buckets, usual_oversampling / 2);
    if (pass.is_first && shape.passes.size() > 1 && can_rank(half)) return static_cast<int>(half);
    each = clamped(static_cast<int>(pass.bucket_length / 2048), each, int{usual_oversampling});
    return static_cast<int>(samples_for(buckets, each));
  }

  int64_t buckets_for(int each) const {
    return static_cast<int64_t>(static_cast<double>(length) / bucket_length(each)) + 1;
  }

  // An idle device takes a quarter of the oversampling, or as much more as saves a second pass.
  int idle_oversampling(int most) const {
    const int least = larger(most / 4, least_oversampling);
    for (int each = least; each <= most; each += 2) {
      if (buckets_for(each) <= most_fan_out()) return each;
    }
    return least;
  }

  // Chooses the oversampling factor, up to `most`. It gives up as much as half if the sample can
  // then be ranked, or failing that if it then fits one tile. Either saves several launches.
  int oversampling(int most) const {
    if (leaves_idle(rows * length, device)) most = idle_oversampling(most);
    for (const bool ranks : {true, false}) {
      for (int each = most; 2 * each >= most; each -= 2) {
        const int64_t buckets = buckets_for(each);
        const int64_t samples = samples_for(buckets, each);
        if (buckets <= most_fan_out() && (ranks ? can_rank(samples) : samples <= sample_tile))
          return each;
      }
    }
    return most;
  }
};

}  // namespace ordo::ORDO_DETAIL
