// The sort of row_tile_sort.hpp for 64-bit codes with positions. Their entries take three words and
// overflow a thread's registers, so it first sorts 32-bit prefixes in their place (key_prefix.hpp).
//
// A greater key never has a lesser prefix. So only neighbours with one prefix can be out of order,
// and their keys are read again to see. A lone such pair, which about one row of 16,384 normal keys
// in 30 has, is exchanged. If that is not enough, or if the prefixes crowd a bucket, the tile is
// sorted anew by whole entries.
#pragma once

#include <ordo/detail/kernels/sample_sort/key_prefix.hpp>
#include <ordo/detail/kernels/sample_sort/row_tile_sort.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team, class Codec, class Entry>
class PrefixTileSort : RowTileSort<Team, Codec, Entry> {
  using Whole = RowTileSort<Team, Codec, Entry>;
  using typename Whole::Codes;
  using typename Whole::Words;
  using Whole::rows_;
  using Whole::share_;
  using Whole::team_;
  using Prefixed = PackedEntry<short_position_bits>;
  using Prefix = KeyPrefix<Codec>;

 public:
  using Whole::Whole;

  // Sorts the tile, and gives each thread the positions of its share for writing. Returns false as
  // RowTileSort::run() does.
  ORDO_FUNCTION bool run(Words& positions, uint32_t seed) const {
    if (sort_prefixes(positions, seed)) return true;
    Codes codes;
    return Whole::run(codes, positions, rows_.length, false, seed);
  }

 private:
  struct Inversions {
    int count = 0;
    int slot = 0;  // of one of them, in the plane
  };

  // Returns whether `positions` are those of the sorted tile. Ends with a barrier.
  ORDO_FUNCTION bool sort_prefixes(Words& positions, [[maybe_unused]] uint32_t seed) const {
    Words prefixes;
    Words places;
    Codes codes;
    const auto keys = this->read(codes);
    Prefix prefix(keys.range, rows_.length);
    if (keys.have_odd_end) {
      prefix = set_end_apart(codes, keys.range, prefixes);
    } else {
      prefix.of_each(codes, prefixes);
    }
    const Range<uint32_t> range{0, prefix.greatest()};
    const LinearMap<Team, IntegerCodec<uint32_t>> map(range, rows_.buckets);
    begin_items<Team>(places);
    if (team_.any(share_.is_active && !this->count_with(map, prefixes, places))) {
      // Where keys crowd, their prefixes are likely to tie, unless those are whole.
      if constexpr (Codec::has_digits) {
        if (team_.any(share_.is_active && !prefix.drops_nothing())) return false;
        this->count_sampled(IntegerCodec<uint32_t>(false, false), prefixes, range, seed, prefix,
                            places);
      } else {
        return false;
      }
    }
    // With several rows, a thread may end in another's.
    const bool are_whole = rows_.count == 1 && prefix.drops_nothing();
    this->find_slots(places);
    this->take_blocks(prefixes, positions, places);

    Prefixed mine[lane_items];
    const RingWindow<Prefixed> window = this->sort_blocks(prefixes, positions, mine, rows_.threads);
    uint32_t ties = 0;  // bit j: entry j has the prefix of the one before
    for_few_items<Team>(lane_items, [&](int j) {
      const Prefixed& before = j > 0 ? mine[j - 1] : window.before;
      if ((mine[j].word ^ before.word) >> short_position_bits == 0) ties |= 1U << j;
      positions[j] = mine[j].position();
    });
    Whole::plane_of(team_).pass(positions, share_.is_active, this->with_pitch(window.places),
                                this->slots_to_write(), true);
    return order_ties(share_.is_active && !are_whole ? ties : 0, window.places, positions);
  }

  // Returns whether the entries in `ties` are in order with those before them, or could be put so
  // by one exchange for each thread. The plane has the positions. Ends with a barrier.
  ORDO_FUNCTION bool order_ties(uint32_t ties, const InHalves& window, Words& positions) const {
    uint16_t* const plane = Whole::plane_of(team_).short_items();
    ORDO_NO_UNROLL
    for (bool has_exchanged = false;; has_exchanged = true) {
      const Inversions mine = ties != 0 ? find_inversions(ties, window) : Inversions{};
      if (!team_.any(mine.count > 0)) return true;
      if (has_exchanged || team_.any(mine.count > 1)) return false;
      // Pairs that overlap take turns. Their keys all fall, so equal keys are never exchanged.
      ORDO_NO_UNROLL
      for (int parity = 0; parity < 2; ++parity) {
        if (mine.count > 0 && mine.slot % 2 == parity) {
          const uint16_t lesser = plane[mine.slot];
          plane[mine.slot] = plane[mine.slot - 1];
          plane[mine.slot - 1] = lesser;
        }
        team_.barrier();
      }
      this->slots_to_write().visit(plane, [&](int j, uint16_t slot) { positions[j] = slot; });
    }
  }

  // As in an EndApartMap, an eighth of the prefixes are for the copies of one key, by position.
  ORDO_FUNCTION Prefix set_end_apart(const Codes& codes, Range<uint64_t> range,
                                     Words& prefixes) const {
    constexpr uint32_t spare = all_ones<uint32_t> / 8;
    const EndApart<Codec> end = this->find_end(codes, range);
    const Prefix prefix = Prefix::by_distance(end.others, spare);
    prefix.of_each(codes, prefixes);
    const RowShare<Team> share(team_, rows_, rows_.reads_across);
    const uint32_t apart = spare / (rows_.threads * lane_items);
    for_few_items<Team>(lane_items, [&](int j) {
      const uint32_t of_copy = share.column(j) * apart;
      if (end.is_first) {
        prefixes[j] = codes[j] == end.key ? of_copy : spare + prefixes[j];
      } else if (codes[j] >= end.key) {
        prefixes[j] = all_ones<uint32_t> - spare + of_copy;
      }
    });
    return prefix;
  }

  // The entries in `ties` whose keys are less than the ones before them.
  ORDO_FUNCTION Inversions find_inversions(uint32_t ties, const InHalves& window) const {
    const uint16_t* const positions = Whole::plane_of(team_).short_items();
    Inversions found;
    ORDO_NO_UNROLL
    for (int half = 0; half < 2; ++half) {
      const int start = half == 0 ? window.starts[0] : window.starts[1];
      const int row = this->row_of(start);
      const int column = start - row * rows_.threads * lane_items;
      const int keys = clamped(rows_.length - column, 0, int{half_block});
      const int first = row * rows_.pitch + column;
      uint32_t left = ties >> half * half_block & ((1U << keys) - 1) & (column == 0 ? ~1U : ~0U);
      ORDO_NO_UNROLL
      while (left != 0) {
        const int j = highest_bit(left);
        const int slot = first + j;
        if (this->code_at(row, positions[slot]) < this->code_at(row, positions[slot - 1]))
          found = {found.count + 1, slot};
        left -= 1U << j;
      }
    }
    return found;
  }
};

}  // namespace ordo::ORDO_DETAIL
