// Top-k of rows that are too long for one team to read. It
// first filters each row down to a few survivors, at least k of them, and then sorts those.
//
// One team descends the row's tournament tree (tournament.hpp). At each level a radix select keeps
// at least the k best entries, and these name the chunks to read in the level below. Only the
// launch that builds the lowest level reads a long row whole. After a threshold filter
// (threshold.hpp) there is no tree, and the team only redoes a row for which that filter failed.
//
// Segments share one tree, whose chunks ignore their bounds. A team starts at the lowest level at
// which its segment is short, and selects only among the chunks that lie wholly inside it. The two
// that straddle its ends always survive, so the keys of other segments never count.
//
// Entries are ordered by (code, position), so ties go to the earlier key.
#pragma once

#include <ordo/detail/kernels/select/maps.hpp>
#include <ordo/detail/kernels/select/radix_select.hpp>
#include <ordo/detail/kernels/select/tournament.hpp>

namespace ordo::ORDO_DETAIL {

// One team descends one row's tree. Its scratch:
//
//   | radix select | list 0 | list 1 | entries |
//
// A level reads the surviving chunks from one list and writes the other. Level 0 writes the entries
// if the team ranks them itself, and otherwise the workspace. RadixSelect::run begins and ends with
// a barrier, so a list can be read as soon as it is written.
template <class Codec, bool IsRagged>
struct Filter {
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, true>;

  Selection<Codec> selection;
  FilterShape shape;
  FilterMemory memory;

  // `from` has been opened at the row. Returns the number of survivors, which unless the team ranks
  // them are in that `list` of the workspace.
  template <class Team>
  ORDO_FUNCTION uint32_t descend(const Team& team, const Selection<Codec>& from, int64_t row,
                                 const Span& keys, int64_t list) const {
    const Tournament& tournament = shape.tournament;
    const RadixSelect<Team, Codec> radix_select(team, selection.codec, shape.team_size, selection.k,
                                                shape.capacity);
    auto* const entries =
        reinterpret_cast<Entry*>(radix_select.spare() + shape.lists() * shape.list_words());

    // Every surviving chunk has a key with a code up to `limit`, so it holds a level lower too.
    Code limit = all_ones<Code>;
    uint32_t survivors = 0;
    const int top = top_level(keys);
    auto start = static_cast<uint32_t>(tournament.start_of(top));  // of the level in memory.levels
    ORDO_NO_UNROLL
    for (int level = top; level >= 0; --level) {
      const Span own = inside(keys, level);
      const uint32_t length = own.length;
      const Candidates candidates{
          level == 0 ? from.keys.at(row, 0)
                     : memory.levels.at(IsRagged ? 0 : row, start + own.begin),
          level == 0 ? from.keys.column_stride : memory.levels.column_stride,
          length,
          level == top ? length : survivors << tournament.chunk_log2,
          level == top,
          radix_select.spare() + (level & 1) * shape.list_words(),
          tournament.chunk_log2};
      uint32_t* const chunks = radix_select.spare() + (~level & 1) * shape.list_words();
      // Positions count from the first entry that is the row's own, at every level.
      const uint32_t skew =
          (own.begin << tournament.chunk_log2) - inside(keys, larger(level - 1, 0)).begin;
      const auto start_below = [&](uint32_t chunk) {
        return (chunk << tournament.chunk_log2) + skew;
      };
      survivors =
          radix_select.run(candidates, limit, [&](uint32_t slot, Code code, uint32_t position) {
            if (level > 0) {
              chunks[slot] = start_below(position);
            } else if (shape.ranks) {
              entries[slot] = Entry::make(code, position);
            } else {
              store(memory.survivors.keys.at(list, slot), selection.codec.decode(code));
              memory.survivors.position_row(list)[slot] = position;
            }
          });
      start += tournament.length_of(level);
      if (IsRagged && level > 0) {
        if (team.rank() < 2)
          chunks[survivors + team.rank()] = start_below(team.rank() == 0 ? ~0U : length);
        survivors += 2;
      }
    }

    if (shape.ranks) {
      for_first_k(team, selection.k, entries, static_cast<int>(survivors),
                  [&](int place, Entry entry) { from.write(row, place, entry); });
    }
    return survivors;
  }

 private:
  ORDO_FUNCTION int top_level(const Span& keys) const {
    const Tournament& tournament = shape.tournament;
    int level = IsRagged ? 0 : tournament.levels;
    while (level < tournament.levels &&
           inside(keys, level).length > tournament.longest_top(selection.k))
      ++level;
    return level;
  }

  // The entries of a level that stand for none but these keys. The level is at most top_level(), so
  // its chunks are much shorter than a segment.
  ORDO_FUNCTION Span inside(const Span& keys, int level) const {
    const int shift = level * shape.tournament.chunk_log2;
    if (!IsRagged) return {0, ((keys.length - 1) >> shift) + 1};
    const uint32_t begin = (keys.begin + (1U << shift) - 1) >> shift;
    return {begin, ((keys.begin + keys.length) >> shift) - begin};
  }
};

// A team for each row. If it is to leave survivors, a threshold filter has usually done so already.
template <class Codec>
struct FilterKernel {
  static constexpr int most_threads = most_filter_threads;
  static constexpr int least_teams = sizeof(typename Codec::Code) == 4 ? 2 : 1;

  Filter<Codec, false> filter;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const FilterShape& shape = filter.shape;
    const int64_t row = team.index();
    const uint32_t length = shape.tournament.length;
    uint32_t survivors = shape.ranks ? 0 : filter.memory.passed(row);
    if (!will_do(survivors, filter.selection.k, length, shape.capacity))
      survivors = filter.descend(team, filter.selection, row, {0, length}, row);
    if (!shape.ranks && team.rank() == 0) filter.memory.counts[row] = survivors;
  }
};

// Builds the tree, if it has levels, and descends it.
template <class Device, class Codec>
void select_by_filter(const Device& device, const Job& job, const Codec& codec, int64_t k,
                      const ItemSizes& sizes, const FilterShape& shape,
                      const FilterMemory& memory) {
  build_tournament(device, job, codec, shape.tournament, memory.levels);
  device.launch("ordo::top_k::filter", {job.rows, shape.team_size, shape.scratch_bytes(sizes)},
                FilterKernel<Codec>{{Selection<Codec>(job, codec, k), shape, memory}});
}

}  // namespace ordo::ORDO_DETAIL
