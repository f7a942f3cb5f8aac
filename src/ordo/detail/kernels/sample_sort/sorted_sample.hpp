// Takes the sample of a partition pass (sample.hpp) and sorts it in the same launch, with one GPU
// team for each segment. That suits a sample that is too large to rank, but fits a tile.
#pragma once

#include <ordo/detail/kernels/sample_sort/sample.hpp>
#include <ordo/detail/kernels/sample_sort/tile_sort.hpp>

namespace ordo::ORDO_DETAIL {

// The position that it writes is a key's number in the sample.
template <class Codec, bool HasPositions>
struct SortedSampleKernel : SampleBase<Codec> {
  using Code = typename Codec::Code;
  using Entry = TileEntryOf<Code, HasPositions, short_position_bits>;
  using SampleBase<Codec>::pass;
  static constexpr int most_threads = most_threads_for(sizeof(Entry));
  static constexpr int least_teams = 1;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const PassShare mine = this->begin(team);
    if (mine.segment.length == 0) return;
    const Drawn keys{*this, mine};
    const Entry* const entries =
        TileSort<Team, Codec, Entry, Drawn>(team, pass.codec, keys, pass.samples)
            .run(pass.seed, false, [&] { return pass.samples; });
    const Stripe<Team> stripe(team, pass.samples);
    for_few_items<Team>(stripe.count, [&](int j) {
      const Entry entry = entries[padded_slot(stripe, j)];
      this->put(mine, stripe[j], pass.codec.decode(entry.code()), entry.position());
    });
  }

 private:
  // The sample as TileSort reads it.
  struct Drawn {
    static constexpr uint32_t first_position = 0;

    const SampleBase<Codec>& sample;
    const PassShare& mine;

    // Missing items repeat the last sample, so that no branch comes between the loads.
    template <class Team>
    ORDO_FUNCTION void load(const Stripe<Team>& stripe, Code (&words)[lane_items]) const {
      for_few_items<Team>(lane_items, [&](int j) {
        words[j] = word_at(smaller(stripe[j], sample.pass.samples - 1));
      });
    }

    ORDO_FUNCTION Code word_at(int place) const {
      return sample.key_at(mine, sample.pass.sampled_column(mine, place));
    }
    ORDO_FUNCTION Code code_of(Code word) const {
      return sample.pass.codec.encode(static_cast<typename Codec::Bits>(word));
    }
    ORDO_FUNCTION Code code_at(int place) const { return code_of(word_at(place)); }

    ORDO_FUNCTION static constexpr bool stores_positions() { return false; }
    template <class Team>
    ORDO_FUNCTION static const uint32_t* positions(const Stripe<Team>& /*stripe*/) {
      return nullptr;
    }
  };
};

}  // namespace ordo::ORDO_DETAIL
