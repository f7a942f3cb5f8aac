// Writes the results of a top-k: from entries that a kernel has selected, from the order that a
// full argsort has found, or from a selection in a piece of a row.
#pragma once

#include <ordo/detail/kernels/cells.hpp>
#include <ordo/detail/keys/entry.hpp>
#include <ordo/detail/layout/integers.hpp>
#include <ordo/detail/plan/select_shape.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// The input and outputs of a top-k, as its kernels see them.
template <class Codec>
struct Selection {
  using Bits = typename Codec::Bits;

  Strided keys;
  Strided top_keys;  // may be absent
  Strided top_indices;
  Codec codec;
  int k;

  Selection(const Job& job, const Codec& key_codec, int64_t count)
      : keys(job.source.keys),
        top_keys(job.sink.keys),
        top_indices(job.sink.indices),
        codec(key_codec),
        k(static_cast<int>(count)) {}

  template <class Entry>
  ORDO_FUNCTION void write(int64_t row, int place, const Entry& entry) const {
    store_index(top_indices, row, place, entry.position());
    if (top_keys.exists()) store(top_keys.at(row, place), key_of(row, entry));
  }

  // A key whose bits the code does not determine, such as a NaN, is read again from the input.
  template <class Entry>
  ORDO_FUNCTION Bits key_of(int64_t row, const Entry& entry) const {
    return codec.is_ambiguous(entry.code()) ? load<Bits>(keys.at(row, entry.position()))
                                            : codec.decode(entry.code());
  }
};

// Sorts a few distinct entries in scratch by counting: an entry's place is the number of entries
// less than it. Calls put(place, entry) for the first k. All threads must call it.
template <class Team, class Entry, class Put>
ORDO_FUNCTION void for_first_k(const Team& team, int k, const Entry* entries, int count,
                               const Put& put) {
  // Where threads are to spare, up to 8 lanes share the comparisons of an entry.
  constexpr int most_sharers_log2 = 3;
  ORDO_NO_UNROLL
  for (int first = 0; first < count; first += team.size()) {
    const int sharers_log2 =
        clamped(highest_bit(team.size()) - log2_up(count - first), 0, int{most_sharers_log2});
    if (first + (team.warp() * Team::lanes >> sharers_log2) >= count) return;
    const int i = first + (team.rank() >> sharers_log2);
    const int share = team.lane() & ((1 << sharers_log2) - 1);
    const Entry mine = entries[smaller(i, count - 1)];
    const Entry* const others = entries + (share * count >> sharers_log2);
    const auto terms = static_cast<int>(entries + ((share + 1) * count >> sharers_log2) - others);
    uint32_t place = 0;
    for (int other = 0; other < terms; ++other) place += others[other] < mine ? 1 : 0;
    ORDO_NO_UNROLL
    for (int mask = 1; mask < 1 << sharers_log2; mask *= 2) place += team.shuffle_xor(place, mask);
    if (i < count && share == 0 && place < static_cast<uint32_t>(k))
      put(static_cast<int>(place), mine);
  }
}

// Copies the first k positions of each row's sorted order to the indices, and gathers their keys.
template <class Bits>
struct TakeKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Strided keys;
  Strided top_keys;
  Strided top_indices;
  Integers order;
  int64_t rows;
  int64_t k;
  bool goes_across;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t first = team.index() * most_threads;
    const auto count = static_cast<int>(smaller<int64_t>(rows * k - first, most_threads));
    for_threads(team, count, [&](int rank) {
      const auto [row, place] = cell_of(first + rank, rows, k, goes_across);
      Integers of_row = order;
      of_row.array.data = order.array.at(row, 0);
      const int64_t column = of_row[place];
      store_index(top_indices, row, place, column);
      if (top_keys.exists()) store(top_keys.at(row, place), load<Bits>(keys.at(row, column)));
    });
  }
};

template <class Bits, class Device>
void take_first(const Device& device, const Job& job, const Strided& order, int64_t k) {
  launch_threads(
      device, "ordo::top_k::take", job.rows * k,
      TakeKernel<Bits>{job.source.keys, job.sink.keys, job.sink.indices, Integers{order, false},
                       job.rows, k, job.sink.indices.runs_across_rows(job.rows)});
}

// Turns the indices that a selection found in a piece of a row (engine/top_k_pieces.hpp) into
// positions in the row. Writes table[chosen[i]] to out[i], or offset + chosen[i] if there is no
// table.
struct RenumberKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  int64_t k;
  Strided chosen;
  Strided table;
  int64_t offset;
  Strided out;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t first = team.index() * most_threads;
    for_threads(team, static_cast<int>(smaller<int64_t>(k - first, most_threads)), [&](int rank) {
      const int64_t index = position_in(chosen, 0, first + rank);
      store_index(out, 0, first + rank,
                  table.exists() ? position_in(table, 0, index) : offset + index);
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
